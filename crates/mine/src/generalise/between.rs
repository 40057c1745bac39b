//! What stands between two words of a frame, in brief.

use std::ops::Range;

use tellset_text::grammar::{Kind, cues};
use tellset_text::lex::form::{Atom, Tag};

use super::frames::is_unit;
use super::{Message, Use};

/// What a variable has held, by how likely that makes a word as its next value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    Number,
    Text,
    Words,
}

/// What a gap holds in any of a frame's messages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Gap {
    pub has_value: bool,
    /// Whether a value here is more than a number or a time.
    pub has_text: bool,
    /// Whether words have been taken for values here.
    pub has_words: bool,
    /// Whether a colon and a space end a label here.
    pub has_colon: bool,
    /// Whether a group here tells of a failure.
    pub has_failure: bool,
    /// The sign that the gap starts with, or zero.
    pub first_sign: u8,
    /// The sign that the gap ends with, or zero.
    pub last_sign: u8,
    /// Whether there is no whitespace from the word before to the word after.
    pub is_tight: bool,
    pub touches_previous: bool,
    pub touches_next: bool,
}

impl Gap {
    /// The gap at `range` of a message. `is_text` tells which of its atoms hold text.
    pub fn of(all: &[Atom<'_>], range: Range<usize>, is_text: &[bool]) -> Self {
        let atoms = &all[range.clone()];
        let sign = |atom: Option<&Atom<'_>>| {
            atom.filter(|atom| !atom.tag.is_slot() && !atom.tag.is_word())
                .map_or(0, |atom| atom.text[0])
        };
        let calls = |atom: &&Atom<'_>| atom.tag != Tag::Open || !atom.spaced;
        let touches_next = !atoms.is_empty() && all.get(range.end).is_some_and(|next| !next.spaced);
        Self {
            has_value: atoms
                .iter()
                .any(|atom| atom.tag.is_slot() || atom.tag == Tag::Open),
            has_colon: range.clone().any(|at| {
                all[at].depth == 0
                    && all[at].is_punct(b":")
                    && all.get(at + 1).is_some_and(|next| next.spaced)
            }),
            has_failure: atoms
                .iter()
                .any(|atom| atom.tag == Tag::Signal && cues::is(atom.text, cues::FAILURE)),
            has_text: is_text[range].contains(&true),
            has_words: atoms
                .iter()
                .any(|atom| atom.tag == Tag::FoldedWord && atom.depth == 0),
            first_sign: sign(atoms.first().filter(calls)),
            last_sign: sign(atoms.last()),
            is_tight: touches_next && atoms.iter().all(|atom| !atom.spaced),
            touches_previous: atoms.first().is_some_and(|first| !first.spaced),
            touches_next,
        }
    }

    pub fn join(self, other: Self) -> Self {
        let common = |a, b| if a == b { a } else { 0 };
        Self {
            has_value: self.has_value || other.has_value,
            has_text: self.has_text || other.has_text,
            has_failure: self.has_failure && other.has_failure,
            has_colon: self.has_colon && other.has_colon,
            has_words: self.has_words || other.has_words,
            first_sign: common(self.first_sign, other.first_sign),
            last_sign: common(self.last_sign, other.last_sign),
            is_tight: self.is_tight && other.is_tight,
            touches_previous: self.touches_previous && other.touches_previous,
            touches_next: self.touches_next && other.touches_next,
        }
    }

    pub fn content(self) -> Content {
        match self {
            _ if self.has_words => Content::Words,
            _ if self.has_text => Content::Text,
            _ => Content::Number,
        }
    }

    /// What the gaps beside two values of one variable have in common.
    pub fn look(self) -> (bool, u8, u8) {
        (self.has_value, self.first_sign, self.last_sign)
    }

    /// Whether it is only whitespace.
    pub fn is_blank(self) -> bool {
        self.look() == (false, 0, 0)
    }

    pub fn starts_with_text(self) -> bool {
        self.has_text && self.first_sign == 0
    }

    pub fn ends_with_text(self) -> bool {
        self.has_text && self.last_sign == 0
    }
}

/// For each atom of `message`, whether it is text that may vary: no number, time or `sha256`.
pub(super) fn text_values(message: &Message<'_>) -> Vec<bool> {
    let mut slot = 0;
    let is_text = |atom: &Atom<'_>| {
        slot += usize::from(atom.tag.is_slot());
        let varies_as_text = |used: &Use<'_>| {
            let (slots, slot) = (&used.entry.slots, used.header_slots + slot - 1);
            slots.values.terms()[slot].constant().is_none()
                && matches!(
                    slots.kinds[slot],
                    Kind::Text | Kind::Path | Kind::Ip | Kind::Uuid | Kind::Empty
                )
        };
        atom.tag.is_word() && atom.depth > 0 && !is_unit(atom)
            || atom.tag.is_slot() && message.uses.iter().any(varies_as_text)
    };
    message.atoms.iter().map(is_text).collect()
}
