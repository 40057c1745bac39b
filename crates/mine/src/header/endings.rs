//! What varies at the start of forms that end alike. A component stays the same in all records of
//! a statement, while the subject that a message begins with does not.

use foldhash::HashMap;
use tellset_text::lex::form::{self, Atom};

use crate::score::phrases::{key, mix};

/// Forms end alike if so many last words are the same.
const LAST_WORDS: usize = 3;

/// For each ending, its first form, and a bit for each atom in which another begins to differ.
#[derive(Default)]
pub(super) struct Endings<'a>(HashMap<u64, (&'a [u8], u64)>);

fn ending(atoms: &[Atom<'_>]) -> u64 {
    let words = atoms.iter().rev().filter(|atom| atom.tag.is_word());
    words
        .take(LAST_WORDS)
        .fold(0, |hash, word| mix(hash, key(word.text)))
}

impl<'a> Endings<'a> {
    /// Takes in `form`, which has these `atoms`.
    pub fn add(&mut self, atoms: &[Atom<'_>], form: &'a [u8]) {
        let (first, varying) = self.0.entry(ending(atoms)).or_insert((form, 0));
        for (bit, (theirs, ours)) in (0..u64::BITS).zip(form::atoms(first).zip(atoms)) {
            *varying |= u64::from(theirs != *ours) << bit;
            if theirs.tag.is_word() != ours.tag.is_word() {
                break;
            }
        }
    }

    pub fn varying(&self, atoms: &[Atom<'_>]) -> u64 {
        self.0.get(&ending(atoms)).map_or(0, |known| known.1)
    }
}
