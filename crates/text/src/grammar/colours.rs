//! Terminal escape sequences.

use std::borrow::Cow;

pub const ESCAPE: u8 = 0x1b;

/// Appends `text` without its escape sequences to `clean`.
pub fn strip(text: &[u8], clean: &mut Vec<u8>) {
    let mut done = 0;
    for start in memchr::memchr_iter(ESCAPE, text) {
        clean.extend_from_slice(&text[done..start]);
        done = start + sequence_len(&text[start..]);
    }
    clean.extend_from_slice(&text[done..]);
}

/// The length of the sequence that `text` starts with.
fn sequence_len(text: &[u8]) -> usize {
    // A title or a device string that never ends would hide the rest of the line.
    if matches!(text.get(1), Some(b']' | b'P' | b'X' | b'^' | b'_')) {
        return 1;
    }
    let is_printable = |byte: &&u8| matches!(byte, b' '..=b'~');
    let printable = &text[..1 + text[1..].iter().take_while(is_printable).count()];
    printable.len()
        - anstream::adapter::strip_bytes(printable)
            .next()
            .map_or(0, <[u8]>::len)
}

/// `text` without its colour codes.
pub fn without_colours(text: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(ESCAPE, text).is_none() {
        return text.into();
    }
    let mut clean = Vec::new();
    strip(text, &mut clean);
    clean.into()
}
