//! Which templates a reader should see first.

use serde::Serialize;
use tellset_text::grammar::{Level, cues};
use tellset_text::lex::form::Tag;

use super::{Piece, Template};

/// How much attention a template calls for, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Concern {
    /// Nothing in it tells of trouble.
    Routine,
    /// Its words tell of a failure, as `refused` does, and no level says how bad that is.
    Failure,
    /// Its worst record is a warning.
    Warning,
    /// Its worst record is an error.
    Error,
    /// Its worst record is fatal.
    Fatal,
}

impl Template {
    /// How much attention the template calls for.
    pub fn concern(&self) -> Concern {
        let is_failure = |at: usize| match &self.elements[at].piece {
            Piece::Constant(Tag::Signal, word) => {
                let next = self.elements.get(at + 1).map(|next| &next.piece);
                let is_key = matches!(next, Some(Piece::Constant(_, sign)) if **sign == *b"=");
                !is_key && cues::is(word, cues::FAILURE)
            }
            _ => false,
        };
        match self.level() {
            Some(Level::Fatal) => Concern::Fatal,
            Some(Level::Error) => Concern::Error,
            Some(Level::Warning) => Concern::Warning,
            None if (0..self.elements.len()).any(is_failure) => Concern::Failure,
            _ => Concern::Routine,
        }
    }
}
