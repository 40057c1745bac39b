//! How severe a record is.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::cues::Cues;

/// A severity, the mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Trace,
    Debug,
    Info,
    Notice,
    Warning,
    Error,
    Fatal,
}

impl Level {
    /// Every level, the mildest first.
    pub const ALL: [Self; 7] = [
        Self::Trace,
        Self::Debug,
        Self::Info,
        Self::Notice,
        Self::Warning,
        Self::Error,
        Self::Fatal,
    ];

    /// The level that `text` spells: a name, an abbreviation, a syslog priority (0 to 7) or a
    /// number on the scale from 10 (trace) to 60 (fatal).
    pub fn of(text: &[u8]) -> Option<Self> {
        match text {
            b"0" | b"1" | b"2" | b"60" => Some(Self::Fatal),
            b"3" | b"50" => Some(Self::Error),
            b"4" | b"40" => Some(Self::Warning),
            b"5" => Some(Self::Notice),
            b"6" | b"30" => Some(Self::Info),
            b"7" | b"20" => Some(Self::Debug),
            b"10" => Some(Self::Trace),
            _ => Cues::of(text)
                .severity
                .map(|rank| Self::ALL[usize::from(rank)]),
        }
    }

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        [
            "trace", "debug", "info", "notice", "warning", "error", "fatal",
        ][self as usize]
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Text that spells no level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no level: use trace, debug, info, notice, warning, error or fatal")]
pub struct UnknownLevel(pub String);

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(text: &str) -> Result<Self, UnknownLevel> {
        Self::of(text.as_bytes()).ok_or_else(|| UnknownLevel(text.to_owned()))
    }
}
