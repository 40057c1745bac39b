//! Each stop rule keeps its promise over seeded runs.

use rand::RngExt;
use tellset_core::bounds::{conjunctions, patterns};
use tellset_core::generate::{Bits, Random, Substitutions, seeded};
use tellset_core::learners::{Labelled, LangeWiehagen, LeastCovers, Wholist};
use tellset_core::stop::{
    Confirmation, Coverage, FixedSize, KnownVariables, Observation, StopRule, Theorem11,
};
use tellset_core::{
    BitModel, Budget, Cover, Learner, MixtureModel, Monomial, Pattern, PatternModel, Step, Term,
};

use crate::reference::{DELTA, probability};

const RUNS: usize = 2000;

#[derive(Debug)]
struct Tally {
    mean: f64,
    failures: f64,
}

impl Tally {
    /// `run` returns the examples that it read, and whether its result was right.
    fn of(mut run: impl FnMut(&mut Random) -> (usize, bool)) -> Self {
        let mut random = seeded(7);
        let runs: Vec<_> = (0..RUNS).map(|_| run(&mut random)).collect();
        Self {
            mean: runs.iter().map(|run| run.0).sum::<usize>() as f64 / RUNS as f64,
            failures: runs.iter().filter(|run| !run.1).count() as f64 / RUNS as f64,
        }
    }

    fn sampling_error(rate: f64) -> f64 {
        3.0 * (rate.max(0.001) * (1.0 - rate) / RUNS as f64).sqrt()
    }

    #[track_caller]
    fn keeps_promise(&self) {
        assert!(
            self.failures <= DELTA.get() + Self::sampling_error(DELTA.get()),
            "{self:?}"
        );
    }

    #[track_caller]
    fn matches(&self, mean: f64, failures: f64) {
        assert!(
            (self.mean / mean - 1.0).abs() < 0.04,
            "{self:?}, not {mean}"
        );
        assert!(
            (self.failures - failures).abs() <= Self::sampling_error(failures),
            "{self:?}, not {failures}"
        );
    }
}

struct Setting {
    target: Pattern<u8>,
    source: Substitutions<u8>,
    assumed: PatternModel,
}

impl Setting {
    fn new(length: usize, variables: usize, letters: u8, alpha: f64) -> Self {
        let term = |place: usize| match place {
            _ if place % 2 == 1 && place / 2 < variables => Term::Variable(place),
            _ if place + 1 == length => Term::Variable(1),
            _ => Term::Constant((place / 3) as u8 % letters),
        };
        let source = Substitutions::product((0..letters).collect(), alpha).unwrap();
        Self {
            target: Pattern::new((0..length).map(term)),
            assumed: source.model().unwrap(),
            source,
        }
    }

    fn cautious() -> Self {
        Self {
            assumed: PatternModel::new(0.1, 0.25).unwrap(),
            ..Self::new(30, 3, 26, 0.5)
        }
    }

    fn misleading() -> Self {
        let mut setting = Self::new(30, 1, 26, 0.1);
        setting.source = setting.source.with_long_value(vec![0, 0]).unwrap();
        setting
    }

    fn until(
        &self,
        mut stops: impl FnMut(Observation) -> bool,
        random: &mut Random,
    ) -> (usize, bool) {
        let (mut learner, mut examples) = (LangeWiehagen::new(), 1);
        while !stops(Observation::of(
            &mut learner,
            &self.source.word(&self.target, random),
        )) {
            examples += 1;
        }
        (examples, learner.pattern() == Some(&self.target))
    }

    fn under(&self, rule: impl StopRule + Clone) -> Tally {
        let tally = Tally::of(|random| {
            let mut rule = rule.clone();
            self.until(|seen| rule.observe(seen), random)
        });
        tally.keeps_promise();
        tally
    }
}

#[test]
fn the_table_of_rules_for_patterns() {
    for (setting, unknown, known) in [
        (Setting::new(5, 2, 2, 0.5), (103.0, 0.0), (17.0, 0.016)),
        (Setting::new(30, 1, 2, 0.5), (37.0, 0.0004), (6.8, 0.013)),
        (Setting::new(30, 3, 2, 0.5), (281.0, 0.0), (40.0, 0.009)),
        (Setting::new(30, 3, 26, 0.5), (238.0, 0.0), (25.0, 0.0007)),
        (Setting::new(30, 6, 26, 0.5), (3528.0, 0.0), (214.0, 0.0)),
        (Setting::cautious(), (1798.0, 0.0), (2995.0, 0.0)),
        (Setting::misleading(), (1005.0, 0.021), (32.0, 0.0)),
        (Setting::new(30, 6, 26, 1.0), (5.47, 0.0001), (2.2, 0.0)),
    ] {
        let (model, k) = (setting.assumed, setting.target.variables());
        setting
            .under(Confirmation::new(model, DELTA))
            .matches(unknown.0, unknown.1);
        setting
            .under(KnownVariables::new(model, k, DELTA))
            .matches(known.0, known.1);
    }
}

