//! Seeded random words and bit strings.

use rand::{RngExt, SeedableRng};

use crate::parameters::require;
use crate::{Monomial, ParameterError, Pattern, PatternModel, Probability, Symbol, Term};

/// The source of randomness. A seed gives the same examples on every platform.
pub type Random = rand_pcg::Pcg64Mcg;

/// The source of randomness for `seed`.
pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// A product distribution on a pattern's words: each variable gets an independent random value.
#[derive(Clone, Debug)]
pub struct Substitutions<S> {
    alphabet: Vec<S>,
    /// The running sums of the letters' probabilities, unless all are equal.
    cumulative: Option<Vec<f64>>,
    alpha: f64,
    beta: f64,
    long_value: Option<Vec<S>>,
}

impl<S: Symbol> Substitutions<S> {
    /// The paper's uniform distribution: a value u has probability (2 |A|)^−|u|.
    pub fn uniform(alphabet: Vec<S>) -> Result<Self, ParameterError> {
        Self::product(alphabet, 0.5)
    }

    /// Equally likely letters, and values that end after each letter with probability `alpha`.
    pub fn product(alphabet: Vec<S>, alpha: f64) -> Result<Self, ParameterError> {
        let mut seen = std::collections::BTreeSet::new();
        let repeats = alphabet
            .iter()
            .filter(|letter| !seen.insert(*letter))
            .count();
        require(
            repeats == 0,
            "the number of repeated letters in the alphabet",
            "0",
            repeats,
        )?;
        require(
            alphabet.len() >= 2,
            "the alphabet's size",
            "at least 2",
            alphabet.len(),
        )?;
        // The mean length of a value is 1 / alpha.
        require(
            (1e-6..=1.0).contains(&alpha),
            "alpha",
            "between 0.000001 and 1",
            alpha,
        )?;
        Ok(Self {
            beta: 1.0 / alphabet.len() as f64,
            alphabet,
            cumulative: None,
            alpha,
            long_value: None,
        })
    }

    /// Draws the letters in proportion to `weights`, one for each.
    pub fn with_weights(mut self, weights: &[f64]) -> Result<Self, ParameterError> {
        let one_each = weights.len() == self.alphabet.len();
        require(
            one_each,
            "the number of weights",
            "the alphabet's size",
            weights.len(),
        )?;
        let total: f64 = weights.iter().sum();
        for weight in weights {
            require(
                *weight > 0.0 && total.is_finite(),
                "a weight",
                "a positive number",
                weight,
            )?;
        }
        let shares = weights.iter().map(|weight| weight / total);
        self.beta = shares.clone().map(|share| share * share).sum();
        let sums = shares.scan(0.0, |sum, share| {
            *sum += share;
            Some(*sum)
        });
        self.cumulative = Some(sums.take(weights.len() - 1).collect());
        Ok(self)
    }

    /// Makes every value longer than one letter equal to `value`, which misleads naive stop rules.
    pub fn with_long_value(mut self, value: Vec<S>) -> Result<Self, ParameterError> {
        require(
            value.len() >= 2,
            "the long value's length",
            "at least 2",
            value.len(),
        )?;
        self.long_value = Some(value);
        Ok(self)
    }

    /// The true α and β. It fails only if one letter has all the weight, up to rounding.
    pub fn model(&self) -> Result<PatternModel, ParameterError> {
        PatternModel::new(self.alpha, self.beta)
    }

    /// The mean length of the words that `pattern` gives.
    pub fn mean_length(&self, pattern: &Pattern<S>) -> f64 {
        let value = match &self.long_value {
            Some(long) => self.alpha + (1.0 - self.alpha) * long.len() as f64,
            None => 1.0 / self.alpha,
        };
        let constants = pattern.constants();
        constants as f64 + (pattern.len() - constants) as f64 * value
    }

    /// A random word of `pattern`.
    pub fn word(&self, pattern: &Pattern<S>, random: &mut Random) -> Vec<S> {
        let mut word = Vec::with_capacity(2 * pattern.len());
        let mut spans = Vec::with_capacity(pattern.variables());
        for term in pattern.terms() {
            match term {
                Term::Constant(symbol) => word.push(symbol.clone()),
                Term::Variable(number) if *number == spans.len() => {
                    let start = word.len();
                    self.push_value(&mut word, random);
                    spans.push(start..word.len());
                }
                Term::Variable(number) => word.extend_from_within(spans[*number].clone()),
            }
        }
        word
    }

    fn push_value(&self, word: &mut Vec<S>, random: &mut Random) {
        while !random.random_bool(self.alpha) {
            if let Some(long) = &self.long_value {
                return word.extend_from_slice(long);
            }
            word.push(self.letter(random));
        }
        word.push(self.letter(random));
    }

    fn letter(&self, random: &mut Random) -> S {
        let index = match &self.cumulative {
            Some(sums) => {
                let draw: f64 = random.random();
                sums.partition_point(|sum| *sum <= draw)
            }
            None => random.random_range(0..self.alphabet.len()),
        };
        self.alphabet[index].clone()
    }
}

/// Bit strings whose bits are independent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bits {
    one: Probability,
}

impl Bits {
    /// Fair bits.
    pub const UNIFORM: Self = Self::binomial(Probability::constant(0.5));

    /// Each bit is 1 with probability `one`.
    pub const fn binomial(one: Probability) -> Self {
        Self { one }
    }

    /// A random row that satisfies `target`, or `None` if that is FALSE.
    pub fn positive(&self, target: &Monomial, random: &mut Random) -> Option<Vec<bool>> {
        let bit = |required: &Option<bool>| required.unwrap_or_else(|| self.bit(random));
        Some(target.required()?.iter().map(bit).collect())
    }

    /// A random row, and whether it satisfies `target`.
    pub fn labelled(&self, target: &Monomial, random: &mut Random) -> (Vec<bool>, bool) {
        let row: Vec<_> = (0..target.width()).map(|_| self.bit(random)).collect();
        let positive = target.contains(&row);
        (row, positive)
    }

    fn bit(&self, random: &mut Random) -> bool {
        random.random_bool(self.one.get())
    }
}
