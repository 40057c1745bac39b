//! A template's *generic message*: the one that has each variable at its widest.
//!
//! It stands in for all records of the template, as the last guess does in an iterative learner.
//! Whatever matches it matches them all.

use tellset_core::{Pattern, Term};

use crate::form::{self, Atom, Tag};
use crate::matcher::{self, Captures, Fit};
use crate::summary::slots::{Slots, Variety};
use crate::summary::{Entry, Tally};
use crate::template::{Element, Piece, Spacing, Width};
use crate::{Kind, Template};

fn atom(element: &Element) -> Atom<'_> {
    let (tag, text) = match &element.piece {
        Piece::Constant(tag, text) => (*tag, &**text),
        Piece::Fixed(_) | Piece::Variable(Width::Value) => (Tag::Value, &[][..]),
        Piece::Variable(Width::Token) => (Tag::FoldedWord, &[][..]),
        Piece::Variable(Width::Any) => (Tag::Span, &[][..]),
    };
    Atom {
        tag,
        spaced: element.spacing != Spacing::Never,
        depth: element.depth,
        text,
    }
}

pub(super) fn atoms(template: &Template) -> Vec<Atom<'_>> {
    template.elements.iter().map(atom).collect()
}

/// The summary's entry for the generic message.
pub(super) fn entry(template: &Template) -> Entry {
    let (mut form, mut terms, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
    for (at, element) in template.elements.iter().enumerate() {
        let atom = atom(element);
        form::pack(&mut form, atom.tag, atom.spaced, atom.text);
        if atom.tag.is_slot() {
            terms.push(match &element.piece {
                Piece::Fixed(text) => Term::Constant(text.clone()),
                _ => Term::Variable(at),
            });
            let field = element.field.map(|field| &template.fields[field]);
            kinds.push(field.map_or(Kind::Text, |field| field.kind));
        }
    }
    Entry {
        form: form.into(),
        slots: Slots {
            values: Pattern::new(terms),
            varieties: vec![Variety::default(); kinds.len()].into(),
            kinds: kinds.into(),
            embeddings: Default::default(),
        },
        tally: Tally {
            count: 1,
            first_line: 1,
        },
    }
}

/// Whether `wide` is sure to cover all that `narrow` does.
pub(super) fn includes(wide: &Template, narrow: &Template) -> bool {
    let (elements, mut captures) = (&wide.elements, Captures::new());
    if !matcher::matches(elements, &atoms(narrow), Fit::Exact, &mut captures) {
        return false;
    }
    let stretches = |elements: &[Element]| {
        let any = Piece::Variable(Width::Any);
        elements.iter().any(|element| element.piece == any)
    };
    // Between two variables of any width, a fixed token may land elsewhere in a real message.
    let is_kept = |at: usize| {
        narrow.elements[captures[at].start].piece == elements[at].piece
            && !(stretches(&elements[..at]) && stretches(&elements[at..]))
    };
    (0..elements.len())
        .filter(|&at| matches!(elements[at].piece, Piece::Fixed(_)))
        .all(is_kept)
}
