//! The union of Lange and Wiehagen, in linear time (Zeugmann's Theorem 7).

use super::{Pattern, Symbol, Term};
use crate::Step;

/// The union is defined only for operands of one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a union needs equal lengths, not {left} and {right}")]
pub struct LengthMismatch {
    /// The pattern's length.
    pub left: usize,
    /// The other operand's length.
    pub right: usize,
}

impl<S: Symbol> Pattern<S> {
    /// Whether `word` is in the language and as short as the pattern: one symbol per variable.
    #[inline]
    pub fn fits(&self, word: &[S]) -> bool {
        self.len() == word.len()
            && self
                .terms
                .iter()
                .zip(word)
                .all(|(term, symbol)| match term {
                    Term::Constant(constant) => constant == symbol,
                    Term::Variable(number) => word[self.firsts[*number]] == *symbol,
                })
    }

    /// Whether `other` is this pattern with one term put for each variable. For patterns of one
    /// length this is inclusion of their languages.
    pub fn generalises(&self, other: &Self) -> bool {
        self.len() == other.len()
            && (self.terms.iter().zip(&other.terms)).all(|(ours, theirs)| match ours {
                Term::Constant(_) => ours == theirs,
                Term::Variable(number) => other.terms[self.firsts[*number]] == *theirs,
            })
    }

    /// Becomes the least general pattern of this length that also covers `word`.
    ///
    /// Nothing is allocated when the pattern covers the word already.
    pub fn union_word(&mut self, word: &[S]) -> Result<Step, LengthMismatch> {
        self.expect_length(word.len())?;
        if self.fits(word) {
            return Ok(Step::Kept);
        }
        *self = self.paired_with(word.iter().map(Term::Constant));
        Ok(Step::Changed)
    }

    /// Becomes the least general pattern that generalises both itself and `other`.
    ///
    /// The operation is associative, commutative and idempotent.
    pub fn union_with(&mut self, other: &Self) -> Result<Step, LengthMismatch> {
        self.expect_length(other.len())?;
        if self.generalises(other) {
            return Ok(Step::Kept);
        }
        *self = self.paired_with(other.terms.iter().map(Term::as_ref));
        Ok(Step::Changed)
    }

    fn expect_length(&self, right: usize) -> Result<(), LengthMismatch> {
        let left = self.len();
        if left != right {
            return Err(LengthMismatch { left, right });
        }
        Ok(())
    }

    fn paired_with<'a>(&'a self, other: impl Iterator<Item = Term<&'a S>>) -> Self {
        let pairs = self.terms.iter().map(Term::as_ref).zip(other);
        Self::numbered(pairs.map(|pair| match pair {
            (Term::Constant(ours), Term::Constant(theirs)) if ours == theirs => Ok(ours.clone()),
            _ => Err(pair),
        }))
    }
}
