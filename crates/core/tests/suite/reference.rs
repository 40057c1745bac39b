//! Slow, plain definitions to compare the library with.

use std::fmt::Debug;

use rand::RngExt;
use tellset_core::generate::Random;
use tellset_core::{Learner, Pattern, Probability, Term};

pub fn word(text: &str) -> Vec<char> {
    text.chars().collect()
}

pub fn pattern(text: &str) -> Pattern<char> {
    text.parse().unwrap()
}

/// Every binary word with a length in `lengths`, shortest first.
pub fn words(lengths: std::ops::RangeInclusive<usize>) -> Vec<Vec<char>> {
    let spell = |length: usize, bits: usize| {
        let letter = |place: usize| ['0', '1'][bits >> place & 1];
        (0..length).rev().map(letter).collect()
    };
    lengths
        .flat_map(|length| (0..1 << length).map(move |bits| spell(length, bits)))
        .collect()
}

/// Every canonical binary pattern with a length in `lengths`.
pub fn patterns(lengths: std::ops::RangeInclusive<usize>) -> Vec<Pattern<char>> {
    let mut all = Vec::new();
    let mut level = vec![Pattern::new([])];
    for length in 1..=*lengths.end() {
        let extend = |stem: &Pattern<char>| -> Vec<_> {
            let constants = ['0', '1'].map(Term::Constant).into_iter();
            (constants.chain((0..=stem.variables()).map(Term::Variable)))
                .map(|last| Pattern::new(stem.terms().iter().copied().chain([last])))
                .collect()
        };
        level = level.iter().flat_map(extend).collect();
        if lengths.contains(&length) {
            all.extend(level.clone());
        }
    }
    all
}

/// The values, shortest from left to right, with which `pattern` generates `word`.
pub fn values<'w>(pattern: &Pattern<char>, word: &'w [char]) -> Option<Vec<&'w [char]>> {
    fn go<'w>(terms: &[Term<char>], rest: &'w [char], bound: &mut Vec<&'w [char]>) -> bool {
        match terms {
            [] => rest.is_empty(),
            [Term::Constant(c), terms @ ..] => {
                rest.first() == Some(c) && go(terms, &rest[1..], bound)
            }
            [Term::Variable(v), terms @ ..] if *v < bound.len() => {
                (rest.strip_prefix(bound[*v])).is_some_and(|rest| go(terms, rest, bound))
            }
            [_, terms @ ..] => (1..=rest.len()).any(|length| {
                bound.push(&rest[..length]);
                go(terms, &rest[length..], bound) || bound.pop().is_none()
            }),
        }
    }
    let mut bound = Vec::new();
    go(pattern.terms(), word, &mut bound).then_some(bound)
}

pub fn generates(pattern: &Pattern<char>, word: &[char]) -> bool {
    values(pattern, word).is_some()
}

/// `learner` after it has read `words`.
pub fn after<L>(mut learner: L, words: &[impl AsRef<[char]>]) -> L
where
    L: Learner<Example = [char], Error: Debug>,
{
    for word in words {
        learner.learn(word.as_ref()).unwrap();
    }
    learner
}

/// The words of `text`, which spaces separate.
pub fn text(text: &str) -> Vec<Vec<char>> {
    text.split(' ').map(word).collect()
}

/// `count` draws from `words`.
pub fn sample(words: &[Vec<char>], count: usize, random: &mut Random) -> Vec<Vec<char>> {
    let draw = |_| words[random.random_range(0..words.len())].clone();
    (0..count).map(draw).collect()
}

pub fn probability(value: f64) -> Probability {
    Probability::new(value).unwrap()
}

pub const DELTA: Probability = Probability::constant(0.05);
