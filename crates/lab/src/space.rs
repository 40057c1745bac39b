//! The situations that a learner can reach, each stepped at most once per datum.

use foldhash::{HashMap, HashSet};

use crate::{Datum, Error, Result, Subject};

/// The most pairs of a state and a standing guess that a finite-state construction will visit.
const CLOSURE_LIMIT: usize = 20_000;

/// Pairs of a state and a standing guess, numbered as they are found. The start is number 0.
///
/// A learner that does not identify its states gets a new number at every step.
pub(crate) struct Space {
    pub data: Vec<Datum>,
    pub learners: Vec<Subject>,
    successors: HashMap<(usize, usize), usize>,
    numbers: HashMap<(String, Option<String>), usize>,
}

impl Space {
    pub fn new(start: &Subject, data: Vec<Datum>) -> Self {
        let mut space = Self {
            data,
            learners: Vec::new(),
            successors: HashMap::default(),
            numbers: HashMap::default(),
        };
        space.number(start.clone());
        space
    }

    /// Everything that `start` can reach on `data`, or an error if that seems to have no end.
    pub fn closure(start: &Subject, data: Vec<Datum>) -> Result<Self> {
        start.required_key()?;
        let mut space = Self::new(start, data);
        let mut from = 0;
        while from < space.learners.len() {
            if space.learners.len() > CLOSURE_LIMIT {
                return Err(Error::Unsuitable(format!(
                    "this needs a learner with bounded memory, and it reaches more than {CLOSURE_LIMIT} states"
                )));
            }
            for datum in 0..space.data.len() {
                space.step(from, datum)?;
            }
            from += 1;
        }
        Ok(space)
    }

    pub fn step(&mut self, from: usize, datum: usize) -> Result<usize> {
        if let Some(&to) = self.successors.get(&(from, datum)) {
            return Ok(to);
        }
        let (next, _) = self.learners[from].step(&self.data[datum])?;
        let to = self.number(next);
        self.successors.insert((from, datum), to);
        Ok(to)
    }

    /// The steps out of `from` that have been taken, as the datum's index and where it leads.
    pub fn steps(&self, from: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..self.data.len())
            .filter_map(move |datum| Some((datum, *self.successors.get(&(from, datum))?)))
    }

    /// How many states were found, not counting the standing guess.
    pub fn states(&self) -> usize {
        self.numbers
            .keys()
            .map(|(state, _)| state)
            .collect::<HashSet<_>>()
            .len()
    }

    fn number(&mut self, learner: Subject) -> usize {
        let fresh = self.learners.len();
        let number = match learner.key() {
            Some(key) => {
                let guess = learner.standing().map(|guess| guess.name().to_owned());
                *self.numbers.entry((key, guess)).or_insert(fresh)
            }
            None => fresh,
        };
        if number == fresh {
            self.learners.push(learner);
        }
        number
    }
}
