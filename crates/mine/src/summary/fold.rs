//! Folds forms that differ only in places with many alternatives, in a way that depends on the set
//! of records alone.
//!
//! Forms with the same punctuation and signal words make a *table*: a row per form, a column per
//! word or large group. A column is *loose* if more than [`ALTERNATIVES`] rows differ in it while
//! they agree in all other columns that are not loose, or if it has very many different cells.
//! Rows that agree in all columns that are not loose make a *family*, and a family of more than
//! `ALTERNATIVES` rows becomes one row. More records and more loose columns can only make these
//! conditions true, never false, so folding early and folding late end in the same place.

use foldhash::{HashMap, HashSet};
use tellset_text::lex::form;

use super::entry::Entry;
use super::row::{Cell, Row, family};
use super::spans::SlotSpan;

pub const ALTERNATIVES: usize = 48;
/// Programs list hundreds of settings as `name: value`, each a statement.
const LABELS: usize = 512;
/// A column with more different words is loose, whatever stands beside them.
const DIFFERENT_WORDS: usize = 1 << 15;
/// So many are enough at the budget.
const DIFFERENT_NAMES: usize = 256;

/// Which columns are loose by their number of words alone.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Folding {
    #[default]
    Exact,
    /// Also those with fewer, in rows that keep a word between them: `A gave B to C`. Whether
    /// they do can change with more records, so this is for the budget alone.
    Sentences,
}

/// Whether there are more than `limit` different `hashes`.
fn has_more_different(mut hashes: impl ExactSizeIterator<Item = u64>, limit: usize) -> bool {
    let mut seen = HashSet::default();
    hashes.len() > limit && hashes.any(|hash| seen.insert(hash) && seen.len() > limit)
}

/// Whether one of `hashes` occurs more than `limit` times.
fn has_crowd(hashes: impl ExactSizeIterator<Item = u64> + Clone, limit: usize) -> bool {
    // Counts by a few bits rule out nearly all hashes, and need no map.
    let mut coarse = vec![0usize; (hashes.len() / 8).next_power_of_two()];
    let mask = coarse.len() - 1;
    let bucket = |hash: u64| hash as usize & mask;
    hashes.clone().for_each(|hash| coarse[bucket(hash)] += 1);
    let mut counts = HashMap::<u64, usize>::default();
    let mut suspects = hashes.filter(|&hash| coarse[bucket(hash)] > limit);
    suspects.any(|hash| {
        let count = counts.entry(hash).or_default();
        *count += 1;
        *count > limit
    })
}

/// The rows of one table, as hashes.
#[derive(Default)]
struct RowHashes {
    folding: Folding,
    entries: Vec<usize>,
    /// Row after row.
    hashes: Vec<u64>,
    loose: Vec<bool>,
    /// For each column, how many different cells make it loose by themselves.
    limits: Vec<usize>,
    /// For each column, how many alternatives it has at most without being loose.
    alternatives: Vec<usize>,
    has_folded_row: Vec<bool>,
}

impl RowHashes {
    fn add(&mut self, entry: usize, row: &Row) {
        if self.entries.is_empty() {
            self.loose = vec![false; row.cells.len()];
            let alternatives = |cell: &Cell| if cell.is_label { LABELS } else { ALTERNATIVES };
            self.alternatives = row.cells.iter().map(alternatives).collect();
            self.limits = row
                .cells
                .iter()
                .map(|cell| {
                    if cell.is_group {
                        ALTERNATIVES
                    } else if self.folding == Folding::Sentences {
                        DIFFERENT_NAMES
                    } else {
                        DIFFERENT_WORDS
                    }
                })
                .collect();
        }
        self.entries.push(entry);
        self.hashes.extend(row.cells.iter().map(|cell| cell.hash));
        self.has_folded_row
            .push(row.cells.iter().any(|cell| cell.is_folded));
        self.loose
            .iter_mut()
            .zip(&row.cells)
            .for_each(|(loose, cell)| *loose |= cell.is_folded);
    }

    fn rows(&self) -> impl ExactSizeIterator<Item = &[u64]> {
        self.hashes.chunks_exact(self.loose.len().max(1))
    }

    fn families(&self) -> Vec<u64> {
        self.rows()
            .map(|row| family(0, row.iter().copied(), &self.loose))
            .collect()
    }

    fn find_loose_columns(&mut self) {
        let mut crowded = Vec::new();
        for column in 0..self.loose.len() {
            let cells = || self.rows().map(|row| row[column]);
            if has_more_different(cells(), ALTERNATIVES) {
                crowded.push(column);
                self.loose[column] |= has_more_different(cells(), self.limits[column]);
            }
        }
        loop {
            crowded.retain(|&column| !self.loose[column]);
            let families = self.families();
            // One row per family: two of them that agree elsewhere differ in the column at hand.
            let rows: HashMap<u64, &[u64]> = families.into_iter().zip(self.rows()).collect();
            let has_alternatives = |column: &usize| {
                has_crowd(
                    rows.iter()
                        .map(|(family, row)| family.wrapping_sub(row[*column])),
                    self.alternatives[*column],
                )
            };
            match crowded.iter().copied().find(has_alternatives) {
                Some(column) => self.loose[column] = true,
                None => return,
            }
        }
    }

