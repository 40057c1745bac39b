//! Known values of the bounds.

use tellset_core::bounds::{self, conjunctions, patterns};
use tellset_core::{BitModel, MixtureModel, PatternModel, Probability};

use crate::reference::{DELTA, probability};

fn model(alpha: f64, beta: f64) -> PatternModel {
    PatternModel::new(alpha, beta).unwrap()
}

fn range(low: f64, high: f64) -> BitModel {
    BitModel::between(probability(low), probability(high)).unwrap()
}

#[test]
fn the_best_case() {
    let row = |letters| [0, 1, 2, 3, 4, 5, 6, 7].map(|k| patterns::theorem_10(k, letters));
    assert_eq!(row(2), [1, 2, 2, 3, 3, 3, 3, 4]);
    assert_eq!(row(3), [1, 2, 2, 2, 2, 2, 2, 3]);
    // In floating point, the logarithm of 243 to base 3 falls below 5.
    assert_eq!(patterns::theorem_10(241, 3), 6);
}

#[test]
fn the_computed_columns_for_patterns() {
    let b = 1.0 / 26.0;
    // Length, k, letters, true alpha, the assumed model; Theorem 11, Corollary 12, fixed, oracle.
    for (length, k, letters, alpha, assumed, theorem_11, sizes) in [
        (5, 2, 2, 0.5, model(0.5, 0.5), "3.5e3", [334.0, 49.0, 34.0]),
        (
            30,
            1,
            2,
            0.5,
            model(0.5, 0.5),
            "1.7e11",
            [127.0, 19.0, 13.0],
        ),
        (
            30,
            3,
            2,
            0.5,
            model(0.5, 0.5),
            "1.7e11",
            [760.0, 111.0, 78.0],
        ),
        (30, 3, 26, 0.5, model(0.5, b), "5.4e10", [288.0, 40.0, 39.0]),
        (
            30,
            6,
            26,
            0.5,
            model(0.5, b),
            "5.4e10",
            [2574.0, 349.0, 336.0],
        ),
        (
            30,
            3,
            26,
            0.5,
            model(0.1, 0.25),
            "9.1e31",
            [57491.0, 8275.0, 39.0],
        ),
        (30, 1, 26, 0.1, model(0.1, b), "5.0e31", [293.0, 47.0, 47.0]),
        (30, 6, 26, 1.0, model(1.0, b), "5.1e1", [41.0, 3.0, 3.0]),
    ] {
        assert_eq!(
            format!("{:.1e}", patterns::theorem_11(assumed, length, DELTA)),
            theorem_11
        );
        let found = [
            patterns::corollary_12(assumed, k, DELTA),
            patterns::fixed_size(assumed, k, DELTA),
            patterns::oracle(k, letters, alpha, DELTA),
        ];
        assert_eq!(found, sizes);
    }
    assert_eq!(patterns::theorem_11(model(0.5, 0.5), 5, DELTA), 3512.0);
}

#[test]
fn the_computed_columns_for_conjunctions() {
    for (n, k, assumed, p, sizes, failure) in [
        (7, 3, range(0.5, 0.5), 0.5, [60.0, 9.0, 9.0, 7.0], "1.17"),
        (
            100,
            50,
            range(0.5, 0.5),
            0.5,
            [100.0, 12.0, 12.0, 11.0],
            "2.41",
        ),
        (
            100,
            100,
            range(0.1, 0.9),
            0.1,
            [550.0, 79.0, 72.0, 72.0],
            "4.95",
        ),
        (
            1000,
            500,
            range(0.3, 0.7),
            0.4,
            [250.0, 30.0, 28.0, 18.0],
            "0.03",
        ),
    ] {
        let truth = BitModel::exactly(probability(p));
        let found = [
            conjunctions::theorem_17(assumed, n, DELTA),
            conjunctions::union_size(assumed, n, DELTA),
            conjunctions::exact_size(assumed, n, DELTA),
            conjunctions::exact_size(truth, k, DELTA),
        ];
        assert_eq!(found, sizes);
        assert_eq!(
            format!(
                "{:.2}",
                100.0 * conjunctions::exact_failure(truth, k, sizes[2])
            ),
            failure
        );
    }
}

/// E[N], as the sum of the probabilities that N exceeds 0, 1, 2, …
fn mean(failure: impl Fn(f64) -> f64) -> f64 {
    1.0 + (1..3000)
        .map(|examples| failure(examples.into()))
        .sum::<f64>()
}

