//! Matches a template against the message of a line, and says where the line has its values.

use tellset_text::lex::Token;
use tellset_text::lex::form::Atom;

use super::atoms::{Captures, Fit, matches};
use super::capture::Capture;
use super::text;
use crate::template::{Piece, Template};

/// The message of a line that the lexer has analysed.
#[derive(Clone, Copy)]
pub struct LineMessage<'a> {
    pub shape: &'a [u8],
    pub atoms: &'a [Atom<'a>],
    /// One for each atom.
    pub tokens: &'a [Token],
}

impl LineMessage<'_> {
    /// What each fixed token and variable of `template` holds, if the message matches it.
    pub fn capture(
        &self,
        template: &Template,
        fit: Fit,
        scratch: &mut Captures,
    ) -> Option<Vec<Capture>> {
        if !matches(&template.elements, self.atoms, fit, scratch) {
            return template
                .is_foreign
                .then(|| text::matches(template, self.shape, self.atoms, self.tokens, fit))?;
        }
        let elements = template.elements.iter().zip(&*scratch);
        let holes = elements.filter(|(element, _)| !matches!(element.piece, Piece::Constant(..)));
        Some(
            holes
                .map(|(_, at)| Capture::of(&self.atoms[at.clone()], &self.tokens[at.clone()]))
                .collect(),
        )
    }
}
