//! Secrets that are known by what precedes them: a key, a word of a sentence or an option.

use std::ops::Range;

use bstr::ByteSlice;

use super::keys::{Key, LONGEST_KEY, is_prose, looks_random};
use crate::grammar::characters::{byte, skip_space};
use crate::grammar::cues;

const SQL_CUE: &str = "identified by";
const USER_OPTIONS: [&str; 2] = [" -u", " --user"];
/// Every key has one of these in it, in some letter case.
pub(super) const STEMS: [&str; 14] = [
    "pass",
    "pwd",
    "secret",
    "token",
    "credential",
    "auth",
    "cookie",
    "bearer",
    "basic",
    "sig",
    "key",
    SQL_CUE,
    USER_OPTIONS[0],
    USER_OPTIONS[1],
];
/// How far a closing bracket, or a command's password, is looked for.
const REACH: usize = 256;

/// How firmly a value is tied to its key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    /// `password X`
    Space,
    /// `with password X`, `password is X`
    Phrase,
    /// `password: X`
    Colon,
    /// `password=X`, `"password": X`, `--password X`, `<password>X`
    Assignment,
}

struct Value {
    range: Range<usize>,
    is_quoted: bool,
}

/// The secret that the stem at `at` announces.
pub(super) fn at(text: &[u8], at: usize, has_key: &mut bool) -> Option<Range<usize>> {
    let starts = |stem: &&&str| {
        text[at..]
            .get(..stem.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(stem.as_bytes()))
    };
    let stem = *STEMS.iter().find(starts)?;
    if stem == SQL_CUE || USER_OPTIONS.contains(&stem) {
        *has_key = true;
        let rest = at + stem.len();
        return match stem {
            SQL_CUE => value_at(text, skip_space(text, rest))
                .filter(|value| value.is_quoted)
                .map(|value| value.range),
            _ => after_user_option(text, rest),
        };
    }
    let word = word_around(text, at);
    let key = Key::of(&text[word.clone()])?;
    let is_in_query = matches!(text[..word.start].last(), Some(b'?' | b'&'));
    let key = if key == Key::InQuery {
        is_in_query.then_some(Key::Token)?
    } else {
        key
    };
    *has_key = true;
    let (link, start) = link(text, &word)?;
    let value = value_at(text, start)?;
    match key {
        Key::Authorization if link >= Link::Colon => credentials(text, value),
        Key::Cookie if link >= Link::Colon => cookies(text, value),
        Key::Authorization | Key::Cookie => None,
        _ if text[value.range.clone()].starts_with(b"-p") && link == Link::Space => {
            password_option(text, start + 2)
        }
        _ => is_secret(text, &word, key, link, &value).then_some(value.range),
    }
}

