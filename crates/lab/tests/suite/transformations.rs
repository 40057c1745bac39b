//! Each transformation, on thousands of random learners: it keeps every target and its promise.

use rand::RngExt;
use tellset_core::Learner;
use tellset_core::generate::seeded;
use tellset_lab::Criterion::{self, *};
use tellset_lab::{
    Datum, Experiment, Subject, Transformation, Verdict, WordSet, catalogue, transform,
};

use crate::random::{self, Machine, language, successful};
use crate::reference::Run;

const LEARNERS: usize = 2000;

/// Proves the promises for each experiment, and checks that many learners did not keep them before.
fn assert_transforms(
    experiments: impl Iterator<Item = Experiment>,
    transformation: Transformation,
    preserved: &[Criterion],
) {
    let mut repaired = 0;
    for (round, mut old) in experiments.enumerate() {
        let new = old.transformed(transformation).unwrap();
        old.audit = new.audit;
        let (before, after) = (old.report().unwrap(), new.report().unwrap());
        let kept = preserved
            .iter()
            .filter(|&&criterion| before.passes(criterion));
        for criterion in transformation
            .promises()
            .iter()
            .chain(&[Learns])
            .chain(kept)
        {
            assert_eq!(
                after.criteria[criterion],
                Verdict::Proved,
                "round {round}, {criterion}\n{}",
                old.to_toml().unwrap()
            );
        }
        repaired += usize::from(
            !transformation
                .promises()
                .iter()
                .all(|&promise| before.passes(promise)),
        );
    }
    assert!(
        repaired >= LEARNERS / 20,
        "only {repaired} learners needed the transformation"
    );
}

fn finite_state(seed: u64) -> impl Iterator<Item = Experiment> {
    let (mut random, mut other) = (seeded(seed), seeded(seed + 100));
    let two_words = successful(LEARNERS / 2, 2, move || {
        Machine::mixed(2, &mut random).subject()
    });
    two_words.chain(successful(LEARNERS / 2, 3, move || {
        Machine::mixed(3, &mut other).subject()
    }))
}

#[test]
fn bounded_memory_becomes_set_driven() {
    assert_transforms(finite_state(1), Transformation::SetDriven, &[]);
}

#[test]
fn set_driven_becomes_conservative() {
    let mut random = seeded(2);
    assert_transforms(
        successful(LEARNERS, 4, || random::set_driven(4, &mut random)),
        Transformation::Conservative,
        &[],
    );
}

#[test]
fn bounded_memory_becomes_conservative_in_two_steps() {
    let set_driven = finite_state(3)
        .map(|experiment| experiment.transformed(Transformation::SetDriven).unwrap());
    assert_transforms(set_driven, Transformation::Conservative, &[]);
}

#[test]
fn few_states_give_few_mind_changes_and_keep_all_seven_criteria() {
    let seven = [
        StronglyMonotonic,
        DualStronglyMonotonic,
        Monotonic,
        DualMonotonic,
        Conservative,
        WeaklyMonotonic,
        DualWeaklyMonotonic,
    ];
    assert_transforms(finite_state(4), Transformation::FewMindChanges, &seven);
}

#[test]
fn few_states_give_an_iterative_learner_with_few_mind_changes() {
    assert_transforms(
        finite_state(5),
        Transformation::FewMindChangesIterative,
        &[],
    );
}

#[test]
fn a_guess_before_the_first_datum_costs_one_mind_change() {
    for (seed, transformation) in [
        (6, Transformation::FewMindChanges),
        (7, Transformation::FewMindChangesIterative),
    ] {
        let mut random = seeded(seed);
        let learner = || {
            Subject::new(
                Machine::mixed(2, &mut random),
                Some(language(random.random_range(0..4), 0)),
            )
        };
        assert_transforms(successful(LEARNERS, 2, learner), transformation, &[]);
    }
}

#[test]
fn finite_becomes_iterative() {
    let mut random = seeded(8);
    let mut repaired = 0;
    for mut old in successful(LEARNERS, 2, || Machine::finite(2, &mut random).subject()) {
        old.audit.length = 4;
        repaired += usize::from(!old.report().unwrap().passes(Iterative));
        let new = old.transformed(Transformation::Iterative).unwrap();
        assert!(new.report().unwrap().passes(Iterative));

        // The new learner has no end of states, so its texts are run instead. The old one, having
        // at most three silent states, guesses within three pauses.
        for Run { text, targets, .. } in Run::all(&new.learner, &new.universe, 3) {
            let seen: WordSet = text
                .iter()
                .filter(|&datum| *datum != Datum::Pause)
                .map(ToString::to_string)
                .collect();
            for target in targets
                .iter()
                .filter(|&target| seen == target.iter().collect())
            {
                let ended = new
                    .learner
                    .after(text.iter().chain([&Datum::Pause; 3]))
                    .unwrap();
                assert_eq!(
                    ended
                        .standing()
                        .unwrap()
                        .members(&new.universe.words)
                        .unwrap(),
                    Vec::from_iter(target.iter().cloned())
                );
                assert_eq!(
                    ended
                        .after(text.iter().chain([&Datum::Pause]))
                        .unwrap()
                        .standing(),
                    ended.standing()
                );
            }
        }
    }
    assert!(repaired >= LEARNERS / 20, "{repaired}");
}

#[test]
fn iterative_becomes_set_driven() {
    let mut random = seeded(9);
    assert_transforms(
        successful(LEARNERS, 3, || Machine::iterative(3, &mut random).subject()),
        Transformation::Sorted,
        &[],
    );
}

#[test]
fn finite_becomes_conservative_in_three_steps() {
    let steps = [
        Transformation::Iterative,
        Transformation::Sorted,
        Transformation::Conservative,
    ];
    let end = steps.iter().fold(
        catalogue::find("two-words").unwrap(),
        |experiment, &step| experiment.transformed(step).unwrap(),
    );
    let report = end.report().unwrap();
    assert!(
        [Learns, SetDriven, Conservative]
            .iter()
            .all(|criterion| report.criteria[criterion] == Verdict::Proved)
    );
}

#[test]
fn a_transformed_learner_is_a_learner_on_words_outside_the_universe() {
    let mut learner = transform::set_driven(&catalogue::find("lwa").unwrap().learner).unwrap();
    for word in ["xy-xy", "a-a", "b-b"] {
        learner.learn(word).unwrap();
    }
    let guess = learner.guess().unwrap();
    assert_eq!(
        (guess.name(), guess.contains("long-long").unwrap()),
        ("x0 - x0", true)
    );
}

#[test]
fn a_broken_premise_is_refused_with_its_reason() {
    let refusal = |name, transformation| {
        catalogue::find(name)
            .unwrap()
            .transformed(transformation)
            .err()
            .unwrap()
            .to_string()
    };
    assert!(refusal("chain", Transformation::Iterative).starts_with("cannot apply `iterative`: the learner must be finite, but on [a, aa] it makes 1 mind change"));
    assert!(refusal("two-words", Transformation::Sorted).contains("must be iterative"));
    assert!(refusal("clash", Transformation::Conservative).contains("must be set-driven"));
    assert!(refusal("chain:15", Transformation::Conservative).contains("at most 14 words, not 15"));
    for transformation in [Transformation::SetDriven, Transformation::FewMindChanges] {
        assert!(refusal("halting", transformation).contains("needs a learner with bounded memory"));
    }
}
