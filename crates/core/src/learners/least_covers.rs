//! Unions of at most k patterns whose variables stand for one symbol each.

use std::sync::Arc;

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
        let mut least = Antichain {
            covers: Vec::new(),
            signatures: Vec::new(),
        };
        for cover in kept {
            least.push(cover.clone(), Signature::all(cover, budget)?);
        }
        for candidate in candidates {
            let signatures = Signature::all(&candidate, budget)?;
            if !least.has_one_below(&candidate, &signatures, budget)? {
                least.push(candidate, signatures);
            }
        }
        self.covers.replace(least.covers);
        Ok(Step::Changed)
    }

    fn guess(&self) -> Option<Covers<S>> {
        self.covers().cloned()
    }
}

/// Some of what a pattern demands of a word, as bits: a generalisation demands a subset. Comparing
/// these settles nearly all of the comparisons between covers, which are quadratic in number.
#[derive(Clone, Copy)]
struct Signature([u64; 4]);

impl Signature {
    /// The leading positions whose pairs get a bit each. The other bits mark constants.
    const PAIRED: usize = 22;
    const PAIRS: usize = Self::PAIRED * (Self::PAIRED - 1) / 2;

    fn of<S: Eq>(pattern: &Pattern<S>) -> Self {
        let (terms, mut bits) = (pattern.terms(), [0; 4]);
        let mut set = |bit: usize, on: bool| bits[bit / 64] |= u64::from(on) << (bit % 64);
        for (position, term) in terms.iter().enumerate() {
            set(
                Self::PAIRS + position % (256 - Self::PAIRS),
                term.constant().is_some(),
            );
            for earlier in (0..position).take_while(|_| position < Self::PAIRED) {
                set(
                    position * (position - 1) / 2 + earlier,
                    terms[earlier] == *term,
                );
            }
        }
        Self(bits)
    }

    fn all<S: Eq>(cover: &Cover<S>, budget: &mut Budget) -> Result<Vec<Self>, Exhausted> {
        budget.spend(Self::PAIRS * cover.patterns().len())?;
        Ok(cover.patterns().map(Self::of).collect())
    }

    fn may_generalise(&self, specific: &Self) -> bool {
        let unmet = self
            .0
            .iter()
            .zip(specific.0)
            .map(|(ours, theirs)| ours & !theirs);
        unmet.fold(0, |all, bits| all | bits) == 0
    }
}

/// Covers of which none is below another, with their patterns' signatures side by side.
struct Antichain<S> {
    covers: Vec<Cover<S>>,
    signatures: Vec<Signature>,
}

impl<S: Symbol> Antichain<S> {
    fn push(&mut self, cover: Cover<S>, signatures: Vec<Signature>) {
        self.covers.push(cover);
        self.signatures.extend(signatures);
    }

    fn has_one_below(
        &self,
        upper: &Cover<S>,
        general: &[Signature],
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        let mut rest = &self.signatures[..];
        for cover in &self.covers {
            let specific;
            (specific, rest) = rest.split_at(cover.shared().len());
            budget.spend(1)?;
            let has_counterpart = |ours| general.iter().any(|theirs| theirs.may_generalise(ours));
            if specific.iter().all(has_counterpart)
                && embeds(cover.shared(), upper.shared(), &mut Vec::new(), budget)?
            {
                return Ok(true);
            }
        }
        Ok(false)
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
    budget.spend(general.len() * first.len())?;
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
