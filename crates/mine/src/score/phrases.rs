//! How often programmers write a word or a short run of words in their logging statements.
//!
//! The file is a hash table of three bytes a slot: two of a phrase's hash, and its count. It holds
//! no text.

use tellset_text::grammar::Kind;
use xxhash_rust::xxh3::xxh3_64;

/// The hash of a word in lower case, or of a sign.
pub type Key = u64;

/// Stands for any value in a run.
pub const HOLE: Key = 1;
/// Stands before and after a message.
pub const EDGE: Key = 2;

/// Stands for whatever may be around a name's context.
pub const ANY: Key = 3;
/// What programmers most often call their values, one to a line.
pub const NAMES: &str = include_str!("../../fitted/names.txt");

pub fn key(text: &[u8]) -> Key {
    let step = |hash: u64, byte: &u8| {
        (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3)
    };
    text.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

/// One hash of two, which depends on their order.
#[inline]
pub fn mix(first: u64, second: u64) -> u64 {
    let product = u128::from(first ^ 0x9e37_79b9_7f4a_7c15)
        * u128::from(second.rotate_left(29) ^ 0xd6e8_feb8_6659_fd93);
    (product >> 64) as u64 ^ product as u64
}

/// Something that is counted.
#[derive(Clone, Copy)]
pub enum Phrase<'a> {
    /// Up to three words, signs, holes and edges in a row.
    Run(&'a [Key]),
    /// A word as constant text, counted once for each program.
    InPrograms(Key),
    /// A word in just this letter case.
    Spelled(&'a [u8]),
    /// A word in a program's strings, class names and enumerations.
    AsValue(Key),
    /// A word that alone tells two statements apart.
    Twin(Key),
    /// A word in a warning or worse that has no known word of failure.
    Severe(Key),
    /// A word in any other statement that has none.
    Routine(Key),
    /// A word that programs call an argument by, counted once for each program.
    AsName(Key),
    /// A value of this type after a word, or after [`ANY`].
    Typed(Key, Kind),
    /// A number or another value after two words and before one, each of which may be [`ANY`].
    /// Its count is no count, but the number of its usual name among [`NAMES`], from 1.
    Named([Key; 3], bool),
}

impl Phrase<'_> {
    #[inline]
    pub fn hash(self) -> u64 {
        match self {
            Self::Run(keys) => keys.iter().fold(0, |hash, &key| mix(hash, key)),
            Self::InPrograms(word) => mix(1, word),
            Self::Spelled(text) => mix(2, xxh3_64(text)),
            Self::AsValue(word) => mix(3, word),
            Self::Twin(word) => mix(4, word),
            Self::Severe(word) => mix(6, word),
            Self::Routine(word) => mix(7, word),
            Self::AsName(word) => mix(8, word),
            Self::Typed(word, kind) => mix(mix(9, word), kind as u64),
            Self::Named(words, is_number) => words.into_iter().fold(10 + u64::from(is_number), mix),
        }
    }
}

#[derive(Clone, Copy)]
pub struct PhraseCounts<'a>(&'a [[u8; 3]]);

/// The first slot to try among `slots`, and what marks a slot as that of `hash`.
#[inline]
fn place(hash: u64, slots: usize) -> (usize, [u8; 2]) {
    let slot = ((hash >> 32) * slots as u64) >> 32;
    (slot as usize, (hash as u16).to_le_bytes())
}

impl<'a> PhraseCounts<'a> {
    /// A count grows by this much when its phrase is twice as common.
    pub const DOUBLING: u8 = 6;

    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.as_chunks().0)
    }

    /// The file for these hashes of phrases, each with a count above zero.
    pub fn file(counts: &[(u64, u8)]) -> Vec<u8> {
        let mut slots = vec![[0; 3]; counts.len() * 8 / 5 + 1];
        let first_slots = slots.len();
        // A search never wraps around, so the few phrases that find no slot before the end are left out.
        for &(hash, count) in counts {
            let (slot, [low, high]) = place(hash, first_slots);
            if let Some(free) = slots[slot..].iter_mut().find(|slot| slot[2] == 0) {
                *free = [low, high, count];
            }
        }
        slots.into_flattened()
    }

    /// The count of `phrase` on a logarithmic scale, or zero if fewer than two programs have it.
    #[inline]
    pub fn of(self, phrase: Phrase<'_>) -> u8 {
        let (slot, mark) = place(phrase.hash(), self.0.len());
        let mut slots = self.0[slot..].iter();
        let found = slots.find(|slot| slot[2] == 0 || slot[..2] == mark);
        found.map_or(0, |slot| slot[2])
    }

    #[inline]
    pub fn run<const N: usize>(self, keys: [Key; N]) -> u8 {
        self.of(Phrase::Run(&keys))
    }
}
