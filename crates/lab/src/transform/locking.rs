//! Bounded memory to set-driven, by locking sequences (Kinber and Stephan, Theorem 4.1).

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use crate::space::Space;
use crate::{Datum, Language, Result, Subject, WordSet};

/// A set-driven learner for all that `learner` learns, provided that it reaches only finitely many
/// states on any finite set of words.
///
/// On the set W it guesses what `learner` guesses after the least *locking sequence*: a text over
/// W after which nothing from W can change its mind.
pub fn set_driven(learner: &Subject) -> Result<Subject> {
    let learner = learner.clone();
    let known = RefCell::new(HashMap::<WordSet, Option<Language>>::default());
    Subject::from_sets(move |words| {
        if let Some(guess) = known.borrow().get(words) {
            return Ok(guess.clone());
        }
        // A plain `?` would leave an earlier guess standing, and which one depends on the order.
        let undecided = words.iter().next().map(|_| Language::undecided());
        let guess = locked_guess(&learner, words)?.or(undecided);
        known.borrow_mut().insert(words.clone(), guess.clone());
        Ok(guess)
    })
}

/// Sequences are ordered by their symbols, not their words. Only finitely many then precede any
/// one, so the least locking sequence settles on an infinite language too.
fn locked_guess(learner: &Subject, words: &WordSet) -> Result<Option<Language>> {
    let data = [Datum::Pause]
        .into_iter()
        .chain(words.iter().map(Datum::word))
        .collect();
    let space = Space::closure(learner, data)?;
    let unlocked = unlocked(&space);
    let mut reached = vec![false; space.learners.len()];
    let mut queue = BinaryHeap::from([Reverse((0, Vec::new(), 0))]);
    while let Some(Reverse((symbols, sequence, at))) = queue.pop() {
        if !unlocked[at] {
            // The standing guess, as the sequence's last step may well output `?`.
            return Ok(space.learners[at].standing().cloned());
        }
        if std::mem::replace(&mut reached[at], true) {
            continue;
        }
        for (datum, to) in space.steps(at).filter(|&(_, to)| !reached[to]) {
            let longer = [sequence.as_slice(), &[datum]].concat();
            queue.push(Reverse((
                symbols + space.data[datum].symbols() + 1,
                longer,
                to,
            )));
        }
    }
    Ok(None)
}

/// For each situation, whether the standing guess can still change.
fn unlocked(space: &Space) -> Vec<bool> {
    let mut sources = vec![Vec::new(); space.learners.len()];
    let mut pending = Vec::new();
    for (from, learner) in space.learners.iter().enumerate() {
        for (_, to) in space.steps(from) {
            sources[to].push(from);
            if learner.standing() != space.learners[to].standing() {
                pending.push(from);
            }
        }
    }
    let mut unlocked = vec![false; space.learners.len()];
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut unlocked[at], true) {
            pending.extend(&sources[at]);
        }
    }
    unlocked
}
