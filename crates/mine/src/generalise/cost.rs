//! What a wrong merge would cost, as the odds that it needs.

use tellset_text::grammar::cues;

use super::alignment::Alignment;
use super::frames::Frame;
use super::items::{Item, KEYWORD, held, is_text};
use super::vocabulary::{Sort, Symbol, Vocabulary};
use crate::score::phrases::{Key, Phrase, PhraseCounts, key};
use crate::score::{FITTED, NAT, Odds};
use crate::summary::ALTERNATIVES;

/// Wrongly hiding what may be a failure, an event or a key costs twenty times what a split does.
pub(super) const ODDS_TO_HIDE: Odds = 3 * NAT;

pub(super) fn has_failure<'a>(mut words: impl Iterator<Item = &'a [u8]>) -> bool {
    words.any(|word| cues::is(word, cues::FAILURE))
}

/// Whether other programs use the word with this `key` mostly in warnings and errors.
fn has_ominous_key(key: Key, phrases: PhraseCounts<'_>) -> bool {
    let [severe, routine] = [Phrase::Severe, Phrase::Routine].map(|phrase| phrases.of(phrase(key)));
    severe >= routine.max(2 * PhraseCounts::DOUBLING) + PhraseCounts::DOUBLING
}

pub(super) fn is_ominous(symbol: &Symbol<'_>, phrases: PhraseCounts<'_>) -> bool {
    symbol.is_word() && has_ominous_key(symbol.key, phrases)
}

pub(crate) fn is_ominous_word(word: &[u8]) -> bool {
    has_ominous_key(key(word), FITTED.phrases)
}

/// Whether `items` are a value that has held very many texts of several words.
fn is_free_text(items: &[Item]) -> bool {
    matches!(items, [value] if value.is_value()
        && value.held & held::WORDS != 0
        && (value.held & held::FOLDED != 0 || usize::from(value.fillers) > ALTERNATIVES))
}

/// The odds above which `frames` merge, unless no odds are enough.
pub(super) fn odds_needed(
    frames: [&Frame; 2],
    alignment: &Alignment<'_>,
    vocabulary: &Vocabulary<'_>,
) -> Option<Odds> {
    let shared = || {
        alignment
            .shared
            .iter()
            .map(|places| &vocabulary[alignment.sides[0][places[0]].symbol])
    };
    let keeps_words = shared().any(|symbol| symbol.sort >= Sort::Key);
    let keeps_text = alignment
        .shared
        .iter()
        .any(|places| is_text(alignment.sides[0], places[0], vocabulary));
    let [is_severe, other_is_severe] = frames.map(|frame| frame.origin.is_severe());
    let shows_failure = is_severe && other_is_severe || shared().any(|symbol| symbol.is_failure);
    let mut needed = if is_severe == other_is_severe || shows_failure {
        0
    } else {
        ODDS_TO_HIDE
    };
    for difference in alignment.differences() {
        let items = alignment.items(&difference);
        for side in 0..2 {
            let is_in_text = is_free_text(items[1 - side]);
            let is_harmless = shows_failure || is_in_text;
            for item in items[side] {
                let symbol = &vocabulary[item.symbol];
                // A key would lose its field, and a template without words would cover any record.
                if symbol.sort == Sort::Key
                    || item.grade == KEYWORD && !is_in_text
                    || !keeps_words && symbol.sort != Sort::Value
                {
                    return None;
                }
                // Keys alone make no statement of messages with different sentences.
                if !keeps_text && symbol.is_word() {
                    (items[side].len() == 1).then_some(())?;
                    needed = ODDS_TO_HIDE;
                }
                if !is_harmless && symbol.is_failure {
                    return None;
                }
                let is_event = symbol.tells_event()
                    && items
                        .iter()
                        .all(|side| matches!(side, [word] if !word.is_value()));
                if is_event
                    || symbol.is_sign(b"=")
                    || !is_harmless && is_ominous(symbol, vocabulary.phrases)
                {
                    needed = ODDS_TO_HIDE;
                }
            }
        }
    }
    Some(needed)
}
