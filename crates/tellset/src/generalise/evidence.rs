//! Weighs the evidence that words are values.
//!
//! The more words two frames share, and the more their other words look like names, the fewer
//! alternatives it takes. A word that tells of a failure is never given up for its alternatives.

use std::ops::Range;

use foldhash::HashSet;

use super::Message;
use super::frames::{Content, Frame, Gap, Member};
use super::gaps::alike;
use super::known::Known;
use super::places::Filling;
use super::words::{Look, Vocabulary, Word, is_address};
use crate::{cues, form};

/// Two or three plain alternatives, such as `started` and `stopped`, stay apart.
const FEW: usize = 4;
/// Among this many alternatives, even a word of a sentence is one more.
const MANY: usize = 8;
/// What it takes when no word at all is shared.
const CROWD: usize = 32;
/// The most words of a name.
const LONGEST_NAME: usize = 6;
/// How many of a frame's messages stand for it when messages are compared.
const WITNESSES: usize = 16;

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

    fn is_name(&self, filling: &Filling) -> bool {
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
    fn varied_names<'p>(&self, candidates: &[&'p Filling], site: &Site) -> Vec<&'p Filling> {
        let is_enclosed = !site.is_first && !site.is_last && site.context >= 3;
        let mut names = candidates.to_vec();
        names.retain(|filling| is_enclosed && self.is_name(filling));
        if self.variety(&names) < FEW {
            names.clear();
        }
        names
    }

    /// Whatever follows `reason:`, or the colon of a sentence that is complete without it.
    fn free_text<'p>(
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

    /// Whether `filling` is one more value of the variable that `host` has in its place.
    fn joins_value(&self, filling: &Filling, host: &Filling, site: &Site) -> bool {
        let (gap, (left, right)) = (self.gaps(host)[0], self.ends(filling));
        if self.frames[host.frame].is_severe != self.frames[filling.frame].is_severe {
            return false;
        }
        let are_names = self.words(filling).all(|word| word.look == Look::Name);
        let is_plain = self.is_plain(filling);
        // A word is a likely value where other words stand, and less so among numbers.
        let replaces_value = match self.counterpart(filling, host) {
            None => false,
            Some(Content::Words) if is_plain => site.context >= 1,
            Some(Content::Words) => site.context >= 2 && (!site.is_last || right.has_value),
            Some(_) if are_names => site.context >= 1,
            Some(_) if site.cues.any(cues::NAMING) && left.is_blank() => {
                is_plain && site.context >= 2
            }
            Some(Content::Text) => is_plain && site.context >= 2,
            Some(Content::Number) => is_plain && site.context >= FEW,
        };
        let inner = &self.gaps(filling)[1..filling.words.len()];
        let is_one_token = inner.iter().all(|gap| gap.is_tight)
            && (!inner.is_empty()
                || left.touches_next
                || right.touches_previous && right.has_value);
        let is_enclosed = !site.is_first && !site.is_last;
        replaces_value
            || gap.has_text && is_one_token && !site.is_last && site.context >= 2
            || gap.has_text && are_names && (left.ends_with_text() || right.starts_with_text())
            || gap.has_words && site.context >= 3 && is_enclosed && self.is_name(filling)
    }

    /// What `host` has for the one word of `filling`, if the signs around both are the same.
    fn counterpart(&self, filling: &Filling, host: &Filling) -> Option<Content> {
        let (gap, (left, right)) = (self.gaps(host)[0], self.ends(filling));
        if filling.words.len() != 1 {
            return None;
        }
        if !left.has_value
            && !right.has_value
            && gap.look() == (true, left.first_sign, right.last_sign)
        {
            return Some(gap.content());
        }
        let member = &self.frames[filling.frame].members[0];
        let own = member.around(filling.words.clone(), self.messages);
        let position = form::items(member.gap(filling.words.start, self.messages)).count();
        let content = |member: &Member| {
            let other = member.gap(host.words.start, self.messages);
            let lines_up = form::items(own).count() == form::items(other).count()
                && form::items(own)
                    .zip(form::items(other))
                    .all(|(a, b)| alike(a, b));
            let offset = form::items(other).take(position).map(<[_]>::len).sum();
            lines_up.then(|| member.content(host.words.start, offset, self.messages))
        };
        self.frames[host.frame]
            .members
            .iter()
            .take(WITNESSES)
            .filter_map(content)
            .max()
    }

    /// The words of `frame` that are values although no other frame says so.
    pub fn lone_values(&self, frame: &Frame) -> Vec<Range<usize>> {
        let words: Vec<&Word<'_>> = self
            .spell(&frame.words)
            .filter(|word| !word.is_key)
            .collect();
        let is_value = |&at: &usize| {
            let (word, left, right) = (words[at], frame.gaps[at], frame.gaps[at + 1]);
            let follows = |back: usize, flags| {
                at.checked_sub(back)
                    .is_some_and(|before| words[before].cues.any(flags))
            };
            let ends_phrase = right.first_sign != 0
                || words
                    .get(at + 1)
                    .is_none_or(|next| next.cues.any(cues::FUNCTION));
            let is_named = left.is_blank()
                && (follows(1, cues::NAMING) && self.known.was_after(&frame.words, at)
                    || follows(1, cues::PERSON) && follows(2, cues::FUNCTION) && ends_phrase
                    || right.is_blank() && self.known.was_between(&frame.words, at));
            let is_labelled = left.is_tight
                && left.look() == (false, b':', b':')
                && right.first_sign != b':'
                && self.known.follows_label(&frame.words, at);
            let is_part = self.known.is_fragment(frame.words[at])
                && (left.ends_with_text() || right.starts_with_text());
            let may_go = words.len() > 2 && !word.is_prose() && !b"=(".contains(&right.first_sign);
            words.len() > 1 && is_part
                || may_go && (is_named || is_labelled || is_address(word.text))
        };
        let values: Vec<_> = (0..words.len())
            .filter(is_value)
            .map(|at| at..at + 1)
            .collect();
        if values.len() == words.len() {
            Vec::new()
        } else {
            values
        }
    }
}
