//! Weighs the evidence that words are values.
//!
//! The more words two frames share, and the more their other words look like names, the fewer
//! alternatives it takes. A word that tells of a failure is never given up for its alternatives.

mod alignment;
mod alternatives;
mod lone;

use tellset_text::grammar::cues;

use super::Message;
use super::between::Gap;
use super::frames::Frame;
use super::known::Known;
use super::places::Filling;
use super::words::{Look, Vocabulary, Word};

/// Two or three plain alternatives, such as `started` and `stopped`, stay apart.
const FEW: usize = 4;
pub(super) struct Court<'c, 'a> {
    pub frames: &'c [Frame],
    pub vocabulary: &'c Vocabulary<'a>,
    pub messages: &'c [Message<'a>],
    pub known: &'c Known,
}

/// What surrounds the fillings of a place.
pub(super) struct Site {
    /// How many words do.
    pub context: usize,
    pub is_first: bool,
    pub is_last: bool,
    /// What the word before says.
    pub cues: cues::Cues,
    /// Whether the words before already say what happened.
    pub follows_event: bool,
    /// Whether other words have already proved to be values here.
    pub is_variable: bool,
}

impl<'a> Court<'_, 'a> {
    pub fn numbers(&self, filling: &Filling) -> &[u32] {
        &self.frames[filling.frame].words[filling.words.clone()]
    }

    fn spell<'s>(&'s self, numbers: &'s [u32]) -> impl DoubleEndedIterator<Item = &'s Word<'a>> {
        numbers.iter().map(|&word| &self.vocabulary[word as usize])
    }

    fn words(&self, filling: &Filling) -> impl Iterator<Item = &Word<'a>> {
        self.spell(self.numbers(filling))
    }

    /// The gaps before, within and after `filling`.
    fn gaps(&self, filling: &Filling) -> &[Gap] {
        &self.frames[filling.frame].gaps[filling.words.start..=filling.words.end]
    }

    fn ends(&self, filling: &Filling) -> (Gap, Gap) {
        let gaps = self.gaps(filling);
        (gaps[0], gaps[gaps.len() - 1])
    }

    pub fn site(&self, filling: &Filling) -> Site {
        let words = &self.frames[filling.frame].words;
        let (before, after) = (&words[..filling.words.start], &words[filling.words.end..]);
        let count = |words| self.spell(words).filter(|word| !word.is_key).count();
        Site {
            context: count(before) + count(after),
            is_first: before.is_empty(),
            is_last: count(after) == 0,
            cues: self
                .spell(before)
                .next_back()
                .map(|word| word.cues)
                .unwrap_or_default(),
            is_variable: false,
            follows_event: self.spell(before).any(Word::tells_event),
        }
    }

    /// Keys, the names of calls and failures are what statements are made of.
    pub fn may_be_value(&self, filling: &Filling, site: &Site) -> bool {
        let may_be_called =
            site.cues.any(cues::NAMING) || site.is_variable || self.is_object(filling);
        let names_what_follows =
            |gap: &Gap| gap.first_sign == b'=' || gap.first_sign == b'(' && !may_be_called;
        !filling.words.is_empty()
            && !self
                .words(filling)
                .any(|word| word.is_key || word.is_failure())
            && !self.gaps(filling)[1..].iter().any(names_what_follows)
    }

    /// Whether `filling` is the type of an object within a sentence: `running Report(day=3)`.
    fn is_object(&self, filling: &Filling) -> bool {
        let is_type = |word: &Word<'_>| word.look == Look::Capitalised && word.has_capital();
        filling.words.start > 0
            && filling.words.len() == 1
            && self.words(filling).all(is_type)
            && self.ends(filling).1.first_sign == b'('
    }

    fn is_plain(&self, filling: &Filling) -> bool {
        let is_title = filling.words.start > 0
            && filling.words.len() > 1
            && self.words(filling).all(Word::has_capital);
        is_title || !self.words(filling).any(Word::is_prose)
    }

    /// The fillings of `place` that are values.
    pub fn values_at<'p>(&self, place: &'p [Filling]) -> Vec<&'p Filling> {
        // The frame that has a value where the others have words.
        let host = place
            .iter()
            .find(|filling| filling.words.is_empty() && self.gaps(filling)[0].has_value);
        let site = Site {
            is_variable: host.is_some_and(|host| self.gaps(host)[0].has_words),
            ..self.site(&place[0])
        };
        let candidates: Vec<&Filling> = place
            .iter()
            .filter(|filling| self.may_be_value(filling, &site))
            .collect();

        let mut singles = candidates.clone();
        singles.retain(|filling| filling.words.len() == 1);
        let surroundings = |filling: &Filling| {
            let (left, right) = self.ends(filling);
            (
                left.look(),
                right.look(),
                self.frames[filling.frame].is_severe,
            )
        };
        singles.sort_by_key(|filling| surroundings(filling));
        let mut values: Vec<&Filling> = singles
            .chunk_by(|a, b| surroundings(a) == surroundings(b))
            .flat_map(|alike| self.varied_words(alike, &site))
            .collect();
        values.extend(self.varied_names(&candidates, &site));
        values.extend(self.free_text(place, &site, host));
        values.extend(self.known_values(place, &site, host));
        if let Some(host) = host {
            let joins = |filling: &&Filling| self.joins_value(filling, host, &site);
            values.extend(candidates.into_iter().filter(joins));
        }
        values
    }

    /// Fillings that are values in other statements too.
    fn known_values<'p>(
        &self,
        place: &'p [Filling],
        site: &Site,
        host: Option<&Filling>,
    ) -> Vec<&'p Filling> {
        let is_known = |filling: &&Filling| {
            self.known.is_value(self.numbers(filling))
                && (self.is_plain(filling)
                    || self.is_subject(filling)
                    || site.is_variable && !self.words(filling).any(|word| word.cues.any(!0)))
                && self.ends(filling).1.first_sign != b'='
        };
        let mut known: Vec<&Filling> = place.iter().filter(is_known).collect();
        let is_subject = |filling: &&Filling| self.is_subject(filling);
        if known.len() + usize::from(host.is_some()) < 2
            || site.context < 2 && !known.iter().all(is_subject)
        {
            known.clear();
        }
        known
    }

    /// Whether `filling` names what the message is about: `disk at /a: …`.
    fn is_subject(&self, filling: &Filling) -> bool {
        let right = self.ends(filling).1;
        let acts = |word: &Word<'_>| word.cues.any(cues::EVENT) || word.text.ends_with(b"ing");
        filling.words.start == 0
            && right.has_value
            && right.has_colon
            && !self.words(filling).any(acts)
    }

    /// Whether `first`, which may be empty, and `second` can be two values of one variable.
    pub fn may_alternate(&self, first: &Filling, second: &Filling) -> bool {
        let site = self.site(second);
        if !self.may_be_value(second, &site) || site.context == 0 {
            return false;
        }
        let (left, right) = self.ends(second);
        if first.words.is_empty() {
            let is_noun = |word: &Word<'_>| !word.cues.any(!0);
            return self.gaps(first)[0].has_text
                && self.words(second).all(is_noun)
                && (left.ends_with_text() || right.starts_with_text());
        }
        let is_neutral =
            |filling| self.is_plain(filling) && !self.words(filling).any(Word::has_event_part);
        let looks = |(left, right): (Gap, Gap)| (left.look(), right.look());
        self.may_be_value(first, &site)
            && (self.is_subject(first) && self.is_subject(second)
                || is_neutral(first)
                    && is_neutral(second)
                    && looks(self.ends(first)) == looks((left, right)))
    }
}
