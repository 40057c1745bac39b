//! Tests whether a statement has become more or less common than the others.
//!
//! If its rate is unchanged, each of its records is in the later log with one probability, which
//! the other statements reveal. So its later count is binomial, given its total.

use std::fmt;

use serde::Serialize;

use super::{Statement, Status};
use crate::error::{Result, SettingFault};

/// When a change of rate is reported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thresholds {
    /// The chance of reporting any change where there is none, if records are independent.
    pub significance: f64,
    /// The least factor, up or down, that is worth reporting. In a large log the smallest change
    /// is significant.
    pub min_factor: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            significance: 0.01,
            min_factor: 1.5,
        }
    }
}

impl Thresholds {
    pub(super) fn check(&self) -> Result<()> {
        let fault = if !(self.significance > 0.0 && self.significance < 1.0) {
            SettingFault::Significance
        } else if !(1.0..).contains(&self.min_factor) {
            SettingFault::MinFactor
        } else {
            return Ok(());
        };
        Err(fault.into())
    }
}

/// A significant change of rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RateChange {
    /// The later count, over what it would be had it kept in step with the other statements.
    pub factor: f64,
    /// An upper bound on the p-value, after Holm's correction for the number of statements.
    pub p_value: f64,
}

/// As in `×3.2` or `÷14`.
impl fmt::Display for RateChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.factor < 1.0 { '÷' } else { '×' };
        let spread = spread(self.factor);
        write!(f, "{sign}{spread:.*}", usize::from(spread < 10.0))
    }
}

pub(super) fn mark_changes(statements: &mut [Statement], thresholds: &Thresholds) {
    let is_shared = |statement: &&mut Statement| statement.before > 0 && statement.after > 0;
    let mut shared: Vec<&mut Statement> = statements.iter_mut().filter(is_shared).collect();
    let counts: Vec<_> = shared
        .iter()
        .map(|statement| (statement.before as f64, statement.after as f64))
        .collect();
    let growth = usual_growth(&counts);
    let p_values = counts.iter().map(|&counts| p_value(counts, growth));
    let mut tests: Vec<(f64, usize)> = p_values.zip(0..).collect();
    tests.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut p_value = 0.0f64;
    for (rank, &(uncorrected, index)) in tests.iter().enumerate() {
        p_value = p_value.max(uncorrected * (tests.len() - rank) as f64);
        let factor = ratio(counts[index]) / growth;
        if p_value <= thresholds.significance && spread(factor) >= thresholds.min_factor {
            shared[index].rate = Some(RateChange { factor, p_value });
            shared[index].status = Status::Changed;
        }
    }
}

fn ratio((before, after): (f64, f64)) -> f64 {
    after / before
}

fn spread(factor: f64) -> f64 {
    factor.max(1.0 / factor)
}

/// By how much the count of an ordinary statement has grown. The ratio of the totals will not do:
/// one flood would make every other statement look rarer.
fn usual_growth(counts: &[(f64, f64)]) -> f64 {
    /// Statements this close to the median are pooled, for a steadier figure.
    const NEAR: f64 = 1.5;
    // About the inverse of the ratio's standard error.
    let weight = |&(before, after): &(f64, f64)| (before * after / (before + after)).sqrt();
    let mut sorted = counts.to_vec();
    sorted.sort_by(|a, b| ratio(*a).total_cmp(&ratio(*b)));
    let mut rest = sorted.iter().map(weight).sum::<f64>() / 2.0;
    let median = sorted.iter().find(|counts| {
        rest -= weight(counts);
        rest <= 0.0
    });
    let median = median.copied().map_or(1.0, ratio);
    let is_ordinary = |counts: &&(f64, f64)| {
        spread(ratio(**counts) / median) <= NEAR || p_value(**counts, median) > 0.01
    };
    let ordinary = counts.iter().filter(is_ordinary);
    ratio(ordinary.fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1)))
}

/// Chernoff's bound on both tails of the binomial: valid at any count, and it cannot overflow.
fn p_value((before, after): (f64, f64), growth: f64) -> f64 {
    let expected_before = (before + after) / (1.0 + growth);
    let surprise = |seen: f64, expected: f64| seen * (seen / expected).ln();
    2.0 * (-surprise(before, expected_before) - surprise(after, expected_before * growth)).exp()
}
