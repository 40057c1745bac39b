//! The Wholist learner for conjunctions.

use crate::{Learner, Memory, Monomial, Remembers, Step, inc};

/// A row has another width than the learner's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("the row has {found} values where {expected} were expected")]
pub struct WrongWidth {
    /// The learner's width.
    pub expected: usize,
    /// The row's width.
    pub found: usize,
}

/// Starts from FALSE, the conjunction of all literals, and deletes those that a positive row
/// falsifies (the paper's IMLP).
///
/// It is iterative, consistent, set-driven, conservative and strongly monotonic.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wholist<V = bool> {
    monomial: Monomial<V>,
}

impl<V> Wholist<V> {
    /// A learner for rows of `width` values. Its first guess, before any row, is FALSE.
    pub fn new(width: usize) -> Self {
        Self {
            monomial: Monomial::contradiction(width),
        }
    }

    /// The standing guess, borrowed. It is all that the learner remembers.
    pub fn monomial(&self) -> &Monomial<V> {
        &self.monomial
    }
}

impl<V: Clone + Eq> Learner for Wholist<V> {
    type Example = [V];
    type Hypothesis = Monomial<V>;
    type Error = WrongWidth;

    fn learn(&mut self, row: &[V]) -> Result<Step, WrongWidth> {
        let (expected, found) = (self.monomial.width(), row.len());
        if expected != found {
            return Err(WrongWidth { expected, found });
        }
        let Some(required) = self.monomial.required_mut() else {
            self.monomial = Monomial::new(row.iter().cloned().map(Some));
            return Ok(Step::Changed);
        };
        let mut deleted = false;
        for (literal, value) in required.iter_mut().zip(row) {
            deleted |= literal.take_if(|required| required != value).is_some();
        }
        Ok(Step::changed_if(deleted))
    }

    fn guess(&self) -> Option<Monomial<V>> {
        Some(self.monomial.clone())
    }
}

impl<V> Remembers for Wholist<V> {
    fn memory(&self) -> Memory {
        Memory::of(self.monomial.required().map(<[_]>::len))
    }
}

/// Wholist on rows with a label, true for positive (the paper's IML). It ignores negative rows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Labelled<V = bool>(pub Wholist<V>);

impl<V: Clone + Eq> Learner for Labelled<V> {
    type Example = (Vec<V>, bool);
    type Hypothesis = Monomial<V>;
    type Error = WrongWidth;

    fn learn(&mut self, (row, positive): &Self::Example) -> Result<Step, WrongWidth> {
        if *positive {
            self.0.learn(row)
        } else {
            Ok(Step::Kept)
        }
    }

    fn guess(&self) -> Option<Monomial<V>> {
        self.0.guess()
    }
}

impl<V> Remembers for Labelled<V> {
    fn memory(&self) -> Memory {
        self.0.memory()
    }
}

impl Monomial {
    /// Whether every row that satisfies this conjunction satisfies `other`, by Algorithm Inc.
    pub fn implies(&self, other: &Self) -> bool {
        let Some(required) = self.required() else {
            return true;
        };
        // Any listing of the members will do, and after these two Wholist has converged.
        let members = [false, true]
            .map(|free| -> Vec<_> { required.iter().map(|bit| bit.unwrap_or(free)).collect() });
        let answer = inc(Wholist::new(self.width()), self, members, |row| {
            other.contains(row)
        });
        answer == Ok(Some(true))
    }
}
