//! From c states to at most 2c - 2 mind changes (Kinber and Stephan, Theorem 5.2).
//!
//! Both learners here simulate the old one, and undo some of its steps. A step into a state that
//! was visited before can be undone: reading the words since that visit again would lead back to
//! where the simulation stands. So they simulate it on another text for the same language.
//!
//! A guess that stands before the first datum adds one to the bound.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Datum, Language, Result, State, Subject};

/// A learner with at most 2c - 2 mind changes for all that `learner` learns with c states. It
/// keeps each monotonicity criterion, and conservativeness, that `learner` meets.
pub fn few_mind_changes(learner: &Subject) -> Result<Subject> {
    let start = Rationed {
        simulated: learner.clone(),
        last_guess: learner.clone(),
        entries: BTreeMap::from([(learner.required_key()?, 1)]),
    };
    Ok(Subject::new(start, learner.standing().cloned()))
}

#[derive(Clone)]
struct Rationed {
    simulated: Subject,
    /// The old learner as it was when its last guess was passed on.
    last_guess: Subject,
    /// How often each state was entered with a guess that was passed on; the start counts as once.
    entries: BTreeMap<String, u8>,
}

impl State for Rationed {
    fn step(&self, datum: &Datum) -> Result<(Self, Option<Language>)> {
        let mut next = self.clone();
        let (stepped, output) = self.simulated.step(datum)?;
        if output.is_some() {
            let entries = next.entries.entry(stepped.required_key()?).or_insert(0);
            if *entries == 2 {
                next.simulated = self.last_guess.clone();
                return Ok((next, None));
            }
            *entries += 1;
            next.last_guess = stepped.clone();
        }
        next.simulated = stepped;
        Ok((next, output))
    }

    fn key(&self) -> Option<String> {
        Some(format!(
            "{:?} {:?} {:?}",
            self.simulated.key()?,
            self.last_guess.key()?,
            self.entries
        ))
    }
}

/// An iterative learner with at most 2c - 2 mind changes for all that `learner` learns with c
/// states. Its names carry its whole state.
///
/// Every move now changes the name, even one on which `learner` outputs `?`, so silent moves are
/// rationed too. A state may be entered for the first time (c - 1 moves), and once more with a new
/// guess (c moves), which gives at most 2c - 1 names. Any other step is undone. That restores the
/// standing guess as well: either the step kept it, or the way back passes that second entry.
pub fn few_mind_changes_iterative(learner: &Subject) -> Result<Subject> {
    let start = Named {
        simulated: learner.clone(),
        visited: BTreeSet::from([learner.required_key()?]),
        reentered: BTreeSet::new(),
    };
    Ok(Subject::new(start, learner.standing().cloned()))
}

#[derive(Clone)]
struct Named {
    simulated: Subject,
    visited: BTreeSet<String>,
    reentered: BTreeSet<String>,
}

impl Named {
    fn padding(&self) -> Result<String> {
        let mark = |state| {
            format!(
                "{state:?}{}",
                if self.reentered.contains(state) {
                    "x2"
                } else {
                    ""
                }
            )
        };
        let visits: Vec<_> = self.visited.iter().map(mark).collect();
        Ok(format!(
            "at {:?} after {}",
            self.simulated.required_key()?,
            visits.join(" ")
        ))
    }
}

impl State for Named {
    fn step(&self, datum: &Datum) -> Result<(Self, Option<Language>)> {
        let (simulated, _) = self.simulated.step(datum)?;
        let state = simulated.required_key()?;
        let changed = simulated.standing() != self.simulated.standing();
        let mut next = Self {
            simulated,
            ..self.clone()
        };
        if !(next.visited.insert(state.clone()) || changed && next.reentered.insert(state)) {
            return Ok((self.clone(), None));
        }
        let guess = next
            .simulated
            .standing()
            .cloned()
            .unwrap_or_else(Language::undecided);
        let padded = guess.renamed(format!("{guess} {}", next.padding()?));
        Ok((next, Some(padded)))
    }

    fn key(&self) -> Option<String> {
        Some(format!(
            "{:?} {}",
            self.simulated.standing().map(Language::name),
            self.padding().ok()?
        ))
    }
}
