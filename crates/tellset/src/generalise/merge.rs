//! Weighs the evidence that words are values, and merges the frames that differ only in them.

use std::ops::Range;

use foldhash::HashSet;

use super::Message;
use super::frames::{self, Frame, Gap, Vocabulary, Word};
use super::places::{Filling, places};
use crate::cues;

const MOST_ROUNDS: usize = 6;

pub(super) fn merge(
    (mut frames, vocabulary): (Vec<Frame>, Vocabulary<'_>),
    _messages: &[Message<'_>],
) -> Vec<Frame> {
    frames::unite(&mut frames);
    let mut known_values = vec![false; vocabulary.len()];
    for _ in 0..MOST_ROUNDS {
        let mut verdicts: Vec<Option<Range<usize>>> = vec![None; frames.len()];
        let mut learned = Vec::new();
        let court = Court {
            frames: &frames,
            vocabulary: &vocabulary,
            known_values: &known_values,
        };
        for place in places(&frames) {
            let values = court.values_at(&place);
            if values
                .iter()
                .all(|filling| verdicts[filling.frame].is_none())
                || values.len() > 8
            {
                for filling in values {
                    if verdicts[filling.frame].is_none() {
                        verdicts[filling.frame] = Some(filling.words.clone());
                        learned.extend_from_slice(
                            &frames[filling.frame].words[filling.words.clone()]
                                .iter()
                                .copied()
                                .filter(|_| filling.words.len() == 1)
                                .collect::<Vec<_>>(),
                        );
                    }
                }
            }
        }
        if verdicts.iter().all(Option::is_none) {
            break;
        }
        learned
            .into_iter()
            .for_each(|word| known_values[word as usize] = true);
        for (frame, verdict) in frames.iter_mut().zip(verdicts) {
            verdict.into_iter().for_each(|words| frame.give_up(words));
        }
        frames::unite(&mut frames);
    }
    frames
}

struct Court<'c, 'a> {
    frames: &'c [Frame],
    vocabulary: &'c Vocabulary<'a>,
    known_values: &'c [bool],
}

impl Word<'_> {
    fn is_verb(&self) -> bool {
        self.text.len() > 4
            && (self.text.ends_with(b"ed") || self.text.ends_with(b"ing"))
            && self.text.iter().all(u8::is_ascii_alphabetic)
    }

    /// Whether it is a word of a sentence, and so unlikely to be a value.
    fn is_prose(&self) -> bool {
        self.cues.any(cues::FUNCTION | cues::EVENT | cues::FAILURE) || self.is_verb()
    }

    /// Whether it is built as names are: `db.example.org`, `job-queue`, `audit_log`.
    fn is_name(&self) -> bool {
        self.text
            .iter()
            .any(|byte| matches!(byte, b'.' | b'_' | b'-' | b'@' | b'/'))
    }
}

impl<'a> Court<'_, 'a> {
    fn words(&self, filling: &Filling) -> impl Iterator<Item = &Word<'a>> {
        self.frames[filling.frame].words[filling.words.clone()]
            .iter()
            .map(|&word| &self.vocabulary[word as usize])
    }

    fn gaps(&self, filling: &Filling) -> &[Gap] {
        &self.frames[filling.frame].gaps[filling.words.start..=filling.words.end]
    }

    /// The fillings of `place` that are values.
    fn values_at<'p>(&self, place: &'p [Filling]) -> Vec<&'p Filling> {
        let frame = &self.frames[place[0].frame];
        let (start, end) = (place[0].words.start, place[0].words.end);
        let around = || {
            frame.words[..start]
                .iter()
                .chain(&frame.words[end..])
                .map(|&word| &self.vocabulary[word as usize])
        };
        let context = around().filter(|word| !word.is_key).count();
        let before = start
            .checked_sub(1)
            .map(|at| &self.vocabulary[frame.words[at] as usize]);
        let is_last = frame.words[end..]
            .iter()
            .all(|&word| self.vocabulary[word as usize].is_key);
        let host = place
            .iter()
            .find(|filling| filling.words.is_empty())
            .filter(|host| self.gaps(host)[0].has_value);

        let is_key = |filling: &Filling| {
            self.words(filling).any(|word| word.is_key)
                || self.gaps(filling)[1..]
                    .iter()
                    .any(|gap| matches!(gap.first_sign, b'=' | b'('))
        };
        let is_failure =
            |filling: &Filling| self.words(filling).any(|word| word.cues.any(cues::FAILURE));
        let candidates: Vec<&Filling> = place
            .iter()
            .filter(|filling| !filling.words.is_empty() && !is_key(filling) && !is_failure(filling))
            .collect();
        let is_plain = |filling: &&Filling| !self.words(filling).any(Word::is_prose);
        let after_colon = |filling: &Filling| {
            self.gaps(filling)[0].last_sign == b':' && !self.gaps(filling)[0].has_value
        };
        let mut values: Vec<&Filling> = Vec::new();

        // Single words that stand in like surroundings.
        let mut singles: Vec<&Filling> = candidates
            .iter()
            .copied()
            .filter(|filling| filling.words.len() == 1)
            .collect();
        let surroundings = |filling: &Filling| {
            (
                self.gaps(filling)[0],
                self.gaps(filling)[1],
                self.frames[filling.frame].is_severe,
            )
        };
        singles.sort_by_key(|filling| surroundings(filling));
        for alike in singles.chunk_by(|a, b| surroundings(a) == surroundings(b)) {
            let plain: Vec<&Filling> = alike.iter().copied().filter(is_plain).collect();
            let (left, right, _) = surroundings(alike[0]);
            let word =
                |filling: &Filling| self.frames[filling.frame].words[filling.words.start] as usize;
            let is_cued = before.is_some_and(|word| word.cues.any(cues::NAMING)) && !left.has_value;
            let is_labelled =
                after_colon(alike[0]) && !right.has_value && (is_last || right.first_sign != 0);
            let names = plain
                .iter()
                .filter(|filling| self.vocabulary[word(filling)].is_name())
                .count();
            let known = plain
                .iter()
                .filter(|filling| self.known_values[word(filling)])
                .count();
            let needed = match context {
                0 => 32,
                1 if is_labelled => 4,
                1 => 8,
                _ if is_cued || is_labelled || names >= 2 || known >= 2 => 2,
                _ => 4,
            };
            if plain.len() >= needed {
                values.extend(if plain.len() >= 8 || is_labelled {
                    alike
                } else {
                    &plain
                });
            } else if let Some(host) = host
                && !left.has_value
                && !right.has_value
                && self.frames[host.frame].is_severe == self.frames[alike[0].frame].is_severe
            {
                let gap = self.gaps(host)[0];
                let lines_up =
                    gap.first_sign == left.first_sign && gap.last_sign == right.last_sign;
                if lines_up
                    && (context >= 2 || context == 1 && (gap.has_words || names == plain.len()))
                {
                    values.extend(plain);
                }
            }
        }

        // Several words.
        let is_simple = |filling: &&Filling| !self.gaps(filling).iter().any(|gap| gap.has_words);
        let phrases: Vec<&Filling> = candidates
            .iter()
            .copied()
            .filter(|filling| filling.words.len() > 1)
            .filter(is_simple)
            .collect();
        let distinct = |fillings: &[&Filling], pick: &dyn Fn(&Filling) -> usize| {
            fillings
                .iter()
                .map(|filling| self.frames[filling.frame].words[pick(filling)])
                .collect::<HashSet<_>>()
                .len()
        };
        let variety = |fillings: &[&Filling]| {
            distinct(fillings, &|filling| filling.words.start)
                .min(distinct(fillings, &|filling| filling.words.end - 1))
        };
        let is_bare = |filling: &&Filling| self.gaps(filling).iter().all(|gap| !gap.has_value);
        let names: Vec<&Filling> = candidates
            .iter()
            .copied()
            .filter(is_plain)
            .filter(is_bare)
            .filter(|filling| filling.words.len() <= 6)
            .collect();
        let is_enclosed = start > 0 && !is_last;
        if is_enclosed
            && context >= 3
            && (variety(&names) >= 4 || host.is_some_and(|host| self.gaps(host)[0].has_words))
        {
            values.extend(names);
        }
        if is_last && before.is_some_and(|word| word.cues.any(cues::QUOTING)) {
            let quoted: Vec<&Filling> = place
                .iter()
                .filter(|filling| {
                    !filling.words.is_empty()
                        && self.gaps(filling)[0].first_sign == b':'
                        && !self.words(filling).any(|word| word.is_key)
                })
                .collect();
            if quoted.len() + usize::from(host.is_some()) >= 2 {
                values.extend(quoted);
            }
        }
        let _ = phrases;
        values
    }
}
