//! What the lines of a stack trace look like. Each test reads a line or its shape.

use bstr::ByteSlice;

/// How the unindented lines of a stack trace begin.
const TRACE_STARTS: [&str; 7] = [
    "Traceback (",
    CAUSED_BY,
    "During handling of",
    "The above exception",
    "goroutine ",
    "stack backtrace",
    "Stack trace",
];

/// How the indented lines of a stack trace begin.
const FRAME_STARTS: [&str; 3] = ["at ", "File \"", "... "];

/// How the names of exception types end.
const EXCEPTION_ENDS: [&str; 5] = ["Error", "Exception", "Throwable", "Interrupt", "Exit"];

pub const CAUSED_BY: &str = "Caused by";

/// Whether `line` opens a trace or a further part of one.
pub fn announces(line: &[u8]) -> bool {
    TRACE_STARTS.iter().any(|start| line.starts_with_str(start))
}

/// Whether a line that begins with `word` could [announce](announces) a trace.
pub fn may_announce(word: &[u8]) -> bool {
    TRACE_STARTS
        .iter()
        .any(|start| start.as_bytes().starts_with(word))
}

/// Whether `text`, past its indentation, begins as a frame does.
pub fn starts_frame(text: &[u8]) -> bool {
    FRAME_STARTS.iter().any(|start| text.starts_with_str(start))
}

/// How clearly the first word of a line names an exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exception {
    /// Only the last line of a trace would: `Busy: `, `socket.timeout: `, but not `make: `.
    AfterFrames,
    /// Any line of a trace would, but so do ordinary messages: `Error: `, `Data.Conflict: `.
    InTrace,
    /// `KeyError`, `django.db.DoesNotExist: `
    Anywhere,
}

impl Exception {
    /// What `name` is, given the text `after` it.
    pub fn of(name: &[u8], after: &[u8]) -> Option<Self> {
        let has_message = after.starts_with(b": ");
        let ending = EXCEPTION_ENDS.iter().find(|end| name.ends_with_str(end));
        let is_qualified = || matches!(name.rsplit_once_str("."), Some((_, [b'A'..=b'Z', ..])));
        match ending {
            Some(end) if name.len() > end.len() || *end == "Exception" => Some(Self::Anywhere),
            Some(_) => Some(Self::InTrace),
            None if !has_message => None,
            None if is_qualified() && name[0].is_ascii_lowercase() => Some(Self::Anywhere),
            None if is_qualified() => Some(Self::InTrace),
            None => (!name.iter().all(u8::is_ascii_lowercase)).then_some(Self::AfterFrames),
        }
    }
}
