//! Whether a line starts a record or may continue one.

use super::structured::Structure;
use super::{Token, is_space};
use crate::Level;
use crate::cues::{Cues, EXCEPTION_ENDS, TRACE_STARTS};
use crate::form::Tag;

/// What a line is, seen alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Blank,
    /// Starts with a time or a level. It starts a record that later lines can continue.
    Stamped,
    /// Is indented or has a trace cue. It continues a stamped record.
    Trace,
    /// Begins with a name and a colon, as the last line of a trace does. Elsewhere it is plain.
    Labelled,
    /// Continues a stamped record only if it introduces an indented line.
    Plain,
}

/// A stamp is among this many first tokens.
const STAMP_REACH: usize = 14;

impl Role {
    pub(super) fn of(body: &[Token], shape: &[u8], structure: Option<Structure>) -> Self {
        let Some(first) = body.first() else {
            return match structure {
                None | Some(Structure::Wrapper) => Self::Blank,
                Some(Structure::Record) => Self::Stamped,
            };
        };
        let start = first.span.start as usize;
        let indented = first.spaced && start > 0 && is_space(shape[start - 1]);
        if structure == Some(Structure::Record) || has_stamp(body, shape, indented) {
            Self::Stamped
        } else if indented || has_trace_cue(first, shape) {
            Self::Trace
        } else if may_name_exception(first, shape) {
            Self::Labelled
        } else if structure.is_some() {
            Self::Stamped
        } else {
            Self::Plain
        }
    }
}

fn has_stamp(body: &[Token], shape: &[u8], indented: bool) -> bool {
    let mut words_allowed = if indented { 0 } else { 2 };
    for token in body.iter().take(STAMP_REACH) {
        let text = token.shape(shape);
        match token.tag {
            Tag::Time => return true,
            Tag::Signal
                if Cues::of(text).level.is_some_and(|level| {
                    text.iter().all(u8::is_ascii_uppercase)
                        || !indented
                            && text[0].is_ascii_lowercase()
                            && is_diagnosis(level, &shape[token.span.end as usize..])
                }) =>
            {
                return true;
            }
            Tag::Word | Tag::Signal if words_allowed == 0 => return false,
            Tag::Word | Tag::Signal => words_allowed -= 1,
            _ => {}
        }
    }
    false
}

/// A compiler's `warning: ` or `error[E1]: `, given the text after the level.
fn is_diagnosis(level: Level, after: &[u8]) -> bool {
    level >= Level::Notice && (after.starts_with(b": ") || after.starts_with(b"[1]: "))
}

fn has_trace_cue(first: &Token, shape: &[u8]) -> bool {
    let word = first.shape(shape);
    let line = &shape[first.span.start as usize..];
    let names_exception = |end: &&str| {
        word.len() > end.len() && word.ends_with(end.as_bytes()) || word == b"Exception"
    };
    matches!(word, b"}" | b"]" | b")")
        || TRACE_STARTS
            .iter()
            .any(|start| line.starts_with(start.as_bytes()))
        || first.tag.is_word() && EXCEPTION_ENDS.iter().any(names_exception)
        || first.tag.is_word() && is_qualified_type(word) && line[word.len()..].starts_with(b": ")
}

/// `sqlite3.Busy: ` and `socket.timeout: `, but not `make: `.
fn may_name_exception(first: &Token, shape: &[u8]) -> bool {
    let name = first.shape(shape);
    let is_plain = name.iter().all(u8::is_ascii_lowercase);
    !is_plain && shape[first.span.end as usize..].starts_with(b": ")
}

/// `django.db.DoesNotExist`
fn is_qualified_type(word: &[u8]) -> bool {
    let last = word.iter().rposition(|&byte| byte == b'.');
    last.is_some_and(|dot| {
        word[0].is_ascii_lowercase() && word.get(dot + 1).is_some_and(u8::is_ascii_uppercase)
    })
}
