//! Matches a template against the atoms of a message.
//!
//! Variables of any width cut a template into runs of fixed width. Each run goes to the leftmost
//! place that it fits, which never needs to be undone, so there is no backtracking.

use std::cmp::Reverse;
use std::ops::Range;

use tellset_text::lex::form::{Atom, Tag};

use crate::template::{Element, Piece, Width};

/// How far a message may depart from what a template's variables have held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// A word may stand where only values stood.
    Words,
    /// Any text, or none, may stand where one token stood.
    Loose,
}

impl Fit {
    /// Whether `elements` have words enough to stay one statement under this fit. Without this,
    /// a lone variable would cover every record.
    pub fn suits(self, elements: &[Element]) -> bool {
        words(elements).take(2).count() >= self as usize
    }
}

/// The atoms that each element of a template matched.
pub type Captures = Vec<Range<usize>>;

pub(super) fn is_elastic(elements: &[Element], at: usize, fit: Fit) -> bool {
    match elements[at].piece {
        Piece::Variable(Width::Any) => true,
        // Of several variables in a row, the last one stretches.
        Piece::Variable(_) => {
            fit == Fit::Loose
                && !matches!(
                    elements.get(at + 1),
                    Some(Element {
                        piece: Piece::Variable(_),
                        ..
                    })
                )
        }
        _ => false,
    }
}

pub(super) fn accepts(element: &Element, atom: &Atom<'_>, fit: Fit) -> bool {
    let is_value = matches!(atom.tag, Tag::Value | Tag::Time);
    element.depth == atom.depth
        && match &element.piece {
            Piece::Constant(tag, text) => *tag == atom.tag && **text == *atom.text,
            Piece::Fixed(_) => is_value,
            Piece::Variable(Width::Value) if fit == Fit::Exact => is_value,
            Piece::Variable(_) => is_value || atom.tag.is_word() || atom.tag == Tag::FoldedWord,
        }
}

/// Matches `atoms` against `elements`, and leaves the result in `captures`.
pub fn matches(
    elements: &[Element],
    atoms: &[Atom<'_>],
    fit: Fit,
    captures: &mut Captures,
) -> bool {
    captures.clear();
    let (mut next, mut at) = (0, 0);
    while next < elements.len() {
        let run_start = (next..elements.len())
            .find(|&index| !is_elastic(elements, index, fit))
            .unwrap_or(elements.len());
        let run_end = (run_start..elements.len())
            .find(|&index| is_elastic(elements, index, fit))
            .unwrap_or(elements.len());
        let run = &elements[run_start..run_end];
        let Some(last_place) = atoms
            .len()
            .checked_sub(run.len())
            .filter(|&last| last >= at)
        else {
            return false;
        };
        let first = if run_end == elements.len() && run_start > next {
            last_place
        } else {
            at
        };
        let last = if run_start > next { last_place } else { at };
        let fits = |place: &usize| {
            run.iter()
                .zip(&atoms[*place..])
                .all(|(element, atom)| accepts(element, atom, fit))
        };
        let Some(place) = (first..=last).find(fits) else {
            return false;
        };
        captures.extend((next..run_start).map(|index| {
            if index == next {
                at..place
            } else {
                place..place
            }
        }));
        captures.extend((place..place + run.len()).map(|atom| atom..atom + 1));
        (next, at) = (run_end, place + run.len());
    }
    at == atoms.len()
}

/// Orders templates, the most specific first: most constant bytes, then fewest variables of any
/// width, then by their elements.
pub fn specificity(elements: &[Element]) -> impl Ord + '_ {
    let (mut bytes, mut elastic) = (0, 0);
    let mut structure = Vec::with_capacity(elements.len());
    for element in elements {
        const FIXED: &Piece = &Piece::Variable(Width::Value);
        match &element.piece {
            Piece::Constant(_, text) => bytes += text.len(),
            Piece::Variable(Width::Any) => elastic += 1,
            _ => {}
        }
        structure.push(if matches!(element.piece, Piece::Fixed(_)) {
            FIXED
        } else {
            &element.piece
        });
    }
    (Reverse(bytes), elastic, Reverse(elements.len()), structure)
}

/// Whether `elements` match messages whatever their words are, as the template of noise past the
/// memory budget does. That is no sign that a record has been seen before.
pub fn is_catch_all(elements: &[Element]) -> bool {
    let takes_sentences =
        |element: &Element| element.depth == 0 && element.piece == Piece::Variable(Width::Any);
    words(elements).next().is_none() && elements.iter().any(takes_sentences)
}

/// Whether a match of `atoms` with `elements` says that they are one statement.
pub fn vouches_for(elements: &[Element], atoms: &[Atom<'_>]) -> bool {
    !is_catch_all(elements) || !atoms.iter().any(|atom| atom.tag.is_word())
}

/// The constant words and keys of a template.
pub(super) fn words(elements: &[Element]) -> impl Iterator<Item = &[u8]> {
    elements.iter().filter_map(|element| match &element.piece {
        Piece::Constant(Tag::Word | Tag::Signal | Tag::Key, text) => Some(&**text),
        _ => None,
    })
}
