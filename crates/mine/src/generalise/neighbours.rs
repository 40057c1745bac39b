//! Which pairs of frames are worth scoring: those that stand close in one of a few orders.

use super::frames::Frame;
use super::items::{EVEN, Item};
use super::vocabulary::{Sort, SymbolId, Vocabulary};
use crate::score::phrases::mix;

/// So many frames on each side of one are its neighbours in an order.
const WINDOW: usize = 3;

/// What the orders and the quick test need of a frame.
struct Outline {
    /// Its words that are more likely constant than not.
    constants: Vec<SymbolId>,
    /// The two that are most likely so.
    plainest: [SymbolId; 2],
    /// Lossy sets of its words, and of those constants.
    word_bits: u128,
    constant_bits: u128,
}

impl Outline {
    fn of(frame: &Frame, vocabulary: &Vocabulary<'_>) -> Self {
        let bits = |bits: u128, symbol: SymbolId| bits | 1 << (mix(0, symbol.into()) % 128);
        let is_word = |item: &&Item| vocabulary[item.symbol].sort == Sort::Word;
        let words = || frame.items.iter().filter(is_word);
        let constants: Vec<SymbolId> = words()
            .filter(|item| item.grade < EVEN)
            .map(|item| item.symbol)
            .collect();
        let mut plainest = [(u8::MAX, 0); 2];
        for item in words() {
            plainest[1] = plainest[1].min((item.grade, item.symbol));
            plainest.sort_unstable();
        }
        let mut plainest = plainest.map(|word| word.1);
        plainest.sort_unstable();
        Self {
            word_bits: words().map(|item| item.symbol).fold(0, bits),
            constant_bits: constants.iter().copied().fold(0, bits),
            constants,
            plainest,
        }
    }

    /// Whether `other` has at least half of its constant words, or it has none.
    fn is_much_in(&self, other: &Self) -> bool {
        2 * (self.constant_bits & other.word_bits).count_ones() >= self.constant_bits.count_ones()
    }

    fn is_near(&self, other: &Self) -> bool {
        let share_words =
            self.word_bits & other.word_bits != 0 || self.word_bits | other.word_bits == 0;
        share_words && (self.is_much_in(other) || other.is_much_in(self))
    }
}

/// Pairs of which at least one frame is open, in order. `frames` are sorted by their symbols.
pub(super) fn neighbours(frames: &[Frame], vocabulary: &Vocabulary<'_>) -> Vec<[usize; 2]> {
    let outlines: Vec<Outline> = frames
        .iter()
        .map(|frame| Outline::of(frame, vocabulary))
        .collect();
    let mut order: Vec<usize> = (0..frames.len()).collect();
    let mut pairs = Vec::new();
    let mut add = |order: &[usize]| {
        for (place, &a) in order.iter().enumerate() {
            for &b in order[place + 1..].iter().take(WINDOW) {
                if (frames[a].is_open || frames[b].is_open) && outlines[a].is_near(&outlines[b]) {
                    pairs.push([a.min(b), a.max(b)]);
                }
            }
        }
    };
    add(&order);
    // The sorts are stable, so each leaves equal frames in the order of the one before.
    order.sort_by(|&a, &b| outlines[a].constants.cmp(&outlines[b].constants));
    add(&order);
    order.sort_by_key(|&frame| outlines[frame].plainest);
    add(&order);
    order.sort_by(|&a, &b| frames[a].symbols().rev().cmp(frames[b].symbols().rev()));
    add(&order);
    let backwards = |frame: usize| outlines[frame].constants.iter().rev();
    order.sort_by(|&a, &b| backwards(a).cmp(backwards(b)));
    add(&order);
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
