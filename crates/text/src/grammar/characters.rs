//! Which bytes of a shape are spaces, and which make up words and values.

use crate::scan::{DIGITS, MIXED, PATH};

/// Whitespace, and the NUL bytes that a crash leaves in a log.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | 0x0b | 0x0c | 0)
}

pub fn skip_space(shape: &[u8], mut at: usize) -> usize {
    while shape.get(at).copied().is_some_and(is_space) {
        at += 1;
    }
    at
}

pub fn byte(shape: &[u8], at: usize) -> u8 {
    shape.get(at).copied().unwrap_or(b' ')
}

/// The length of a character of a script without spaces, or of such a script's punctuation.
pub fn unspaced_len(shape: &[u8], at: usize) -> Option<(usize, bool)> {
    let (length, is_letter) = match *shape.get(at..at + 3)? {
        [0xe2, 0x80..=0xbf, 0x80..=0xbf]
        | [0xe3, 0x80, 0x80..=0xbf]
        | [0xef, 0xbb..=0xbd, 0x80..=0xbf] => (3, false),
        [0xe0, 0xb8..=0xbb, 0x80..=0xbf] | [0xe3..=0xed, 0x80..=0xbf, 0x80..=0xbf] => (3, true),
        _ => return None,
    };
    Some((length, is_letter))
}

/// Whether the byte at `at` can be part of a word or a value.
#[inline]
pub fn is_body(shape: &[u8], at: usize) -> bool {
    let byte = byte(shape, at);
    IS_ASCII_BODY[usize::from(byte)] || byte >= 0x80 && unspaced_len(shape, at).is_none()
}

/// A look-up, because testing ranges costs mispredicted branches.
const IS_ASCII_BODY: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 0x80 {
        table[byte as usize] =
            matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'_' | DIGITS | MIXED | PATH);
        byte += 1;
    }
    table
};

/// A run of word parts and values, joined by single signs: `a.b-c/d`, `can't`, `me@host`.
pub fn compound(shape: &[u8], mut at: usize) -> usize {
    let start = at;
    loop {
        while is_body(shape, at) {
            at += 1;
        }
        let joins = match byte(shape, at) {
            b'/' => {
                at += 1;
                continue;
            }
            b'.' | b'-' | b'@' | b'$' | b'\\' => is_body(shape, at + 1),
            b'\'' => at > start + 1 && byte(shape, at + 1).is_ascii_alphabetic(),
            _ => false,
        };
        if !joins {
            return at;
        }
        at += 1;
    }
}
