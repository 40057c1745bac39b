//! A form as a row of a table, for [folding](super::fold).

use std::ops::Range;

use tellset_text::lex::form;
use tellset_text::lex::form::Tag;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A group with more atoms is one cell. Smaller ones, as in headers, keep a cell per word.
const SMALL_GROUP: usize = 12;

/// A word, or the content of a large group.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    bytes: Range<usize>,
    slots: Range<usize>,
    pub is_group: bool,
    pub is_folded: bool,
    /// Whether it is a word that a colon or `=` follows.
    pub is_label: bool,
    pub hash: u64,
}

/// A form, cut into cells.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub table: u64,
    pub cells: Vec<Cell>,
    skeleton: Vec<u8>,
}

impl Row {
    pub fn read(&mut self, form: &[u8]) {
        self.cells.clear();
        self.skeleton.clear();
        let (mut at, mut slot) = (0, 0);
        let mut atoms = form::atoms(form);
        while let Some(atom) = atoms.next() {
            let start = at;
            at += atom.packed_len();
            if matches!(atom.tag, Tag::Word | Tag::FoldedWord) {
                let is_folded = atom.tag.is_folded();
                form::pack(&mut self.skeleton, Tag::Word, atom.spaced, b"");
                self.push(
                    form,
                    start..at,
                    slot..slot + usize::from(is_folded),
                    false,
                    is_folded,
                );
            } else {
                self.skeleton.extend_from_slice(&form[start..at]);
            }
            slot += usize::from(atom.tag.is_slot());
            if atom.tag == Tag::Open && atom.depth == 0 {
                let inner = || {
                    form::atoms(&form[start..])
                        .skip(1)
                        .take_while(|inner| inner.depth > 0)
                };
                let is_folded = inner()
                    .next()
                    .is_some_and(|first| first.tag == Tag::FoldedSpan);
                if is_folded || inner().nth(SMALL_GROUP).is_some() {
                    let (bytes, slots) = (at, slot);
                    for inner in atoms.by_ref().take(inner().count()) {
                        at += inner.packed_len();
                        slot += usize::from(inner.tag.is_slot());
                    }
                    self.push(form, bytes..at, slots..slot, true, is_folded);
                }
            }
        }
        self.table = xxh3_64_with_seed(&self.skeleton, self.cells.len() as u64);
    }

    fn push(
        &mut self,
        form: &[u8],
        bytes: Range<usize>,
        slots: Range<usize>,
        is_group: bool,
        is_folded: bool,
    ) {
        // The column is mixed in, so that sums of hashes tell rows apart.
        let mixed = u128::from(xxh3_64(&form[bytes.clone()]))
            * u128::from(0x9e37_79b9_7f4a_7c15 + 2 * self.cells.len() as u64);
        self.cells.push(Cell {
            slots,
            is_group,
            is_folded,
            is_label: !is_group
                && form::atoms(&form[bytes.end..])
                    .next()
                    .is_some_and(|next| next.is_punct(b":") || next.is_punct(b"=")),
            bytes,
            hash: (mixed >> 64) as u64 ^ mixed as u64,
        });
    }

    pub fn family(&self, loose: &[bool]) -> u64 {
        family(self.table, self.cells.iter().map(|cell| cell.hash), loose)
    }

    /// For each slot of this row with the `folded` columns folded, the slot that it comes from.
    pub fn slot_sources(
        &self,
        slots: usize,
        folded: &[bool],
    ) -> impl Iterator<Item = Option<usize>> {
        let mut folded_cells = self
            .cells
            .iter()
            .zip(folded)
            .filter(|cell| *cell.1)
            .map(|cell| cell.0)
            .peekable();
        let mut slot = 0;
        std::iter::from_fn(move || {
            if let Some(cell) = folded_cells.next_if(|cell| cell.slots.start <= slot) {
                slot = cell.slots.end;
                return Some(None);
            }
            slot += 1;
            (slot <= slots).then_some(Some(slot - 1))
        })
    }

    /// `form` with the `folded` columns folded.
    pub fn folded_form(&self, form: &[u8], folded: &[bool]) -> Box<[u8]> {
        let (mut result, mut done) = (Vec::new(), 0);
        for (cell, _) in self.cells.iter().zip(folded).filter(|cell| *cell.1) {
            result.extend_from_slice(&form[done..cell.bytes.start]);
            let spaced =
                !cell.is_group && form::atoms(&form[cell.bytes.clone()]).any(|word| word.spaced);
            form::pack(
                &mut result,
                if cell.is_group {
                    Tag::FoldedSpan
                } else {
                    Tag::FoldedWord
                },
                spaced,
                b"",
            );
            done = cell.bytes.end;
        }
        result.extend_from_slice(&form[done..]);
        result.into()
    }
}

pub(super) fn family(table: u64, hashes: impl Iterator<Item = u64>, loose: &[bool]) -> u64 {
    hashes
        .zip(loose)
        .filter(|cell| !*cell.1)
        .fold(table, |sum, cell| sum.wrapping_add(cell.0))
}
