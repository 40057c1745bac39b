//! Expressions for what the lexer takes for one value, one token or one time.
//!
//! No expression reads one text in many ways, or engines that backtrack would take long to fail.

use std::sync::LazyLock;

use super::notation::Notation;
use super::spelling::Content;
use crate::Kind;
use crate::cues;

/// What ends a token, and what besides ends the letters that may lead a value.
const NOT_TOKEN: &str = r#"\x00-"&-),:-?\[\]^`{-}"#;
const NOT_LETTER: &str = r#"\x00-"&-),/-?\[-^`{-}"#;
const NOT_URL: &str = r#"\x00-"'-),;-?\[\]{-}"#;
const NOT_QUERY: &str = r#"\x00-"'-);<>\[\]{-}"#;
/// A short word, a drive, or a token with a digit.
const SCHEME: &str = "[.a-z]{1,10}|[A-Z]|[.A-Z_a-z-]*[0-9][.0-9A-Z_a-z-]*";
const HEX_GROUPS: &str = "(?:[0-9A-Fa-f]+:){5,}[0-9A-Fa-f]+|[0-9A-Fa-f:]*::[0-9A-Fa-f:.]*";
const HEX_WORD: &str = "[a-f]{8,}|a{4,}|b{4,}|c{4,}|d{4,}|e{4,}|f{4,}";

/// The words that have any of `flags`, as choices.
pub(super) fn cue_words(flags: u32) -> String {
    let words = cues::words(flags).map(|word| Notation::default().literal(word.as_bytes()));
    words.collect::<Vec<_>>().join("|")
}

static NOTHING: LazyLock<String> = LazyLock::new(|| cue_words(cues::NOTHING));
static VALUE_WORDS: LazyLock<String> = LazyLock::new(|| cue_words(cues::NOTHING | cues::BOOLEAN));
static ZONE: LazyLock<String> = LazyLock::new(|| {
    let names = cue_words(cues::ZONE).to_uppercase();
    format!(r"(?:Z| ?[-+][0-9]+(?::[0-9]+)?)?(?: +(?:{names})\b){{0,2}}")
});

/// Choices for the times that `content` has held.
pub(super) fn times(content: Content) -> Vec<String> {
    let zone = &*ZONE;
    let clock = format!("[0-9]+:[0-9]+:[0-9]+(?:[.,:][0-9]+)?{zone}");
    let (then, name) = ("(?:,? +|[:T-])", "[A-Z][A-Za-z]{2,8}");
    let choices = [
        (
            Content::ISO_TIME,
            format!("[0-9-]+T[0-9]+(?:[:.,][0-9]+)+{zone}"),
        ),
        (
            Content::DASHED_TIME,
            format!("[0-9]+(?:-[0-9]+){{1,2}}(?:{then}{clock}|-[0-9.]+)?"),
        ),
        (Content::SLASHED_TIME, format!("[0-9/]+{then}{clock}")),
        (Content::CLOCK, clock.clone()),
        (
            Content::OTHER_TIME,
            format!(
                "(?:{name},? +){{0,2}}(?:[0-9][0-9A-Za-z./-]*{then})(?:{name},? +)?(?:[0-9]+,? +)?\
                 {clock}(?: +[0-9]{{4}}\\b)?|(?:{name},? +){{0,2}}[0-9]+,? +(?:{name},? +)?[0-9]+\
                 |[0-9]+T[0-9]+Z|[0-9.]+-[0-9.]+"
            ),
        ),
    ];
    let held = choices.into_iter().filter(|choice| content.has(choice.0));
    held.map(|choice| choice.1).collect()
}

/// A value that begins as `plain` does, a URL or an address.
fn or_location(plain: &str, notation: Notation) -> String {
    let slash = if notation.is_escaped {
        r"(?:/|\\[\\/])"
    } else {
        r"[/\\]"
    };
    let (url, query) = (notation.token_char(NOT_URL), notation.token_char(NOT_QUERY));
    format!(
        r"(?:(?:{SCHEME}):[.0-9_a-z-]*{slash}(?:{url}|\[[,-:A-Z_a-z]*\])*|{plain})(?:\?{query}+)?|{HEX_GROUPS}"
    )
}

/// One word or value. Right of `=`, words with signs between them are one too.
pub(super) fn token(is_assigned: bool, notation: Notation) -> String {
    let part = notation.token_char(NOT_TOKEN);
    let joiner = if is_assigned { "[':|]" } else { "'" };
    or_location(&format!("{part}+(?:{joiner}[A-Za-z]{part}*)*"), notation)
}

/// One value of type `kind`.
pub(super) fn value(kind: Kind, is_assigned: bool, notation: Notation) -> String {
    let (letter, part) = (
        notation.token_char(NOT_LETTER),
        notation.token_char(NOT_TOKEN),
    );
    let mark = if notation.is_escaped {
        r"(?:[0-9/]|\\[\\/u])"
    } else {
        r"[0-9/\\]"
    };
    let marked = || or_location(&format!("{letter}*{mark}{part}*(?:'[A-Za-z]+)?"), notation);
    let typed = match kind {
        Kind::Integer => "[-+]?[0-9]+".to_owned(),
        Kind::Float => r"[-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+][0-9]+)?".to_owned(),
        Kind::Duration | Kind::Size if !notation.is_escaped => {
            "[-+]?(?:[0-9.]+[A-Za-zµμ]+)+".to_owned()
        }
        Kind::Ip => format!(r"[-+]?[0-9]+(?:\.[0-9]+){{3}}|{HEX_GROUPS}"),
        Kind::Uuid => "[0-9A-Fa-f-]{36}".to_owned(),
        Kind::Text | Kind::Empty if is_assigned => return token(true, notation),
        Kind::Text | Kind::Empty => {
            return format!("{}|(?i:{}|{HEX_WORD})", marked(), *VALUE_WORDS);
        }
        _ => marked(),
    };
    format!("{typed}|(?i:{})", *NOTHING)
}
