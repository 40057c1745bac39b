//! Descriptive patterns among all patterns.
//!
//! Distinct variables cover every word, so the longest covering patterns are as long as the
//! shortest word. They are the generalisations of the shortest words' union, and the search fixes
//! their terms from left to right, most specific first. A more specific pattern thus comes
//! earlier and has fewer variables, so each pattern that sets a new record is descriptive.

use super::{covers_all, padded};
use crate::{Budget, Exhausted, Pattern, Symbol, Term};

/// The steps spent on looking for fewer variables once a descriptive pattern is in hand.
const POLISHING_STEPS: u64 = 1_000_000;

/// A descriptive pattern for `words`, of which `words[0]` is a shortest.
pub fn describe<S: Symbol>(words: &[&[S]], budget: &mut Budget) -> Result<Pattern<S>, Exhausted> {
    let mut union = Pattern::from_word(words[0]);
    let longer: Vec<&[S]> = (words.iter().copied())
        .filter(|word| union.union_word(word).is_err())
        .collect();
    if covers_all(&union, &longer, budget)? {
        return Ok(union);
    }
    let mut search = Search {
        union: &union,
        longer: &longer,
        prefix: Vec::new(),
        firsts: Vec::new(),
        untried: Vec::new(),
    };
    search.open_position();
    let mut best =
        (search.next_below(usize::MAX, budget)?).unwrap_or_else(|| padded(&[], union.len()));
    let mut polishing = Budget::new(POLISHING_STEPS);
    while let Ok(Some(better)) = search.next_below(best.variables(), &mut polishing) {
        best = better;
    }
    Ok(best)
}

struct Search<'a, S> {
    union: &'a Pattern<S>,
    longer: &'a [&'a [S]],
    /// The terms fixed so far. A variable is named after its first position.
    prefix: Vec<Term<S>>,
    /// The first positions of the variables in `prefix`.
    firsts: Vec<usize>,
    /// For each position up to the open one, the terms left to try, the next one last.
    untried: Vec<Vec<Term<S>>>,
}

impl<S: Symbol> Search<'_, S> {
    fn open_position(&mut self) {
        let position = self.prefix.len();
        let terms = self.union.terms();
        let mut choices = Vec::new();
        if let Some(here) = terms.get(position) {
            let same = self.firsts.iter().filter(|first| terms[**first] == *here);
            choices.push(Term::Variable(position));
            choices.extend(same.rev().map(|first| Term::Variable(*first)));
            choices.extend(here.constant().cloned().map(Term::Constant));
        }
        self.untried.push(choices);
    }

    fn retract(&mut self) {
        self.prefix.pop();
        self.firsts.pop_if(|first| *first == self.prefix.len());
    }

    /// The next covering pattern with fewer than `limit` variables.
    fn next_below(
        &mut self,
        limit: usize,
        budget: &mut Budget,
    ) -> Result<Option<Pattern<S>>, Exhausted> {
        while let Some(choices) = self.untried.last_mut() {
            let Some(term) = choices.pop() else {
                self.untried.pop();
                self.retract();
                continue;
            };
            budget.spend(self.firsts.len() + 1)?;
            let position = self.prefix.len();
            let is_new = term == Term::Variable(position);
            self.firsts.extend(is_new.then_some(position));
            self.prefix.push(term);
            let union_firsts = self.union.first_occurrences();
            let to_come = union_firsts.len() - union_firsts.partition_point(|at| *at <= position);
            // A new variable changes nothing: the padding had one there already.
            if self.firsts.len() + to_come >= limit || !(is_new || self.covers(budget)?) {
                self.retract();
                continue;
            }
            self.open_position();
            if self.prefix.len() == self.union.len() {
                return Ok(Some(Pattern::new(self.prefix.iter().cloned())));
            }
        }
        Ok(None)
    }

    fn covers(&self, budget: &mut Budget) -> Result<bool, Exhausted> {
        covers_all(&padded(&self.prefix, self.union.len()), self.longer, budget)
    }
}
