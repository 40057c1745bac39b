//! Merges the frames that differ only in words that are values.

use std::ops::Range;

use super::evidence::Court;
use super::frames::{self, Frame};
use super::known::Known;
use super::places::{Filling, places};
use super::words::Vocabulary;
use super::{Message, columns};

/// Each round can uncover evidence for the next.
const MOST_ROUNDS: usize = 16;
/// This many alternatives count even if some of their frames are merging elsewhere.
const CROWD: usize = 8;

/// For each frame, the words that it is about to give up, in order.
type Verdicts = Vec<Vec<Range<usize>>>;

pub(super) fn merge(
    mut frames: Vec<Frame>,
    vocabulary: &Vocabulary<'_>,
    messages: &[Message<'_>],
) -> Vec<Frame> {
    frames::unite(&mut frames);
    let mut known = Known::default();
    for _ in 0..MOST_ROUNDS {
        let verdicts = hear(&frames, vocabulary, messages, &mut known);
        if is_void(&verdicts) {
            break;
        }
        for (frame, verdict) in frames.iter_mut().zip(verdicts) {
            for words in verdict.into_iter().rev() {
                known.note(&frame.words, words.clone());
                frame.give_up(words);
            }
        }
        frames::unite(&mut frames);
    }
    frames
}

fn is_void(verdicts: &Verdicts) -> bool {
    verdicts.iter().all(Vec::is_empty)
}

/// The verdicts of the strongest kind of evidence that gives any.
fn hear(
    frames: &[Frame],
    vocabulary: &Vocabulary<'_>,
    messages: &[Message<'_>],
    known: &mut Known,
) -> Verdicts {
    let court = Court {
        frames,
        vocabulary,
        messages,
        known,
    };
    let found = |verdicts: Verdicts| Some(verdicts).filter(|verdicts| !is_void(verdicts));
    let alone = |court: &Court<'_, '_>| {
        found(
            frames
                .iter()
                .map(|frame| court.lone_values(frame))
                .collect(),
        )
    };
    if let Some(verdicts) = alone(&court) {
        return verdicts;
    }
    let places = places(frames);
    if let Some(verdicts) =
        found(at_places(&court, &places)).or_else(|| found(columns::values(&court)))
    {
        return verdicts;
    }
    let widened = known.with_recurring(&court, &places);
    let court = Court {
        known: &widened,
        ..court
    };
    let verdicts = alone(&court).unwrap_or_else(|| at_places(&court, &places));
    *known = widened;
    verdicts
}

fn at_places(court: &Court<'_, '_>, places: &[Vec<Filling>]) -> Verdicts {
    let mut verdicts = vec![Vec::new(); court.frames.len()];
    for place in places {
        let values = court.values_at(place);
        let is_open = |filling: &&Filling| verdicts[filling.frame].is_empty();
        if values.len() > CROWD || values.iter().all(is_open) {
            for filling in values {
                if verdicts[filling.frame].is_empty() {
                    verdicts[filling.frame].push(filling.words.clone());
                }
            }
        }
    }
    verdicts
}
