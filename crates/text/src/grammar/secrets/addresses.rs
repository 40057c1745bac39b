//! What stands around an `@`: the user part of a URL, or an e-mail address.

use std::ops::Range;

use bstr::ByteSlice;

use super::keys::looks_random;

/// The longest user part or domain that is looked at.
const REACH: usize = 255;
/// Endings of systemd's units and of files, which are no top-level domains: `getty@tty1.service`.
const OTHER_ENDINGS: &str = "service socket slice scope mount timer target device path png jpg jpeg gif svg webp js json css log tgz";

pub(super) fn find(text: &[u8], found: &mut Vec<Range<usize>>) {
    for at in memchr::memchr2_iter(b'@', b'%', text) {
        found.extend(match &text[at..] {
            [b'@', ..] => user_part(text, at).or_else(|| email(text, at..at + 1)),
            [_, b'4', b'0', ..] => email(text, at..at + 3),
            _ => None,
        });
    }
}

/// Whether all of `word` is an e-mail address.
pub fn is_email(word: &[u8]) -> bool {
    word.find_byte(b'@').and_then(|at| email(word, at..at + 1)) == Some(0..word.len())
}

/// The user part that ends at `at`, if it has a password or is a token.
fn user_part(text: &[u8], at: usize) -> Option<Range<usize>> {
    let is_inside = |byte: &&u8| !byte.is_ascii_whitespace() && **byte != b'"';
    let run = at
        - text[..at]
            .iter()
            .rev()
            .take(REACH)
            .take_while(is_inside)
            .count();
    let start = run + text[run..at].rfind("://")? + 3;
    let part = &text[start..at];
    let is_path = |part: &[u8]| part.find_byteset(b"/?#").is_some();
    let is_secret = match part.split_once_str(":") {
        Some((user, password)) => {
            let after_port = password.trim_start_with(|c| c.is_ascii_digit());
            let is_port = after_port.len() < password.len()
                && is_path(&after_port[..after_port.len().min(1)]);
            !is_path(user) && !user.starts_with(b"[") && !is_port
        }
        None => !is_path(part) && looks_random(part),
    };
    is_secret.then_some(start..at)
}

/// The address around the `sign`.
fn email(text: &[u8], sign: Range<usize>) -> Option<Range<usize>> {
    // Scripts without spaces would make the sentence around an address a part of it.
    let is_letter = |c: char| c.is_alphanumeric() && c < '\u{800}';
    let before = &text[sign.start.saturating_sub(REACH)..sign.start];
    let outside = before.trim_end_with(|c| is_letter(c) || "._+-".contains(c));
    let user = before[outside.len()..].trim_start_with(|c| !is_letter(c) && c != '_');
    let after = &text[sign.end..text.len().min(sign.end + REACH)];
    let outside = after.trim_start_with(|c| is_letter(c) || ".-".contains(c));
    let domain = after[..after.len() - outside.len()].trim_end_with(|c| !is_letter(c));
    let (name, ending) = domain.rsplit_once_str(".")?;
    let is_address = !name.is_empty()
        && ending.len() > 1
        && ending.iter().all(u8::is_ascii_alphabetic)
        && !OTHER_ENDINGS
            .split(' ')
            .any(|other| ending == other.as_bytes())
        && !matches!(user, b"" | b"git");
    is_address.then(|| sign.start - user.len()..sign.end + domain.len())
}
