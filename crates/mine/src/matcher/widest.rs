//! A template's *widest message*: the one that has each variable at its widest.
//!
//! It stands in for all records of the template, as the last guess does in an iterative learner.
//! Whatever matches it matches them all.

use foldhash::HashMap;
use tellset_core::{Pattern, Term};
use tellset_text::grammar::Kind;
use tellset_text::lex::form::{self, Atom, Tag};

use super::atoms::{Captures, Fit, matches};
use crate::summary::embeddings::{Embedding, Embeddings};
use crate::summary::slots::Slots;
use crate::summary::variety::Variety;
use crate::summary::{Entry, Tally};
use crate::template::{Element, Piece, Spacing, Template, Width};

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

/// The narrowest element that matches `atom`.
pub fn element(atom: &Atom<'_>) -> Element {
    let piece = match atom.tag {
        Tag::Value | Tag::Time => Piece::Variable(Width::Value),
        Tag::FoldedWord => Piece::Variable(Width::Token),
        Tag::Span | Tag::FoldedSpan => Piece::Variable(Width::Any),
        tag => Piece::Constant(tag, atom.text.into()),
    };
    Element::new(piece, atom.depth)
}

pub fn atoms(template: &Template) -> Vec<Atom<'_>> {
    template.elements.iter().map(atom).collect()
}

/// The summary's entry for the widest message, whose slots agree as the template's fields do.
pub fn entry(template: &Template) -> Entry {
    let (mut form, mut terms, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
    let mut variables = HashMap::default();
    for element in &template.elements {
        let atom = atom(element);
        form::pack(&mut form, atom.tag, atom.spaced, atom.text);
        if atom.tag.is_slot() {
            let (fresh, identity) = (terms.len(), (element.field, &element.affixes));
            terms.push(match &element.piece {
                Piece::Fixed(text) => Term::Constant(text.clone()),
                _ => Term::Variable(*variables.entry(identity).or_insert(fresh)),
            });
            let field = element.field.map(|field| &template.fields[field]);
            kinds.push(field.map_or(Kind::Text, |field| field.kind));
        }
    }
    let slots = Slots {
        values: Pattern::new(terms),
        // Fields that share a name have already ruled out chance.
        varieties: vec![Variety(u32::MAX); kinds.len()].into(),
        kinds: kinds.into(),
        embeddings: embeddings(template),
    };
    Entry::new(form, slots, Tally::of(1))
}

/// The embeddings that `template` tells of, between the slots of its widest message.
fn embeddings(template: &Template) -> Embeddings {
    let has_slot = |element: &&Element| !matches!(element.piece, Piece::Constant(..));
    let slots = || template.elements.iter().filter(has_slot).enumerate();
    let mut found = Vec::new();
    for (whole, outer) in slots() {
        let Some(affixes) = outer.affixes.as_deref() else {
            continue;
        };
        let parts = slots().filter(|(_, inner)| inner.bare_field() == outer.field);
        found.extend(parts.map(|(part, _)| Embedding {
            whole,
            part,
            affixes: affixes.clone(),
            variety: Variety(u32::MAX),
        }));
    }
    found.into_iter().collect()
}

/// Whether `wide` is sure to cover all that `narrow` does.
pub fn includes(wide: &Template, narrow: &Template) -> bool {
    let (elements, mut captures) = (&wide.elements, Captures::new());
    if !matches(elements, &atoms(narrow), Fit::Exact, &mut captures) {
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