    /// The families to fold: their entries, and the columns in which they differ.
    fn crowded_families(&self) -> Vec<(Vec<usize>, Vec<bool>)> {
        // Without a loose column, each row is a family.
        if !self.loose.contains(&true) {
            return Vec::new();
        }
        let mut members: Vec<(u64, usize)> = self.families().into_iter().zip(0..).collect();
        members.sort_unstable();
        let width = self.loose.len();
        let folds = |family: &&[(u64, usize)]| {
            family.len() > ALTERNATIVES
                || family.len() > 1 && family.iter().any(|member| self.has_folded_row[member.1])
        };
        let describe = |family: &[(u64, usize)]| {
            let rows: Vec<usize> = family.iter().map(|member| member.1).collect();
            let differs = |column: usize| {
                rows.iter().any(|row| {
                    self.hashes[row * width + column] != self.hashes[rows[0] * width + column]
                })
            };
            let columns = (0..width).map(differs).collect();
            (rows.iter().map(|&row| self.entries[row]).collect(), columns)
        };
        members
            .chunk_by(|a, b| a.0 == b.0)
            .filter(folds)
            .map(describe)
            .filter(|(_, columns): &(_, Vec<bool>)| {
                self.folding == Folding::Exact || keeps_word(columns)
            })
            .collect()
    }
}

/// Whether a column stays after one of those that are `folded`. One before them may be the header's.
fn keeps_word(folded: &[bool]) -> bool {
    folded.windows(2).any(|pair| pair[0] && !pair[1])
}

fn tables(entries: &[Entry], folding: Folding) -> HashMap<u64, RowHashes> {
    let mut tables = HashMap::<u64, RowHashes>::default();
    let mut row = Row::default();
    for (index, entry) in entries.iter().enumerate() {
        row.read(&entry.form);
        let table = tables.entry(row.table).or_default();
        table.folding = folding;
        table.add(index, &row);
    }
    tables.retain(|_, table| table.entries.len() > ALTERNATIVES || table.loose.contains(&true));
    tables.values_mut().for_each(RowHashes::find_loose_columns);
    tables
}

/// Folds `entries`, whose forms differ.
pub(super) fn fold(entries: Vec<Entry>, folding: Folding) -> (Vec<Entry>, HashMap<u64, Vec<bool>>) {
    let tables = tables(&entries, folding);
    let mut entries: Vec<Option<Entry>> = entries.into_iter().map(Some).collect();
    let mut row = Row::default();
    for (members, columns) in tables.values().flat_map(RowHashes::crowded_families) {
        let mut folded: Option<Entry> = None;
        for entry in members.iter().filter_map(|&index| entries[index].take()) {
            row.read(&entry.form);
            let sources = Vec::from_iter(row.slot_sources(entry.slots.kinds.len(), &columns));
            match &mut folded {
                Some(folded) => folded.join(&entry.recast([], &sources)),
                None => {
                    let form = row.folded_form(&entry.form, &columns);
                    folded = Some(entry.recast(form, &sources));
                }
            }
        }
        entries[members[0]] = folded;
    }
    let loose = tables
        .into_iter()
        .filter(|(_, table)| table.loose.contains(&true))
        .map(|(key, table)| (key, table.loose));
    (entries.into_iter().flatten().collect(), loose.collect())
}

/// Leads new forms straight to the folded entry that covers them.
#[derive(Clone, Debug, Default)]
pub(super) struct Folds {
    loose: HashMap<u64, Vec<bool>>,
    families: HashMap<u64, Siblings>,
    row: Row,
}

#[derive(Clone, Debug)]
struct Siblings {
    entry: u32,
    folded: Vec<bool>,
    /// The hash of the cells that are not folded.
    rest: u64,
}

impl Folds {
    pub fn new(entries: &[Entry], loose: HashMap<u64, Vec<bool>>) -> Self {
        let (mut families, mut row) = (HashMap::default(), Row::default());
        for (index, entry) in entries.iter().enumerate().filter(|_| !loose.is_empty()) {
            if form::atoms(&entry.form).any(|atom| atom.tag.is_folded()) {
                row.read(&entry.form);
                let folded: Vec<bool> = row.cells.iter().map(|cell| cell.is_folded).collect();
                let key = row.family(loose.get(&row.table).unwrap_or(&folded));
                families.insert(
                    key,
                    Siblings {
                        entry: index as u32,
                        rest: row.family(&folded),
                        folded,
                    },
                );
            }
        }
        Self {
            loose,
            families,
            row,
        }
    }

    /// The folded entry that covers `form`. If there is one, `spans` become those of its slots.
    pub fn route(&mut self, form: &[u8], spans: &mut Box<[SlotSpan]>) -> Option<u32> {
        if self.families.is_empty() {
            return None;
        }
        self.row.read(form);
        let family = self
            .families
            .get(&self.row.family(self.loose.get(&self.row.table)?))?;
        if self.row.family(&family.folded) != family.rest {
            return None;
        }
        let sources = self.row.slot_sources(spans.len(), &family.folded);
        *spans = sources
            .map(|source| source.map_or(SlotSpan::FOLDED, |slot| spans[slot]))
            .collect();
        Some(family.entry)
    }
}
