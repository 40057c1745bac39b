//! Secrets that are known by their own spelling: issuers' tokens, and private keys.

use std::ops::Range;

use bstr::ByteSlice;

const PRIVATE_KEY: &str = "PRIVATE KEY";
/// How the tokens of well-known issuers begin. `eyJ` starts a JSON Web Token.
pub(super) const PREFIXES: [&str; 43] = [
    "AKIA",
    "ASIA",
    "ABIA",
    "ACCA",
    "AIza",
    "ya29.",
    "GOCSPX-",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "gldt-",
    "glrt-",
    "glptt-",
    "xoxa-",
    "xoxb-",
    "xoxo-",
    "xoxp-",
    "xoxr-",
    "xoxs-",
    "xapp-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_",
    "sk-",
    "SG.",
    "eyJ",
    "npm_",
    "pypi-",
    "hf_",
    "hvs.",
    "dop_v1_",
    "shpat_",
    "sq0csp-",
    "AKC",
    "AGE-SECRET-KEY-",
    "hooks.slack.com/services/",
    "discord.com/api/webhooks/",
    PRIVATE_KEY,
];
/// So many random characters follow a prefix at least.
const SHORTEST_BODY: usize = 16;
/// A shorter line of Base64 is a key's only if it is padded.
const SHORTEST_LINE: usize = 40;

/// The token that starts at `at`.
pub(super) fn at(text: &[u8], at: usize) -> Option<Range<usize>> {
    let rest = &text[at..];
    let starts = |prefix: &&&str| prefix.as_bytes()[0] == rest[0] && rest.starts_with_str(prefix);
    let prefix = *PREFIXES.iter().find(starts)?;
    if prefix == PRIVATE_KEY {
        return private_key(text, at + prefix.len());
    }
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    if text[..at].last().is_some_and(is_part) && !text[..at].ends_with(b"\\n") {
        return None;
    }
    let is_url = prefix.ends_with('/');
    let rest = &rest[prefix.len()..];
    let in_body = |byte: &&u8| is_part(byte) || **byte == b'.' || is_url && **byte == b'/';
    let body = rest[..rest.iter().take_while(in_body).count()].trim_end_with(|c| c == '.');
    // Words in one letter case, as in `npm_config_user_agent`, are a name.
    let is_name = body.find_byteset(b"_-.").is_some()
        && !body.iter().any(u8::is_ascii_digit)
        && !(body.iter().any(u8::is_ascii_lowercase) && body.iter().any(u8::is_ascii_uppercase));
    let start = if is_url { at + prefix.len() } else { at };
    (body.len() >= SHORTEST_BODY && !is_name).then_some(start..at + prefix.len() + body.len())
}

/// What follows the line `-----BEGIN … PRIVATE KEY-----`, whose words end at `at`.
fn private_key(text: &[u8], at: usize) -> Option<Range<usize>> {
    text[at.saturating_sub(40)..at].find("-BEGIN ")?;
    let rest = text[at..].strip_prefix(b" BLOCK").unwrap_or(&text[at..]);
    let rest = rest.strip_prefix(b"-----")?.trim_ascii_start();
    let key = rest[..rest.find("-----END").unwrap_or(rest.len())].trim_ascii_end();
    let start = text.len() - rest.len();
    (!key.is_empty()).then_some(start..start + key.len())
}

/// Lines that are nothing but Base64, as those of a key are. Each may be a record of its own.
pub(super) fn find_lines_of_keys(text: &[u8], found: &mut Vec<Range<usize>>) {
    let mut start = 0;
    for line in text.lines_with_terminator() {
        let body = line.trim_ascii();
        let digits = body.trim_end_with(|c| c == '=');
        let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
        let is_padded = digits.len() < body.len() && body.len().is_multiple_of(4);
        let count = |is: fn(&u8) -> bool| digits.iter().filter(|byte| is(byte)).count();
        // Random text has about as many capitals as small letters, unlike a path or a name.
        if (is_padded || body.len() >= SHORTEST_LINE)
            && digits.iter().all(is_digit)
            && count(u8::is_ascii_lowercase) > 0
            && 5 * count(u8::is_ascii_uppercase) > digits.len()
        {
            let at = start + line.len() - line.trim_ascii_start().len();
            found.push(at..at + body.len());
        }
        start += line.len();
    }
}
