//! Finite to iterative, and iterative to set-driven (Kinber and Stephan, Theorem 5.3).

use crate::text::show_text;
use crate::{Datum, Language, Memory, Result, State, Subject, memory};

/// An iterative learner for all that `learner` learns without a mind change.
///
/// Until `learner` guesses, each name spells the text so far and denotes its words.
pub fn iterative(learner: &Subject) -> Subject {
    match learner.standing() {
        Some(guess) => Subject::new(Waiter::Done, Some(done(guess))),
        None => Subject::new(
            Waiter::Waiting {
                text: Vec::new(),
                simulated: learner.clone(),
            },
            None,
        ),
    }
}

enum Waiter {
    /// `simulated` is a function of `text`, kept to save reading it again.
    Waiting {
        text: Vec<Datum>,
        simulated: Subject,
    },
    Done,
}

fn done(guess: &Language) -> Language {
    guess.renamed(format!("done {guess}"))
}

impl State for Waiter {
    fn step(&self, datum: &Datum) -> Result<(Self, Option<Language>)> {
        let Self::Waiting { text, simulated } = self else {
            return Ok((Self::Done, None));
        };
        let (simulated, output) = simulated.step(datum)?;
        if let Some(guess) = output {
            return Ok((Self::Done, Some(done(&guess))));
        }
        let text = [text.as_slice(), std::slice::from_ref(datum)].concat();
        let listed = text.clone();
        let waiting = Language::new(format!("wait {}", show_text(&text)), move |word| {
            listed.contains(&Datum::word(word))
        });
        Ok((Self::Waiting { text, simulated }, Some(waiting)))
    }

    fn key(&self) -> Option<String> {
        Some(match self {
            Self::Waiting { text, .. } => show_text(text),
            Self::Done => "done".into(),
        })
    }

    fn memory(&self) -> Option<Memory> {
        Some(match self {
            Self::Waiting { text, .. } => {
                memory::string(text.iter().map(|datum| datum.symbols() + 1).sum())
            }
            Self::Done => memory::string(1),
        })
    }
}

/// A set-driven learner for all that the iterative `learner` learns.
///
/// It runs `learner` on the words, shortest first and with pauses between them. In dictionary
/// order, new words could keep arriving at the front. If one more pause would change the guess,
/// it guesses the words themselves.
pub fn sorted(learner: &Subject) -> Result<Subject> {
    let learner = learner.clone();
    Subject::from_sets(move |words| {
        let text: Vec<_> = words
            .iter()
            .flat_map(|word| [Datum::Pause, Datum::word(word)])
            .skip(1)
            .collect();
        let ended = learner.after(&text)?;
        let paused = ended.after([&Datum::Pause])?;
        let settled = ended
            .standing()
            .filter(|&guess| paused.standing() == Some(guess));
        Ok(Some(
            settled
                .cloned()
                .unwrap_or_else(|| Language::finite(words.clone())),
        ))
    })
}
