//! Lange-Wiehagen on the words of a pattern.

use rand::RngExt;
use rand::seq::SliceRandom;
use tellset_core::bounds::patterns as bounds;
use tellset_core::generate::{Random, Substitutions, seeded};
use tellset_core::learners::LangeWiehagen;
use tellset_core::stop::{
    Confirmation, FixedSize, KnownVariables, Observation, StopRule, Theorem11,
};
use tellset_core::{Pattern, Remembers, Term};

use super::sample::{Run, Stop};
use super::{Check, Outcome, RuleOutcome, Simulation, figure};
use crate::text::counted;
use crate::{Error, Result};

/// Theorem 11's rule is run only if it takes at most this many examples.
const THEOREM_11_LIMIT: f64 = 5000.0;

pub fn alphabet(letters: usize) -> Result<Vec<char>> {
    let all: Vec<_> = ('0'..='9').chain('a'..='z').chain('A'..='Z').collect();
    let some = all
        .get(..letters)
        .filter(|_| letters >= 2)
        .map(<[char]>::to_vec);
    some.ok_or_else(|| {
        Error::Invalid(format!(
            "the number of letters must be from 2 to {}, not {letters}",
            all.len()
        ))
    })
}

pub fn random_target(
    length: usize,
    variables: usize,
    alphabet: &[char],
    random: &mut Random,
) -> Pattern<char> {
    let mut terms: Vec<_> = (0..variables).map(Term::Variable).collect();
    terms.resize_with(length, || {
        if variables > 0 && random.random_bool(0.2) {
            Term::Variable(random.random_range(0..variables))
        } else {
            Term::Constant(alphabet[random.random_range(0..alphabet.len())])
        }
    });
    terms.shuffle(random);
    Pattern::new(terms)
}

pub fn simulate(
    simulation: &Simulation,
    target: &Pattern<char>,
    letters: usize,
    alpha: f64,
    weights: Option<&[f64]>,
) -> Result<Outcome> {
    let mut source = Substitutions::product(alphabet(letters)?, alpha)?;
    if let Some(weights) = weights {
        source = source.with_weights(weights)?;
    }
    let (model, delta, variables) = (source.model()?, simulation.delta, target.variables());
    let expected = bounds::theorem_8(model, variables);
    let theorem_11 = bounds::theorem_11(model, target.len(), delta);
    let runs_theorem_11 = theorem_11 <= THEOREM_11_LIMIT;
    let adaptive_rules = || {
        let mut rules: Vec<Box<dyn StopRule>> = vec![
            Box::new(Confirmation::new(model, delta)),
            Box::new(KnownVariables::new(model, variables, delta)),
        ];
        if runs_theorem_11 {
            rules.insert(0, Box::new(Theorem11::new(model, delta)));
        }
        rules
    };
    let confirming =
        bounds::confirmations(model, variables, 10, delta) / alpha.powi(variables as i32);
    let examples = (expected + confirming).max(if runs_theorem_11 { theorem_11 } else { 0.0 });
    simulation.afford(examples * source.mean_length(target))?;

    let mut random = seeded(simulation.seed);
    let (runs, stops): (Vec<_>, Vec<_>) = (0..simulation.runs)
        .map(|_| run(target, &source, adaptive_rules(), &mut random))
        .unzip();

    let uniform = alpha == 0.5 && weights.is_none();
    let title = format!(
        "Lange-Wiehagen, {} distribution: length {}, {}, {letters} {}letters, alpha {}",
        if uniform { "uniform" } else { "product" },
        target.len(),
        counted(variables, "variable"),
        if weights.is_some() { "weighted " } else { "" },
        figure(alpha)
    );
    let exact_tail = |examples| {
        weights
            .is_none()
            .then(|| bounds::exact_failure(variables, letters, alpha, examples))
    };
    let mut outcome = Outcome::of(title, target.to_string(), &runs, exact_tail);
    outcome.quantile = weights
        .is_none()
        .then(|| bounds::oracle(variables, letters, alpha, delta));

    let time = bounds::theorem_8_time(model, variables, source.mean_length(target));
    outcome
        .bounds
        .push(Check::mean("Theorem 8", "N", &outcome.stage, expected));
    outcome
        .bounds
        .push(Check::mean("Theorem 8", "time", &outcome.time, time));
    if uniform {
        let growth = bounds::theorem_9_time(target.len(), variables, letters);
        outcome.bounds.push(Check {
            relation: "~",
            holds: None,
            ..Check::mean("Theorem 9", "time", &outcome.time, growth)
        });
    }
    let (best_case, least) = (
        f64::from(bounds::theorem_10(variables, letters)),
        outcome.stage.min as f64,
    );
    outcome.bounds.push(Check {
        source: "Theorem 10",
        quantity: "least N".into(),
        relation: ">=",
        bound: best_case,
        measured: least,
        holds: Some(least >= best_case),
    });

    let fixed = [
        FixedSize::markov(expected, delta),
        FixedSize::corollary_12(model, variables, delta),
        FixedSize::bounded_variables(model, variables, delta),
    ];
    outcome.rules.extend(
        fixed
            .iter()
            .map(|rule| RuleOutcome::fixed(rule, runs.iter().map(|run| run.stage))),
    );
    if !runs_theorem_11 {
        outcome.rules.push(RuleOutcome::computed(
            &Theorem11::new(model, delta),
            theorem_11,
        ));
    }
    for (index, rule) in adaptive_rules().iter().enumerate() {
        outcome.rules.push(RuleOutcome::of(
            &**rule,
            stops.iter().map(|stops| stops[index]),
        ));
    }
    Ok(outcome)
}

/// Draws words until the learner has converged and every rule has stopped.
fn run(
    target: &Pattern<char>,
    source: &Substitutions<char>,
    mut rules: Vec<Box<dyn StopRule>>,
    random: &mut Random,
) -> (Run, Vec<Stop>) {
    let mut learner = LangeWiehagen::new();
    let (mut run, mut converged, mut examples) = (Run::default(), false, 0.0);
    let mut stops = vec![None; rules.len()];
    while !converged || stops.iter().any(Option::is_none) {
        let word = source.word(target, random);
        let seen = Observation::of(&mut learner, &word);
        if !converged {
            run.count(
                word.len(),
                seen.step,
                run.stage > 0,
                learner.memory().symbols,
            );
            converged = learner.pattern() == Some(target);
        }
        examples += 1.0;
        for (rule, stop) in rules.iter_mut().zip(&mut stops) {
            if stop.is_none() && rule.observe(seen) {
                *stop = Some(Stop {
                    examples,
                    failed: learner.pattern() != Some(target),
                });
            }
        }
    }
    (run, stops.into_iter().flatten().collect())
}
