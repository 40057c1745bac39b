//! Folds free text, such as what people type into a search box. The summary cannot, since such a
//! text has no fixed number of words.

use foldhash::{HashMap, HashSet};
use tellset_text::grammar::cues;

use super::frames::{self, Frame};
use super::items::{Item, held, is_text};
use super::vocabulary::{VALUE_SYMBOL, Vocabulary};
use crate::summary::ALTERNATIVES;

/// No program has more statements that begin alike and go on in plain words. Fewer texts are left
/// to the score.
const MOST_STATEMENTS: usize = 256;
/// Texts of fewer lengths are columns of names.
const FEWEST_LENGTHS: usize = 3;

/// Whether `beginning` is a statement's own, and not a tag or a key that many may have.
fn is_sentence(beginning: &[Item], vocabulary: &Vocabulary<'_>) -> bool {
    let words = (0..beginning.len()).filter(|&at| is_text(beginning, at, vocabulary));
    let weight = |at: usize| {
        1 + usize::from(cues::is(
            vocabulary[beginning[at].symbol].text,
            cues::QUOTING,
        ))
    };
    words.map(weight).sum::<usize>() > 1
}

/// If `frames`, which have `start` items in common, go on with free text: how many items follow it.
fn end_of_text(frames: &[Frame], start: usize, vocabulary: &Vocabulary<'_>) -> Option<usize> {
    let firsts = frames.chunk_by(|a, b| a.symbols().nth(start) == b.symbols().nth(start));
    (firsts.count() > ALTERNATIVES && is_sentence(&frames[0].items[..start], vocabulary))
        .then_some(())?;
    let shared_end = |frame: &Frame| {
        let pairs = frame.items[start..]
            .iter()
            .rev()
            .zip(frames[0].items[start..].iter().rev());
        pairs.take_while(|(a, b)| a.symbol == b.symbol).count()
    };
    let end = frames.iter().map(shared_end).min()?;
    let (mut lengths, mut uses, mut with_values) = (HashSet::default(), HashMap::default(), 0);
    for frame in frames {
        let text = &frame.items[start..frame.items.len() - end];
        lengths.insert(text.len());
        with_values += usize::from(text.iter().any(Item::is_value));
        for word in text.iter().filter(|item| vocabulary[item.symbol].is_word()) {
            *uses.entry(word.symbol).or_insert(0) += 1;
        }
    }
    let commonest = uses.into_values().max().unwrap_or(0);
    (lengths.len() >= FEWEST_LENGTHS && 2 * with_values.max(commonest) < frames.len())
        .then_some(end)
}

fn fold_text(frames: &mut [Frame], start: usize, end: usize, vocabulary: &mut Vocabulary<'_>) {
    let text = Item {
        symbol: VALUE_SYMBOL,
        held: held::WORD | held::WORDS | held::FOLDED,
        fillers: 1,
        ..Item::EDGE
    };
    let is_severe = 2 * frames
        .iter()
        .filter(|frame| frame.origin.is_severe())
        .count()
        > frames.len();
    for frame in frames
        .iter_mut()
        .filter(|frame| is_severe || !frame.origin.is_severe())
    {
        let mut range = start..frame.items.len() - end;
        if frame.items[range.clone()]
            .iter()
            .any(|item| vocabulary[item.symbol].is_key())
        {
            continue;
        }
        // Values side by side are one item.
        range.start -= usize::from(frame.items[start - 1].is_value());
        range.end += usize::from(Item::at(&frame.items, range.end).is_value());
        let mut items = frame.items.clone();
        items.splice(range.clone(), [text]);
        frame.widen(items, |at| !range.contains(&at), vocabulary);
    }
}

/// Folds those of the sorted `frames` that are one statement with free text.
pub(super) fn fold(frames: &mut Vec<Frame>, vocabulary: &mut Vocabulary<'_>) {
    let (mut waiting, mut has_folded) = (vec![(&mut frames[..], 0)], false);
    while let Some((alike, start)) = waiting.pop() {
        if alike.len() <= MOST_STATEMENTS {
            continue;
        }
        if let Some(end) = end_of_text(alike, start, vocabulary) {
            fold_text(alike, start, end, vocabulary);
            has_folded = true;
        } else {
            let next = alike.chunk_by_mut(|a, b| a.symbols().nth(start) == b.symbols().nth(start));
            waiting.extend(next.map(|alike| (alike, start + 1)));
        }
    }
    if has_folded {
        frames::unite(frames);
    }
}
