//! The long-term memory: every distinct form, with what is known of its values.
//!
//! Records, threads, files and machines all combine by [`Summary::absorb`], which is associative,
//! commutative and, counts aside, idempotent once [`Summary::settle`] has run.

mod adding;
pub(crate) mod embeddings;
mod fold;
mod row;
pub(crate) mod slots;
mod squeeze;
mod tails;

use std::hash::BuildHasher;

use hashbrown::HashTable;

use crate::export::spelling::Syntaxes;
pub(crate) use adding::Plan;
use fold::Folds;
use slots::Slots;
use tails::Tails;

/// Folding is not worth a pass over fewer new entries than this.
const FEWEST_BETWEEN_FOLDS: usize = 4096;
/// With more, telling noise from statements would leave the processor's cache.
const MOST_SIGHTING_BYTES: usize = 2 << 20;

/// All records of one form.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Entry {
    #[serde(with = "serde_bytes")]
    pub form: Box<[u8]>,
    pub slots: Slots,
    pub tally: Tally,
}

/// Statistics that stand beside what is learned, and never steer it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Tally {
    pub count: u64,
    /// The first line, from 1, counting on through all inputs.
    pub first_line: u64,
}

impl Tally {
    pub const NONE: Self = Self {
        count: 0,
        first_line: u64::MAX,
    };

    /// That of the one record on `line`.
    fn of(line: u64) -> Self {
        Self {
            count: 1,
            first_line: line,
        }
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.first_line = self.first_line.min(other.first_line);
    }
}

impl Entry {
    /// Takes in `other`, which has the same form.
    fn join(&mut self, other: &Self) {
        self.slots.join(&other.slots);
        self.tally.add(other.tally);
    }

    /// About how many bytes the entry takes.
    fn bytes(&self) -> usize {
        size_of::<Self>() + 96 + self.form.len() + self.slots.bytes()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    entries: Vec<Entry>,
    by_form: HashTable<(u64, u32)>,
    hasher: foldhash::fast::RandomState,
    folds: Folds,
    tails: Tails,
    bytes: usize,
    settled_len: usize,
    /// Whether entries were ever joined to stay within the budget. That depends on order.
    pub budget_reached: bool,
    pub syntaxes: Syntaxes,
}

impl Summary {
    /// In the order of their forms, after [`settle`](Self::settle).
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// About how many bytes the entries take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    fn find(&self, form: &[u8]) -> Result<u32, u64> {
        let hash = self.hasher.hash_one(form);
        let found = self.by_form.find(hash, |&(seen, entry)| {
            seen == hash && *self.entries[entry as usize].form == *form
        });
        found.map(|found| found.1).ok_or(hash)
    }

    /// Takes in the records of `entry`, and returns the index of the entry that holds them.
    pub fn absorb(&mut self, entry: Entry) -> u32 {
        match self.find(&entry.form) {
            Ok(index) => {
                self.entries[index as usize].join(&entry);
                index
            }
            Err(hash) => {
                let index = self.entries.len() as u32;
                self.bytes += entry.bytes();
                self.entries.push(entry);
                self.by_form
                    .insert_unique(hash, (hash, index), |known| known.0);
                index
            }
        }
    }

    /// Takes in all records of `other`, whose line numbers move on by `lines_before`.
    pub fn merge(&mut self, mut other: Self, lines_before: u64) {
        if self.entries.is_empty() && lines_before == 0 && !self.budget_reached {
            *self = other;
            return;
        }
        self.budget_reached |= other.budget_reached;
        self.syntaxes.add(other.syntaxes);
        for mut entry in other.take_entries() {
            entry.tally.first_line = entry.tally.first_line.saturating_add(lines_before);
            self.absorb(entry);
        }
    }

    /// A summary without records that leads forms to tails as this one does.
    pub fn offshoot(&self) -> Self {
        let (entries, tails) = self.tails.emptied(&self.entries);
        let mut offshoot = Self {
            tails,
            budget_reached: self.budget_reached,
            ..Self::default()
        };
        for entry in entries {
            offshoot.absorb(entry);
        }
        offshoot
    }

    /// Gives up the entries that have records, as an offshoot's need not.
    fn take_entries(&mut self) -> Vec<Entry> {
        self.entries.retain(|entry| entry.tally.count > 0);
        std::mem::take(&mut self.entries)
    }

    /// Replaces each first line `n` by `renumbered(n)`.
    pub fn renumber(&mut self, renumbered: impl Fn(u64) -> u64) {
        for entry in &mut self.entries {
            entry.tally.first_line = renumbered(entry.tally.first_line);
        }
    }

    /// Whether enough has been added for [`settle`](Self::settle) to be worth its cost.
    pub fn needs_settling(&self, budget: usize) -> bool {
        self.entries.len() > 2 * self.settled_len + FEWEST_BETWEEN_FOLDS || self.bytes > budget
    }

    /// Folds the entries, and squeezes them if they still take most of `budget` bytes. When this
    /// runs does not matter to the folded result. All plans become invalid.
    pub fn settle(&mut self, budget: usize) {
        let (mut entries, loose) = fold::fold(self.take_entries());
        let bytes = |entries: &[Entry]| entries.iter().map(Entry::bytes).sum::<usize>();
        if bytes(&entries) > budget / 4 * 3 {
            self.budget_reached = true;
            entries = squeeze::squeeze(entries, budget / 3);
        }
        // The stable sort gains from what is still in order.
        entries.sort_by(|a, b| a.form.cmp(&b.form));
        self.by_form.clear();
        self.bytes = 0;
        self.entries.reserve(entries.len());
        for entry in entries {
            self.absorb(entry);
        }
        self.folds = Folds::new(&self.entries, loose);
        if self.budget_reached {
            self.tails
                .renew(&self.entries, (budget / 16).min(MOST_SIGHTING_BYTES));
        }
        self.settled_len = self.entries.len();
    }
}
