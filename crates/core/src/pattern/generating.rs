//! All the patterns that generate a word.

use std::collections::BTreeSet;

use super::{Pattern, Symbol, Term};
use crate::{Budget, Exhausted};

/// What building and storing one term costs, in steps. It keeps memory within the budget too.
const STEPS_PER_TERM: usize = 32;

impl<S: Symbol> Pattern<S> {
    /// Pat(`word`): every canonical pattern that generates it. A word of n symbols has at least
    /// 2ⁿ, so the default budget is enough up to about nine symbols.
    pub fn all_generating(word: &[S], budget: &mut Budget) -> Result<BTreeSet<Self>, Exhausted> {
        // Refusing hopeless words at once also bounds the depth of the recursion.
        let at_least = 2_usize.saturating_pow(word.len().try_into().unwrap_or(u32::MAX));
        budget.spend(at_least)?;
        if at_least == usize::MAX {
            return Err(budget.exhausted());
        }
        let mut search = Search {
            terms: Vec::new(),
            values: Vec::new(),
            found: BTreeSet::new(),
            budget,
        };
        search.extend(word)?;
        Ok(search.found)
    }
}

struct Search<'a, S> {
    terms: Vec<Term<S>>,
    values: Vec<&'a [S]>,
    found: BTreeSet<Pattern<S>>,
    budget: &'a mut Budget,
}

impl<'a, S: Symbol> Search<'a, S> {
    fn extend(&mut self, rest: &'a [S]) -> Result<(), Exhausted> {
        let Some((symbol, after)) = rest.split_first() else {
            self.budget.spend(STEPS_PER_TERM * self.terms.len())?;
            self.found.insert(Pattern::new(self.terms.iter().cloned()));
            return Ok(());
        };
        self.emit(Term::Constant(symbol.clone()), after)?;
        let known = self.values.len();
        for number in 0..known {
            if let Some(after) = rest.strip_prefix(self.values[number]) {
                self.emit(Term::Variable(number), after)?;
            }
        }
        for length in 1..=rest.len() {
            self.values.push(&rest[..length]);
            self.emit(Term::Variable(known), &rest[length..])?;
            self.values.pop();
        }
        Ok(())
    }

    fn emit(&mut self, term: Term<S>, rest: &'a [S]) -> Result<(), Exhausted> {
        self.terms.push(term);
        self.extend(rest)?;
        self.terms.pop();
        Ok(())
    }
}
