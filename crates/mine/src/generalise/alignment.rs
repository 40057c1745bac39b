//! Aligns two frames: which anchors they share, and where they differ.

use std::ops::Range;

use super::items::{EVEN, Item, held};
use super::vocabulary::{VALUE_SYMBOL, Vocabulary};

/// Longer stretches between a common start and end are one difference, so aligning stays quick.
const LONGEST_ALIGNED: usize = 32;

/// What two frames have between two shared anchors, if that is more than a value in each.
#[derive(Clone)]
pub(super) struct Difference(pub [Range<usize>; 2]);

pub(super) struct Alignment<'i> {
    pub sides: [&'i [Item]; 2],
    /// The places of the shared anchors on both sides, in order.
    pub shared: Vec<[usize; 2]>,
}

/// How much it counts that two items are the same.
fn weight(a: &Item, b: &Item, vocabulary: &Vocabulary<'_>) -> u16 {
    match vocabulary[a.symbol].is_word() {
        _ if a.symbol != b.symbol => 0,
        true if a.grade.min(b.grade) < EVEN => 6,
        true => 2,
        false => 1 + u16::from(a.spaced == b.spaced && !a.is_value()),
    }
}

/// Adds the heaviest common subsequence of `a` and `b`, which both start at `start`, to `shared`.
fn align_middle(
    a: &[Item],
    b: &[Item],
    start: usize,
    vocabulary: &Vocabulary<'_>,
    shared: &mut Vec<[usize; 2]>,
) {
    let (a, b) = (
        &a[..a.len().min(LONGEST_ALIGNED)],
        &b[..b.len().min(LONGEST_ALIGNED)],
    );
    let width = b.len() + 1;
    let mut best = vec![0; (a.len() + 1) * width];
    for i in (0..a.len()).rev() {
        for j in (0..b.len()).rev() {
            let skipping = best[(i + 1) * width + j].max(best[i * width + j + 1]);
            let taking = best[(i + 1) * width + j + 1] + weight(&a[i], &b[j], vocabulary);
            best[i * width + j] = taking.max(skipping);
        }
    }
    let (mut i, mut j) = (0, 0);
    while best[i * width + j] > 0 {
        let weight = weight(&a[i], &b[j], vocabulary);
        if weight > 0 && best[i * width + j] == best[(i + 1) * width + j + 1] + weight {
            shared.push([start + i, start + j]);
            (i, j) = (i + 1, j + 1);
        } else if best[i * width + j] == best[(i + 1) * width + j] {
            i += 1;
        } else {
            j += 1;
        }
    }
}

impl<'i> Alignment<'i> {
    pub fn of(a: &'i [Item], b: &'i [Item], vocabulary: &Vocabulary<'_>) -> Self {
        let is_same = |(a, b): &(&Item, &Item)| a.symbol == b.symbol;
        let start = a.iter().zip(b).take_while(is_same).count();
        let from_end = a[start..].iter().rev().zip(b[start..].iter().rev());
        let end = from_end.take_while(is_same).count();
        let mut shared = Vec::with_capacity(a.len().min(b.len()));
        shared.extend((0..start).map(|at| [at; 2]));
        let middles = [a, b].map(|side| &side[start..side.len() - end]);
        if middles[0].len() + middles[1].len() > 2 {
            align_middle(middles[0], middles[1], start, vocabulary, &mut shared);
        }
        shared.extend((1..=end).rev().map(|back| [a.len() - back, b.len() - back]));
        shared.retain(|&[at, _]| !a[at].is_value());
        Self {
            sides: [a, b],
            shared,
        }
    }

    /// What stands before each shared anchor, and after the last.
    fn gaps(&self) -> impl Iterator<Item = Difference> {
        let mut starts = [0; 2];
        let ends = self
            .shared
            .iter()
            .copied()
            .chain([self.sides.map(<[Item]>::len)]);
        ends.map(move |ends| {
            let gap = Difference([0, 1].map(|side| starts[side]..ends[side]));
            starts = ends.map(|end| end + 1);
            gap
        })
    }

    pub fn differences(&self) -> impl Iterator<Item = Difference> {
        self.gaps().filter(|gap| match self.items(gap) {
            [[], []] => false,
            [[a], [b]] => !a.is_value() || !b.is_value(),
            _ => true,
        })
    }

    pub fn items(&self, difference: &Difference) -> [&'i [Item]; 2] {
        [0, 1].map(|side| &self.sides[side][difference.0[side].clone()])
    }

    /// The items of one `side`, with a value in place of each difference.
    pub fn merged(&self, side: usize, vocabulary: &Vocabulary<'_>) -> Vec<Item> {
        let mut merged = Vec::new();
        for gap in self.gaps() {
            let items = self.items(&gap);
            if let Some(first) = items[side].first().or(items[1 - side].first()) {
                merged.push(Item {
                    symbol: VALUE_SYMBOL,
                    spaced: first.spaced,
                    held: held_by(items[side], vocabulary),
                    fillers: fillers(items[side]),
                    ..Item::EDGE
                });
            }
            merged.extend(self.sides[side].get(gap.0[side].end));
        }
        merged
    }
}

/// What a value holds that takes the place of `items`.
fn held_by(items: &[Item], vocabulary: &Vocabulary<'_>) -> u8 {
    let flags = |item: &Item| match vocabulary[item.symbol].is_word() {
        true if items.len() > 1 => held::WORD | held::WORDS,
        true => held::WORD,
        false => item.held,
    };
    items
        .iter()
        .map(flags)
        .reduce(|a, b| a | b)
        .unwrap_or(held::NOTHING)
}

/// See [`Item::fillers`].
pub(super) fn fillers(items: &[Item]) -> u16 {
    let own = |item: &Item| item.fillers.max((!item.is_value()).into());
    items.iter().map(own).max().unwrap_or(0)
}
