//! Seeded random learners.

use std::rc::Rc;

use rand::RngExt;
use tellset_core::generate::Random;
use tellset_lab::{Datum, Experiment, Language, Memory, Result, State, Subject, Universe};

use crate::reference;

pub const WORDS: [&str; 4] = ["a", "b", "cc", "ddd"];

/// The set of `WORDS` given by `bits`, under one of many names.
pub fn language(bits: usize, padding: usize) -> Language {
    let listed = Language::finite(
        (0..WORDS.len())
            .filter(|word| bits >> word & 1 == 1)
            .map(|word| WORDS[word])
            .collect(),
    );
    listed.renamed(format!("{listed}/{padding}"))
}

pub fn data(words: usize, informant: bool) -> Vec<Datum> {
    let negatives = WORDS[..words]
        .iter()
        .filter(|_| informant)
        .map(|word| Datum::parse(&format!("!{word}")));
    WORDS[..words]
        .iter()
        .map(|word| Datum::word(word))
        .chain(negatives)
        .chain([Datum::Pause])
        .collect()
}

/// The next state and the output.
type Move = (usize, Option<Language>);

#[derive(Clone)]
pub struct Machine {
    data: Rc<[Datum]>,
    /// By state, then by datum.
    table: Rc<[Vec<Move>]>,
    state: usize,
    pub shows_states: bool,
}

impl Machine {
    fn new(states: usize, data: Vec<Datum>, mut rule: impl FnMut(usize, usize) -> Move) -> Self {
        let table = (0..states)
            .map(|state| (0..data.len()).map(|datum| rule(state, datum)).collect())
            .collect();
        Self {
            data: data.into(),
            table,
            state: 0,
            shows_states: true,
        }
    }

    /// Any finite-state learner. It leans towards later states and `?`, so that many converge.
    pub fn any(words: usize, informant: bool, random: &mut Random) -> Self {
        let states = random.random_range(1..=4);
        let guesses: Vec<_> = (0..3)
            .map(|padding| language(random.random_range(0..1 << words), padding))
            .collect();
        Self::new(states, data(words, informant), |state, _| {
            let earliest = if random.random_bool(0.75) { state } else { 0 };
            let output = random
                .random_bool(0.45)
                .then(|| guesses[random.random_range(0..3)].clone());
            (random.random_range(earliest..states), output)
        })
    }

    /// A learner that guesses wildly until it reads the first word, and calms down after it.
    pub fn restless(words: usize, random: &mut Random) -> Self {
        let (wild, calm) = (random.random_range(1..=3), random.random_range(1..=2));
        let last = random.random_range(0..1 << words) | 1;
        let languages = [
            last,
            last,
            random.random_range(0..1 << words),
            random.random_range(0..1 << words),
        ];
        let guess = |index: usize| language(languages[index], index);
        Self::new(wild + calm, data(words, false), |state, datum| {
            match state < wild && datum > 0 {
                true => (
                    random.random_range(0..wild),
                    random
                        .random_bool(0.7)
                        .then(|| guess(random.random_range(0..4))),
                ),
                false => {
                    let speaks = random.random_bool(if state < wild { 0.8 } else { 0.15 });
                    (
                        wild + random.random_range(0..calm),
                        speaks.then(|| guess(random.random_range(0..2))),
                    )
                }
            }
        })
    }

    /// Either kind of finite-state learner for texts.
    pub fn mixed(words: usize, random: &mut Random) -> Self {
        if random.random_bool(0.25) {
            Self::restless(words, random)
        } else {
            Self::any(words, false, random)
        }
    }

    /// A learner that falls silent after its first guess.
    pub fn finite(words: usize, random: &mut Random) -> Self {
        let done = random.random_range(1..=3);
        Self::new(done + 1, data(words, false), |state, _| {
            match state < done && random.random_bool(0.4) {
                true => (done, Some(language(random.random_range(0..1 << words), 0))),
                false if state == done => (done, None),
                false => (random.random_range(0..done), None),
            }
        })
    }

    /// A learner whose state is its last guess.
    pub fn iterative(words: usize, random: &mut Random) -> Self {
        let states = random.random_range(2..=5);
        let names: Vec<_> = (0..states)
            .map(|state| language(random.random_range(0..1 << words), state))
            .collect();
        Self::new(states, data(words, false), |state, _| {
            let earliest = if random.random_bool(0.85) {
                state
            } else {
                state.min(1)
            };
            let next = if random.random_bool(0.4) {
                state
            } else {
                random.random_range(earliest..states)
            };
            (next, (next > 0).then(|| names[next].clone()))
        })
    }

    pub fn subject(self) -> Subject {
        Subject::new(self, None)
    }
}

impl State for Machine {
    fn step(&self, datum: &Datum) -> Result<(Self, Option<Language>)> {
        let datum = self.data.iter().position(|known| known == datum).unwrap();
        let (state, output) = self.table[self.state][datum].clone();
        Ok((
            Self {
                state,
                ..self.clone()
            },
            output,
        ))
    }

    fn key(&self) -> Option<String> {
        self.shows_states.then(|| self.state.to_string())
    }

    fn memory(&self) -> Option<Memory> {
        Some(Memory::of((self.state > 0).then_some(self.state)))
    }
}

/// A random function of the set of words seen, which is often right.
pub fn set_driven(words: usize, random: &mut Random) -> Subject {
    let favourites: Vec<_> = (0..2).map(|_| random.random_range(0..1 << words)).collect();
    let guess = |set: usize| match random.random_range(0..5) {
        0 => language(set, 0),
        1 => language(
            random.random_range(0..1 << words),
            random.random_range(0..2),
        ),
        _ => language(favourites[random.random_range(0..2)], 0),
    };
    let guesses: Vec<_> = (0..1 << words).map(guess).collect();
    Subject::from_sets(move |seen| {
        let set: usize = (0..words)
            .filter(|&word| seen.contains(WORDS[word]))
            .map(|word| 1 << word)
            .sum();
        Ok(Some(guesses[set].clone()))
    })
    .unwrap()
}

/// `count` random learners that learn some language, each with all that it learns as its targets.
pub fn successful(
    count: usize,
    words: usize,
    mut learner: impl FnMut() -> Subject,
) -> impl Iterator<Item = Experiment> {
    let attempt = move || {
        let learner = learner();
        let universe = Universe::new(WORDS[..words].iter().copied()).complete();
        let learned = (0..1 << words)
            .map(|bits| language(bits, 0))
            .filter(|target| reference::learns(&learner, &universe, target));
        let targets: Vec<_> = learned.collect();
        Experiment::new(learner, universe.with_targets(targets))
    };
    std::iter::repeat_with(attempt)
        .filter(|experiment| !experiment.universe.targets.is_empty())
        .take(count)
}
