//! Names for fields: from their keys, the words beside them, or what programmers call such values.
//!
//! A name may change with its field's type, but never moves to another variable of a template: the
//! template's text alone says which variable may have which name.

use std::cmp::Reverse;
use std::sync::LazyLock;

use foldhash::HashMap;
use tellset_text::grammar::names::identifier;
use tellset_text::grammar::{Kind, cues};
use tellset_text::lex::form::Tag;

use crate::score::FITTED;
use crate::score::phrases::{ANY, EDGE, HOLE, Key, NAMES, Phrase, PhraseCounts, key};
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

/// Whether `word` can say what a value is: programs call arguments by it, or it is none of theirs.
fn is_noun(word: &[u8]) -> bool {
    let [as_name, as_text] =
        [Phrase::AsName, Phrase::InPrograms].map(|phrase| FITTED.phrases.of(phrase(key(word))));
    let is_rare = as_text <= 2 * PhraseCounts::DOUBLING
        && !cues::is_verb(word)
        && word
            .iter()
            .all(|&byte| byte.is_ascii_alphabetic() || byte == b'_');
    word.len() > 1 + usize::from(as_name == 0)
        && !cues::is(word, cues::FUNCTION | cues::EVENT | cues::DURATION_UNIT)
        && (is_rare
            || as_name > 0 && as_name + 2 * PhraseCounts::DOUBLING >= as_text
            || cues::is(word, cues::NAMING))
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
fn in_position(elements: &[Element], at: usize) -> Option<&'static str> {
    let is_file = |word: &[u8]| word.iter().rev().take(4).any(|&byte| byte == b'.');
    let is_number = |pair: &&[Element]| {
        is_sign(&pair[0], b":") && pair[1].constant().is_none() && pair[1].spacing == Spacing::Never
    };
    let numbers = elements[1..].chunks_exact(2).take_while(is_number).count();
    let is_position = match elements[0].constant() {
        Some(first) => is_file(first),
        None => numbers == 2 && elements.get(5).is_some_and(|next| is_sign(next, b":")),
    };
    (is_position && at <= 2 * numbers).then(|| ["file", "line", "column"].get(at / 2).copied())?
}

/// What stands around a variable, past its brackets and quotes.
struct Context<'e> {
    /// The nearest first.
    before: [Option<&'e Element>; 3],
    after: Option<&'e Element>,
    /// Whether it goes on from a sign without a space, as a part of a longer token does.
    is_attached: bool,
}

impl<'e> Context<'e> {
    fn of(elements: &'e [Element], at: usize) -> Self {
        let mut before = elements[..at]
            .iter()
            .rev()
            .filter(|element| !is_sign(element, b"\"'`[(<{#/"));
        let after = elements[at + 1..]
            .iter()
            .find(|element| !is_sign(element, b"\"'`])>}"));
        Self {
            before: [(); 3].map(|()| before.next()),
            after,
            is_attached: at > 1
                && elements[at].spacing == Spacing::Never
                && elements[at - 1].spacing == Spacing::Never
                && elements[at - 2].constant().is_none(),
        }
    }

    fn key(&self) -> Option<&'e [u8]> {
        match self.before[0]? {
            Element {
                piece: Piece::Constant(Tag::Key, key),
                ..
            } => Some(key),
            sign if is_sign(sign, b"=") => word(self.before[1]?),
            _ => None,
        }
    }

    fn has_colon(&self) -> bool {
        self.before[0].is_some_and(|sign| is_sign(sign, b":"))
    }

    fn noun(&self) -> Option<&'e [u8]> {
        let noun = word(self.before[usize::from(self.has_colon())]?)?;
        // A compound before a colon is the name of a setting.
        let is_label = self.has_colon()
            && noun
                .iter()
                .skip(1)
                .any(|&byte| byte == b'_' || byte.is_ascii_uppercase());
        (is_label || is_noun(noun)).then_some(noun)
    }

    /// The keys of the two items before, the nearer one last, and of the one after.
    fn keys(&self) -> [Key; 3] {
        let key_of = |element: Option<&Element>| {
            element.map_or(EDGE, |element| element.constant().map_or(HOLE, key))
        };
        [
            key_of(self.before[1]),
            key_of(self.before[0]),
            key_of(self.after),
        ]
    }

    /// What programmers call a number or another value here, by the narrowest context that tells.
    fn usual_name(&self, is_number: bool) -> Option<&'static str> {
        static LIST: LazyLock<Vec<&str>> = LazyLock::new(|| NAMES.lines().collect());
        (!self.is_attached).then_some(())?;
        let [far, near, after] = self.keys();
        let contexts = [
            [far, near, after],
            [far, near, ANY],
            [ANY, near, after],
            [ANY, near, ANY],
            [ANY, ANY, after],
        ];
        contexts.into_iter().find_map(|context| {
            let number = FITTED
                .phrases
                .of(Phrase::Named(context, is_number))
                .checked_sub(1)?;
            LIST.get(usize::from(number)).copied()
        })
    }
}

