//! Columns after the sentence, such as `| logger | thread`. Their words are values.

use super::frames::{self, Frame};
use super::items::{Item, held};
use super::vocabulary::{VALUE_SYMBOL, Vocabulary};

/// Fewer frames can all have a `|` because they are one statement.
const FEWEST_FRAMES: usize = 8;

/// Makes values of the columns, if nearly all `frames` have some and most have a sentence first.
pub(super) fn fold(frames: &mut Vec<Frame>, vocabulary: &mut Vocabulary<'_>) {
    let start = |frame: &Frame| {
        let is_bar = |item: &Item| item.spaced && vocabulary[item.symbol].is_sign(b"|");
        let has_keys = frame.symbols().any(|symbol| vocabulary[symbol].is_key());
        frame.items.iter().position(is_bar).filter(|_| !has_keys)
    };
    let starts: Vec<Option<usize>> = frames.iter().map(start).collect();
    let has_sentence = |&(frame, start): &(&Frame, &Option<usize>)| {
        let first = frame.symbols().take(start.unwrap_or(0));
        first.filter(|&symbol| vocabulary[symbol].is_word()).count() > 2
    };
    let with_columns = starts.iter().flatten().count();
    if with_columns < FEWEST_FRAMES
        || 10 * with_columns <= 9 * frames.len()
        || 2 * frames.iter().zip(&starts).filter(has_sentence).count() <= with_columns
    {
        return;
    }
    for (frame, start) in frames.iter_mut().zip(starts) {
        if let Some(bar) = start {
            let mut items = frame.items[..=bar].to_vec();
            items.push(Item {
                symbol: VALUE_SYMBOL,
                held: held::WORD,
                ..Item::EDGE
            });
            frame.widen(items, |at| at <= bar, vocabulary);
        }
    }
    frames::unite(frames);
}
