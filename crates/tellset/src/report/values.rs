//! The most common values of a field, in bounded memory.
//!
//! When the counters run out, the rarer half are dropped. A value that comes back may have been
//! missed that often, so its count is a lower bound, and is marked as one.

use std::borrow::Cow;

use hashbrown::HashTable;
use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use super::examples::excerpt;
use crate::template::to_inert_text;

const LONGEST_VALUE: usize = 160;
const SHOWN: usize = 8;
/// Enough to notice when a field of ids begins to repeat one, and few enough to stay in the cache.
const COUNTERS_FOR_IDS: usize = 32;

struct Counter {
    hash: u64,
    count: u64,
    /// How often the value may have been seen before it got this counter.
    missed: u64,
    text: Box<[u8]>,
}

/// The range of a field whose values are all numbers with the same unit.
#[derive(Clone, Serialize)]
struct Numbers {
    least: f64,
    greatest: f64,
    sum: f64,
    unit: String,
}

#[derive(Default)]
pub(super) struct Values {
    counters: Vec<Counter>,
    /// Where `counters` has each hash.
    places: HashTable<u16>,
    /// Whether no value had come thrice when counters were last dropped.
    are_ids: bool,
    /// Short values that are yet to be counted, each after its length.
    pending: Vec<u8>,
    total: u64,
    /// No value without a counter has been seen more often.
    missed: u64,
    numbers: Option<Numbers>,
}

impl Values {
    pub fn add(&mut self, value: &[u8], most_counters: usize) {
        match u8::try_from(value.len()) {
            Ok(length) if usize::from(length) < most_counters => {
                self.pending.push(length);
                self.pending.extend_from_slice(value);
            }
            _ => self.count(value, most_counters),
        }
        if self.pending.len() > 2 * most_counters {
            self.flush(most_counters);
        }
    }

    /// Counts all that was added. One field's values in a row find its counters in the cache.
    pub fn flush(&mut self, most_counters: usize) {
        let mut pending = std::mem::take(&mut self.pending);
        let mut rest = &pending[..];
        while let Some((&length, after)) = rest.split_first() {
            let value;
            (value, rest) = after.split_at(length.into());
            self.count(value, most_counters);
        }
        pending.clear();
        self.pending = pending;
    }

    fn count(&mut self, value: &[u8], most_counters: usize) {
        self.add_number(value);
        self.total += 1;
        let hash = xxh3_64(value);
        let is_its = |&at: &u16| self.counters[usize::from(at)].hash == hash;
        if let Some(&at) = self.places.find(hash, is_its) {
            self.counters[usize::from(at)].count += 1;
        } else {
            if self.counters.len() >= most_counters
                || self.are_ids && self.counters.len() >= COUNTERS_FOR_IDS
            {
                self.drop_rarer_half();
            }
            let counter = Counter {
                hash,
                count: 1,
                missed: self.missed,
                text: match value.len() {
                    ..=LONGEST_VALUE => value.into(),
                    _ => excerpt(value, LONGEST_VALUE).into_bytes().into(),
                },
            };
            self.counters.push(counter);
            self.index(self.counters.len() - 1);
        }
    }

    fn index(&mut self, at: usize) {
        let hash = |&at: &u16| self.counters[usize::from(at)].hash;
        self.places
            .insert_unique(self.counters[at].hash, at as u16, hash);
    }

    fn drop_rarer_half(&mut self) {
        let rank = |counter: &Counter| (counter.count + counter.missed, counter.hash);
        let mut ranks: Vec<_> = self.counters.iter().map(rank).collect();
        let middle = ranks.len() / 2;
        let median = *ranks.select_nth_unstable(middle).1;
        self.counters.retain(|counter| rank(counter) > median);
        self.missed = self.missed.max(median.0);
        self.are_ids = self.counters.iter().all(|counter| counter.count < 3);
        self.places.clear();
        (0..self.counters.len()).for_each(|at| self.index(at));
    }

    fn add_number(&mut self, value: &[u8]) {
        if self.total > 0 && self.numbers.is_none() {
            return;
        }
        let Some((number, unit)) = number_and_unit(value) else {
            self.numbers = None;
            return;
        };
        let numbers = self.numbers.get_or_insert_with(|| Numbers {
            least: number,
            greatest: number,
            sum: 0.0,
            unit: unit.to_owned(),
        });
        numbers.least = numbers.least.min(number);
        numbers.greatest = numbers.greatest.max(number);
        numbers.sum += number;
        // Some processors are slow to compare empty strings with `memcmp`.
        if !numbers.unit.bytes().eq(unit.bytes()) {
            self.numbers = None;
        }
    }
}

/// Longer numbers are ids, and a float would not hold them.
fn number_and_unit(value: &[u8]) -> Option<(f64, &str)> {
    if matches!(value.len(), 1..=15) && value.iter().all(u8::is_ascii_digit) {
        let append = |number: i64, digit: &u8| 10 * number + i64::from(digit - b'0');
        return Some((value.iter().fold(0, append) as f64, ""));
    }
    let text = str::from_utf8(value).ok()?;
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[number.len()..];
    let number: f64 = number.trim_end().parse().ok()?;
    (number.abs() < 1e15 && unit.len() <= 12).then_some((number, unit))
}

#[derive(Serialize)]
struct Shown<'a> {
    total: u64,
    /// Unknown once counters have been dropped.
    distinct: Option<usize>,
    /// Each value, its count, and whether that is exact.
    top: Vec<(Cow<'a, str>, u64, bool)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    numbers: &'a Option<Numbers>,
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut top: Vec<_> = (self.counters.iter())
            .map(|counter| {
                (
                    to_inert_text(&counter.text),
                    counter.count,
                    counter.missed == 0,
                )
            })
            .collect();
        top.sort_unstable_by(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0)));
        // Of values that never repeat, a few give the idea.
        let has_repeats = top.first().is_some_and(|first| first.1 > 1);
        top.truncate(if has_repeats { SHOWN } else { 3 });
        Shown {
            total: self.total,
            distinct: (self.missed == 0).then_some(self.counters.len()),
            top,
            numbers: &self.numbers,
        }
        .serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn counts_bracket_the_truth_and_a_late_flood_is_found() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let (mut values, mut truth) = (Values::default(), HashMap::<String, u64>::default());
        for step in 0..20_000 {
            let value = match random.random_range(0..10) {
                0..2 => "steady".to_owned(),
                2..7 if step > 15_000 => "flood".to_owned(),
                _ => format!("id{}", random.random_range(0..3000)),
            };
            values.add(value.as_bytes(), 32);
            *truth.entry(value).or_default() += 1;
            assert!(values.counters.len() <= 32);
        }
        values.flush(32);
        for counter in values.counters.iter() {
            let bracket = counter.count..=counter.count + counter.missed;
            let text = to_inert_text(&counter.text);
            assert!(bracket.contains(&truth[&*text]), "{text}");
        }
        let shown = serde_json::to_value(&values).unwrap();
        assert_eq!(
            shown["top"][0],
            serde_json::json!(["steady", truth["steady"], true])
        );
        assert_eq!(shown["top"][1][0], "flood");
        assert!(shown["distinct"].is_null());
    }
}
