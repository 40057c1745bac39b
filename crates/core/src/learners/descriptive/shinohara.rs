//! Descriptive patterns in which no variable repeats.

use super::{covers_all, padded};
use crate::{Budget, Exhausted, Pattern, Symbol, Term};

/// Starts from distinct variables, and puts back each symbol of `words[0]`, a shortest word,
/// whenever all the words stay covered.
pub fn describe<S: Symbol>(words: &[&[S]], budget: &mut Budget) -> Result<Pattern<S>, Exhausted> {
    let shortest = words[0];
    let mut prefix = Vec::with_capacity(shortest.len());
    for (position, symbol) in shortest.iter().enumerate() {
        prefix.push(Term::Constant(symbol.clone()));
        if !covers_all(&padded(&prefix, shortest.len()), words, budget)? {
            prefix[position] = Term::Variable(position);
        }
    }
    Ok(Pattern::new(prefix))
}
