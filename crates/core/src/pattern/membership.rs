//! Whether a pattern generates a word, and how.

use std::ops::Range;

use super::{Pattern, Term};
use crate::{Budget, Exhausted};

/// How a pattern generates a word: for each variable, where its value first stands in the word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Substitution {
    spans: Vec<Range<usize>>,
}

impl Substitution {
    /// The span of each variable's first occurrence, by variable number.
    pub fn spans(&self) -> &[Range<usize>] {
        &self.spans
    }

    /// The value of each variable, cut from the `word` that was matched.
    pub fn values<'w, S>(&self, word: &'w [S]) -> Vec<&'w [S]> {
        self.spans.iter().map(|span| &word[span.clone()]).collect()
    }
}

impl<S: Eq> Pattern<S> {
    /// Whether the pattern generates `word`. See [`Pattern::matching`].
    pub fn contains(&self, word: &[S], budget: &mut Budget) -> Result<bool, Exhausted> {
        Ok(self.matching(word, budget)?.is_some())
    }

    /// The substitution that gives `word`, if any; of several, the one with the shortest values
    /// from left to right.
    ///
    /// A regular pattern takes linear time and always gets its answer. In general the problem is
    /// NP-complete, and an error means that the answer is unknown.
    pub fn matching(
        &self,
        word: &[S],
        budget: &mut Budget,
    ) -> Result<Option<Substitution>, Exhausted> {
        let spans = if word.len() < self.len() || !self.ends_agree(word) {
            None
        } else if self.is_regular() {
            self.place_blocks(word)
        } else {
            self.backtrack(word, budget)?
        };
        Ok(spans.map(|spans| Substitution { spans }))
    }

    /// Whether `other` comes from this pattern by putting patterns for its variables. If so, this
    /// pattern's language includes that of `other`; the converse fails.
    pub fn has_instance(&self, other: &Self, budget: &mut Budget) -> Result<bool, Exhausted> {
        let lifted = Pattern::new(self.terms.iter().map(|term| match term {
            Term::Constant(symbol) => Term::Constant(Term::Constant(symbol)),
            Term::Variable(number) => Term::Variable(*number),
        }));
        let word: Vec<_> = other.terms.iter().map(Term::as_ref).collect();
        lifted.contains(&word, budget)
    }

    fn ends_agree(&self, word: &[S]) -> bool {
        let prefix = self.terms.iter().map_while(Term::constant);
        let suffix = self.terms.iter().rev().map_while(Term::constant);
        prefix.zip(word).all(|(ours, theirs)| ours == theirs)
            && (suffix.zip(word.iter().rev())).all(|(ours, theirs)| ours == theirs)
    }

    /// Puts each inner block of constants leftmost, which is never worse when no variable repeats.
    fn place_blocks(&self, word: &[S]) -> Option<Vec<Range<usize>>> {
        let (Some(&first), Some(&last)) = (self.firsts.first(), self.firsts.last()) else {
            return (word.len() == self.len()).then(Vec::new);
        };
        let end = word.len() - (self.len() - last - 1);
        let mut spans = Vec::with_capacity(self.variables());
        let mut start = first;
        for pair in self.firsts.windows(2) {
            let block = &self.terms[pair[0] + 1..pair[1]];
            let found = start + 1 + find(block, word.get(start + 1..end)?)?;
            spans.push(start..found);
            start = found + block.len();
        }
        spans.push(start..end);
        (start < end).then_some(spans)
    }

    /// Tries every length at each variable's first occurrence, without recursion.
    fn backtrack(
        &self,
        word: &[S],
        budget: &mut Budget,
    ) -> Result<Option<Vec<Range<usize>>>, Exhausted> {
        budget.spend(self.len())?;
        let mut occurrences = vec![0; self.variables()];
        for term in &self.terms {
            if let Term::Variable(number) = term {
                occurrences[*number] += 1;
            }
        }
        let mut spans: Vec<Range<usize>> = Vec::with_capacity(self.variables());
        // The symbols left over if every unbound variable takes just one.
        let mut slack = word.len() - self.len();
        let mut offset = self.firsts[0];
        loop {
            let number = spans.len();
            let is_last = number + 1 == self.variables();
            // The last variable has no choice: it takes all the slack.
            let extra = if is_last {
                slack / occurrences[number]
            } else {
                0
            };
            slack -= extra * occurrences[number];
            spans.push(offset..offset + 1 + extra);
            let mut viable = !is_last || slack == 0;
            offset = loop {
                if viable && let Some(next) = self.follow(word, &spans, budget)? {
                    break next;
                }
                budget.spend(1)?;
                let mut next_stands_once = false;
                while let Some(span) = spans.last() {
                    let count = occurrences[spans.len() - 1];
                    // Of two neighbours that occur once each, the second can absorb whatever the
                    // first would gain, and the second has just tried every length.
                    let pointless = count == 1 && next_stands_once;
                    if slack >= count && !pointless {
                        break;
                    }
                    next_stands_once = count == 1;
                    slack += (span.len() - 1) * count;
                    spans.pop();
                }
                let Some(span) = spans.last_mut() else {
                    return Ok(None);
                };
                span.end += 1;
                slack -= occurrences[spans.len() - 1];
                viable = true;
            };
            if spans.len() == self.variables() {
                return Ok(Some(spans));
            }
        }
    }

    /// Checks the terms between the newest bound variable and the next unbound one, and returns
    /// the offset in `word` after them.
    fn follow(
        &self,
        word: &[S],
        spans: &[Range<usize>],
        budget: &mut Budget,
    ) -> Result<Option<usize>, Exhausted> {
        let newest = spans.len() - 1;
        let until = self.firsts.get(newest + 1).copied().unwrap_or(self.len());
        let mut offset = spans[newest].end;
        for term in &self.terms[self.firsts[newest] + 1..until] {
            let expected = match term {
                Term::Constant(symbol) => std::slice::from_ref(symbol),
                Term::Variable(number) => &word[spans[*number].clone()],
            };
            let agreeing = (expected.iter().zip(&word[offset..]))
                .take_while(|(ours, theirs)| ours == theirs)
                .count();
            budget.spend(agreeing + 1)?;
            if agreeing < expected.len() {
                return Ok(None);
            }
            offset += agreeing;
        }
        Ok(Some(offset))
    }
}

/// The leftmost offset of a block of constants in `text`, by Knuth, Morris and Pratt.
fn find<S: Eq>(block: &[Term<S>], text: &[S]) -> Option<usize> {
    match block {
        [] => return Some(0),
        [only] => {
            return text
                .iter()
                .position(|symbol| only.constant() == Some(symbol));
        }
        _ => {}
    }
    let advance = |borders: &[usize], mut matched: usize, symbol: Option<&S>| {
        while matched > 0 && block[matched].constant() != symbol {
            matched = borders[matched - 1];
        }
        matched + usize::from(block[matched].constant() == symbol)
    };
    let mut borders = vec![0; block.len()];
    for index in 1..block.len() {
        borders[index] = advance(&borders, borders[index - 1], block[index].constant());
    }
    let mut matched = 0;
    let last = text.iter().position(|symbol| {
        matched = advance(&borders, matched, Some(symbol));
        matched == block.len()
    })?;
    Some(last + 1 - block.len())
}
