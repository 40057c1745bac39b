//! Finds published templates by their words. Unlike a model's matcher, it grows one at a time.

use std::cmp::Reverse;

use foldhash::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::form::{Atom, Tag};

/// How many of the latest templates with one feature are weighed as neighbours.
const LATEST: usize = 64;
/// Long messages with fewer features in common are no variants of one statement.
const FEWEST_SHARED: usize = 3;
/// A message with no more features has at most three words, so that any feature may tell.
const SHORT: usize = 6;
/// Stands for the rarest word of a template that has none.
const WORDLESS: u64 = 0;

#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    /// Each template that covers anything, under one of its words.
    by_rare_word: HashMap<u64, Vec<u32>>,
    /// Each current template, under all its features.
    by_feature: HashMap<u64, Vec<u32>>,
    feature_counts: Vec<usize>,
}

fn words(atoms: &[Atom<'_>]) -> impl Iterator<Item = u64> {
    let is_word = |atom: &&Atom<'_>| atom.tag.is_word() || atom.tag == Tag::Key;
    atoms.iter().filter(is_word).map(|word| xxh3_64(word.text))
}

/// The words of a message, its punctuation as a whole, and its opening, which counts twice.
fn features(atoms: &[Atom<'_>]) -> Vec<u64> {
    let sign = |atom: &Atom<'_>| match atom.tag {
        Tag::Punct | Tag::Open | Tag::Close => atom.text.first().copied().unwrap_or_default(),
        _ => 0,
    };
    let outline = xxh3_64(&atoms.iter().map(sign).collect::<Vec<_>>());
    let mix = |seed, atom: &Atom<'_>| xxh3_64_with_seed(atom.text, seed);
    let opening = atoms.iter().take(2).fold(1, mix);
    let mut features: Vec<u64> = words(atoms).chain([outline, opening, !opening]).collect();
    features.sort_unstable();
    features.dedup();
    features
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

impl Index {
    /// Adds the template with this generic message, under the next number.
    pub fn push(&mut self, atoms: &[Atom<'_>]) {
        let number = self.feature_counts.len() as u32;
        let uses = |word: &u64| self.by_feature.get(word).map_or(0, Vec::len);
        let rarest = words(atoms).min_by_key(uses).unwrap_or(WORDLESS);
        self.by_rare_word.entry(rarest).or_default().push(number);
        let features = features(atoms);
        self.feature_counts.push(features.len());
        for feature in features {
            self.by_feature.entry(feature).or_default().push(number);
        }
    }

    /// Makes a template nobody's neighbour.
    pub fn retire(&mut self, number: u32, atoms: &[Atom<'_>]) {
        strike(&mut self.by_feature, features(atoms).into_iter(), number);
    }

    /// Makes a template no message's candidate.
    pub fn remove(&mut self, number: u32, atoms: &[Atom<'_>]) {
        let keys = words(atoms).chain([WORDLESS]);
        strike(&mut self.by_rare_word, keys, number);
    }

    /// The templates that may cover `atoms`.
    pub fn candidates(&self, atoms: &[Atom<'_>]) -> Vec<u32> {
        let lists = words(atoms)
            .chain([WORDLESS])
            .filter_map(|word| self.by_rare_word.get(&word));
        let mut numbers: Vec<u32> = lists.flatten().copied().collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// The `most` current templates that are most like `atoms`.
    pub fn neighbours(&self, atoms: &[Atom<'_>], most: usize) -> Vec<u32> {
        let features = features(atoms);
        let lists = || features.iter().filter_map(|f| self.by_feature.get(f));
        let latest = lists().flat_map(|list| list.iter().rev().take(LATEST));
        let mut numbers: Vec<u32> = latest.copied().collect();
        numbers.sort_unstable();
        let mut ranked: Vec<_> = numbers
            .chunk_by(|a, b| a == b)
            .filter(|hits| {
                let fewer = features.len().min(self.feature_counts[hits[0] as usize]);
                hits.len() >= FEWEST_SHARED || fewer <= SHORT
            })
            .map(|hits| {
                let all = features.len() + self.feature_counts[hits[0] as usize];
                Reverse((1000 * hits.len() / all, hits[0]))
            })
            .collect();
        ranked.sort_unstable();
        ranked.iter().take(most).map(|rank| rank.0.1).collect()
    }
}
