//! Writing users' text to a terminal without letting it act as commands.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

/// `text` with control and direction-changing characters spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_plain = text
        .bytes()
        .fold(true, |all, b| all & matches!(b, b' '..=b'~'));
    if is_plain || !text.contains(acts) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if acts(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// Prints a note on standard error.
pub fn note(message: impl Display) {
    for line in message.to_string().lines() {
        // A note that cannot be shown must not fail the job.
        let _ = writeln!(io::stderr(), "{}", printable(line));
    }
}