#[test]
fn waiting_for_five_confirmations_fails_half_the_time() {
    let setting = Setting::misleading();
    let tally = Tally::of(|random| {
        let mut quiet = 0;
        let stops = |seen: Observation| {
            quiet = match seen.step {
                Step::Kept => quiet + usize::from(seen.word_length == seen.pattern_length),
                Step::Changed => 0,
            };
            quiet == 5
        };
        setting.until(stops, random)
    });
    assert!(
        (tally.failures - 0.54).abs() < Tally::sampling_error(0.54),
        "{tally:?}"
    );
}

#[test]
fn the_fixed_sizes_for_patterns() {
    let setting = Setting::new(5, 2, 2, 0.5);
    let (model, expected) = (setting.assumed, patterns::theorem_8(setting.assumed, 2));
    assert_eq!(
        setting.under(FixedSize::markov(expected, DELTA)).mean,
        667.0
    );
    assert_eq!(
        setting.under(FixedSize::theorem_6(expected, DELTA)).mean,
        334.0
    );
    assert_eq!(
        setting.under(FixedSize::corollary_12(model, 2, DELTA)).mean,
        334.0
    );
    assert_eq!(setting.under(Theorem11::new(model, DELTA)).mean, 3512.0);
    let fixed = setting.under(FixedSize::bounded_variables(model, 2, DELTA));
    fixed.matches(49.0, patterns::exact_failure(2, 2, 0.5, 49.0));
}

#[test]
fn unequal_letters_keep_the_promises() {
    let mut setting = Setting::new(8, 2, 3, 0.7);
    setting.source = setting.source.with_weights(&[18.0, 1.0, 1.0]).unwrap();
    let model = setting.source.model().unwrap();
    assert!((model.beta() - 0.815).abs() < 1e-12);
    setting.under(Confirmation::new(model, DELTA));
    setting.under(KnownVariables::new(model, 2, DELTA));
    setting.under(FixedSize::bounded_variables(model, 2, DELTA));
}

fn conjunction(width: usize, free: usize) -> Monomial {
    Monomial::new((0..width).map(|place| (place >= free).then_some(place % 2 == 0)))
}

#[test]
fn the_table_of_rules_for_conjunctions() {
    for (n, k, rarer, p, size, failures) in [
        (7, 3, 0.5, 0.5, 9.0, 0.0117),
        (100, 50, 0.5, 0.5, 12.0, 0.0241),
        (100, 100, 0.1, 0.1, 72.0, 0.0495),
        (1000, 500, 0.3, 0.4, 28.0, 0.0003),
    ] {
        let (target, model) = (conjunction(n, k), BitModel::exactly(probability(rarer)));
        let under = |rule: FixedSize| {
            Tally::of(|random| {
                let (mut learner, mut rule) = (Wholist::new(n), rule.clone());
                let examples = (1..).find(|_| {
                    let row = Bits::binomial(probability(p))
                        .positive(&target, random)
                        .unwrap();
                    rule.observe(Observation::new(learner.learn(&row).unwrap()))
                });
                (examples.unwrap(), *learner.monomial() == target)
            })
        };
        under(FixedSize::exact_bits(model, n, DELTA)).matches(size, failures);
        under(FixedSize::union_bound(model, n, DELTA)).keeps_promise();
        if rarer == 0.5 {
            under(FixedSize::theorem_17(model, n, DELTA)).keeps_promise();
        }
    }
}

#[test]
fn labelled_rows_give_the_promised_error() {
    let (target, epsilon, p) = (conjunction(12, 9), probability(0.05), probability(0.4));
    let model = BitModel::exactly(p);
    let mass = |monomial: &Monomial| match monomial.required() {
        Some(_) => monomial
            .literals()
            .map(|(_, one)| if *one { 0.4 } else { 0.6 })
            .product(),
        None => 0.0,
    };
    for (rule, allowed) in [
        (FixedSize::theorem_22(model, 12, epsilon, DELTA), 0.05),
        (FixedSize::approximate_bits(model, 12, epsilon, DELTA), 0.05),
        (FixedSize::exact_bits(model, 12, DELTA), 0.0),
    ] {
        let tally = Tally::of(|random| {
            let (mut learner, mut rule) = (Labelled(Wholist::new(12)), rule.clone());
            let examples = (1..).find(|_| {
                let row = Bits::binomial(p).labelled(&target, random);
                let seen = Observation::new(learner.learn(&row).unwrap());
                rule.observe(Observation {
                    positive: row.1,
                    ..seen
                })
            });
            (
                examples.unwrap(),
                mass(&target) - mass(learner.0.monomial()) <= allowed,
            )
        });
        tally.keeps_promise();
    }
    let convergence = Tally::of(|random| {
        let mut learner = Labelled(Wholist::new(12));
        let examples = (1..).find(|_| {
            learner
                .learn(&Bits::binomial(p).labelled(&target, random))
                .unwrap();
            *learner.0.monomial() == target
        });
        (examples.unwrap(), true)
    });
    assert!(convergence.mean <= conjunctions::theorem_20(p, 1, 2, 9));
}

