//! Evidence from how many different things stand in one place.

use foldhash::HashSet;
use tellset_text::grammar::cues;

use super::{Court, FEW, Site};
use crate::generalise::places::Filling;
use crate::generalise::words::{Look, Word};

/// Among this many alternatives, even a word of a sentence is one more.
const MANY: usize = 8;
/// What it takes when no word at all is shared.
const CROWD: usize = 32;
/// The most words of a name.
const LONGEST_NAME: usize = 6;

impl Court<'_, '_> {
    /// Those of some single words in like surroundings that have enough alternatives.
    pub fn varied_words<'p>(&self, alike: &[&'p Filling], site: &Site) -> Vec<&'p Filling> {
        let (left, right) = self.ends(alike[0]);
        let word = |filling: &Filling| &self.vocabulary[self.numbers(filling)[0] as usize];
        let plain = || {
            alike
                .iter()
                .copied()
                .filter(|filling| self.is_plain(filling))
        };
        let count = |holds: &dyn Fn(&Word<'_>) -> bool| {
            plain().filter(|filling| holds(word(filling))).count()
        };
        let is_cued = site.cues.any(cues::NAMING) && left.is_blank();
        let is_labelled = left.last_sign == b':'
            && !left.has_value
            && !right.has_value
            && (site.is_last || right.first_sign != 0);
        let starts_sentence = site.is_first || b":.]-|".contains(&left.last_sign);
        let others = count(&|word| !word.cues.any(cues::NAMING));
        let is_neutral = |word: &Word<'_>| !word.cues.any(cues::NAMING) && !word.has_event_part();
        // A function's name often leads its messages.
        let names = count(&|word| {
            is_neutral(word)
                && (word.look == Look::Name || word.look == Look::Identifier && !starts_sentence)
        });
        let proper =
            count(&|word| is_neutral(word) && word.look != Look::Plain && !starts_sentence);
        // A word just before a value usually says what the value is.
        let is_label = right.has_value && matches!(right.first_sign, 0 | b':') && !site.is_first;

        if others >= if site.context == 0 { CROWD } else { MANY } {
            return alike.to_vec();
        }
        let is_code = |filling: &Filling| word(filling).look == Look::Capitals;
        let codes = alike.iter().filter(|filling| is_code(filling)).count();
        let is_enough = match site.context {
            0 => return Vec::new(),
            1 => (is_labelled || is_cued) && others >= FEW || names >= FEW,
            _ => {
                (is_cued || is_labelled) && count(&is_neutral) >= 2
                    || names >= 2
                    || self.is_object(alike[0]) && others >= 2
                    || proper >= 3
                    || others >= FEW && !is_label
            }
        };
        let is_value = |filling: &&Filling| {
            is_enough && (is_labelled || self.is_plain(filling)) || codes >= FEW && is_code(filling)
        };
        alike.iter().copied().filter(is_value).collect()
    }

    pub(super) fn is_name(&self, filling: &Filling) -> bool {
        filling.words.len() <= LONGEST_NAME
            && self.is_plain(filling)
            && self.gaps(filling).iter().all(|gap| !gap.has_value)
    }

    /// How many different ways the fillings begin, or end if those are fewer.
    fn variety(&self, fillings: &[&Filling]) -> usize {
        let different = |pick: fn(&[u32]) -> Option<&u32>| {
            let words = fillings.iter().map(|filling| pick(self.numbers(filling)));
            words.collect::<HashSet<_>>().len()
        };
        different(<[u32]>::first).min(different(<[u32]>::last))
    }

    /// Names of several words in the middle of a sentence.
    pub(super) fn varied_names<'p>(
        &self,
        candidates: &[&'p Filling],
        site: &Site,
    ) -> Vec<&'p Filling> {
        let is_enclosed = !site.is_first && !site.is_last && site.context >= 3;
        let mut names = candidates.to_vec();
        names.retain(|filling| is_enclosed && self.is_name(filling));
        if self.variety(&names) < FEW {
            names.clear();
        }
        names
    }

    /// Whatever follows `reason:`, or the colon of a sentence that is complete without it.
    pub(super) fn free_text<'p>(
        &self,
        place: &'p [Filling],
        site: &Site,
        host: Option<&Filling>,
    ) -> Vec<&'p Filling> {
        let is_quoted = site.cues.any(cues::QUOTING);
        if !site.is_last || !(is_quoted || site.follows_event) {
            return Vec::new();
        }
        let is_tail = |filling: &&Filling| {
            let (frame, left) = (&self.frames[filling.frame], self.gaps(filling)[0]);
            let has_failure = |words: &[u32]| self.spell(words).any(Word::is_failure);
            // A failure may become the cause of a failure, but no detail of a routine event.
            let hides_failure = has_failure(self.numbers(filling))
                && !has_failure(&frame.words[..filling.words.start])
                && !frame.is_severe
                && !left.has_failure;
            !filling.words.is_empty()
                && if is_quoted {
                    left.first_sign == b':'
                } else {
                    left.has_colon && !hides_failure && (site.context >= 2 || left.has_failure)
                }
                && !self.words(filling).any(|word| word.is_key)
        };
        let mut tails: Vec<&Filling> = place.iter().filter(is_tail).collect();
        let is_severe = |filling: &Filling| self.frames[filling.frame].is_severe;
        // Tails with a level of their own are statements under a common label.
        if !is_quoted
            && tails
                .iter()
                .any(|tail| is_severe(tail) != is_severe(tails[0]))
        {
            return Vec::new();
        }
        let is_enough = if is_quoted {
            tails.len() + usize::from(host.is_some()) >= 2
        } else {
            self.variety(&tails) + usize::from(host.is_some()) >= FEW || site.is_variable
        };
        if !is_enough {
            tails.clear();
        }
        tails
    }
}
