//! Languages, each under a name.

use std::fmt;
use std::rc::Rc;

use crate::error::Cause;
use crate::text::quoted;
use crate::{Error, Result, WordSet};

type Membership = dyn Fn(&str) -> Result<bool>;

/// A language under one of its names: a guess, or a target.
///
/// Equality compares names. Two names may denote one language, but one name must never denote two.
#[derive(Clone)]
pub struct Language {
    name: Rc<str>,
    membership: Rc<Membership>,
}

/// What a membership test may return: a `bool`, or a `Result` of one.
pub trait Answer {
    /// The answer, or why there is none.
    fn into_result(self) -> Result<bool, Cause>;
}

impl Answer for bool {
    fn into_result(self) -> Result<bool, Cause> {
        Ok(self)
    }
}

impl<E: Into<Cause>> Answer for Result<bool, E> {
    fn into_result(self) -> Result<bool, Cause> {
        self.map_err(Into::into)
    }
}

impl Language {
    /// The words that pass `contains`, under `name`.
    pub fn new<A: Answer>(
        name: impl Into<Rc<str>>,
        contains: impl Fn(&str) -> A + 'static,
    ) -> Self {
        let name = name.into();
        let asked = name.clone();
        let membership = move |word: &str| {
            contains(word)
                .into_result()
                .map_err(|cause| match cause.downcast::<Error>() {
                    Ok(ours) => *ours,
                    Err(cause) => Error::learner(
                        format!("cannot tell whether `{asked}` contains {}", quoted(word)),
                        cause,
                    ),
                })
        };
        Self {
            name,
            membership: Rc::new(membership),
        }
    }

    /// A finite language, named by listing it.
    pub fn finite(words: WordSet) -> Self {
        Self::new(words.to_string(), move |word| words.contains(word))
    }

    /// The same language under another name.
    pub fn renamed(&self, name: impl Into<Rc<str>>) -> Self {
        Self {
            name: name.into(),
            membership: self.membership.clone(),
        }
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether `word` is a member.
    pub fn contains(&self, word: &str) -> Result<bool> {
        (self.membership)(word)
    }

    /// The members among `words`.
    pub fn members<'a>(&self, words: impl IntoIterator<Item = &'a String>) -> Result<Vec<String>> {
        let mut members = Vec::new();
        for word in words {
            if self.contains(word)? {
                members.push(word.clone());
            }
        }
        Ok(members)
    }

    /// A name for the empty language that stands for `?`, where a guess has to be made.
    pub(crate) fn undecided() -> Self {
        Self::finite(WordSet::default()).renamed("?{}")
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Language {}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Language").field(&self.name).finish()
    }
}
