//! Finds the new values of fields that have only a few, such as a first status 502.
//!
//! Most fields that look closed in one run are not: a process id, a port, a counter. So a value is
//! news only where the field tells an outcome, or where the old values go on beside it and chance
//! is ruled out.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{cues, naming, to_text};

/// A field with more values is open.
const MOST_VALUES: usize = 24;
/// Longer values, and those with more digits, are ids, measures or free text.
const LONGEST: usize = 23;
const MOST_DIGITS: usize = 5;
/// A field was closed if at most one record in so many had a value of its own, which is Good and
/// Turing's estimate of the chance of an unseen one.
const CLOSED: u64 = 10;

/// A value that a field with few values has only on the later side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NewValue {
    /// The field's name.
    pub field: String,
    /// The value.
    pub value: String,
    /// How many later records have it.
    pub records: u64,
    /// All values of the earlier side, the most common first.
    pub earlier: Vec<String>,
}

#[derive(Clone, Copy)]
struct Counted {
    count: u64,
    len: u8,
    bytes: [u8; LONGEST],
}

impl Counted {
    #[inline]
    fn text(&self) -> &[u8] {
        &self.bytes[..self.len.into()]
    }

    fn number(&self) -> Option<i64> {
        str::from_utf8(self.text()).ok()?.parse().ok()
    }

    fn words(&self) -> impl Iterator<Item = &[u8]> {
        self.text().split(|byte| !byte.is_ascii_alphanumeric())
    }
}

/// A few short values with their counts, roughly the most common first.
#[derive(Clone, Default)]
pub(super) struct Values(Vec<Counted>);

/// What it takes for an unseen value to be news.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub field: &'a str,
    /// Whether the field is the header's, where threads and hosts come and go.
    pub is_in_header: bool,
    /// The greatest chance, for one value, that all its records fell on the later side by luck.
    pub significance: f64,
}

impl Values {
    /// Counts `value`. Returns false if the values are no longer few and short.
    #[inline]
    pub fn add(&mut self, value: &[u8], count: u64) -> bool {
        // A call to `memcmp` takes longer than these few bytes.
        let is_it = |known: &Counted| {
            usize::from(known.len) == value.len()
                && known.bytes.iter().zip(value).all(|(a, b)| a == b)
        };
        let Some(at) = self.0.iter().position(is_it) else {
            return self.insert(value, count);
        };
        self.0[at].count = self.0[at].count.saturating_add(count);
        if at > 0 && self.0[at].count > self.0[at - 1].count {
            self.0.swap(at, at - 1);
        }
        true
    }

    fn insert(&mut self, value: &[u8], count: u64) -> bool {
        let digits = || value.iter().filter(|byte| byte.is_ascii_digit()).count();
        let fits = self.0.len() < MOST_VALUES && value.len() <= LONGEST && digits() <= MOST_DIGITS;
        if fits {
            let (mut bytes, len) = ([0; LONGEST], value.len() as u8);
            bytes[..value.len()].copy_from_slice(value);
            self.0.push(Counted { count, len, bytes });
        }
        fits
    }

    /// Takes in `other`, and says what [`add`](Self::add) does.
    pub fn join(&mut self, other: &Self) -> bool {
        other.0.iter().all(|one| self.add(one.text(), one.count))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    fn has(&self, value: &Counted) -> bool {
        self.0.iter().any(|known| known.text() == value.text())
    }

    fn records(&self, has_it: impl Fn(&Counted) -> bool) -> u64 {
        let counts = self.0.iter().filter(|one| has_it(one));
        counts.fold(0, |sum, one| sum.saturating_add(one.count))
    }

    fn sorted(&self) -> Vec<&Counted> {
        let mut sorted: Vec<_> = self.0.iter().collect();
        sorted.sort_by_key(|one| (std::cmp::Reverse(one.count), one.text()));
        sorted
    }

    /// Those of these values that `earlier` lacks and that are news.
    pub fn beyond(&self, earlier: &Self, trial: Trial<'_>) -> Vec<NewValue> {
        let (before, after) = (earlier.records(|_| true), self.records(|_| true));
        let is_closed = before > 0 && earlier.records(|one| one.count == 1) * CLOSED <= before;
        if !is_closed || self.0.iter().all(|one| earlier.has(one)) {
            return Vec::new();
        }
        let all = || earlier.0.iter().chain(&self.0);
        let is_named = |flags| is_named(trial.field, flags);
        let is_http = all().all(|one| matches!(one.number(), Some(100..600)))
            && earlier.0.iter().any(|one| one.text() == b"200")
            && !is_named(cues::UNIT);
        let goes_on = earlier.records(|one| !self.has(one)) <= before / CLOSED;
        let is_choice = !trial.is_in_header
            && goes_on
            && !is_named(cues::NAMING | cues::UNIT)
            && all().all(|one| may_be_choice(one.text()))
            && !are_counts(all());
        let later_share = after as f64 / (before as f64 + after as f64);
        let is_news = |one: &&Counted| {
            let is_no_luck = later_share.powf(one.count as f64) <= trial.significance;
            match is_http {
                true if is_named(cues::OUTCOME) || goes_on && (is_choice || earlier.len() > 1) => {
                    one.number() >= Some(500) || is_no_luck
                }
                _ if is_named(cues::OUTCOME) => true,
                _ => is_choice && (is_no_luck || one.words().any(|w| cues::is(w, cues::FAILURE))),
            }
        };
        let text = |one: &Counted| to_text(one.text()).into_owned();
        let shown = |one: &Counted| NewValue {
            field: trial.field.to_owned(),
            value: text(one),
            records: one.count,
            earlier: earlier.sorted().into_iter().map(text).collect(),
        };
        let unseen = self.sorted().into_iter().filter(|one| !earlier.has(one));
        unseen.filter(is_news).map(shown).collect()
    }
}

/// Whether a key or a word, such as `exitCode`, says that an outcome follows.
pub(super) fn names_outcome(word: &[u8]) -> bool {
    is_named(&naming::from_word(word), cues::OUTCOME)
}

fn is_named(field: &str, flags: u32) -> bool {
    field
        .split('_')
        .any(|word| cues::is(word.as_bytes(), flags))
}

/// Whether `value` looks like one of an enumeration: words, or a code of three digits.
pub(super) fn may_be_choice(value: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || b"_- ".contains(byte);
    matches!(value, [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9']) || value.iter().all(is_letter)
}

/// Whether `values` are numbers that fill most of their range, as those of a counter do.
fn are_counts<'a>(values: impl Iterator<Item = &'a Counted>) -> bool {
    let numbers: BTreeSet<i64> = values.filter_map(Counted::number).collect();
    let range = numbers.first().zip(numbers.last());
    range.is_some_and(|(least, greatest)| greatest - least < 2 * numbers.len() as i64)
}
