//! Recognises values in a shape. Each function returns where the value that starts at `at` ends.

use super::{is_space, skip_space};
use crate::Kind;
use crate::cues::{self, Cues};
use crate::scan::{DIGITS, MIXED, PATH};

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

/// A URL, or a path that starts with `./`, `~/`, a drive or a slash, with its query.
pub(super) fn location(shape: &[u8], at: usize) -> Option<usize> {
    let mut end = match &shape[at..] {
        [b'.', b'.', PATH | b'/', ..] => at + 2,
        [b'.' | b'~', PATH | b'/', ..] => at + 1,
        [PATH, ..] => at,
        [b'A'..=b'Z', b':', b'\\', ..] => at + 3,
        _ => {
            let scheme = compound(shape, at);
            let host = any_of(shape, scheme, &[b":2", b"://"]).filter(|_| scheme > at)?;
            // A word and a colon before a plain path, as in `path:/tmp`, has the same shape.
            if shape[host - 1] == PATH && !is_scheme(&shape[at..scheme]) {
                return None;
            }
            let mut end = compound(shape, host);
            if byte(shape, end) == b'[' {
                end += shape[end..].iter().take(48).position(|&b| b == b']')? + 1;
            }
            while byte(shape, end) == b':' && is_body(shape, end + 1) {
                let port = end + 1;
                end = compound(shape, port);
                if !shape[port..end].contains(&b'@') {
                    break;
                }
            }
            end
        }
    };
    let mut in_query = false;
    loop {
        end = compound(shape, end);
        let sign = byte(shape, end);
        in_query |= sign == b'?';
        let follows = is_body(shape, end + 1)
            || matches!(byte(shape, end + 1), b'/' | b'.' | b'%' | b'-' | b'&');
        let joins = match sign {
            b'?' | b'#' | b'%' | b'~' | b'.' | b'-' | b'\\' | b'*' => follows,
            b'&' | b'+' | b':' | b',' => in_query && follows,
            b'=' => in_query,
            _ => false,
        };
        if !joins {
            return Some(end);
        }
        end += 1;
    }
}

/// Schemes are short and in lower case, or have a digit.
fn is_scheme(word: &[u8]) -> bool {
    word.len() <= 10
        && word
            .iter()
            .all(|&b| b.is_ascii_lowercase() || b == MIXED || b == b'.')
        && !cues::is(word, cues::PLACE)
}

/// Groups of hexadecimal digits between colons, and whether they can be an IPv6 address.
fn hex_groups(shape: &[u8], mut at: usize) -> Option<(usize, bool)> {
    let (mut groups, mut numbers, mut shortened) = (0, 0, false);
    let mut end = at;
    while groups <= 32 {
        if !shortened && shape[at..].starts_with(b"::") {
            (at, end, shortened) = (at + 2, at + 2, true);
        } else if groups > 0 {
            if byte(shape, at) != b':' {
                break;
            }
            at += 1;
        }
        let after = compound(shape, at);
        match &shape[at..after] {
            [DIGITS] | b"0.0.0.0" => numbers += 1,
            [MIXED] => {}
            word if (1..=4).contains(&word.len())
                && word.iter().all(|b| matches!(b, b'a'..=b'f' | b'A'..=b'F')) => {}
            _ => break,
        }
        (at, end, groups) = (after, after, groups + 1);
    }
    let is_address =
        shortened && (groups >= 3 || numbers > 0) && !is_body(shape, end) || groups == 8;
    (is_address || groups >= 6).then_some((end, is_address))
}

fn ip_v6(shape: &[u8], at: usize) -> Option<usize> {
    hex_groups(shape, at)
        .filter(|found| found.1)
        .map(|found| found.0)
}

/// An IPv6 address, a hardware address or a fingerprint.
pub(super) fn address(shape: &[u8], at: usize) -> Option<(usize, Kind)> {
    hex_groups(shape, at).map(|(end, is_ip)| (end, if is_ip { Kind::Ip } else { Kind::Text }))
}

