//! Unions of patterns, and intersections of such unions.

use std::fmt::{self, Display};
use std::sync::Arc;

use crate::{Budget, Exhausted, Memory, Pattern, Symbol};

/// What a variable may stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Values {
    /// Any non-empty word.
    Words,
    /// Exactly one symbol.
    Symbols,
}

impl Values {
    /// Whether `pattern` generates `word` with values of this kind.
    pub fn generate<S: Symbol>(
        self,
        pattern: &Pattern<S>,
        word: &[S],
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        budget.spend(1)?;
        match self {
            Self::Words => pattern.contains(word, budget),
            Self::Symbols => Ok(pattern.fits(word)),
        }
    }

    fn instantiate<S: Symbol>(
        self,
        general: &Pattern<S>,
        specific: &Pattern<S>,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        budget.spend(general.len())?;
        match self {
            Self::Words if general.len() < specific.len() => general.has_instance(specific, budget),
            _ => Ok(general.generalises(specific)),
        }
    }
}

/// A set of patterns, standing for the union of their languages.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cover<S>(Vec<Arc<Pattern<S>>>);

impl<S> Cover<S> {
    /// The patterns, sorted.
    pub fn patterns(&self) -> impl ExactSizeIterator<Item = &Pattern<S>> {
        self.0.iter().map(Arc::as_ref)
    }

    pub(crate) fn shared(&self) -> &[Arc<Pattern<S>>] {
        &self.0
    }
}

impl<S: Symbol> Cover<S> {
    /// Whether some pattern generates `word`.
    pub fn contains(
        &self,
        word: &[S],
        values: Values,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        try_any(self.patterns(), |pattern| {
            values.generate(pattern, word, budget)
        })
    }

    /// Whether each pattern is an instance of one in `other`, which implies inclusion.
    fn refines(
        &self,
        other: &Self,
        values: Values,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        let has_stray = try_any(self.patterns(), |ours| {
            let general = |theirs| values.instantiate(theirs, ours, budget);
            Ok(!try_any(other.patterns(), general)?)
        })?;
        Ok(!has_stray)
    }
}

impl<S: Symbol, P: Into<Arc<Pattern<S>>>> FromIterator<P> for Cover<S> {
    fn from_iter<I: IntoIterator<Item = P>>(patterns: I) -> Self {
        let mut patterns: Vec<_> = patterns.into_iter().map(Into::into).collect();
        patterns.sort_unstable();
        patterns.dedup();
        Self(patterns)
    }
}

impl<S: Display> Display for Cover<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let patterns: Vec<_> = self.patterns().map(Pattern::to_string).collect();
        write!(f, "{{{}}}", patterns.join(", "))
    }
}

/// The rival covers of a sample, standing for the words on which they all agree: the intersection
/// of their languages.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Covers<S> {
    values: Values,
    members: Vec<Cover<S>>,
}

impl<S> Covers<S> {
    /// The covers of no words: the empty union alone.
    pub(crate) fn of_nothing(values: Values) -> Self {
        Self {
            values,
            members: vec![Cover(Vec::new())],
        }
    }

    /// The covers, sorted.
    pub fn members(&self) -> &[Cover<S>] {
        &self.members
    }

    /// What the variables stand for.
    pub fn values(&self) -> Values {
        self.values
    }

    pub(crate) fn is_of_nothing(&self) -> bool {
        matches!(&self.members[..], [only] if only.0.is_empty())
    }

    pub(crate) fn memory(&self) -> Memory {
        Memory::of(
            self.members
                .iter()
                .flat_map(Cover::patterns)
                .map(Pattern::len),
        )
    }
}

impl<S: Symbol> Covers<S> {
    /// Whether every cover contains `word`.
    pub fn contains(&self, word: &[S], budget: &mut Budget) -> Result<bool, Exhausted> {
        let misses = |cover: &Cover<S>| Ok(!cover.contains(word, self.values, budget)?);
        Ok(!try_any(&self.members, misses)?)
    }

    /// The covers, those with long patterns and few variables first.
    pub fn most_specific_first(&self) -> Vec<&Cover<S>> {
        let mut candidates: Vec<_> = self.members.iter().collect();
        candidates.sort_by_cached_key(|cover| {
            let variables = cover.patterns().map(Pattern::variables);
            let shortest = cover.patterns().map(Pattern::len).min();
            (
                std::cmp::Reverse(shortest),
                variables.sum::<usize>(),
                cover.0.len(),
            )
        });
        candidates
    }

    /// The covers that no other refines, the most specific first. Their intersection is the same
    /// language.
    pub fn least_general(&self, budget: &mut Budget) -> Result<Vec<&Cover<S>>, Exhausted> {
        let mut least: Vec<&Cover<S>> = Vec::new();
        for cover in self.most_specific_first() {
            if try_any(&least, |kept| kept.refines(cover, self.values, budget))? {
                continue;
            }
            for kept in std::mem::take(&mut least) {
                if !cover.refines(kept, self.values, budget)? {
                    least.push(kept);
                }
            }
            least.push(cover);
        }
        Ok(least)
    }

    /// The covers that contain `word`, and those that do not.
    pub(crate) fn split(
        &self,
        word: &[S],
        budget: &mut Budget,
    ) -> Result<[Vec<&Cover<S>>; 2], Exhausted> {
        let mut sides = [Vec::new(), Vec::new()];
        for cover in &self.members {
            sides[usize::from(!cover.contains(word, self.values, budget)?)].push(cover);
        }
        Ok(sides)
    }

    pub(crate) fn replace(&mut self, members: Vec<Cover<S>>) {
        self.members = members;
        self.members.sort_unstable();
    }
}

impl<S: Display> Display for Covers<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let members: Vec<_> = self.members.iter().map(Cover::to_string).collect();
        f.write_str(&members.join(" ∩ "))
    }
}

pub(crate) fn try_any<T>(
    items: impl IntoIterator<Item = T>,
    mut test: impl FnMut(T) -> Result<bool, Exhausted>,
) -> Result<bool, Exhausted> {
    for item in items {
        if test(item)? {
            return Ok(true);
        }
    }
    Ok(false)
}
