//! Words that have proved to be values in one statement, and so are likely to be in another.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::evidence::Court;
use super::places::Filling;

/// Alternatives that recur in this many statements are values, however few they are.
const RECURRENCES: usize = 3;
/// Pairs are counted only among this many alternatives. More are evidence enough.
const MOST_ALTERNATIVES: usize = 8;
const NO_WORD: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct Known {
    values: HashSet<Box<[u32]>>,
    /// Words that stand beside a value as part of it, as in a file name with spaces.
    fragments: HashSet<u32>,
    /// A value between its neighbours, and the first two and the first of those three words.
    settings: HashSet<[u32; 3]>,
}

fn neighbours(words: &[u32], range: &Range<usize>) -> [u32; 2] {
    [range.start.wrapping_sub(1), range.end].map(|at| words.get(at).copied().unwrap_or(NO_WORD))
}

impl Known {
    pub fn is_value(&self, words: &[u32]) -> bool {
        self.values.contains(words)
    }

    pub fn is_fragment(&self, word: u32) -> bool {
        self.fragments.contains(&word)
    }

    /// Whether the word at `at` has been a value between the same two words.
    pub fn was_between(&self, words: &[u32], at: usize) -> bool {
        let [before, after] = neighbours(words, &(at..at + 1));
        before != NO_WORD && after != NO_WORD && self.settings.contains(&[before, words[at], after])
    }

    /// Whether the word at `at` has been a value after the same word.
    pub fn was_after(&self, words: &[u32], at: usize) -> bool {
        at > 0 && self.settings.contains(&[words[at - 1], words[at], NO_WORD])
    }

    /// Whether any word has been a value after the word before `at`.
    pub fn follows_label(&self, words: &[u32], at: usize) -> bool {
        at > 0 && self.settings.contains(&[words[at - 1], NO_WORD, NO_WORD])
    }

    /// Remembers that the `range` of `words` is a value.
    pub fn note(&mut self, words: &[u32], range: Range<usize>) {
        let [before, after] = neighbours(words, &range);
        if let [word] = words[range] {
            self.values.insert([word].into());
            self.settings.extend([
                [before, word, after],
                [before, word, NO_WORD],
                [before, NO_WORD, NO_WORD],
            ]);
        }
    }

    /// Adds the alternatives that stand against each other in several statements. It takes twice
    /// as many if their words mostly occur elsewhere.
    pub fn with_recurring(&self, court: &Court<'_, '_>, places: &[Vec<Filling>]) -> Self {
        let mut sites = HashMap::<[&[u32]; 2], HashSet<_>>::default();
        for place in places
            .iter()
            .filter(|place| place.len() <= MOST_ALTERNATIVES)
        {
            for (index, first) in place.iter().enumerate() {
                for second in &place[..index] {
                    let mut pair = [first, second];
                    pair.sort_by_key(|filling| court.numbers(filling));
                    if court.may_alternate(pair[0], pair[1]) {
                        let words = &court.frames[first.frame].words;
                        let site = (
                            words.len() - first.words.len(),
                            neighbours(words, &first.words),
                        );
                        let key = pair.map(|filling| court.numbers(filling));
                        sites.entry(key).or_default().insert((site, pair[1].frame));
                    }
                }
            }
        }
        let mut uses = vec![0; court.vocabulary.len()];
        let all_words = court.frames.iter().flat_map(|frame| &frame.words);
        all_words.for_each(|&word| uses[word as usize] += 1);
        let mut known = self.clone();
        for (pair, sites) in sites {
            let rarest = pair
                .into_iter()
                .flatten()
                .map(|&word| uses[word as usize])
                .min();
            let unlike: HashSet<_> = sites.iter().map(|site| site.0).collect();
            // Sites of one length may be one statement, with a value that is yet to be found.
            let lengths: HashSet<_> = unlike.iter().map(|site| site.0).collect();
            let is_usual = rarest <= Some(2 * sites.len());
            if unlike.len() >= RECURRENCES * if is_usual { 1 } else { 2 } && lengths.len() > 1 {
                match pair {
                    [[], words] => known.fragments.extend(words),
                    _ => known.values.extend(pair.map(Box::from)),
                }
            }
        }
        known
    }
}
