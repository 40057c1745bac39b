//! Finds the published templates that are most like a message which none of them covers.

use std::cmp::Reverse;

use foldhash::{HashMap, HashMapExt};
use tellset_text::lex::form::{Atom, Tag};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// How many of the latest templates with one feature are weighed as neighbours.
const LATEST: usize = 64;
/// Long messages with fewer features in common are no variants of one statement.
const FEWEST_SHARED: usize = 3;
/// A message with no more words need not share that many.
const SHORT: usize = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Neighbours {
    /// Each current template, under all its features.
    by_feature: HashMap<u64, Vec<u32>>,
    profiles: Vec<Profile>,
}

/// Enough of a message to rule out most others without a look at it.
#[derive(Clone, Copy, Debug)]
struct Profile {
    /// How many different words it has.
    words: usize,
    /// Hashes of the words that a value between or beside them would leave: the first two, the
    /// first and the last, the last two, and a first one that a colon follows. Zero if it has none.
    ends: [u32; 4],
}

fn is_word(atom: &Atom<'_>) -> bool {
    atom.tag.is_word() || atom.tag == Tag::Key
}

fn words(atoms: &[Atom<'_>]) -> Vec<u64> {
    let mut words = Vec::with_capacity(atoms.len());
    words.extend(atoms.iter().filter(|a| is_word(a)).map(|a| xxh3_64(a.text)));
    words.sort_unstable();
    words.dedup();
    words
}

/// A message's features beside its words: its punctuation as a whole, and its opening, which
/// counts twice.
fn looks(atoms: &[Atom<'_>]) -> [u64; 3] {
    let sign = |atom: &Atom<'_>| match atom.tag {
        Tag::Punct | Tag::Open | Tag::Close => atom.text.first().copied().unwrap_or_default(),
        _ => 0,
    };
    let outline = xxh3_64(&atoms.iter().map(sign).collect::<Vec<_>>());
    let mix = |seed, atom: &Atom<'_>| xxh3_64_with_seed(atom.text, seed);
    let opening = atoms.iter().take(2).fold(1, mix);
    [outline, opening, !opening]
}

impl Profile {
    fn of(atoms: &[Atom<'_>], words: &[u64]) -> Self {
        let is_before = |at: usize, sign| atoms.get(at + 1).is_some_and(|next| next.is_punct(sign));
        let plain = || (0..atoms.len()).filter(|&at| is_word(&atoms[at]) && atoms[at].depth == 0);
        let pair = |a: Option<usize>, b: Option<usize>| {
            Some(xxh3_64_with_seed(atoms[a?].text, xxh3_64(atoms[b?].text)) as u32)
        };
        let (first, last) = (plain().next(), plain().next_back());
        let ends = [
            pair(first, plain().nth(1)),
            pair(first, last),
            pair(plain().nth_back(1), last),
            pair(first, first.filter(|&at| is_before(at, b":"))),
        ];
        Self {
            words: words.len(),
            ends: ends.map(Option::unwrap_or_default),
        }
    }

    /// Whether two messages with so many words and features in common can be one statement.
    fn is_akin(&self, other: &Self, words: usize, features: usize) -> bool {
        let fewer = self.words.min(other.words);
        let shares_end = || (self.ends.iter().zip(other.ends)).any(|(a, b)| *a == b && b != 0);
        (fewer <= SHORT || features >= FEWEST_SHARED) && (2 * words >= fewer || shares_end())
    }
}

fn strike(lists: &mut HashMap<u64, Vec<u32>>, keys: impl Iterator<Item = u64>, number: u32) {
    for key in keys {
        let Some(list) = lists.get_mut(&key) else {
            continue;
        };
        if let Ok(at) = list.binary_search(&number) {
            list.remove(at);
        }
        if list.is_empty() {
            lists.remove(&key);
        }
    }
}

impl Neighbours {
    /// About how many bytes its tables take, with a short list in each place.
    pub fn bytes(&self) -> usize {
        56 * self.by_feature.capacity() + size_of_val(&self.profiles[..])
    }

    /// Adds the template with this widest message, under the next number.
    pub fn push(&mut self, atoms: &[Atom<'_>]) {
        let (number, words) = (self.profiles.len() as u32, words(atoms));
        self.profiles.push(Profile::of(atoms, &words));
        for feature in words.into_iter().chain(looks(atoms)) {
            self.by_feature.entry(feature).or_default().push(number);
        }
    }

    /// Makes a template nobody's neighbour.
    pub fn retire(&mut self, number: u32, atoms: &[Atom<'_>]) {
        let features = words(atoms).into_iter().chain(looks(atoms));
        strike(&mut self.by_feature, features, number);
    }

    /// The `most` current templates that are most like `atoms`.
    pub fn of(&self, atoms: &[Atom<'_>], most: usize) -> Vec<u32> {
        let words = words(atoms);
        // For each template, how many words and how many features it shares.
        let mut shared = HashMap::<u32, (u16, u16)>::with_capacity(4 * LATEST);
        for (at, feature) in words.iter().chain(&looks(atoms)).enumerate() {
            let list = self.by_feature.get(feature).map_or(&[][..], Vec::as_slice);
            for &number in list.iter().rev().take(LATEST) {
                let hits = shared.entry(number).or_default();
                *hits = (hits.0 + u16::from(at < words.len()), hits.1 + 1);
            }
        }
        let own = Profile::of(atoms, &words);
        let rank = |(number, (words, features)): (u32, (u16, u16))| {
            let (other, features) = (&self.profiles[number as usize], usize::from(features));
            let likeness = || 1000 * features / (own.words + other.words + 2 * SHORT);
            (own.is_akin(other, words.into(), features)).then(|| Reverse((likeness(), number)))
        };
        let mut ranked: Vec<_> = shared.into_iter().filter_map(rank).collect();
        ranked.sort_unstable();
        ranked.iter().take(most).map(|rank| rank.0.1).collect()
    }
}
