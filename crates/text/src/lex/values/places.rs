//! URLs, paths and addresses.

use crate::grammar::characters::{byte, compound, is_body};
use crate::grammar::{Kind, cues};
use crate::scan::{DIGITS, MIXED, PATH};

/// A URL, or a path that starts with `./`, `~/`, a drive or a slash, with its query.
pub(in crate::lex) fn location(shape: &[u8], at: usize) -> Option<usize> {
    let end = match &shape[at..] {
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
    Some(rest_of_path(shape, end))
}

/// The host, port and path of a URL whose user part ends at `at`.
pub(in crate::lex) fn rest_of_url(shape: &[u8], at: usize) -> usize {
    let host = compound(shape, at + 1);
    let has_port = byte(shape, host) == b':' && is_body(shape, host + 1);
    rest_of_path(shape, host + usize::from(has_port))
}

fn rest_of_path(shape: &[u8], mut end: usize) -> usize {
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
            return end;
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

pub(super) fn ip_v6(shape: &[u8], at: usize) -> Option<usize> {
    hex_groups(shape, at)
        .filter(|found| found.1)
        .map(|found| found.0)
}

/// An IPv6 address, a hardware address or a fingerprint.
pub(in crate::lex) fn address(shape: &[u8], at: usize) -> Option<(usize, Kind)> {
    hex_groups(shape, at).map(|(end, is_ip)| (end, if is_ip { Kind::Ip } else { Kind::Text }))
}

/// Where the first of `options` that the shape has at `at` ends.
fn any_of(shape: &[u8], at: usize, options: &[&[u8]]) -> Option<usize> {
    let rest = shape.get(at..)?;
    options
        .iter()
        .find(|option| rest.starts_with(option))
        .map(|option| at + option.len())
}
