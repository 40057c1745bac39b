//! Finds the new values of fields that have only a few, such as a first status 502.
//!
//! Most fields that look closed in one run are not: a process id, a port, a counter. So a value is
//! news only where the field tells an outcome, or where the old values go on beside it and chance
//! is ruled out.

use std::collections::BTreeSet;

use serde::Serialize;
use tellset_mine::summary::choices::{is_named, may_be_choice};
use tellset_mine::summary::sketch::{Counter, Sketch};
use tellset_text::grammar::{cues, to_text};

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

fn number(value: &Counter) -> Option<i64> {
    str::from_utf8(&value.text).ok()?.parse().ok()
}

fn tells_failure(value: &Counter) -> bool {
    value
        .text
        .split(|byte| !byte.is_ascii_alphanumeric())
        .any(|word| cues::is(word, cues::FAILURE))
}

fn records(values: &Sketch, has_it: impl Fn(&Counter) -> bool) -> u64 {
    let counts = values.counters().iter().filter(|one| has_it(one));
    counts.fold(0, |sum, one| sum.saturating_add(one.count))
}

/// What it takes for an unseen value to be news.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub field: &'a str,
    /// Whether the field is the header's, where threads and hosts come and go.
    pub is_in_header: bool,
    /// The greatest chance, for one value, that all its records fell on the later side by luck.
    pub significance: f64,
}

/// Those of the `later` values that `earlier` lacks and that are news.
pub(super) fn news(earlier: &Sketch, later: &Sketch, trial: Trial<'_>) -> Vec<NewValue> {
    let (before, after) = (records(earlier, |_| true), records(later, |_| true));
    let is_closed = before > 0 && records(earlier, |one| one.count == 1) * CLOSED <= before;
    if !is_closed || later.counters().iter().all(|one| earlier.has(&one.text)) {
        return Vec::new();
    }
    let all = || earlier.counters().iter().chain(later.counters());
    let is_named = |flags| is_named(trial.field, flags);
    let is_http = all().all(|one| matches!(number(one), Some(100..600)))
        && earlier.counters().iter().any(|one| *one.text == *b"200")
        && !is_named(cues::UNIT);
    let goes_on = records(earlier, |one| !later.has(&one.text)) <= before / CLOSED;
    let is_choice = !trial.is_in_header
        && goes_on
        && !is_named(cues::NAMING | cues::UNIT)
        && all().all(|one| may_be_choice(&one.text))
        && !are_counts(all());
    let later_share = after as f64 / (before as f64 + after as f64);
    let is_news = |one: &&Counter| {
        let is_no_luck = later_share.powf(one.count as f64) <= trial.significance;
        match is_http {
            true if is_named(cues::OUTCOME)
                || goes_on && (is_choice || earlier.counters().len() > 1) =>
            {
                number(one) >= Some(500) || is_no_luck
            }
            _ if is_named(cues::OUTCOME) => true,
            _ => is_choice && (is_no_luck || tells_failure(one)),
        }
    };
    let text = |one: &Counter| to_text(&one.text).into_owned();
    let shown = |one: &Counter| NewValue {
        field: trial.field.to_owned(),
        value: text(one),
        records: one.count,
        earlier: earlier.ranked().into_iter().map(text).collect(),
    };
    let unseen = later
        .ranked()
        .into_iter()
        .filter(|one| !earlier.has(&one.text));
    unseen.filter(is_news).map(shown).collect()
}

/// Whether `values` are numbers that fill most of their range, as those of a counter do.
fn are_counts<'a>(values: impl Iterator<Item = &'a Counter>) -> bool {
    let numbers: BTreeSet<i64> = values.filter_map(number).collect();
    let range = numbers.first().zip(numbers.last());
    range.is_some_and(|(least, greatest)| greatest - least < 2 * numbers.len() as i64)
}
