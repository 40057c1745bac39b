//! Stop rules that watch the guesses of the Lange–Wiehagen learner.

use super::{Assumptions, Claim, Guarantee, Observation, Rule, StopRule};
use crate::bounds::{self, patterns};
use crate::{PatternModel, Probability, Step};

fn exact(rule: Rule, delta: Probability, assumptions: Assumptions) -> Guarantee {
    Guarantee {
        rule,
        claim: Claim::Exact,
        delta,
        assumptions,
    }
}

/// Theorem 11: takes the guess's length as a bound on the number of variables, so its cost is
/// exponential in that length.
#[derive(Clone, Debug, PartialEq)]
pub struct Theorem11 {
    model: PatternModel,
    delta: Probability,
    examples: u64,
    /// Theorem 8's bound for the guess's length. It freezes once the count has reached it.
    expected: f64,
    size: Option<f64>,
}

impl Theorem11 {
    /// A rule with risk `delta`.
    pub fn new(model: PatternModel, delta: Probability) -> Self {
        Self {
            model,
            delta,
            examples: 0,
            expected: f64::INFINITY,
            size: None,
        }
    }
}

impl StopRule for Theorem11 {
    fn observe(&mut self, seen: Observation) -> bool {
        self.examples += 1;
        let examples = self.examples as f64;
        if self.size.is_none() {
            if seen.step == Step::Changed {
                self.expected = patterns::theorem_8(self.model, seen.pattern_length);
            }
            if examples >= self.expected {
                self.size = Some(bounds::theorem_6(self.expected, self.delta));
            }
        }
        self.size.is_some_and(|size| examples >= size)
    }

    fn guarantee(&self) -> Guarantee {
        exact(
            Rule::Theorem11,
            self.delta,
            Assumptions::Pattern(self.model),
        )
    }
}

/// Stops once enough words as long as the guess have left it unchanged.
///
/// It assumes no more than [`Theorem11`], and its cost does not depend on the pattern's length.
/// Longer words neither count nor reset the count. See [`patterns::confirmations`].
#[derive(Clone, Debug, PartialEq)]
pub struct Confirmation {
    model: PatternModel,
    delta: Probability,
    guesses: u64,
    remaining: u64,
}

impl Confirmation {
    /// A rule with risk `delta`.
    pub fn new(model: PatternModel, delta: Probability) -> Self {
        Self {
            model,
            delta,
            guesses: 0,
            remaining: u64::MAX,
        }
    }
}

impl StopRule for Confirmation {
    fn observe(&mut self, seen: Observation) -> bool {
        if seen.step == Step::Changed {
            self.guesses += 1;
            self.remaining =
                patterns::confirmations(self.model, seen.variables, self.guesses, self.delta)
                    as u64;
        } else if seen.word_length == seen.pattern_length {
            self.remaining = self.remaining.saturating_sub(1);
        }
        self.remaining == 0
    }

    fn guarantee(&self) -> Guarantee {
        exact(
            Rule::Confirmation,
            self.delta,
            Assumptions::Pattern(self.model),
        )
    }
}

/// For a pattern with exactly k variables: stops once a shortest word has probably appeared and
/// the guess has k variables. If k is overstated it may never stop.
#[derive(Clone, Debug, PartialEq)]
pub struct KnownVariables {
    model: PatternModel,
    variables: usize,
    delta: Probability,
    remaining: u64,
}

impl KnownVariables {
    /// A rule with risk `delta`. It makes no use of the model's β.
    pub fn new(model: PatternModel, variables: usize, delta: Probability) -> Self {
        Self {
            model,
            variables,
            delta,
            remaining: patterns::until_shortest(model, variables, delta) as u64,
        }
    }
}

impl StopRule for KnownVariables {
    fn observe(&mut self, seen: Observation) -> bool {
        self.remaining = self.remaining.saturating_sub(1);
        self.remaining == 0 && seen.variables == self.variables
    }

    fn guarantee(&self) -> Guarantee {
        let assumptions = Assumptions::PatternWith(self.model, self.variables);
        exact(Rule::KnownVariables, self.delta, assumptions)
    }
}