#[test]
fn expected_examples_are_the_known_ones_and_within_their_bounds() {
    for (k, expected) in [(1, "6.00"), (2, "16.00"), (3, "38.10")] {
        let exact = mean(|examples| patterns::exact_failure(k, 2, 0.5, examples));
        assert_eq!(format!("{exact:.2}"), expected);
        assert!(exact <= patterns::theorem_8(model(0.5, 0.5), k));
        for t in 1..6 {
            let before = (2.0 * f64::from(t) * exact).ceil() - 1.0;
            assert!(patterns::exact_failure(k, 2, 0.5, before) <= bounds::theorem_6_tail(t));
        }
    }
    for (k, expected) in [(1, "3.000"), (3, "4.143"), (50, "7.991")] {
        let exact = |model| mean(|rows| conjunctions::exact_failure(model, k, rows));
        assert_eq!(format!("{:.3}", exact(BitModel::UNIFORM)), expected);
        for model in [BitModel::UNIFORM, range(0.1, 0.1), range(0.7, 0.7)] {
            assert!(exact(model) <= conjunctions::theorem_15(model, k));
        }
    }
}

#[test]
fn the_papers_other_formulas() {
    let (tenth, fair) = (probability(0.1), BitModel::UNIFORM);
    assert_eq!(bounds::markov(6.0, DELTA), 120.0);
    assert_eq!(bounds::theorem_6(6.0, probability(0.125)), 36.0);
    assert_eq!(patterns::theorem_9_time(30, 4, 2), 960.0);
    assert_eq!(
        patterns::theorem_8_time(model(0.5, 0.5), 1, 10.0).round(),
        127.0
    );
    assert_eq!(conjunctions::corollary_16_time(fair, 8), 48.0);
    assert_eq!(conjunctions::theorem_18(4, 3), 80.0);
    assert_eq!(conjunctions::theorem_19(3, tenth), 50.0);
    assert_eq!(conjunctions::theorem_20(probability(0.25), 1, 0, 1), 20.0);
    assert_eq!(conjunctions::theorem_21(range(0.25, 0.25), 1, tenth), 50.0);
    assert_eq!(conjunctions::theorem_22(fair, 7, tenth, DELTA), 600.0);
    assert_eq!(conjunctions::approximate_size(fair, 7, tenth, DELTA), 113.0);
}

#[test]
fn the_runs_that_our_rules_need() {
    assert_eq!(patterns::confirmations(model(0.5, 0.5), 0, 1, DELTA), 11.0);
    assert_eq!(patterns::confirmations(model(0.5, 0.5), 3, 5, DELTA), 29.0);
    assert_eq!(
        patterns::confirmations(model(0.1, 0.25), 3, 5, DELTA),
        234.0
    );
    let shortest = |k| patterns::until_shortest(model(0.5, 0.5), k, DELTA);
    assert_eq!([0, 1, 2, 3, 6].map(shortest), [1.0, 5.0, 11.0, 23.0, 191.0]);
    let runs =
        |epsilon| [1, 2, 10, 100].map(|j| bounds::coverage_run(probability(epsilon), DELTA, j));
    assert_eq!(runs(0.1), [36.0, 46.0, 74.0, 116.0]);
    assert_eq!(runs(0.01), [368.0, 477.0, 766.0, 1216.0]);
    assert_eq!(
        format!("{:.6}", bounds::miss_rate(DELTA, 10, 1000)),
        "0.007667"
    );
    assert_eq!(bounds::miss_rate(DELTA, 1, 0), 1.0);
}

#[test]
fn extreme_parameters_give_a_count_or_infinity() {
    for delta in [1e-30, 0.05, 0.999_999].map(probability) {
        for model in [model(1e-300, 0.5), model(1.0, 1e-300), model(0.5, 0.9)] {
            for k in [0, 1, 5000] {
                assert!(patterns::theorem_11(model, k, delta) >= 1.0);
                assert!(
                    patterns::fixed_size(model, k, delta)
                        >= patterns::until_shortest(model, k, delta).min(1e300)
                );
                assert!(patterns::confirmations(model, k, 1, delta) >= 1.0);
                assert!(conjunctions::exact_size(range(1e-300, 0.5), k, delta) >= 1.0);
            }
        }
    }
}

#[test]
fn parameters_out_of_range_are_refused() {
    for text in ["0", "1", "-0.1", "NaN", "5%"] {
        assert!(text.parse::<Probability>().is_err());
    }
    let refusal = PatternModel::new(0.0, 0.5).unwrap_err().to_string();
    assert_eq!(refusal, "alpha must be above 0 and at most 1, not 0");
    assert!(PatternModel::new(0.5, 1.0).is_err());
    assert!(BitModel::between(probability(0.6), probability(0.4)).is_err());
    assert!(MixtureModel::new(2, 0.3, probability(0.5)).is_err());
}
