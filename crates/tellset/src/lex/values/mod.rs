//! Recognises values in a shape. Each function returns where the value that starts at `at` ends.

mod places;
mod times;

use crate::Kind;
use crate::cues::{self, Cues};
use crate::scan::{DIGITS, MIXED, PATH};
use places::ip_v6;
pub(super) use places::{address, location};
pub(super) use times::time;

fn byte(shape: &[u8], at: usize) -> u8 {
    shape.get(at).copied().unwrap_or(b' ')
}

/// Where the first of `options` that the shape has at `at` ends.
fn any_of(shape: &[u8], at: usize, options: &[&[u8]]) -> Option<usize> {
    let rest = shape.get(at..)?;
    options
        .iter()
        .find(|option| rest.starts_with(option))
        .map(|option| at + option.len())
}

/// The length of a character of a script without spaces, or of such a script's punctuation.
pub(super) fn unspaced_len(shape: &[u8], at: usize) -> Option<(usize, bool)> {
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
pub(super) fn is_body(shape: &[u8], at: usize) -> bool {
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
pub(super) fn compound(shape: &[u8], mut at: usize) -> usize {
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

/// What a compound is.
pub(super) enum Compound {
    Word(Cues),
    /// A value and its type, if the shape tells it.
    Value(Option<Kind>),
}

pub(super) fn classify(text: &[u8]) -> Compound {
    let (mut marked, mut slashes, mut dots) = (false, 0, 0);
    for &byte in text.iter().filter(|byte| !byte.is_ascii_alphabetic()) {
        marked |= byte.is_ascii_digit();
        slashes += usize::from(matches!(byte, b'/' | b'\\')) + 2 * usize::from(byte == PATH);
        dots += usize::from(byte == b'.');
    }
    let unsigned = if let [b'-' | b'+', rest @ ..] = text {
        rest
    } else {
        text
    };
    let kind = match unsigned {
        b"0" => Kind::Integer,
        b"0.0" => Kind::Float,
        b"0.0.0.0" => Kind::Ip,
        b"1" | b"1+0" => return Compound::Value(None),
        [b'0', b'.', b'0', unit @ ..] | [b'0', unit @ ..] if !unit.is_ascii() => {
            Kind::of_unit(unit)
        }
        _ if slashes > 1 || slashes == 1 && dots > 0 || text.len() > 1 && text.ends_with(b"/") => {
            Kind::Path
        }
        _ if marked => Kind::Text,
        _ => return by_spelling(text),
    };
    Compound::Value(Some(kind))
}

/// What a compound is that has no digit and is no path.
#[inline]
fn by_spelling(text: &[u8]) -> Compound {
    let is_hexadecimal = || {
        text.iter().all(u8::is_ascii_hexdigit)
            && (text.len() >= 8 || text.len() >= 4 && text.iter().all(|&b| b == text[0]))
    };
    let kind = match Cues::of(text) {
        _ if text.len() > crate::form::LONGEST_ATOM || is_hexadecimal() => Kind::Text,
        found if found.any(cues::BOOLEAN) => Kind::Text,
        // In lower case, `none` is a word of a sentence.
        found if found.any(cues::NOTHING) && text != b"none" => Kind::Empty,
        found => return Compound::Word(found),
    };
    Compound::Value(Some(kind))
}

/// A short cut for the commonest token: a word in lower case before a space. Returns its end and
/// its cues.
#[inline]
pub(super) fn plain_word(shape: &[u8], at: usize) -> Option<(usize, Cues)> {
    let end = at
        + shape[at..]
            .iter()
            .take_while(|byte| byte.is_ascii_lowercase())
            .count();
    match (end > at && byte(shape, end) == b' ').then(|| by_spelling(&shape[at..end]))? {
        Compound::Word(found) => Some((end, found)),
        Compound::Value(_) => None,
    }
}

/// The type of a value whose whole shape is `text`, if the shape tells it.
pub(super) fn kind_of(text: &[u8]) -> Option<Kind> {
    let Some(&first) = text.first() else {
        return Some(Kind::Empty);
    };
    let whole = |end: Option<usize>| end == Some(text.len());
    if whole(ip_v6(text, 0)) {
        return Some(Kind::Ip);
    }
    if whole(time(text, 0)) {
        return Some(Kind::Time);
    }
    if whole(location(text, 0)) {
        return Some(Kind::Path);
    }
    if let [b'0', b' ', unit @ ..] | [b'0', b'.', b'0', b' ', unit @ ..] = text {
        return Some(Kind::of_unit(unit));
    }
    match whole(Some(compound(text, usize::from(first == b'-')))).then(|| classify(text)) {
        Some(Compound::Value(kind)) => kind,
        _ => Some(Kind::Text),
    }
}
