//! Places in a shape whose text can change without changing anything else about its analysis.

use super::rewrite::{ESCAPE, MARK};
use super::values::{self, Compound};
use super::{Lexer, Token, is_space, role, structured};
use crate::cues::Cues;
use crate::form::Tag;

/// What may stand in such a place. The numbers are digits that no shape has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Opening {
    /// A word that is no cue and no value.
    Word = b'4',
    /// What stands between quotes in plain text.
    Quoted = b'5',
    /// The content of a JSON string.
    String = b'6',
    /// A JSON object or array.
    Nested = b'7',
    /// Such a word at the start of a line, unless it could be part of a stack trace.
    First = b'8',
}

impl Opening {
    pub const ALL: [Self; 5] = [
        Self::Word,
        Self::Quoted,
        Self::String,
        Self::Nested,
        Self::First,
    ];

    /// Where the text that starts at `at` ends, if it may stand in this opening.
    #[inline]
    pub fn end(self, shape: &[u8], at: usize) -> Option<usize> {
        let end = match self {
            Self::Word => return ordinary_word(shape, at),
            Self::First => {
                return ordinary_word(shape, at).filter(|&end| role::is_neutral(shape, at..end));
            }
            Self::Quoted => {
                let rest = shape.get(at..)?;
                at + rest.iter().position(|byte| b"\"'`\\".contains(byte))?
            }
            Self::String => structured::string_end(shape, at)?,
            Self::Nested => structured::nested_end(shape, at)?,
        };
        memchr::memchr2(ESCAPE, MARK, &shape[at..end])
            .is_none()
            .then_some(end)
    }
}

#[inline]
fn ordinary_word(shape: &[u8], at: usize) -> Option<usize> {
    shape.get(at).filter(|first| first.is_ascii_alphabetic())?;
    let end = values::compound(shape, at);
    let word = &shape[at..end];
    // Other signs can make a word a key, a call or the start of an address.
    let stands_apart = match shape[end..] {
        [] => true,
        [b'"' | b'\'', b':', ..] => false,
        [b':', next, ..] => is_space(next),
        [next, ..] => is_space(next) || b",;)]}\"'".contains(&next),
    };
    let is_ordinary = stands_apart
        && word
            .iter()
            .all(|byte| byte.is_ascii_alphabetic() || b"._-@".contains(byte))
        && word.len() > 1
        && !word.iter().all(u8::is_ascii_hexdigit)
        && matches!(values::classify(word), Compound::Word(cues) if cues == Cues::default());
    is_ordinary.then_some(end)
}

impl Lexer {
    /// The opening that `token` of `shape` can be.
    pub fn opening(&self, token: &Token, shape: &[u8]) -> Option<Opening> {
        // The first word decides whether a line continues a record.
        let leads = self
            .body
            .first()
            .is_some_and(|first| first.span == token.span);
        let word = match token.tag {
            Tag::Word if leads => Some(Opening::First),
            Tag::Word | Tag::Value if !leads => Some(Opening::Word),
            _ => None,
        };
        let (start, end) = (token.span.start as usize, token.span.end as usize);
        let mut openings = token.opening.into_iter().chain(word);
        openings.find(|opening| start < end && opening.end(shape, start) == Some(end))
    }
}
