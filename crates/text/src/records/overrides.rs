//! The user's overrides of what the engine guesses.

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::header_format::HeaderFormat;
use crate::error::OverrideError;

/// How records are read. The default guesses everything. A model keeps its settings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// What precedes the message, such as `<time> [<level>] <component>:`. Empty for no header.
    pub header: Option<String>,
    /// The key that holds the message of JSON and logfmt records.
    pub message_key: Option<String>,
    /// A regular expression for the lines that start a record. Other lines continue one.
    pub record_start: Option<String>,
    /// Regular expressions for text that is always a value. A named group, as in
    /// `order (?<order>[A-Z]+)`, picks the value from the match and names the field.
    pub value_patterns: Vec<String>,
}

/// [`Settings`], checked and ready to use.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub settings: Settings,
    pub header: Option<HeaderFormat>,
    pub record_start: Option<Regex>,
    pub value_patterns: Vec<Regex>,
}

impl Overrides {
    pub fn new(settings: &Settings) -> Result<Self, OverrideError> {
        let compile = |setting, pattern: &String| {
            Regex::new(pattern).map_err(|cause| OverrideError::Regex {
                setting,
                pattern: pattern.clone(),
                cause,
            })
        };
        Ok(Self {
            settings: settings.clone(),
            header: settings
                .header
                .as_deref()
                .map(HeaderFormat::parse)
                .transpose()?,
            record_start: settings
                .record_start
                .as_ref()
                .map(|p| compile("record start", p))
                .transpose()?,
            value_patterns: settings
                .value_patterns
                .iter()
                .map(|p| compile("value pattern", p))
                .collect::<Result<_, _>>()?,
        })
    }
}
