//! Whether a line starts a record or may continue one.

use std::ops::Range;

use super::Token;
use super::structured::Structure;
use crate::grammar::characters::is_space;
use crate::grammar::trace::{self, Exception};
use crate::grammar::{Kind, Level};
use crate::lex::form::Tag;

/// What a line is, seen alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Blank,
    /// Starts with a time or a level. It starts a record that later lines can continue.
    Stamped,
    /// Is indented or has a trace cue. It continues a stamped record.
    Trace,
    /// Begins with a name and a colon, as the last line of a trace does, or is indented behind a
    /// collector's name. Outside a trace it is plain.
    Labelled,
    /// Is the frame of a trace behind a collector's prefix. It continues a stamped record.
    Frame,
    /// Is indented behind a collector's time. It continues such frames, and else starts a record.
    Indented,
    /// Continues a stamped record only if it introduces an indented line.
    Plain,
}

/// A stamp is among this many first tokens.
const STAMP_REACH: usize = 14;
/// The colon that ends a prefix is among this many.
const PREFIX_REACH: usize = 7;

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
        let own = if structure == Some(Structure::Record) || has_stamp(body, shape, indented) {
            Self::Stamped
        } else if indented {
            Self::Trace
        } else if let Some(role) = in_trace(first, shape) {
            role
        } else if structure.is_some() {
            Self::Stamped
        } else {
            Self::Plain
        };
        if structure.is_some() || indented {
            return own;
        }
        match (behind_prefix(body, shape), own) {
            (Some(Self::Frame), _) => Self::Frame,
            (Some(_), Self::Stamped) => Self::Indented,
            (Some(_), Self::Plain) => Self::Labelled,
            _ => own,
        }
    }
}

/// How many tokens a collector has put before the line: `web-1 |`, `[pod/web]`, a time, or a time,
/// a host and `program[7]:`.
fn prefix_len(body: &[Token], shape: &[u8]) -> Option<usize> {
    let place = |sign: &[u8], reach| {
        body.iter()
            .take(reach)
            .position(|token| !token.tag.is_slot() && token.shape(shape) == sign)
    };
    let end = match body[0].tag {
        Tag::Time if indent(body.get(1)?, shape).is_some() => 0,
        Tag::Time => place(b":", PREFIX_REACH)?,
        Tag::Open => place(b"]", 3)?,
        _ => place(b"|", 2)?,
    };
    // A level is the program's own, and programs pad their levels.
    let is_level =
        |token: &Token| token.tag == Tag::Signal && Level::of(token.shape(shape)).is_some();
    (!body[..end].iter().any(is_level)).then_some(end + 1)
}

/// The whitespace before `token`, if there is more than the one space that ends a prefix.
fn indent<'a>(token: &Token, shape: &'a [u8]) -> Option<&'a [u8]> {
    let before = &shape[..token.span.start as usize];
    before[before.trim_ascii_end().len()..]
        .strip_prefix(b" ")
        .filter(|indent| !indent.is_empty())
}

/// The role of a line that is indented behind a collector's prefix. As such lines of several
/// programs interleave, only the frames of a trace continue a record, and no line that says what failed.
fn behind_prefix(body: &[Token], shape: &[u8]) -> Option<Role> {
    let rest = &body[prefix_len(body, shape)?..];
    let indent = indent(rest.first()?, shape)?;
    let text = shape[rest[0].span.start as usize..].trim_ascii_end();
    let is_frame = trace::starts_frame(text);
    let has_place = |token: &Token| token.tag == Tag::Open || token.kind == Some(Kind::Integer);
    if is_frame && rest.iter().any(has_place) && (indent.len() > 1 || indent == b"\t") {
        return Some(Role::Frame);
    }
    let is_stamped = has_stamp(rest, shape, true) || Level::of(rest[0].shape(shape)).is_some();
    (indent.len() >= 4 && !is_stamped).then_some(Role::Indented)
}

fn has_stamp(body: &[Token], shape: &[u8], indented: bool) -> bool {
    let mut words_allowed = if indented { 0 } else { 2 };
    for token in body.iter().take(STAMP_REACH) {
        let text = token.shape(shape);
        match token.tag {
            Tag::Time => return true,
            Tag::Signal
                if Level::of(text).is_some_and(|level| {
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

/// Whether the role of a line is the same for all first words that pass this test.
pub(super) fn is_neutral(shape: &[u8], word: Range<usize>) -> bool {
    let text = &shape[word.clone()];

    !text.iter().any(u8::is_ascii_uppercase)
        && shape.get(word.end) != Some(&b':')
        && !trace::may_announce(text)
}

/// The role that the `first` token gives an unindented line within a stack trace.
fn in_trace(first: &Token, shape: &[u8]) -> Option<Role> {
    let (word, line) = (first.shape(shape), &shape[first.span.start as usize..]);
    if matches!(word, b"}" | b"]" | b")") || trace::announces(line) {
        return Some(Role::Trace);
    }
    let after = &line[word.len()..];
    match Exception::of(word, after)? {
        Exception::Anywhere if first.tag.is_word() => Some(Role::Trace),
        _ => after.starts_with(b": ").then_some(Role::Labelled),
    }
}
