//! Finds the few templates that a message may match, by their rarest word.

use foldhash::HashMap;
use tellset_text::lex::form::{Atom, Tag};
use xxhash_rust::xxh3::xxh3_64;

use super::atoms::{Fit, words};
use super::heads::Heads;
use crate::template::{Element, Piece};

/// Up to this many candidates are quicker to match than to sift by signature.
const FEW_CANDIDATES: usize = 8;
/// A longer list is searched by how its templates begin.
const LONGEST_LIST: usize = 64;
/// Stands for the rarest word of a template that has none.
const WORDLESS: u64 = 0;

/// The templates that have one word.
#[derive(Clone, Debug, Default)]
struct Postings {
    uses: u32,
    /// Those whose rarest word it is, in order.
    list: Vec<u32>,
    /// Whether `heads` has those too.
    is_long: bool,
}

/// Templates, under numbers that count up from zero. It can grow and shrink.
#[derive(Clone, Debug, Default)]
pub struct TemplateIndex {
    /// By the hash of a word.
    words: HashMap<u64, Postings>,
    /// The signature of each template's constants, unless it was removed.
    signatures: Vec<Option<u128>>,
    heads: Heads,
    /// The templates of another lexer, by the hash of some run of letters.
    foreign: HashMap<u64, Vec<u32>>,
}

/// A lossy set of `texts`. A message has all the bits of each template that it matches.
fn signature<'a>(texts: impl Iterator<Item = &'a [u8]>) -> u128 {
    texts.fold(0, |bits, text| bits | 1 << (xxh3_64(text) % 128))
}

fn constants(elements: &[Element]) -> impl Iterator<Item = &[u8]> {
    elements.iter().filter_map(|element| match &element.piece {
        Piece::Constant(_, text) => Some(&**text),
        _ => None,
    })
}

/// Every lexer keeps a run of letters together.
fn letter_runs(text: &[u8]) -> impl Iterator<Item = u64> {
    text.split(|byte| !byte.is_ascii_alphabetic())
        .filter(|run| !run.is_empty())
        .map(xxh3_64)
}

impl TemplateIndex {
    /// The index of `count` templates. Knowing them all, it finds the truly rarest words.
    pub fn of<'t>(count: usize, template: impl Fn(u32) -> &'t [Element]) -> Self {
        let mut index = Self::default();
        (0..count as u32).for_each(|number| index.count_words(template(number)));
        (0..count as u32).for_each(|number| index.list(template(number), &template));
        index
    }

    /// Adds `elements` under the next number. `template` gives those of earlier numbers.
    pub fn push<'t>(&mut self, elements: &[Element], template: impl Fn(u32) -> &'t [Element]) {
        self.count_words(elements);
        self.list(elements, &template);
    }

    fn count_words(&mut self, elements: &[Element]) {
        words(elements).for_each(|word| self.words.entry(xxh3_64(word)).or_default().uses += 1);
    }

    fn list<'t>(&mut self, elements: &[Element], template: &impl Fn(u32) -> &'t [Element]) {
        let number = self.signatures.len() as u32;
        self.signatures.push(Some(signature(constants(elements))));
        let rarest = words(elements)
            .map(xxh3_64)
            .min_by_key(|word| self.words[word].uses);
        let word = self.words.entry(rarest.unwrap_or(WORDLESS)).or_default();
        if !word.is_long && word.list.len() == LONGEST_LIST {
            word.is_long = true;
            word.list
                .iter()
                .for_each(|&other| self.heads.insert(template(other), other));
        }
        if word.is_long {
            self.heads.insert(elements, number);
        }
        word.list.push(number);
    }

    /// Also offers the template `number` to lines that have its words within other atoms.
    pub fn insert_foreign(&mut self, number: u32, elements: &[Element]) {
        let runs = constants(elements).flat_map(letter_runs);
        let uses = |run: &u64| {
            self.words.get(run).map_or(1, |word| word.uses) as usize
                + self.foreign.get(run).map_or(0, Vec::len)
        };
        let rarest = runs.min_by_key(uses).unwrap_or(WORDLESS);
        self.foreign.entry(rarest).or_default().push(number);
    }

    pub fn has_foreign(&self) -> bool {
        !self.foreign.is_empty()
    }

    pub fn remove(&mut self, number: u32, elements: &[Element]) {
        self.signatures[number as usize] = None;
        for hash in words(elements).map(xxh3_64).chain([WORDLESS]) {
            let Some(word) = self.words.get_mut(&hash) else {
                continue;
            };
            if let Ok(at) = word.list.binary_search(&number) {
                word.list.remove(at);
            }
            word.uses = word.uses.saturating_sub(1);
            if word.uses == 0 && word.list.is_empty() {
                self.words.remove(&hash);
            }
        }
    }

    /// Whether `word` may be a constant of some template. All other words match alike.
    #[inline]
    pub fn knows(&self, word: &[u8]) -> bool {
        self.words.contains_key(&xxh3_64(word))
    }

    /// About how many bytes it takes, with a short list in each place.
    pub fn bytes(&self) -> usize {
        48 * self.words.capacity() + 32 * self.signatures.len() + self.heads.bytes()
    }

    /// The numbers of the templates that `atoms` may match with this `fit`, in order. `shape` is
    /// that of their line, or empty.
    pub fn candidates(&self, atoms: &[Atom<'_>], shape: &[u8], fit: Fit) -> Vec<usize> {
        let words = atoms
            .iter()
            .filter(|atom| atom.tag.is_word() || atom.tag == Tag::Key);
        let hashes = words.map(|word| xxh3_64(word.text)).chain([WORDLESS]);
        let mut words = Vec::from_iter(
            hashes
                .filter_map(|hash| self.words.get(&hash))
                .filter(|word| !word.list.is_empty()),
        );
        // No two lists share a template, but a word may repeat.
        words.sort_unstable_by_key(|word| word.list[0]);
        words.dedup_by_key(|word| word.list[0]);
        let mut found = Vec::new();
        if fit == Fit::Exact && words.extract_if(.., |word| word.is_long).count() > 0 {
            found.extend(
                self.heads
                    .fitting(atoms)
                    .into_iter()
                    .map(|number| number as usize),
            );
        }
        found.extend(
            words
                .iter()
                .flat_map(|word| &word.list)
                .map(|&number| number as usize),
        );
        let present = match found.len() {
            ..=FEW_CANDIDATES => u128::MAX,
            _ => signature(atoms.iter().map(|atom| atom.text)),
        };
        found.retain(|&number| self.signatures[number].is_some_and(|bits| bits & !present == 0));
        if !self.foreign.is_empty() && !shape.is_empty() {
            let mut runs = Vec::from_iter(letter_runs(shape).chain([WORDLESS]));
            runs.sort_unstable();
            runs.dedup();
            let numbers = runs
                .iter()
                .filter_map(|run| self.foreign.get(run))
                .flatten();
            found.extend(
                numbers
                    .map(|&number| number as usize)
                    .filter(|&number| self.signatures[number].is_some()),
            );
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}
