//! What a learner reads: texts with pauses, and informants.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use crate::{Error, Memory, Result};

/// One item of a text or an informant.
///
/// Written down, a pause is `#`, a non-word is `!word`, and a word is itself, after a backslash
/// if it could be taken for one of those.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Datum {
    /// A step that carries no example.
    Pause,
    /// A member of the target.
    Word(Arc<str>),
    /// A word outside the target. Only informants have these.
    NonWord(Arc<str>),
}

impl Datum {
    /// A member of the target.
    pub fn word(word: &str) -> Self {
        Self::Word(word.into())
    }

    /// Reads the notation that [`Display`](fmt::Display) writes.
    pub fn parse(written: &str) -> Self {
        if written == "#" {
            Self::Pause
        } else if let Some(word) = written.strip_prefix('!') {
            Self::NonWord(word.into())
        } else {
            Self::word(written.strip_prefix('\\').unwrap_or(written))
        }
    }

    /// The number of symbols in its word; 0 for a pause.
    pub fn symbols(&self) -> usize {
        match self {
            Self::Pause => 0,
            Self::Word(word) | Self::NonWord(word) => word.chars().count(),
        }
    }

    /// The word, or `None` for a pause, for learners that are defined on texts alone.
    pub(crate) fn of_text(&self) -> Result<Option<&str>> {
        match self {
            Self::Pause => Ok(None),
            Self::Word(word) => Ok(Some(word)),
            Self::NonWord(_) => Err(Error::Invalid(format!(
                "this learner reads texts, not informants, so it cannot read {self}"
            ))),
        }
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pause => f.write_str("#"),
            Self::NonWord(word) => write!(f, "!{word}"),
            Self::Word(word) if &**word == "#" || word.starts_with(['!', '\\']) => {
                write!(f, "\\{word}")
            }
            Self::Word(word) => f.write_str(word),
        }
    }
}

impl serde::Serialize for Datum {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// `word`, in quotes if it would be ambiguous in a list or a sentence.
pub(crate) fn quoted(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "#!*_-".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("{word:?}")
    }
}

/// `1 word`, `2 words`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A text as people read it: `[a, #, b]`.
pub fn show_text(text: &[Datum]) -> String {
    let items: Vec<_> = text
        .iter()
        .map(|datum| quoted(&datum.to_string()))
        .collect();
    format!("[{}]", items.join(", "))
}

/// A finite set of words, kept shortest first and then in dictionary order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WordSet(BTreeSet<(usize, Arc<str>)>);

impl WordSet {
    /// Adds `word`, and says whether it is new.
    pub fn insert(&mut self, word: &str) -> bool {
        self.0.insert((word.chars().count(), word.into()))
    }

    /// Whether `word` is in the set.
    pub fn contains(&self, word: &str) -> bool {
        self.0.contains(&(word.chars().count(), word.into()))
    }

    /// The words, shortest first.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, word)| &**word)
    }

    /// What it takes to store the set.
    pub fn memory(&self) -> Memory {
        Memory::of(self.0.iter().map(|&(length, _)| length))
    }
}

impl<W: AsRef<str>> FromIterator<W> for WordSet {
    fn from_iter<I: IntoIterator<Item = W>>(words: I) -> Self {
        let mut set = Self::default();
        for word in words {
            set.insert(word.as_ref());
        }
        set
    }
}

impl fmt::Display for WordSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.iter().map(quoted).collect();
        write!(f, "{{{}}}", words.join(", "))
    }
}
