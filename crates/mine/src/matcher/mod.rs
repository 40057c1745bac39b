//! Finds the most specific template for a message.

mod atoms;
mod capture;
mod heads;
mod index;
mod message;
#[cfg(test)]
mod tests;
mod text;
pub mod widest;

use tellset_text::lex::form::Atom;

use crate::template::Element;
pub use atoms::{Captures, Fit, is_catch_all, matches, specificity, vouches_for};
pub use capture::{Capture, kind_of_atoms};
pub use index::TemplateIndex;
pub use message::LineMessage;

/// An index of a fixed set of templates, which offers the most specific first.
#[derive(Clone, Debug, Default)]
pub struct Matcher {
    /// Template numbers, the most specific first.
    ranked: Vec<usize>,
    /// Of ranks.
    index: TemplateIndex,
}

impl Matcher {
    pub fn new<'t>(count: usize, template: impl Fn(usize) -> &'t [Element]) -> Self {
        let mut ranked: Vec<usize> = (0..count).collect();
        ranked.sort_by_cached_key(|&number| specificity(template(number)));
        let index = TemplateIndex::of(count, |rank| template(ranked[rank as usize]));
        Self { ranked, index }
    }

    /// Also offers by their letters the templates for which `foreign` gives elements.
    pub fn with_foreign<'t>(mut self, foreign: impl Fn(usize) -> Option<&'t [Element]>) -> Self {
        for (rank, &number) in (0..).zip(&self.ranked) {
            foreign(number)
                .into_iter()
                .for_each(|elements| self.index.insert_foreign(rank, elements));
        }
        self
    }

    /// Whether `word` may be a constant of some template. All other words match alike.
    #[inline]
    pub fn knows(&self, word: &[u8]) -> bool {
        self.index.knows(word)
    }

    pub fn has_foreign(&self) -> bool {
        self.index.has_foreign()
    }

    /// Template numbers, the most specific first.
    pub fn ranked(&self) -> &[usize] {
        &self.ranked
    }

    /// The templates that `atoms` may match with this `fit`, the most specific first.
    pub fn candidates(&self, atoms: &[Atom<'_>], fit: Fit) -> Vec<usize> {
        self.candidates_in_line(atoms, &[], fit)
    }

    /// The same for the atoms of a line with this `shape`.
    pub fn candidates_in_line(&self, atoms: &[Atom<'_>], shape: &[u8], fit: Fit) -> Vec<usize> {
        let ranks = self.index.candidates(atoms, shape, fit).into_iter();
        ranks.map(|rank| self.ranked[rank]).collect()
    }
}
