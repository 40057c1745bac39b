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

/// What the merged template would still say.
struct Kept {
    words_or_keys: bool,
    text: bool,
    /// Whether it tells of a failure, by a word or by the level of all its records.
    failure: bool,
}

/// The odds above which the `lost` items may become one variable with the `other` side's.
fn odds_to_lose(
    lost: &[Item],
    other: &[Item],
    is_at_end: bool,
    kept: &Kept,
    vocabulary: &Vocabulary<'_>,
) -> Option<Odds> {
    let is_in_text = is_free_text(other);
    let is_harmless = kept.failure || is_in_text;
    let adds_fields = other
        .iter()
        .all(|item| item.is_value() && item.held & held::WORD == 0);
    let is_lone_word = |items: &[Item]| matches!(items, [word] if !word.is_value());
    let is_event =
        |items: &[Item]| is_lone_word(items) && vocabulary[items[0].symbol].tells_event();
    let mut needed = 0;
    for (at, item) in lost.iter().enumerate().filter(|(_, item)| !item.is_value()) {
        let symbol = &vocabulary[item.symbol];
        let is_key = symbol.is_word() && item.spaced && !is_text(lost, at, vocabulary);
        // A key would lose its field, SQL its shape, and the template all that it is known by.
        let is_barred = symbol.is_key()
            || is_key && adds_fields
            || item.grade == KEYWORD && !is_in_text
            || !kept.words_or_keys
            || !kept.text && symbol.is_word() && lost.len() > 1
            || symbol.is_failure && !is_harmless
            || is_event(lost) && is_event(other);
        // At the end of a failure, a further word of failure is its cause.
        let is_costly = is_key
            || !kept.text && symbol.is_word()
            || symbol.is_failure && !is_at_end && !is_in_text
            || is_event(lost) && is_lone_word(other)
            || !is_harmless && is_ominous(symbol, vocabulary.phrases);
        if is_barred {
            return None;
        }
        needed = needed.max(if is_costly { ODDS_TO_HIDE } else { 0 });
    }
    Some(needed)
}

/// The odds above which `frames` merge, unless no odds are enough.
pub(super) fn odds_needed(
    frames: [&Frame; 2],
    alignment: &Alignment<'_>,
    vocabulary: &Vocabulary<'_>,
) -> Option<Odds> {
    let (items, mut places) = (
        alignment.sides[0],
        alignment.shared.iter().map(|places| places[0]),
    );
    let shared = places.clone().map(|at| &vocabulary[items[at].symbol]);
    let [is_severe, other_is_severe] = frames.map(|frame| frame.origin.is_severe());
    let kept = Kept {
        words_or_keys: shared.clone().any(|symbol| symbol.sort >= Sort::Key),
        text: places.any(|at| is_text(items, at, vocabulary)),
        failure: is_severe && other_is_severe || shared.clone().any(|symbol| symbol.is_failure),
    };
    let mut needed = if is_severe == other_is_severe || kept.failure {
        0
    } else {
        ODDS_TO_HIDE
    };
    for difference in alignment.differences() {
        let [a, b] = alignment.items(&difference);
        let is_at_end = !items[difference.0[0].end..]
            .iter()
            .any(|item| vocabulary[item.symbol].is_word());
        for (lost, other) in [(a, b), (b, a)] {
            needed = needed.max(odds_to_lose(lost, other, is_at_end, &kept, vocabulary)?);
        }
    }
    Some(needed)
}
