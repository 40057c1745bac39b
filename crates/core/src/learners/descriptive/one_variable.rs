//! Descriptive patterns with one variable.
//!
//! The numbers of constants and of occurrences, and the offset of the first occurrence, fix the
//! variable's value in every word. What remains is to interleave constants and occurrences.

use foldhash::HashSet;

use crate::{Budget, Exhausted, Pattern, Symbol, Term};

/// A longest one-variable pattern for two or more distinct words, of which `words[0]` is a
/// shortest. Being longest makes it descriptive.
pub fn describe<S: Symbol>(words: &[&[S]], budget: &mut Budget) -> Result<Pattern<S>, Exhausted> {
    let shortest = words[0];
    let agree = |at: &usize| words.iter().all(|word| word[*at] == shortest[*at]);
    let common_prefix = (0..shortest.len()).take_while(agree).count();
    for length in (2..=shortest.len()).rev() {
        for occurrences in 1..=length {
            budget.spend(1)?;
            let constants = length - occurrences;
            if (words.iter()).any(|word| (word.len() - constants) % occurrences != 0) {
                continue;
            }
            let shape = Shape {
                words,
                constants,
                occurrences,
            };
            for offset in 0..=constants.min(common_prefix) {
                if let Some(pattern) = shape.interleave(offset, budget)? {
                    return Ok(pattern);
                }
            }
        }
    }
    Ok(Pattern::new([Term::Variable(0)]))
}

struct Shape<'a, S> {
    words: &'a [&'a [S]],
    constants: usize,
    occurrences: usize,
}

/// How many constants and occurrences have been placed.
type Placed = (usize, usize);

impl<S: Symbol> Shape<'_, S> {
    fn value_length(&self, word: &[S]) -> usize {
        (word.len() - self.constants) / self.occurrences
    }

    fn rest<'w>(&self, word: &'w [S], (constants, occurrences): Placed) -> &'w [S] {
        &word[constants + occurrences * self.value_length(word)..]
    }

    fn constant_follows(&self, at: Placed) -> bool {
        let next = |word| self.rest(word, at).first();
        at.0 < self.constants
            && self
                .words
                .iter()
                .all(|word| next(word) == next(self.words[0]))
    }

    fn value_follows(&self, at: Placed, offset: usize) -> bool {
        let value_is_next = |word: &&[S]| {
            (self.rest(word, at)).starts_with(&word[offset..][..self.value_length(word)])
        };
        at.1 < self.occurrences && self.words.iter().all(value_is_next)
    }

    /// Searches depth first, never entering a state twice.
    fn interleave(
        &self,
        offset: usize,
        budget: &mut Budget,
    ) -> Result<Option<Pattern<S>>, Exhausted> {
        let mut path: Vec<Placed> = vec![(offset, 1)];
        let mut failed = HashSet::default();
        while let Some(&at) = path.last() {
            if at == (self.constants, self.occurrences) {
                return Ok(Some(self.spell(offset, &path)));
            }
            budget.spend(8 + self.words.len() + self.value_length(self.words[0]) / 16)?;
            let (after_constant, after_value) = ((at.0 + 1, at.1), (at.0, at.1 + 1));
            if self.constant_follows(at) && !failed.contains(&after_constant) {
                path.push(after_constant);
            } else if self.value_follows(at, offset) && !failed.contains(&after_value) {
                path.push(after_value);
            } else {
                failed.insert(at);
                path.pop();
            }
        }
        Ok(None)
    }

    fn spell(&self, offset: usize, path: &[Placed]) -> Pattern<S> {
        let word = self.words[0];
        let prefix = word[..offset].iter().cloned().map(Term::Constant);
        let steps = path.windows(2).map(|step| match step[1].0 > step[0].0 {
            true => Term::Constant(self.rest(word, step[0])[0].clone()),
            false => Term::Variable(0),
        });
        Pattern::new(prefix.chain([Term::Variable(0)]).chain(steps))
    }
}
