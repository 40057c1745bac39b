//! Wholist on rows of bits.

use tellset_core::bounds::conjunctions as bounds;
use tellset_core::generate::{Bits, Random, seeded};
use tellset_core::learners::Wholist;
use tellset_core::stop::{Coverage, FixedSize, Observation, StopRule};
use tellset_core::{BitModel, Learner, Monomial, Probability, Remembers, Step};

use super::sample::{Run, Stop};
use super::{Check, Measure, Outcome, RuleOutcome, Simulation};
use crate::text::counted;
use crate::{Error, Result};

struct Source<'a> {
    target: &'a Monomial,
    p: Probability,
    labelled: bool,
}

impl Source<'_> {
    fn draw(&self, random: &mut Random) -> (Vec<bool>, bool) {
        let bits = Bits::binomial(self.p);
        if self.labelled {
            bits.labelled(self.target, random)
        } else {
            (
                bits.positive(self.target, random)
                    .expect("the target is not FALSE"),
                true,
            )
        }
    }

    /// The probability that a row satisfies the target.
    fn positive_share(&self) -> f64 {
        if self.labelled {
            self.mass(self.target.literals())
        } else {
            1.0
        }
    }

    /// The probability of a row that `guess`, which lies within the target, gets wrong.
    fn error(&self, guess: &Monomial) -> f64 {
        let covered = match guess.required().zip(self.target.required()) {
            Some((_, required)) => self.mass(
                guess
                    .literals()
                    .filter(|&(place, _)| required[place].is_none()),
            ),
            None => 0.0,
        };
        self.positive_share() * (1.0 - covered)
    }

    fn mass<'a>(&self, literals: impl Iterator<Item = (usize, &'a bool)>) -> f64 {
        literals
            .map(|(_, &one)| {
                if one {
                    self.p.get()
                } else {
                    1.0 - self.p.get()
                }
            })
            .product()
    }
}

/// What one run needed.
struct Needs {
    run: Run,
    /// The rows until the error was at most ε.
    approximate: u64,
    coverage: Stop,
}

pub fn simulate(
    simulation: &Simulation,
    target: &Monomial,
    p: Probability,
    labelled: bool,
) -> Result<Outcome> {
    if target.required().is_none() {
        return Err(Error::Invalid(
            "the target is FALSE, which has no positive rows".into(),
        ));
    }
    let Simulation { delta, epsilon, .. } = *simulation;
    let (model, width) = (BitModel::exactly(p), target.width());
    let count = |bit| {
        target
            .literals()
            .filter(|&(_, &required)| required == bit)
            .count()
    };
    let (ones, zeros) = (count(true), count(false));
    let free = width - ones - zeros;
    let source = Source {
        target,
        p,
        labelled,
    };
    let expected = if labelled {
        bounds::theorem_20(p, ones, zeros, free)
    } else {
        bounds::theorem_15(model, free)
    };
    simulation.afford(
        (expected + tellset_core::bounds::coverage_run(epsilon, delta, 10)) * width as f64,
    )?;

    let mut random = seeded(simulation.seed);
    let needs: Vec<_> = (0..simulation.runs)
        .map(|_| run(&source, simulation, &mut random))
        .collect();
    let runs: Vec<_> = needs.iter().map(|needs| needs.run).collect();

    let uniform = p.get() == 0.5;
    let title = format!(
        "Wholist on {} rows, {} distribution: {}, {}, p {p}",
        if labelled { "labelled" } else { "positive" },
        if uniform { "uniform" } else { "binomial" },
        counted(width, "bit"),
        counted(ones + zeros, "literal")
    );
    let exact_tail = |examples| (!labelled).then(|| bounds::exact_failure(model, free, examples));
    let mut outcome = Outcome::of(title, target.to_string(), &runs, exact_tail);
    outcome.quantile = (!labelled).then(|| bounds::exact_size(model, free, delta));

    let general = [
        FixedSize::markov(expected, delta),
        FixedSize::theorem_6(expected, delta),
    ];
    outcome.rules.extend(
        general
            .iter()
            .map(|rule| RuleOutcome::fixed(rule, runs.iter().map(|run| run.stage))),
    );
    if labelled {
        let approximate = Measure::of(needs.iter().map(|needs| needs.approximate));
        let (exact, within) = if uniform {
            (
                ("Theorem 18", bounds::theorem_18(ones + zeros, free)),
                ("Theorem 19", bounds::theorem_19(free, epsilon)),
            )
        } else {
            (
                ("Theorem 20", expected),
                ("Theorem 21", bounds::theorem_21(model, free, epsilon)),
            )
        };
        outcome
            .bounds
            .push(Check::mean(exact.0, "N", &outcome.stage, exact.1));
        outcome.bounds.push(Check::mean(
            within.0,
            "rows to error epsilon",
            &approximate,
            within.1,
        ));
        let rules = [
            FixedSize::theorem_22(model, width, epsilon, delta),
            FixedSize::approximate_bits(model, width, epsilon, delta),
        ];
        outcome.rules.extend(
            rules
                .iter()
                .map(|rule| RuleOutcome::fixed(rule, needs.iter().map(|needs| needs.approximate))),
        );
    } else {
        outcome
            .bounds
            .push(Check::mean("Theorem 15", "N", &outcome.stage, expected));
        outcome.bounds.push(Check::mean(
            "Corollary 16",
            "time",
            &outcome.time,
            bounds::corollary_16_time(model, width),
        ));
        let rules = [
            FixedSize::theorem_17,
            FixedSize::union_bound,
            FixedSize::exact_bits,
        ]
        .map(|rule| rule(model, width, delta));
        outcome.rules.extend(
            rules
                .iter()
                .map(|rule| RuleOutcome::fixed(rule, runs.iter().map(|run| run.stage))),
        );
    }
    outcome.rules.push(RuleOutcome::of(
        &Coverage::new(epsilon, delta),
        needs.iter().map(|needs| needs.coverage),
    ));
    Ok(outcome)
}

/// Draws rows until the learner has converged and the coverage rule has stopped.
fn run(source: &Source, simulation: &Simulation, random: &mut Random) -> Needs {
    let mut learner = Wholist::new(source.target.width());
    let mut rule = Coverage::new(simulation.epsilon, simulation.delta);
    let (mut run, mut examples, mut stop) = (Run::default(), 0, None);
    let is_far = |learner: &Wholist| source.error(learner.monomial()) > simulation.epsilon.get();
    let (mut converged, mut far, mut approximate) = (false, is_far(&learner), 0);
    loop {
        if let (true, Some(coverage)) = (converged, stop) {
            return Needs {
                run,
                approximate,
                coverage,
            };
        }
        let (row, positive) = source.draw(random);
        examples += 1;
        approximate += u64::from(far);
        let covered = Some(learner.monomial().contains(&row) == positive);
        let step = if positive {
            learner.learn(&row).expect("rows have the target's width")
        } else {
            Step::Kept
        };
        if !converged {
            run.count(row.len(), step, true, learner.memory().symbols);
        }
        if step == Step::Changed {
            (converged, far) = (learner.monomial() == source.target, is_far(&learner));
        }
        if stop.is_none()
            && rule.observe(Observation {
                covered,
                positive,
                ..Observation::new(step)
            })
        {
            stop = Some(Stop {
                examples: examples as f64,
                failed: far,
            });
        }
    }
}
