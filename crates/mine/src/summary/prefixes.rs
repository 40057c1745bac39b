//! Past the memory budget, leads new forms straight to the entries that [truncation](super::truncate)
//! has made, so that the summary does not fill up again with forms that never come back.

use std::collections::BTreeSet;

use foldhash::HashMap;
use tellset_text::grammar::cues;
use tellset_text::lex::form::{self, Atom, Tag};
use xxhash_rust::xxh3::xxh3_64;

use super::entry::Entry;
use super::truncate::CROWD;

/// A beginning with fewer words may be shared by statements that are yet to come.
const FEWEST_WORDS: usize = 3;

/// A truncated entry: a beginning, and one value for all that follows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prefix {
    pub entry: u32,
    /// How many slots the beginning has.
    pub slots: usize,
    /// Whether the beginning is clearly one statement.
    pub is_statement: bool,
}

/// What becomes of a form that has no entry.
pub(super) enum Route {
    /// It joins a prefix.
    Into(Prefix),
    /// It gets an entry, and takes back its record on this line from a prefix.
    Back(Prefix, u64),
    /// It gets an entry.
    Apart,
}

/// The last form with some pair of words at its start or its end.
#[derive(Clone, Copy, Debug, Default)]
struct Sighting {
    /// The form's hash, or zero if its record is in no prefix.
    form: u32,
    line: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Prefixes {
    /// By the hash of the beginning.
    by_beginning: HashMap<u64, Prefix>,
    /// The lengths of the beginnings.
    lengths: BTreeSet<usize>,
    /// The pair of each sighting. Every form reads these, so they are kept small and apart.
    pairs: Vec<u32>,
    sightings: Vec<Sighting>,
}

fn is_plain_word(atom: &Atom<'_>) -> bool {
    atom.tag == Tag::Word && atom.depth == 0
}

/// Hashes of the first two and the last two words of `form`, unless it tells of a failure.
/// The records of one statement share one of them, unless they have names at both ends.
fn end_pairs(form: &[u8]) -> Option<[u64; 2]> {
    let (mut first, mut last, mut count) = ([&[][..]; 2], [&[][..]; 2], 0);
    for atom in form::atoms(form).filter(|atom| atom.tag.is_word()) {
        if atom.tag == Tag::Signal && cues::is(atom.text, cues::FAILURE) {
            return None;
        }
        (last, count) = ([last[1], atom.text], count + 1);
        first = if count <= 2 { last } else { first };
    }
    let hash = |[a, b]: [&[u8]; 2]| xxh3_64(a).rotate_left(21).wrapping_add(xxh3_64(b));
    (count > 2).then(|| [hash(first), !hash(last)])
}

impl Prefixes {
    /// Finds the prefixes among `entries`. What it remembers of past forms takes about `bytes`.
    pub fn renew(&mut self, entries: &[Entry], bytes: usize) {
        self.by_beginning.clear();
        self.lengths.clear();
        let numbered = entries.iter().enumerate();
        for (index, entry) in numbered.filter(|(_, entry)| entry.tally.count >= CROWD as u64) {
            let atoms = || form::atoms(&entry.form);
            if let Some(last) = atoms().last().filter(|last| last.tag == Tag::Span) {
                let beginning = &entry.form[..entry.form.len() - last.packed_len()];
                let prefix = Prefix {
                    entry: index as u32,
                    slots: entry.slots.kinds.len() - 1,
                    is_statement: atoms().filter(is_plain_word).count() >= FEWEST_WORDS,
                };
                self.lengths.insert(beginning.len());
                self.by_beginning.insert(xxh3_64(beginning), prefix);
            }
        }
        if self.sightings.is_empty() {
            self.pairs = vec![0; bytes / (size_of::<u32>() + size_of::<Sighting>()) + 1];
            self.sightings = vec![Sighting::default(); self.pairs.len()];
        }
    }

    /// Routes `form`, which has no entry and is that of the record on `line`.
    ///
    /// A prefix that is no statement takes only noise: a form unlike all recent ones.
    pub fn route(&mut self, form: &[u8], hash: u64, line: u64) -> Route {
        let mut lengths = self.lengths.range(..form.len()).rev();
        let found = lengths
            .find_map(|&length| Some((length, *self.by_beginning.get(&xxh3_64(&form[..length]))?)));
        let (prefix, pairs) = match found {
            Some((_, prefix)) if prefix.is_statement => return Route::Into(prefix),
            Some((length, prefix)) if let Some(pairs) = end_pairs(&form[length..]) => {
                (prefix, pairs)
            }
            _ => return Route::Apart,
        };
        let place = |pair: u64| (((pair >> 32) * self.sightings.len() as u64) >> 32) as usize;
        let places = pairs.map(place);
        let like = (0..2).find(|&end| self.pairs[places[end]] == pairs[end] as u32);
        let like = like.map(|end| self.sightings[places[end]]);
        let mark = hash as u32 | 1;
        let form = if like.is_none() { mark } else { 0 };
        for (place, pair) in places.into_iter().zip(pairs) {
            (self.pairs[place], self.sightings[place]) = (pair as u32, Sighting { form, line });
        }
        match like {
            None => Route::Into(prefix),
            Some(seen) if seen.form == mark => Route::Back(prefix, seen.line),
            Some(_) => Route::Apart,
        }
    }
}
