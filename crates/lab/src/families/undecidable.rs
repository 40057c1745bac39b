//! Stand-ins for the families whose separations rest on undecidability.

use super::{foreign, number};
use crate::memory::{binary_digits, string};
use crate::{Datum, Experiment, Language, Memory, Result, State, Subject, Universe, WordSet};

/// Stand-ins for programs: each runs forever, or halts after some steps with an output.
const PROGRAMS: [Option<Halt>; 3] = [
    None,
    Some(Halt {
        steps: 2,
        output: 1,
    }),
    Some(Halt {
        steps: 4,
        output: 0,
    }),
];

#[derive(Clone, Copy)]
struct Halt {
    steps: usize,
    output: usize,
}

/// Splits a word `i*j` into a program's index and a number.
fn pair(word: &str) -> Result<(usize, usize)> {
    let numbers = word
        .split_once('*')
        .and_then(|(program, value)| number(program).ok().zip(number(value).ok()));
    numbers
        .filter(|&(program, _)| program < PROGRAMS.len())
        .ok_or_else(|| foreign(word, "words i*j with i from 0 to 2"))
}

fn pairs(values: std::ops::RangeInclusive<usize>) -> impl Iterator<Item = String> {
    (0..PROGRAMS.len()).flat_map(move |program| {
        values
            .clone()
            .map(move |value| format!("{program}*{value}"))
    })
}

/// For each program i, all words `i*j` if it runs forever, else those with j up to its output.
/// The learner guesses all, and switches if the program halts within the length of the text.
pub fn halting() -> Experiment {
    let targets = PROGRAMS
        .iter()
        .enumerate()
        .map(|(program, &halt)| row(program, halt));
    let universe = Universe::new(pairs(0..=1))
        .with_probes(pairs(2..=2))
        .with_targets(targets);
    let note = "Three toy programs stand in for all programs. This shows what the learner does: one mind change, \
        to a subset, after a wait that no memory bound covers. It cannot show that every other learner fails to \
        be conservative or to bound its memory: a finite table can be looked up, and the halting problem cannot.";
    Experiment {
        note: Some(note),
        ..Experiment::new(
            Subject::new(
                Clocked {
                    program: None,
                    steps: 0,
                },
                None,
            ),
            universe,
        )
    }
}

fn row(program: usize, halt: Option<Halt>) -> Language {
    let name = halt.map_or(format!("{program}*any"), |halt| {
        format!("{program}*0 to {program}*{}", halt.output)
    });
    Language::new(name, move |word| {
        pair(word).is_ok_and(|(i, j)| i == program && halt.is_none_or(|halt| j <= halt.output))
    })
}

struct Clocked {
    program: Option<usize>,
    steps: usize,
}

impl State for Clocked {
    fn step(&self, datum: &Datum) -> Result<(Self, Option<Language>)> {
        let read = datum.of_text()?.map(pair).transpose()?;
        let (program, steps) = (
            self.program.or(read.map(|(program, _)| program)),
            self.steps + 1,
        );
        let guess = program.map(|program| {
            row(
                program,
                PROGRAMS[program].filter(|halt| halt.steps <= steps),
            )
        });
        Ok((Self { program, steps }, guess))
    }

    fn key(&self) -> Option<String> {
        Some(format!("{:?} {}", self.program, self.steps))
    }

    fn memory(&self) -> Option<Memory> {
        Some(string(
            binary_digits(self.steps) + usize::from(self.program.is_some()),
        ))
    }
}

/// The graph U of the programs' outputs, and the finite sets that clash with it or themselves by
/// giving one program two values. The learner guesses U until it has computed a clash.
pub fn clash() -> Experiment {
    let words: Vec<_> = pairs(0..=1).collect();
    let subset = |set: usize| {
        words
            .iter()
            .enumerate()
            .filter(|(index, _)| set >> index & 1 == 1)
            .map(|(_, word)| word)
            .collect::<WordSet>()
    };
    let clashing = (0..1 << words.len())
        .map(subset)
        .filter(|set| clashes(set, usize::MAX));
    let targets = [outputs()]
        .into_iter()
        .chain(clashing.map(Language::finite));
    let universe = Universe::new(&words).with_targets(targets);
    let learner = Subject::new(
        Comparing {
            seen: WordSet::default(),
            steps: Some(0),
        },
        Some(outputs()),
    );
    let note = "Three toy programs stand in for a function with no computable total extension. This shows what the \
        learner does: it is conservative, and its guess depends on the text's length. It cannot show that no \
        set-driven learner exists: for any finite table, one does.";
    Experiment {
        note: Some(note),
        ..Experiment::new(learner, universe)
    }
}

fn outputs() -> Language {
    Language::new("U", |word| {
        pair(word).is_ok_and(|(program, value)| {
            PROGRAMS[program].is_some_and(|halt| halt.output == value)
        })
    })
}

/// Whether `seen`, with the outputs known after `steps` steps, gives a program two values.
fn clashes(seen: &WordSet, steps: usize) -> bool {
    PROGRAMS.iter().enumerate().any(|(program, halt)| {
        let output = halt
            .filter(|halt| halt.steps <= steps)
            .map(|halt| halt.output);
        (0..=1).all(|value| output == Some(value) || seen.contains(&format!("{program}*{value}")))
    })
}

struct Comparing {
    seen: WordSet,
    /// The length of the text, counted only until a clash is found.
    steps: Option<usize>,
}

impl State for Comparing {
    fn step(&self, datum: &Datum) -> Result<(Self, Option<Language>)> {
        let mut seen = self.seen.clone();
        if let Some(word) = datum.of_text()? {
            pair(word)?;
            seen.insert(word);
        }
        let steps = self
            .steps
            .map(|steps| steps + 1)
            .filter(|&steps| !clashes(&seen, steps));
        let guess = if steps.is_some() {
            outputs()
        } else {
            Language::finite(seen.clone())
        };
        Ok((Self { seen, steps }, Some(guess)))
    }

    fn key(&self) -> Option<String> {
        Some(format!("{} {:?}", self.seen, self.steps))
    }

    fn memory(&self) -> Option<Memory> {
        let words = self.seen.iter().map(|word| word.chars().count());
        Some(Memory::of(words.chain(
            self.steps.map(binary_digits).filter(|&digits| digits > 0),
        )))
    }
}
