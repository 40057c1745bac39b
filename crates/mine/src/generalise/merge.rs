//! The search that merges frames: in rounds, and in each the likeliest pairs first.

use std::cmp::Reverse;

use super::alignment::Alignment;
use super::cost::odds_needed;
use super::frames::{self, Frame};
use super::items::Item;
use super::message::Message;
use super::neighbours::neighbours;
use super::pairs::Pairs;
use super::vocabulary::Vocabulary;
use super::words::familiarity;
use crate::score::{Candidates, Judge, NAT, Odds, Question, Subject};

/// Large statements take about as many rounds as they have variables of words.
const MOST_ROUNDS: usize = 24;
/// A pair with worse odds is not scored again unless one of its frames changes.
const HOPELESS: Odds = -3 * NAT;

/// What a frame is about to become.
struct Widening {
    items: Vec<Item>,
    /// Where it has the anchors that stay.
    kept: Vec<usize>,
}

/// `contests` are those of [`Places`](super::places::Places).
pub(super) fn merge(
    frames: &mut Vec<Frame>,
    messages: &[Message<'_>],
    contests: &[Vec<u32>],
    vocabulary: &mut Vocabulary<'_>,
    judge: &dyn Judge,
) {
    let (count, familiarity) = (frames.len(), familiarity(frames, vocabulary));
    for _ in 0..MOST_ROUNDS {
        let pairs = neighbours(frames, vocabulary);
        let features = Pairs {
            vocabulary,
            contests,
            frames: count,
            familiarity,
        };
        let entries = |frame: usize| {
            let members = frames[frame].members.iter();
            members
                .map(|member| messages[member.message].uses[0].number)
                .collect()
        };
        let odds = judge.odds(&Candidates {
            question: Question::Pair,
            count: pairs.len(),
            describe: &|pair, row| features.describe(pairs[pair].map(|frame| &frames[frame]), row),
            subject: &|pair| Subject::Pair(pairs[pair].map(entries)),
        });
        let mut hopeful: Vec<_> = odds
            .into_iter()
            .zip(pairs)
            .filter(|pair| pair.0 > HOPELESS)
            .collect();
        hopeful.sort_unstable_by_key(|&(odds, pair)| (Reverse(odds), pair));
        let widenings = choose(&hopeful, frames, vocabulary);
        if widenings.iter().all(Option::is_none) {
            return;
        }
        frames.iter_mut().for_each(|frame| frame.is_open = false);
        for frame in hopeful.into_iter().flat_map(|(_, pair)| pair) {
            frames[frame].is_open = true;
        }
        for (frame, widening) in frames.iter_mut().zip(widenings) {
            if let Some(widening) = widening {
                frame.widen(
                    widening.items,
                    |at| widening.kept.binary_search(&at).is_ok(),
                    vocabulary,
                );
            }
        }
        frames::unite(frames);
    }
}

/// What each frame becomes. It joins a further pair only if that makes the same of it.
fn choose(
    pairs: &[(Odds, [usize; 2])],
    frames: &[Frame],
    vocabulary: &Vocabulary<'_>,
) -> Vec<Option<Widening>> {
    let mut widenings: Vec<Option<Widening>> = frames.iter().map(|_| None).collect();
    for &(odds, pair) in pairs.iter().take_while(|pair| pair.0 > 0) {
        if pair.iter().all(|&frame| widenings[frame].is_some()) {
            continue;
        }
        let both = pair.map(|frame| &frames[frame]);
        let alignment = Alignment::of(&both[0].items, &both[1].items, vocabulary);
        if odds_needed(both, &alignment, vocabulary).is_none_or(|needed| odds <= needed) {
            continue;
        }
        let merged = alignment.merged(0, vocabulary);
        let symbol = |item: &Item| item.symbol;
        let agrees =
            |known: &Widening| known.items.iter().map(symbol).eq(merged.iter().map(symbol));
        if pair.iter().flat_map(|&frame| &widenings[frame]).all(agrees) {
            for side in 0..2 {
                widenings[pair[side]].get_or_insert_with(|| Widening {
                    items: alignment.merged(side, vocabulary),
                    kept: alignment.shared.iter().map(|places| places[side]).collect(),
                });
            }
        }
    }
    widenings
}
