//! The messages of a summary: its forms without their headers.

use std::ops::Range;

use tellset_text::grammar::{Kind, Level};
use tellset_text::lex::form::Atom;

use crate::summary::Entry;

/// The entries that differ only in their headers.
#[derive(Clone)]
pub(super) struct Message<'a> {
    pub atoms: Vec<Atom<'a>>,
    pub uses: Vec<Use<'a>>,
}

#[derive(Clone)]
pub(super) struct Use<'a> {
    /// Which entry of the summary it is.
    pub number: usize,
    pub entry: &'a Entry,
    /// How many of the entry's atoms the header has, and how many of its slots.
    pub header_atoms: usize,
    pub header_slots: usize,
    /// A lossy set of the header's words.
    pub header_words: u64,
    pub level: Option<Level>,
}

pub(super) fn slots_before(atoms: &[Atom<'_>], at: usize) -> usize {
    atoms[..at].iter().filter(|atom| atom.tag.is_slot()).count()
}

impl Message<'_> {
    /// Whether the slot at `atom` holds numbers, with or without a unit.
    pub fn is_number(&self, atom: usize) -> bool {
        let first = &self.uses[0];
        let kind = first.entry.slots.kinds[first.header_slots + slots_before(&self.atoms, atom)];
        (Kind::Integer..=Kind::Size).contains(&kind)
    }

    /// Its first entry, and where that has these `atoms` of the message.
    pub fn in_entry(&self, atoms: Range<usize>) -> (usize, Range<usize>) {
        let first = &self.uses[0];
        let start = first.header_atoms;
        (first.number, start + atoms.start..start + atoms.end)
    }
}