fn is_word_part(byte: &&u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

fn word_around(text: &[u8], at: usize) -> Range<usize> {
    let before = text[..at]
        .iter()
        .rev()
        .take(LONGEST_KEY)
        .take_while(is_word_part)
        .count();
    at - before
        ..at + text[at..]
            .iter()
            .take(LONGEST_KEY)
            .take_while(is_word_part)
            .count()
}

/// How the key at `word` leads to a value, and where that starts.
fn link(text: &[u8], word: &Range<usize>) -> Option<(Link, usize)> {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let unquoted = after.trim_start_with(|c| matches!(c, '\\' | '"' | '\'' | ']'));
    let is_quoted = unquoted.len() < after.len();
    let rest = unquoted.trim_start_with(|c| c == ' ' || c == '\t');
    let is_option = text[word.start] == b'-';
    let (link, length) = match rest {
        [b'=', b'>', ..] | [b':', b'=', ..] => (Link::Assignment, 2),
        [b'=', b'=', b' ', ..] | [b':', b':', ..] => return None,
        [b'=', ..] => (Link::Assignment, 1),
        [b':', ..] if is_quoted => (Link::Assignment, 1),
        // The next item of a list of arguments.
        [b',' | b'"' | b'\'', ..] if is_quoted && is_option => {
            (Link::Assignment, usize::from(rest[0] == b','))
        }
        [b'>', ..] if before.ends_with(b"<") && !is_quoted => (Link::Assignment, 1),
        // The name of a file, as in `/etc/passwd: no such file`.
        _ if before.ends_with(b"/") => return None,
        [b':', ..] => (Link::Colon, 1),
        _ if is_quoted || rest.len() == after.len() => return None,
        [b'-', ..] if is_option => return None,
        _ if is_option => (Link::Assignment, 0),
        _ => {
            let verb = ["is: ", "is ", "was ", "set to ", "changed to ", "reset to "]
                .into_iter()
                .find(|verb| rest.starts_with_str(verb));
            let is_means = ["with ", "using "]
                .iter()
                .any(|word| before.ends_with_str(word));
            (
                if verb.is_some() || is_means {
                    Link::Phrase
                } else {
                    Link::Space
                },
                verb.map_or(0, str::len),
            )
        }
    };
    let end = text.len() - rest.len() + length;
    let start = skip_space(text, end);
    // `password= user=ana` has no password.
    (start == end || link != Link::Assignment || !starts_pair(&text[start..]))
        .then_some((link, start))
}

/// Whether `text` starts with `key=value`, and not with padded Base64.
fn starts_pair(text: &[u8]) -> bool {
    let key = text
        .iter()
        .take(LONGEST_KEY)
        .take_while(is_word_part)
        .count();
    key > 0 && byte(text, key) == b'=' && !b" =\r\n".contains(&byte(text, key + 1))
}

/// The content of the quotes or brackets that open at `start`, or else the bare value there.
fn value_at(text: &[u8], start: usize) -> Option<Value> {
    let is_literal = matches!(text[start..], [b'b' | b'u', b'\'' | b'"', ..]);
    let open = start + usize::from(is_literal);
    let slashes = text[open..]
        .iter()
        .take(8)
        .take_while(|&&byte| byte == b'\\')
        .count();
    let content = open + slashes + 1;
    let end = match *text.get(open + slashes)? {
        b'"' | b'\'' | b'`' => closing_quote(text, content, &text[open..content]),
        b'[' if slashes == 0 => text[content..]
            .iter()
            .take(REACH)
            .position(|&byte| byte == b']')
            .map(|at| content + at),
        _ => None,
    };
    let ends_there = |end: &usize| !byte(text, end + slashes + 1).is_ascii_alphanumeric();
    let value = match end.filter(ends_there) {
        Some(end) => Value {
            range: content..end,
            is_quoted: true,
        },
        None => Value {
            range: start..bare_end(text, start),
            is_quoted: false,
        },
    };
    (!value.range.is_empty()).then_some(value)
}

fn closing_quote(text: &[u8], content: usize, quote: &[u8]) -> Option<usize> {
    let is_escaped = |at: usize| {
        text[content..at]
            .iter()
            .rev()
            .take_while(|&&byte| byte == b'\\')
            .count()
            % 2
            == 1
    };
    text[content..]
        .find_iter(quote)
        .map(|at| content + at)
        .find(|&at| !is_escaped(at))
}

/// A bare value runs to a space, or to a sign that clearly belongs to the text around it.
fn bare_end(text: &[u8], start: usize) -> usize {
    let (mut open, mut end) = (0usize, start);
    while let [sign, rest @ ..] = &text[end..] {
        let ends_after = |signs: &[u8]| {
            rest.first()
                .is_none_or(|next| next.is_ascii_whitespace() || signs.contains(next))
        };
        let ends = match sign {
            b'&' | b';' | b',' => starts_pair(rest) || *sign != b'&' && ends_after(b"\"'\\"),
            b'.' | b':' => ends_after(b""),
            b')' | b']' | b'}' | b'>' if open > 0 => {
                open -= 1;
                false
            }
            b')' | b']' | b'}' | b'>' | b'"' | b'\'' | b'`' => ends_after(b",;:.)]}>\"'"),
            b'\\' => matches!(rest, [b'"', ..] | [b'n', b'"', ..]),
            b'<' if rest.starts_with(b"/") => true,
            b'(' | b'[' | b'{' | b'<' => {
                open += 1;
                false
            }
            _ => sign.is_ascii_whitespace(),
        };
        if ends {
            break;
        }
        end += 1;
    }
    end
}

/// Whether the sentence that has a word before `end` could stop there.
fn ends_phrase(text: &[u8], end: usize) -> bool {
    let rest = &text[skip_space(text, end)..];
    let (next, after) = rest.split_at(
        rest.iter()
            .take(LONGEST_KEY)
            .take_while(is_word_part)
            .count(),
    );
    next.is_empty()
        || cues::is(next, cues::FUNCTION)
            && !matches!(next, b"of" | b"is" | b"was" | b"has" | b"are")
        || matches!(after, [b'=' | b':', ..])
}

fn is_secret(text: &[u8], word: &Range<usize>, key: Key, link: Link, value: &Value) -> bool {
    let (name, content) = (&text[word.clone()], &text[value.range.clone()]);
    let is_number = content.iter().all(u8::is_ascii_digit);
    let is_path = matches!(
        content,
        [b'/', ..] | [b'.' | b'~', b'/', ..] | [_, b':', b'\\', ..]
    ) || content.contains_str("://");
    // An object's members are judged by their own keys.
    let type_name = content
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count();
    let is_object = !value.is_quoted
        && matches!(content[type_name..], [b'{', ..] | [b'('] | [b'(', .., b')'])
        && (type_name == 0 || content[0].is_ascii_uppercase());
    if cues::is(content, cues::BOOLEAN | cues::NOTHING | cues::FAILURE)
        || is_object && !text[value.range.end..].is_empty()
        || is_path && (link < Link::Assignment || name.eq_ignore_ascii_case(b"pwd"))
    {
        return false;
    }
    if link == Link::Assignment || value.is_quoted && (link > Link::Space || key == Key::Password) {
        return match key {
            Key::Password => true,
            Key::Doubtful if !name.eq_ignore_ascii_case(b"pass") => looks_random(content),
            Key::Scheme => false,
            _ => !is_number || looks_random(content),
        };
    }
    if !value.is_quoted && (starts_pair(content) || b"([<".contains(&content[0])) {
        return false;
    }
    let is_word = content
        .iter()
        .all(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii() || b"-_".contains(byte));
    let is_lone_word = is_word && !value.is_quoted && !is_prose(content);
    let ends = ends_phrase(text, value.range.end);
    match key {
        Key::Doubtful if link == Link::Space => false,
        _ if looks_random(content) => true,
        Key::Password if is_number => content.len() >= 4,
        Key::Password => is_lone_word && (ends || link > Link::Space),
        Key::Token => is_lone_word && (link == Link::Phrase || ends && link == Link::Colon),
        Key::Scheme => is_lone_word && name == b"Bearer",
        _ => false,
    }
}

/// The value of an `Authorization` header, past its scheme.
fn credentials(text: &[u8], value: Value) -> Option<Range<usize>> {
    let Range { start, end } = value.range;
    let scheme = text[start..end]
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count();
    let is_scheme = |name: &str| text[start..start + scheme].eq_ignore_ascii_case(name.as_bytes());
    if ![
        "bearer",
        "basic",
        "token",
        "digest",
        "negotiate",
        "ntlm",
        "apikey",
        "bot",
    ]
    .into_iter()
    .any(is_scheme)
    {
        return (value.is_quoted || looks_random(&text[start..end])).then_some(start..end);
    }
    let after = skip_space(text, start + scheme);
    let end = if value.is_quoted {
        end
    } else {
        bare_end(text, after)
    };
    (start + scheme < after && after < end && !is_prose(&text[after..end])).then_some(after..end)
}

/// The pairs of a `Cookie` header.
fn cookies(text: &[u8], value: Value) -> Option<Range<usize>> {
    let Range { start, mut end } = value.range;
    if value.is_quoted || !starts_pair(&text[start..]) {
        return looks_random(&text[start..end]).then_some(start..end);
    }
    while byte(text, end) == b';' && starts_pair(&text[skip_space(text, end + 1)..]) {
        end = bare_end(text, skip_space(text, end + 1));
    }
    Some(start..end)
}

/// The password of a command that names its user: `-u ana:X`, `-u ana -pX`.
fn after_user_option(text: &[u8], at: usize) -> Option<Range<usize>> {
    let start = skip_space(text, at + usize::from(byte(text, at) == b'='));
    let near = &text[..text.len().min(start + REACH)];
    let user = value_at(near, start)?.range;
    // Numbers on both sides are a user's and a group's id.
    if let Some((name, password)) = text[user.clone()].split_once_str(":")
        && !name.iter().chain(password).all(u8::is_ascii_digit)
    {
        return Some(user.start + name.len() + 1..user.end).filter(|secret| !secret.is_empty());
    }
    let line = near[user.end..].lines().next()?;
    password_option(text, user.end + line.find(" -p")? + 3)
}

/// The value of the option `-p` that ends at `at`, unless that is a port or a path.
fn password_option(text: &[u8], at: usize) -> Option<Range<usize>> {
    let value = value_at(text, skip_space(text, at))?.range;
    let content = &text[value.clone()];
    let is_port = content
        .iter()
        .all(|byte| byte.is_ascii_digit() || b":.".contains(byte));
    (!is_port && !b"-/".contains(&content[0])).then_some(value)
}
