//! A stop rule for any learner.

use super::{Assumptions, Claim, Guarantee, Observation, Rule, StopRule};
use crate::{MixtureModel, Probability, Step, bounds};

/// Stops once one guess has covered enough random examples in a row.
///
/// Attempt j freezes the guess and tests each example *before* learning from it. It passes after
/// ⌈ln δⱼ / ln(1 − ε)⌉ covered examples, where δⱼ = δ / (j (j + 1)). A guess that misses ε or more
/// passes with probability at most δⱼ, and these sum to δ.
///
/// The promise is about the frozen guess: generalising after the stop voids it.
#[derive(Clone, Debug, PartialEq)]
pub struct Coverage {
    epsilon: Probability,
    delta: Probability,
    mixture: Option<MixtureModel>,
    attempt: u64,
    run: u64,
    needed: u64,
}

impl Coverage {
    /// A rule that certifies a miss rate of at most `epsilon`, with risk `delta`.
    pub fn new(epsilon: Probability, delta: Probability) -> Self {
        Self {
            epsilon,
            delta,
            mixture: None,
            attempt: 1,
            run: 0,
            needed: bounds::coverage_run(epsilon, delta, 1) as u64,
        }
    }

    /// A rule that certifies [`LeastCovers`](crate::learners::LeastCovers) as exactly right. That
    /// learner never exceeds the target, and a guess that misses anything misses the model's gap.
    pub fn exact(model: MixtureModel, delta: Probability) -> Self {
        Self {
            mixture: Some(model),
            ..Self::new(model.gap(), delta)
        }
    }

    /// Takes note of whether the frozen guess covered an example, and says whether to stop.
    /// "Unknown" is a miss. A miss starts the next attempt, whose guess may be another.
    pub fn record(&mut self, covered: bool) -> bool {
        if covered {
            self.run += 1;
        } else {
            self.restart();
        }
        self.run >= self.needed
    }

    /// Starts the next attempt. Call it on swapping the guess other than right after a miss.
    pub fn restart(&mut self) {
        self.attempt += 1;
        self.run = 0;
        self.needed = bounds::coverage_run(self.epsilon, self.delta, self.attempt) as u64;
    }

    /// The number of the current attempt, from 1.
    pub fn attempt(&self) -> u64 {
        self.attempt
    }

    /// The covered examples in a row that the current attempt still needs.
    pub fn remaining(&self) -> u64 {
        self.needed.saturating_sub(self.run)
    }

    /// The miss rate certified so far. With probability 1 − δ it holds at all times at once.
    pub fn miss_rate(&self) -> f64 {
        bounds::miss_rate(self.delta, self.attempt, self.run)
    }
}

impl StopRule for Coverage {
    fn observe(&mut self, seen: Observation) -> bool {
        match seen.covered {
            // The first attempt begins with the first guess.
            None if self.run == 0 => false,
            covered => self.record(covered == Some(true) && seen.step == Step::Kept),
        }
    }

    fn guarantee(&self) -> Guarantee {
        let (rule, claim, assumptions) = match self.mixture {
            Some(model) => (Rule::Mixture, Claim::Exact, Assumptions::Mixture(model)),
            None => (
                Rule::Coverage,
                Claim::MissesAtMost(self.epsilon),
                Assumptions::None,
            ),
        };
        Guarantee {
            rule,
            claim,
            delta: self.delta,
            assumptions,
        }
    }
}
