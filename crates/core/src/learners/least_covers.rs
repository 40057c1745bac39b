//! Unions of at most k patterns whose variables stand for one symbol each.

use std::sync::Arc;

use crate::covers::try_any;
use crate::{
    Budget, Cover, Covers, Exhausted, Learner, Memory, Pattern, Remembers, Step, Symbol, Values,
};

/// Keeps only the least general covers of the words read, which makes unions practical on lines
/// of tokens.
///
/// One cover is *below* another if its patterns are instances of *distinct* patterns of the other.
/// Every cover of the words by at most k patterns has a kept cover below it: if a new word belongs
/// to a pattern with a counterpart, that counterpart takes it in by the union, and if not, there is
/// room for the word itself. Without "distinct", `{a, b}` would displace `{x0}`, which alone has
/// room for a further pattern.
///
/// So the guess never exceeds a target of at most k patterns. The learner is consistent,
/// set-driven, conservative and strongly monotonic.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LeastCovers<S> {
    most_patterns: usize,
    budget: Budget,
    covers: Covers<S>,
}

impl<S> LeastCovers<S> {
    /// A learner for unions of at most `most_patterns` patterns; zero counts as one.
    pub fn new(most_patterns: usize) -> Self {
        Self {
            most_patterns: most_patterns.max(1),
            budget: Budget::default(),
            covers: Covers::of_nothing(Values::Symbols),
        }
    }

    /// Sets the budget for each word.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// The standing guess, borrowed. It has no members if the words have more than k lengths.
    pub fn covers(&self) -> Option<&Covers<S>> {
        (!self.covers.is_of_nothing()).then_some(&self.covers)
    }
}

impl<S: Symbol> LeastCovers<S> {
    /// The least ways in which `cover` can take in `word`.
    fn extensions(&self, cover: &Cover<S>, word: &Arc<Pattern<S>>, into: &mut Vec<Cover<S>>) {
        let patterns = cover.shared();
        for (index, pattern) in patterns.iter().enumerate() {
            let mut widened = Pattern::clone(pattern);
            if widened.union_with(word).is_ok() {
                let mut patterns = patterns.to_vec();
                patterns[index] = Arc::new(widened);
                into.push(patterns.into_iter().collect());
            }
        }
        if patterns.len() < self.most_patterns {
            into.push(patterns.iter().chain([word]).cloned().collect());
        }
    }
}

impl<S: Symbol> Learner for LeastCovers<S> {
    type Example = [S];
    type Hypothesis = Covers<S>;
    type Error = Exhausted;

    fn learn(&mut self, word: &[S]) -> Result<Step, Exhausted> {
        let budget = &mut { self.budget };
        let [kept, refuted] = self.covers.split(word, budget)?;
        if refuted.is_empty() {
            return Ok(Step::Kept);
        }
        let alone = Arc::new(Pattern::from_word(word));
        let mut candidates = Vec::new();
        for cover in refuted {
            budget.spend(8 * word.len() * cover.patterns().len())?;
            self.extensions(cover, &alone, &mut candidates);
        }
        // In this order a cover comes after all that are below it. None is below a kept cover,
        // or the cover that it extends would have been.
        candidates.sort_by_cached_key(|cover| {
            let variables: usize = cover.patterns().map(Pattern::variables).sum();
            (cover.patterns().len(), variables)
        });
        let mut members: Vec<_> = kept.into_iter().cloned().collect();
        let mut taken = Vec::new();
        for candidate in candidates {
            let is_below = |member: &Cover<S>| {
                taken.clear();
                embeds(member.shared(), candidate.shared(), &mut taken, budget)
            };
            if !try_any(&members, is_below)? {
                members.push(candidate);
            }
        }
        self.covers.replace(members);
        Ok(Step::Changed)
    }

    fn guess(&self) -> Option<Covers<S>> {
        self.covers().cloned()
    }
}

/// Whether the `specific` patterns are instances of distinct `general` ones, not yet `taken`.
fn embeds<S: Symbol>(
    specific: &[Arc<Pattern<S>>],
    general: &[Arc<Pattern<S>>],
    taken: &mut Vec<usize>,
    budget: &mut Budget,
) -> Result<bool, Exhausted> {
    let Some((first, rest)) = specific.split_first() else {
        return Ok(true);
    };
    budget.spend(general.len())?;
    for (index, pattern) in general.iter().enumerate() {
        if !taken.contains(&index) && pattern.generalises(first) {
            taken.push(index);
            if embeds(rest, general, taken, budget)? {
                return Ok(true);
            }
            taken.pop();
        }
    }
    Ok(false)
}

impl<S> Remembers for LeastCovers<S> {
    fn memory(&self) -> Memory {
        self.covers.memory()
    }
}
