//! Finds the lines of a stack trace that name an exception or a cause.
//!
//! The frames are passed over: they change with every release.

use std::borrow::Cow;

use bstr::ByteSlice;
use serde::Deserialize;

use super::causes::{Causes, Had};
use crate::cues::{self, EXCEPTION_ENDS, TRACE_STARTS};
use crate::lex::rewrite;

/// How much of a line is looked at and shown.
pub(super) const LONGEST: usize = 240;
const LEAD_IN: &[u8] = b"Caused by";

/// Reads the continuation lines of one record after another.
#[derive(Default)]
pub(super) struct Trace {
    /// Whether a line has announced a stack trace.
    has_started: bool,
    follows_indented: bool,
    /// Whether a lone `Caused by:` has announced the indented lines to come.
    lists_causes: bool,
    had: Had,
}

impl Trace {
    #[inline]
    pub fn restart(&mut self) {
        (self.has_started, self.follows_indented, self.lists_causes) = (false, false, false);
        self.had.clear();
    }

    /// Reads the value of a structured record that holds a whole trace.
    pub fn read_escaped(&mut self, escaped: &[u8], causes: &mut Causes) {
        for line in rewrite::unescape(escaped).lines() {
            self.read_plain(line, causes);
        }
    }

    /// Reads a line as it was written.
    pub fn read(&mut self, raw: &[u8], causes: &mut Causes) {
        self.read_plain(&rewrite::without_colours(&unwrapped(raw)), causes);
    }

    fn read_plain(&mut self, line: &[u8], causes: &mut Causes) {
        if let Some((name, line)) = self.cause(line) {
            causes.note(name, line, &mut self.had);
        }
    }

    /// If `line` tells a cause, the name of its exception and the line from there on.
    fn cause<'a>(&mut self, line: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        let is_indented = matches!(line.first()?, b' ' | b'\t');
        let ends_frames =
            std::mem::replace(&mut self.follows_indented, is_indented) && !is_indented;
        self.lists_causes &= is_indented;
        let text = beginning(&line[line.iter().position(u8::is_ascii_alphabetic)?..]);
        self.has_started |= !is_indented && TRACE_STARTS.iter().any(|s| text.starts_with_str(s));
        if let Some(rest) = text.strip_prefix(LEAD_IN) {
            let rest = rest.strip_prefix(b":").unwrap_or(rest).trim_ascii_start();
            self.lists_causes = rest.is_empty();
            return (!rest.is_empty()).then(|| (exception(rest).unwrap_or_default(), rest));
        }
        let (word, after) = text.split_at(name_len(text));
        let labelled = after.strip_prefix(b": ").or(after.strip_prefix(b"]: "));
        // A label such as `Suppressed: ` may stand before the exception.
        let named = |text| Some((exception(text)?, text));
        named(text).or_else(|| named(labelled?)).or_else(|| {
            // The line after the frames may name a type of any spelling.
            let is_last = self.has_started && ends_frames && labelled.is_some();
            (is_last || self.lists_causes).then_some((if is_last { word } else { &[] }, text))
        })
    }
}

/// At most [`LONGEST`] bytes of `text`, ending with a whole character.
fn beginning(text: &[u8]) -> &[u8] {
    let is_boundary = |at: &usize| text.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let end = (0..=LONGEST.min(text.len())).rfind(is_boundary);
    text[..end.unwrap_or(0)].trim_ascii_end()
}

fn name_len(text: &[u8]) -> usize {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'$');
    text.iter().take_while(is_part).count()
}

/// The name of the exception that `text` begins with, as in `OSError: …` or `a.b.Conflict: …`.
fn exception(text: &[u8]) -> Option<&[u8]> {
    let (name, after) = text.split_at(name_len(text));
    let has_message = after.starts_with(b": ");
    let is_bare = matches!(after, [] | [b':'] | [b' ', b'(' | b'[', ..]);
    let is_qualified = || {
        let last = name.rsplit_once_str(".");
        last.is_some_and(|(_, last)| matches!(last, [b'A'..=b'Z', b'a'..=b'z', ..]))
    };
    let has_ending = || EXCEPTION_ENDS.iter().any(|end| name.ends_with_str(end));
    (has_message && is_qualified() || (has_message || is_bare) && has_ending()).then_some(name)
}

/// The line that a collector has wrapped in `raw`, or else `raw`.
fn unwrapped(raw: &[u8]) -> Cow<'_, [u8]> {
    #[derive(Deserialize)]
    struct Wrapper {
        #[serde(alias = "MESSAGE")]
        log: String,
    }
    match raw.first() {
        Some(b'{') => serde_json::from_slice(raw)
            .map_or(raw.into(), |Wrapper { log }| log.into_bytes().into()),
        Some(b'0'..=b'9') => match raw.splitn_str(4, " ").collect::<Vec<_>>()[..] {
            [_, stream, _, line] if cues::is(stream, cues::STREAM) => line.into(),
            _ => raw.into(),
        },
        _ => raw.into(),
    }
}
