//! How many examples learning takes.
//!
//! N counts the examples up to and including the last mind change. Counts are `f64`, because the
//! paper's reach 10³¹ and more; one beyond that type's range is infinity.

pub mod conjunctions;
pub mod patterns;

use crate::Probability;

/// ⌈`value`⌉, except that rounding noise just above a whole number does not add one.
fn ceil(value: f64) -> f64 {
    let nearest = value.round();
    match (value - nearest).abs() <= 1e-13 * nearest.abs() {
        true => nearest,
        false => value.ceil(),
    }
}

/// The least n ≥ 1 at which `enough` holds, given that it holds from then on.
fn least(enough: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (0.0, 1.0_f64);
    while high.is_finite() && !enough(high) {
        (low, high) = (high, 2.0 * high);
    }
    loop {
        let middle = (low + (high - low) / 2.0).floor();
        if middle <= low || middle >= high {
            return high;
        }
        if enough(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
}

/// The trials after which an event of probability `chance` has failed to happen with probability
/// at most `risk`. At least one.
fn trials(chance: f64, risk: f64) -> f64 {
    ceil(risk.ln() / (-chance).ln_1p()).max(1.0)
}

/// The share of the risk δ that goes to attempt j ≥ 1: δ / (j (j + 1)). The shares sum to δ.
fn risk_of_attempt(delta: Probability, attempt: u64) -> f64 {
    let j = attempt.max(1) as f64;
    delta.get() / (j * (j + 1.0))
}

/// Markov's inequality: ⌈E / δ⌉ examples suffice for any learner with E\[N\] ≤ `expected`.
pub fn markov(expected: f64, delta: Probability) -> f64 {
    ceil(expected / delta.get())
}

/// Theorem 6: for a conservative, rearrangement-independent learner, Pr(N ≥ 2 t E\[N\]) ≤ 2⁻ᵗ.
pub fn theorem_6_tail(t: u32) -> f64 {
    0.5_f64.powf(t.into())
}

/// Theorem 6 as a sample size: ⌈2 γ E⌉ with γ = ⌈log₂(1/δ)⌉.
pub fn theorem_6(expected: f64, delta: Probability) -> f64 {
    ceil(2.0 * ceil(-delta.get().log2()) * expected)
}

/// The covered examples in a row that attempt j needs to certify a miss rate below `epsilon`.
pub fn coverage_run(epsilon: Probability, delta: Probability, attempt: u64) -> f64 {
    trials(epsilon.get(), risk_of_attempt(delta, attempt))
}

/// The miss rate that a `run` of covered examples in attempt j certifies. With probability 1 − δ
/// the bound holds at all times at once.
pub fn miss_rate(delta: Probability, attempt: u64, run: u64) -> f64 {
    -(risk_of_attempt(delta, attempt).ln() / run as f64).exp_m1()
}