/// A name that a variable has if its type `fits`.
struct Claim {
    name: String,
    fits: fn(Kind) -> bool,
    /// Of several variables, the one with the highest gets the name without a number.
    strength: i32,
}

const TYPED: [fn(Kind) -> bool; 6] = [
    |kind| kind == Kind::Duration,
    |kind| kind == Kind::Size,
    |kind| kind == Kind::Ip,
    |kind| kind == Kind::Uuid,
    |kind| kind == Kind::Path,
    |kind| kind == Kind::Time,
];

fn is_number(kind: Kind) -> bool {
    matches!(kind, Kind::Integer | Kind::Float)
}

/// The names that the variable at `at` may have, the best first. The last fits any type.
fn claims(elements: &[Element], at: usize) -> Vec<Claim> {
    let (context, any) = (Context::of(elements, at), |_| true);
    let claim = |name: &[u8], fits, strength| Claim {
        name: identifier(name),
        fits,
        strength,
    };
    let by_format = in_access_line(elements, at).or_else(|| in_position(elements, at));
    if let Some(name) = by_format.map(str::as_bytes).or(context.key()) {
        return vec![claim(name, any, 3000)];
    }
    let after = context.after.and_then(word);
    let unit = after.filter(|word| cues::is(word, cues::UNIT) && !context.has_colon());
    if let Some(name) = unit.or(context.noun()) {
        return vec![claim(name, any, 2000)];
    }
    let mut claims = Vec::new();
    let counted = after
        .filter(|word| word.ends_with(b"s") && (is_noun(word) || is_noun(&word[..word.len() - 1])));
    claims.extend(counted.map(|word| claim(word, is_number, 1000)));
    let before = context.keys()[1];
    for (kind, fits) in Kind::ALL[Kind::Duration as usize..].iter().zip(TYPED) {
        let counts = [Phrase::Typed(before, *kind), Phrase::Run(&[before, HOLE])]
            .map(|phrase| i32::from(FITTED.phrases.of(phrase)));
        let strength = if counts[0] > 0 {
            500 + counts[0] - counts[1]
        } else {
            1
        };
        claims.push(claim(kind.name().as_bytes(), fits, strength));
    }
    claims.push(claim(
        context.usual_name(true).unwrap_or("number").as_bytes(),
        is_number,
        0,
    ));
    claims.push(claim(
        context.usual_name(false).unwrap_or("value").as_bytes(),
        any,
        0,
    ));
    claims
}

/// Whether the variable at `at` follows another and a colon, as a port does its address.
fn may_be_port(elements: &[Element], at: usize) -> bool {
    matches!(&elements[..=at], [.., address, colon, port]
        if address.constant().is_none() && is_sign(colon, b":") && port.spacing == Spacing::Never)
}

/// The name of each variable among `elements`, whose type `kind` gives by its place.
pub(super) fn names(elements: &[Element], kind: impl Fn(usize) -> Kind) -> Vec<String> {
    let mut all = Vec::new();
    for at in (0..elements.len()).filter(|&at| elements[at].constant().is_none()) {
        let mut own = claims(elements, at);
        if may_be_port(elements, at) && own[0].strength < 2000 {
            let fits = if kind(at - 2) == Kind::Ip {
                is_number
            } else {
                |_| false
            };
            own.retain(|claim| claim.strength == 0);
            own.insert(
                0,
                Claim {
                    name: "port".to_owned(),
                    fits,
                    strength: 1000,
                },
            );
        }
        all.push((at, own));
    }
    let mut rivals = HashMap::<&str, Vec<(Reverse<i32>, usize)>>::default();
    for (at, claims) in &all {
        for claim in claims {
            let rivals = rivals.entry(&claim.name).or_default();
            if rivals.last().is_none_or(|last| last.1 != *at) {
                rivals.push((Reverse(claim.strength), *at));
            }
        }
    }
    rivals
        .values_mut()
        .for_each(|rivals| rivals.sort_unstable());
    let mut names = vec![String::new(); elements.len()];
    for (at, claims) in &all {
        let claim = claims
            .iter()
            .find(|claim| (claim.fits)(kind(*at)))
            .expect("the last claim fits");
        names[*at] = match rivals[&*claim.name].iter().position(|rival| rival.1 == *at) {
            Some(rank @ 1..) => format!("{}_{}", claim.name, rank + 1),
            _ => claim.name.clone(),
        };
    }
    names
}