fn name(shape: &[u8], at: usize, flag: u32) -> Option<usize> {
    let length = shape
        .get(at..)?
        .iter()
        .take_while(|b| b.is_ascii_alphabetic())
        .count();
    let capital = byte(shape, at).is_ascii_uppercase();
    (capital && !is_body(shape, at + length) && cues::is(&shape[at..at + length], flag))
        .then_some(at + length)
}

fn space(shape: &[u8], at: usize) -> Option<usize> {
    let at = at + usize::from(byte(shape, at) == b',');
    shape
        .get(at)
        .copied()
        .is_some_and(is_space)
        .then(|| skip_space(shape, at))
}

/// A number that stands alone.
fn number(shape: &[u8], at: usize) -> Option<usize> {
    let continues =
        matches!(byte(shape, at + 1), b':' | b'.' | b'-' | b'/') && is_body(shape, at + 2);
    (byte(shape, at) == DIGITS && !continues && !is_body(shape, at + 1)).then_some(at + 1)
}

fn clock(shape: &[u8], at: usize) -> Option<usize> {
    let mut end = any_of(shape, at, &[b"0:0:0.0", b"0:0:0,0", b"0:0:0:0", b"0:0:0"])?;
    end = any_of(
        shape,
        end,
        &[b"Z", b"+0:0", b"-0:0", b"+0", b"-0", b" +0:0", b" +0"],
    )
    .unwrap_or(end);
    for _ in 0..2 {
        end = space(shape, end)
            .filter(|_| shape[end] == b' ')
            .and_then(|zone| name(shape, zone, cues::ZONE))
            .unwrap_or(end);
    }
    Some(end)
}

/// `Mon Dec 5`, `5 Dec 2026`, `December 5, 2026`, then a clock and a year.
fn named_date(shape: &[u8], at: usize) -> Option<usize> {
    let at = name(shape, at, cues::WEEKDAY)
        .and_then(|end| space(shape, end))
        .unwrap_or(at);
    let day = match name(shape, at, cues::MONTH) {
        Some(month) => number(shape, space(shape, month)?)?,
        None => name(shape, space(shape, number(shape, at)?)?, cues::MONTH)?,
    };
    let with_year = |end| space(shape, end).and_then(|year| number(shape, year));
    let year = with_year(day);
    match space(shape, year.unwrap_or(day)).and_then(|at| clock(shape, at)) {
        // After a leading date, a number is likelier a process id than a year.
        Some(end) if year.is_none() && at > 1 => with_year(end).or(Some(end)),
        Some(end) => Some(end),
        None => year,
    }
}

/// A date, a time of day or both.
pub(super) fn time(shape: &[u8], at: usize) -> Option<usize> {
    match shape[at] {
        DIGITS if byte(shape, at + 1) == b' ' => named_date(shape, at),
        DIGITS => {
            let date = any_of(
                shape,
                at,
                &[b"0-0-0", b"0/0/0", b"0.0.0", b"0-0", b"0/0", b"0.0", b"0"],
            )?;
            let full = date == at + 5;
            let with_clock =
                any_of(shape, date, &[b"T", b"-", b"  ", b" ", b", ", b":"]).and_then(|at| {
                    clock(shape, at).or_else(|| {
                        any_of(shape, at, &[b"0.0.0.0", b"0.0.0"])
                            .filter(|_| full && shape[date] == b'-')
                    })
                });
            let alone = || {
                any_of(shape, at, &[b"0-0-0T0:0Z", b"0T0Z", b"0-0-0"])
                    .filter(|&end| compound(shape, end) == end)
            };
            clock(shape, at).or(with_clock).or_else(alone)
        }
        // `10/Oct/2026:13:55:36 -0700`, `10-Oct-2026 13:55:36`
        MIXED | PATH => {
            let end = clock(shape, any_of(shape, at + 1, &[b":"])?)?;
            Some(any_of(shape, end, &[b" -0"]).unwrap_or(end))
        }
        b'A'..=b'Z' => named_date(shape, at),
        _ => None,
    }
}
