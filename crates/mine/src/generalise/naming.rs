//! Names for fields, from the text around them.

use tellset_text::grammar::Kind;
use tellset_text::grammar::cues::{self, Cues};
use tellset_text::grammar::names::identifier;
use tellset_text::lex::form::Tag;

use crate::template::{Element, Piece, Spacing};

fn word(element: &Element) -> Option<&[u8]> {
    match &element.piece {
        Piece::Constant(Tag::Word | Tag::Signal | Tag::Key, text) | Piece::Fixed(text) => {
            Some(text)
                .filter(|text| text.is_ascii())
                .map(|text| &**text)
        }
        _ => None,
    }
}

fn is_sign(element: &Element, signs: &[u8]) -> bool {
    matches!(&element.piece, Piece::Constant(Tag::Punct | Tag::Open | Tag::Close, text) if signs.contains(&text[0]))
}

/// Whether `word` can say what a value is.
fn is_noun(word: &[u8]) -> bool {
    word.len() > 1 && !cues::is(word, cues::FUNCTION | cues::EVENT | cues::FAILURE) && !cues::is_verb(word)
}

/// The name of the variable at `at` if it is part of `"GET <*> <*>" <*> <*> "<*>" "<*>"`.
fn in_access_line(elements: &[Element], at: usize) -> Option<&'static str> {
    const OUTLINE: &[u8] = br#""M**"**"*""*""#;
    let fits = |(element, &expected): (&Element, &u8)| match (expected, &element.piece) {
        (b'M', Piece::Constant(_, method)) => method.iter().all(u8::is_ascii_uppercase),
        (b'M' | b'*', piece) => matches!(piece, Piece::Variable(_)),
        _ => is_sign(element, b"\""),
    };
    let is_request = |element: &Element| matches!(&element.piece, Piece::Constant(Tag::Punct, sign) if **sign == *b"\"");
    let start =
        (at.saturating_sub(OUTLINE.len())..at).find(|&start| is_request(&elements[start]))?;
    let fitting = elements[start..]
        .iter()
        .zip(OUTLINE)
        .take_while(|&pair| fits(pair))
        .count();
    let before = OUTLINE
        .get(..at - start)
        .filter(|_| fitting > (at - start).max(5))?;
    match OUTLINE[at - start] {
        b'M' => Some("method"),
        _ => Some(cues::ACCESS_FIELDS[before.iter().filter(|&&sign| sign == b'*').count()]),
    }
}

/// The name of the variable at `at` if the message starts with `main.c:<*>` or `<*>:<*>:<*>: `.
fn in_position(elements: &[Element], at: usize, kind: Kind) -> Option<&'static str> {
    let is_file = |word: &[u8]| word.iter().rev().take(4).any(|&byte| byte == b'.');
    let is_number = |pair: &&[Element]| {
        is_sign(&pair[0], b":") && pair[1].constant().is_none() && pair[1].spacing == Spacing::Never
    };
    let numbers = elements[1..].chunks_exact(2).take_while(is_number).count();
    let is_position = match elements[0].constant() {
        Some(first) => is_file(first),
        None => numbers == 2 && elements.get(5).is_some_and(|next| is_sign(next, b":")),
    };
    let is_meant = match at {
        0 => matches!(kind, Kind::Text | Kind::Path),
        _ => kind == Kind::Integer && at <= 2 * numbers,
    };
    (is_position && is_meant).then(|| ["file", "line", "column"].get(at / 2).copied())?
}

/// The name for the variable at `at`, of type `kind`. `kind_before` is that of the field before it.
pub fn from_context(
    elements: &[Element],
    at: usize,
    kind: Kind,
    kind_before: Option<Kind>,
) -> String {
    if let Some(name) = in_access_line(elements, at).or_else(|| in_position(elements, at, kind)) {
        return name.to_owned();
    }
    let mut before = elements[..at]
        .iter()
        .rev()
        .skip_while(|element| is_sign(element, b"\"'`[(<{#/"));
    let (nearest, second) = (
        before.next(),
        before.find(|element| !is_sign(element, b"\"'")),
    );
    let assigns = nearest.is_some_and(|sign| is_sign(sign, b"=:"));
    let key = match nearest {
        Some(Element {
            piece: Piece::Constant(Tag::Key, key),
            ..
        }) => Some(&**key),
        _ => second.and_then(word).filter(|key| {
            assigns && (is_noun(key) || nearest.is_some_and(|sign| is_sign(sign, b"=")))
        }),
    };
    if let Some(key) = key {
        return identifier(key);
    }
    if assigns && kind == Kind::Integer && kind_before == Some(Kind::Ip) {
        return "port".to_owned();
    }
    let is_number = matches!(kind, Kind::Integer | Kind::Float);
    let after = elements.get(at + 1).and_then(word).filter(|_| is_number);
    let noun = nearest.and_then(word).filter(|word| is_noun(word));
    match (after, noun) {
        (Some(unit), _) if Cues::of(unit).any(cues::UNIT) => identifier(unit),
        (_, Some(noun)) if is_number || kind == Kind::Text || cues::is(noun, cues::NAMING) => {
            identifier(noun)
        }
        (Some(counted), _) if is_noun(counted) && counted.ends_with(b"s") => identifier(counted),
        _ if is_number => "number".to_owned(),
        _ if matches!(kind, Kind::Text | Kind::Empty) => "value".to_owned(),
        _ => kind.name().to_owned(),
    }
}
