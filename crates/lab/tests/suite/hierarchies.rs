//! The hierarchies, against the audits of their witnesses.

use tellset_core::generate::seeded;
use tellset_lab::Criterion::{self, *};
use tellset_lab::catalogue;
use tellset_lab::hierarchy::Hierarchy::{self, *};
use tellset_lab::hierarchy::Relation;

use crate::random::{Machine, successful};

fn answer(hierarchy: Hierarchy, premise: Criterion, conclusion: Criterion) -> String {
    match hierarchy.relate(premise, conclusion) {
        Relation::Implies { steps } => format!("yes in {}", steps.len()),
        Relation::Separated { witness } => witness.family.into(),
        Relation::StatedWithoutWitness => "no witness".into(),
        Relation::NotCovered => "not covered".into(),
    }
}

#[test]
fn questions_get_the_papers_answers() {
    let cases = [
        (KeepingMemory, DualStronglyMonotonic, Monotonic, "yes in 1"),
        (KeepingMemory, StronglyMonotonic, Learns, "yes in 2"),
        (KeepingMemory, Monotonic, DualStronglyMonotonic, "chain"),
        (KeepingMemory, DualMonotonic, Monotonic, "all-but-one"),
        (
            KeepingMemory,
            DualStronglyMonotonic,
            StronglyMonotonic,
            "no witness",
        ),
        (
            KeepingMemory,
            StronglyMonotonic,
            Conservative,
            "not covered",
        ),
        (
            KeepingMindChanges,
            StronglyMonotonic,
            Conservative,
            "yes in 2",
        ),
        (
            KeepingMindChanges,
            Monotonic,
            DualWeaklyMonotonic,
            "yes in 2",
        ),
        (
            KeepingMindChanges,
            DualStronglyMonotonic,
            StronglyMonotonic,
            "halting",
        ),
        (KeepingMindChanges, Monotonic, WeaklyMonotonic, "halting"),
        (KeepingMindChanges, Monotonic, DualMonotonic, "no witness"),
        (Unbounded, Finite, Conservative, "yes in 3"),
        (Unbounded, Conservative, SetDriven, "clash"),
        (Unbounded, SetDriven, Iterative, "not covered"),
    ];
    for (hierarchy, premise, conclusion, expected) in cases {
        assert_eq!(
            answer(hierarchy, premise, conclusion),
            expected,
            "{hierarchy}: {premise} to {conclusion}"
        );
    }
}

#[test]
fn each_witness_behaves_as_claimed_and_contradicts_no_arrow() {
    for witness in Unbounded.witnesses() {
        let report = catalogue::find(witness.family).unwrap().report().unwrap();
        assert!(
            report.counterexample(witness.excludes).is_some(),
            "{}",
            witness.family
        );
        for &met in witness.meets {
            assert!(report.passes(met), "{} should be {met}", witness.family);
            assert!(matches!(
                Unbounded.relate(met, witness.excludes),
                Relation::Separated { .. }
            ));
        }
    }
}

#[test]
fn arrows_that_keep_the_learner_hold_for_random_learners() {
    let arrows: Vec<_> = Unbounded
        .arrows()
        .into_iter()
        .filter(|arrow| {
            arrow
                .reason
                .is_some_and(|reason| reason.starts_with("the same learner"))
        })
        .collect();
    let mut tested = vec![0; arrows.len()];
    let mut random = seeded(1);
    for experiment in successful(1000, 2, || Machine::any(2, false, &mut random).subject()) {
        let report = experiment.report().unwrap();
        for (arrow, tested) in arrows
            .iter()
            .zip(&mut tested)
            .filter(|(arrow, _)| report.passes(arrow.from))
        {
            assert!(report.passes(arrow.to), "{arrow:?}");
            *tested += 1;
        }
    }
    assert!(
        tested.len() == 12 && tested.iter().all(|&count| count > 100),
        "{tested:?}"
    );
}