/// Memorises the templates drawn until the coverage rule stops. Returns the number of draws and
/// the templates known.
fn memorise(templates: usize, mut draw: impl FnMut() -> usize) -> (usize, Vec<bool>) {
    let mut rule = Coverage::new(probability(0.01), DELTA);
    let mut known = vec![false; templates];
    known[draw()] = true;
    let examples = (2..).find(|_| rule.record(std::mem::replace(&mut known[draw()], true)));
    (examples.unwrap(), known)
}

#[test]
fn coverage_of_templates() {
    let squares: Vec<_> = (1..=20).map(|rank| 1.0 / f64::from(rank * rank)).collect();
    for (weights, mean, failures) in [
        (squares, 1901.0, 0.0003),
        (vec![0.9899, 0.0101], 560.0, 0.023),
    ] {
        let templates = Substitutions::product((0..weights.len()).collect(), 1.0).unwrap();
        let templates = templates.with_weights(&weights).unwrap();
        let any = Pattern::new([Term::Variable(0)]);
        let tally = Tally::of(|random| {
            let (examples, known) = memorise(weights.len(), || templates.word(&any, random)[0]);
            let missed = weights.iter().zip(known).filter(|(_, known)| !known);
            let missed: f64 = missed.map(|(weight, _)| weight).sum();
            (examples, missed <= 0.01 * weights.iter().sum::<f64>())
        });
        tally.matches(mean, failures);
    }
}

#[test]
fn coverage_promises_nothing_in_time_order() {
    let mut log = (0..10_000).map(|line| usize::from(line >= 9000));
    assert_eq!(
        memorise(2, || log.next().unwrap()),
        (369, vec![true, false])
    );
}

/// Learns a mixture of `target`, whose variables take one of `values` symbols, with exact coverage.
fn mixture(target: &[Pattern<u8>], shares: &[usize], values: u8, weight: f64) -> Tally {
    let model =
        MixtureModel::new(target.len(), weight, probability(1.0 / f64::from(values))).unwrap();
    let source = Substitutions::product((0..values).collect(), 1.0).unwrap();
    let expected = Cover::from_iter(target.iter().cloned());
    Tally::of(|random| {
        let (mut learner, mut rule) = (
            LeastCovers::new(target.len()),
            Coverage::exact(model, DELTA),
        );
        let examples = (1..).find(|_| {
            let word = source.word(
                &target[shares[random.random_range(0..shares.len())]],
                random,
            );
            let covered = learner
                .covers()
                .map(|covers| covers.contains(&word, &mut Budget::default()) == Ok(true));
            rule.observe(Observation {
                covered,
                ..Observation::new(learner.learn(&word).unwrap())
            })
        });
        let least = learner
            .covers()
            .unwrap()
            .least_general(&mut Budget::default());
        (examples.unwrap(), least.unwrap() == [&expected])
    })
}

fn tokens(text: &str) -> Pattern<u8> {
    text.parse().unwrap()
}

#[test]
fn a_union_of_two_is_learned_exactly() {
    let target = [tokens("10 x0 11 x1"), tokens("10 12 x0 x0")];
    let tally = mixture(&target, &[0, 0, 0, 1, 1, 1, 1, 1, 1, 1], 6, 0.3);
    tally.keeps_promise();
    assert!(tally.mean < 60.0, "{tally:?}");
}

#[test]
fn a_union_of_three_on_twenty_tokens_is_learned_exactly() {
    let target = [
        tokens("10 x0 11 12 x1 13 14 15 x0 16 17 x2 18 19 20 21 x3 22 23 24"),
        tokens("10 x0 11 12 x1 30 31 15 32 x2 17 33 18 x2 20 34 35 22 x3 24"),
        tokens("10 x0 40 41 42 13 x1 43 44 16 x2 45 46 47 x3 21 48 x4 23 24"),
    ];
    let tally = mixture(&target, &[0, 0, 1, 1, 2], 10, 0.2);
    tally.keeps_promise();
    assert!(tally.mean < 100.0, "{tally:?}");
}
