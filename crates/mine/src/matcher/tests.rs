//! The matcher against a plain reference that backtracks.

use super::atoms::{accepts, is_elastic};
use crate::template::{Piece, Width};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tellset_text::lex::form::Tag;

use super::*;

const FITS: [Fit; 3] = [Fit::Exact, Fit::Words, Fit::Loose];
const TOKENS: [(Tag, &[u8]); 6] = [
    (Tag::Word, b"a"),
    (Tag::Word, b"b"),
    (Tag::Signal, b"failed"),
    (Tag::Punct, b","),
    (Tag::Value, b""),
    (Tag::Span, b""),
];

/// Tries every length for each variable, the shortest first.
fn reference(elements: &[Element], atoms: &[Atom<'_>], fit: Fit, found: &mut Captures) -> bool {
    let (next, at) = (found.len(), found.last().map_or(0, |last| last.end));
    let Some(element) = elements.get(next) else {
        return at == atoms.len();
    };
    let ends = if !is_elastic(elements, next, fit) {
        let fits = atoms
            .get(at)
            .is_some_and(|atom| accepts(element, atom, fit));
        at + 1..at + 1 + usize::from(fits)
    } else if next > 0 && is_elastic(elements, next - 1, fit) {
        at..at + 1
    } else {
        at..atoms.len() + 1
    };
    for end in ends {
        found.push(at..end);
        if reference(elements, atoms, fit, found) {
            return true;
        }
        found.pop();
    }
    false
}

fn atom((tag, text): (Tag, &'static [u8]), depth: u8) -> Atom<'static> {
    Atom {
        tag,
        spaced: true,
        depth,
        text,
    }
}

fn constant((tag, text): (Tag, &[u8])) -> Piece {
    Piece::Constant(tag, text.into())
}

fn random_atoms(random: &mut Pcg64) -> Vec<Atom<'static>> {
    (0..random.random_range(0..9))
        .map(|_| {
            atom(
                *TOKENS.choose(random).unwrap(),
                random.random_bool(0.1).into(),
            )
        })
        .collect()
}

fn random_elements(random: &mut Pcg64) -> Vec<Element> {
    let widths = [Width::Value, Width::Token, Width::Any, Width::Any];
    (0..random.random_range(0..7))
        .map(|_| {
            let piece = match random.random_range(0..8) {
                at @ 0..4 => constant(TOKENS[at]),
                at => Piece::Variable(widths[at - 4]),
            };
            Element::new(piece, random.random_bool(0.05).into())
        })
        .collect()
}

#[test]
fn matches_and_captures_are_those_of_the_reference() {
    let (mut random, mut matched) = (Pcg64::seed_from_u64(1), 0);
    for _ in 0..30_000 {
        let (elements, atoms) = (random_elements(&mut random), random_atoms(&mut random));
        for fit in FITS {
            let (mut fast, mut plain) = (Captures::new(), Captures::new());
            let fast = matches(&elements, &atoms, fit, &mut fast).then_some(fast);
            let plain = reference(&elements, &atoms, fit, &mut plain).then_some(plain);
            assert_eq!(fast, plain, "{elements:?} {atoms:?} {fit:?}");
            matched += usize::from(fast.is_some());
        }
    }
    assert!(matched > 3_000);
}

#[test]
fn the_index_offers_every_match_in_order_of_specificity() {
    let mut random = Pcg64::seed_from_u64(2);
    let templates: Vec<_> = (0..500).map(|_| random_elements(&mut random)).collect();
    let matcher = Matcher::new(templates.len(), |number| &templates[number]);
    for _ in 0..300 {
        let atoms = random_atoms(&mut random);
        for fit in [Fit::Exact, Fit::Loose] {
            let fits =
                |&number: &usize| reference(&templates[number], &atoms, fit, &mut Captures::new());
            let offered = matcher.candidates(&atoms, fit).into_iter().filter(fits);
            assert!(offered.eq(matcher.ranked().iter().copied().filter(fits)));
        }
    }
}

/// A matcher that backtracks would try each way to pick 100 of 100,000 words.
#[test]
fn a_line_built_for_backtracking_is_settled() {
    let (a, b, any) = (TOKENS[0], TOKENS[1], Piece::Variable(Width::Any));
    let mut pieces: Vec<Piece> = (0..100).flat_map(|_| [any.clone(), constant(a)]).collect();
    pieces.extend([any.clone(), constant(a), constant(b), any]);
    let elements: Vec<_> = pieces.into_iter().map(|p| Element::new(p, 0)).collect();
    let (mut atoms, mut captures) = (vec![atom(a, 0); 100_000], Captures::new());
    assert!(!matches(&elements, &atoms, Fit::Exact, &mut captures));
    atoms.push(atom(b, 0));
    assert!(matches(&elements, &atoms, Fit::Exact, &mut captures));
    assert_eq!(captures[200], 100..99_999);
}

#[test]
fn few_of_many_templates_of_the_same_words_are_tried() {
    let mut random = Pcg64::seed_from_u64(3);
    let words: Vec<String> = (0..40).map(|number| format!("w{number}")).collect();
    let sentences: Vec<Vec<&String>> = (0..20_000)
        .map(|_| words.sample(&mut random, 6).collect())
        .collect();
    let element = |word: &&String| Element::new(constant((Tag::Word, word.as_bytes())), 0);
    let templates: Vec<Vec<_>> = sentences
        .iter()
        .map(|s| s.iter().map(element).collect())
        .collect();
    let matcher = Matcher::new(templates.len(), |number| &templates[number]);
    for (number, sentence) in sentences.iter().enumerate().take(100) {
        let atoms = sentence.iter().map(|word| Atom {
            text: word.as_bytes(),
            ..atom(TOKENS[0], 0)
        });
        let offered = matcher.candidates(&atoms.collect::<Vec<_>>(), Fit::Loose);
        assert!(offered.contains(&number) && offered.len() < 20);
    }
}
