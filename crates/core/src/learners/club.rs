//! The iterative learner for unions of at most k patterns (Theorem 5).

use std::sync::Arc;

use foldhash::HashSet;

use crate::{
    Budget, Cover, Covers, Exhausted, Learner, Memory, Pattern, Remembers, Step, Symbol, Values,
};

/// What building and storing one cover costs, in steps. It keeps memory within the budget too.
const STEPS_PER_COVER: usize = 100;

/// Keeps the *Club* of the words read: every set of at most k patterns that covers them while no
/// proper subset does.
///
/// It stores no words. It is iterative, consistent, set-driven, conservative and strongly
/// monotonic, and never exceeds a target that is a union of at most k patterns. The Club grows
/// exponentially with the words' length, so this is for words of a few symbols.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Club<S> {
    most_patterns: usize,
    budget: Budget,
    covers: Covers<S>,
}

impl<S> Club<S> {
    /// A learner for unions of at most `most_patterns` patterns; zero counts as one.
    pub fn new(most_patterns: usize) -> Self {
        Self {
            most_patterns: most_patterns.max(1),
            budget: Budget::default(),
            covers: Covers::of_nothing(Values::Words),
        }
    }

    /// Sets the budget for each word.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// The standing guess, borrowed.
    pub fn covers(&self) -> Option<&Covers<S>> {
        (!self.covers.is_of_nothing()).then_some(&self.covers)
    }
}

impl<S: Symbol> Learner for Club<S> {
    type Example = [S];
    type Hypothesis = Covers<S>;
    type Error = Exhausted;

    /// The empty word is in no pattern language, and is read as a pause.
    fn learn(&mut self, word: &[S]) -> Result<Step, Exhausted> {
        if word.is_empty() {
            return Ok(Step::Kept);
        }
        let budget = &mut { self.budget };
        let [kept, mut refuted] = self.covers.split(word, budget)?;
        if refuted.is_empty() {
            return Ok(Step::Kept);
        }
        refuted.retain(|cover| cover.patterns().len() < self.most_patterns);
        let mut members: Vec<_> = kept.iter().copied().cloned().collect();
        if !refuted.is_empty() {
            let generating = Pattern::all_generating(word, budget)?;
            let candidates = refuted.len().saturating_mul(generating.len());
            budget.spend(candidates.saturating_mul(STEPS_PER_COVER))?;
            let kept: HashSet<_> = kept.into_iter().collect();
            for pattern in generating.into_iter().map(Arc::new) {
                for cover in &refuted {
                    if !has_kept_subset(cover.shared(), &mut vec![&pattern], &kept, budget)? {
                        members.push(cover.shared().iter().chain([&pattern]).cloned().collect());
                    }
                }
            }
        }
        self.covers.replace(members);
        Ok(Step::Changed)
    }

    fn guess(&self) -> Option<Covers<S>> {
        self.covers().cloned()
    }
}

/// Whether `chosen` and some of `optional` make up a kept cover.
fn has_kept_subset<'a, S: Symbol>(
    optional: &'a [Arc<Pattern<S>>],
    chosen: &mut Vec<&'a Arc<Pattern<S>>>,
    kept: &HashSet<&Cover<S>>,
    budget: &mut Budget,
) -> Result<bool, Exhausted> {
    let Some((first, rest)) = optional.split_first() else {
        budget.spend(8 * chosen.len())?;
        return Ok(kept.contains(&chosen.iter().copied().cloned().collect::<Cover<S>>()));
    };
    if has_kept_subset(rest, chosen, kept, budget)? {
        return Ok(true);
    }
    chosen.push(first);
    let found = has_kept_subset(rest, chosen, kept, budget);
    chosen.pop();
    found
}

impl<S> Remembers for Club<S> {
    fn memory(&self) -> Memory {
        self.covers.memory()
    }
}
