//! The most common values of a field, in bounded memory.
//!
//! When the counters run out, the rarer half are dropped. A value that comes back may have been
//! missed that often, so its count is a lower bound, and is marked as one.

use serde::{Serialize, Serializer};
use tellset_mine::summary::sketch::{Counter, Quantiles, Sketch};
use tellset_text::grammar::secrets::{MASK, Secrets};

use super::examples::excerpt;

const LONGEST_VALUE: usize = 160;
const SHOWN: usize = 8;
/// Enough to notice when a field of ids begins to repeat one, and few enough to stay in the cache.
const COUNTERS_FOR_IDS: usize = 32;

/// The range of a field whose values are all numbers with the same unit.
#[derive(Clone, Serialize)]
struct Numbers {
    least: f64,
    greatest: f64,
    sum: f64,
    #[serde(rename = "median", serialize_with = "median")]
    quantiles: Quantiles,
    unit: String,
}

fn median<S: Serializer>(quantiles: &Quantiles, to: S) -> Result<S::Ok, S::Error> {
    quantiles.at(0.5).serialize(to)
}

#[derive(Default)]
pub(super) struct FieldValues {
    sketch: Sketch,
    /// Whether no value had come thrice when counters were last dropped.
    are_ids: bool,
    /// Short values that are yet to be counted, each after its length.
    pending: Vec<u8>,
    total: u64,
    secrets: Secrets,
    numbers: Option<Numbers>,
}

impl FieldValues {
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

    /// Ends the counting, and says how the values are to be shown.
    pub fn finish(&mut self, most_counters: usize, secrets: Secrets) {
        self.flush(most_counters);
        self.secrets = secrets;
    }

    /// Counts all that was added. One field's values in a row find its counters in the cache.
    fn flush(&mut self, most_counters: usize) {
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
        if !self.sketch.count(value, 1) {
            if self.sketch.counters().len()
                >= if self.are_ids {
                    most_counters.min(COUNTERS_FOR_IDS)
                } else {
                    most_counters
                }
            {
                self.sketch.drop_rarer_half();
                self.are_ids = self
                    .sketch
                    .counters()
                    .iter()
                    .all(|counter| counter.count < 3);
            }
            self.sketch.insert(value, 1);
        }
    }

    /// The values as they are shown, the most common first. Those that then read alike are one.
    fn top(&self) -> Vec<(String, u64, bool)> {
        let shown = |counter: &Counter| {
            let text = self.secrets.shown(&counter.text);
            excerpt(
                &text,
                text.len() + counter.len - counter.text.len(),
                LONGEST_VALUE,
            )
        };
        let mut top = Vec::<(String, u64, bool)>::new();
        for counter in self.sketch.ranked() {
            let text = shown(counter);
            match top
                .iter()
                .position(|known| known.0 == text && text.contains(MASK))
            {
                Some(at) => top[at] = (text, top[at].1 + counter.count, self.sketch.is_exact()),
                None if top.len() < SHOWN => top.push((text, counter.count, counter.missed == 0)),
                None if top.iter().any(|known| known.0.contains(MASK)) => {}
                None => break,
            }
        }
        top.sort_by_key(|value| std::cmp::Reverse(value.1));
        top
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
            quantiles: Quantiles::default(),
            unit: unit.to_owned(),
        });
        numbers.least = numbers.least.min(number);
        numbers.greatest = numbers.greatest.max(number);
        numbers.sum += number;
        numbers.quantiles.add(number);
        // Some processors are slow to compare empty strings with `memcmp`.
        if !numbers.unit.bytes().eq(unit.bytes()) {
            self.numbers = None;
        }
    }
}

/// Longer numbers are ids or cards, and a float would not hold them.
fn number_and_unit(value: &[u8]) -> Option<(f64, &str)> {
    if matches!(value.len(), 1..=13) && value.iter().all(u8::is_ascii_digit) {
        let append = |number: i64, digit: &u8| 10 * number + i64::from(digit - b'0');
        return Some((value.iter().fold(0, append) as f64, ""));
    }
    let text = str::from_utf8(value).ok()?;
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[number.len()..];
    let number: f64 = number.trim_end().parse().ok()?;
    (number.abs() < 1e13 && unit.len() <= 12).then_some((number, unit))
}

#[derive(Serialize)]
struct Shown<'a> {
    total: u64,
    /// Unknown once counters have been dropped.
    distinct: Option<usize>,
    /// Each value, its count, and whether that is exact.
    top: Vec<(String, u64, bool)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    numbers: &'a Option<Numbers>,
}

impl Serialize for FieldValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut top = self.top();
        // Of values that never repeat, a few give the idea.
        let has_repeats = top.first().is_some_and(|first| first.1 > 1);
        top.truncate(if has_repeats { SHOWN } else { 3 });
        Shown {
            total: self.total,
            distinct: self
                .sketch
                .is_exact()
                .then_some(self.sketch.counters().len()),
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
        let (mut values, mut truth) = (FieldValues::default(), HashMap::<String, u64>::default());
        for step in 0..20_000 {
            let value = match random.random_range(0..10) {
                0..2 => "steady".to_owned(),
                2..7 if step > 15_000 => "flood".to_owned(),
                _ => format!("id{}", random.random_range(0..3000)),
            };
            values.add(value.as_bytes(), 32);
            *truth.entry(value).or_default() += 1;
            assert!(values.sketch.counters().len() <= 32);
        }
        values.flush(32);
        for counter in values.sketch.counters() {
            let bracket = counter.count..=counter.count + counter.missed;
            let text = String::from_utf8_lossy(&counter.text);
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
