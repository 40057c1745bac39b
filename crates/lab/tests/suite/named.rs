//! What the audit finds in the learners that go by name.

use tellset_lab::Criterion::{self, *};
use tellset_lab::{Datum, MemoryBound, Report, Verdict, catalogue, show_text};

fn audit(name: &str, kept: &[Criterion], broken: &[Criterion]) -> Report {
    let report = catalogue::find(name).unwrap().report().unwrap();
    for &criterion in kept {
        assert!(
            report.passes(criterion),
            "{name} should be {criterion}: {:?}",
            report.criteria.get(&criterion)
        );
    }
    for &criterion in broken {
        assert!(
            report.counterexample(criterion).is_some(),
            "{name} should not be {criterion}"
        );
    }
    report
}

#[test]
fn lange_wiehagen_is_set_driven_but_neither_consistent_nor_monotonic() {
    let report = audit(
        "lwa",
        &[SetDriven, Conservative, Iterative, Memory],
        &[Consistent, Monotonic, DualMonotonic, StronglyMonotonic],
    );
    let fault = report.counterexample(DualMonotonic).unwrap();
    assert_eq!(show_text(&fault.text), "[1011, 1101]");
    assert_eq!(
        (fault.word.as_deref(), fault.target.as_deref()),
        (Some("1111"), Some("x0 0 x1"))
    );
    // Other words exist, so even texts of any length prove nothing.
    assert_eq!(
        report.criteria[&SetDriven],
        Verdict::NoneFound { length: None }
    );
}

#[test]
fn wholist_and_club_are_consistent_and_strongly_monotonic() {
    let kept = [
        Consistent,
        StronglyMonotonic,
        Conservative,
        SetDriven,
        Iterative,
    ];
    for name in ["club:1", "club", "club:3"] {
        audit(name, &kept, &[DualStronglyMonotonic]);
    }
    let report = audit("wholist", &kept, &[DualStronglyMonotonic]);
    assert_eq!(
        (&report.criteria[&Learns], report.measured.mind_changes),
        (&Verdict::Proved, Some(4))
    );

    let mut informed = catalogue::find("wholist:2").unwrap();
    informed.universe.informant = true;
    let report = informed.report().unwrap();
    assert!(
        [Learns, Consistent, StronglyMonotonic]
            .iter()
            .all(|criterion| report.criteria[criterion] == Verdict::Proved)
    );
}

#[test]
fn descriptive_learners_are_consistent_and_conservative_but_not_iterative() {
    for name in ["angluin", "shinohara", "one-variable"] {
        audit(name, &[Consistent, Conservative], &[Memory]);
    }
    audit("angluin", &[], &[Iterative]);
}

#[test]
fn two_word_sets_are_learned_finitely_by_storing_a_word() {
    audit("two-words", &[Learns, Finite, Memory], &[Iterative]);
    let mut forgetful = catalogue::find("two-words").unwrap();
    forgetful.audit.memory = "0".parse().unwrap();
    assert!(forgetful.report().unwrap().counterexample(Memory).is_some());
}

#[test]
fn the_chain_takes_little_memory_and_ever_more_mind_changes() {
    for size in [2, 5, 9] {
        let name = format!("chain:{size}");
        assert_eq!(
            catalogue::find(&name).unwrap().audit.memory,
            MemoryBound::Logarithm
        );
        let report = audit(
            &name,
            &[Learns, StronglyMonotonic, Memory],
            &[DualStronglyMonotonic],
        );
        assert_eq!(report.measured.mind_changes, Some(size - 1));
    }
}

#[test]
fn the_families_with_infinite_targets_are_learned() {
    let cases = [
        ("all-but-one", "all but 3", "5 0 2 1 4 6 7"),
        ("halting", "0*any", "0*2 # # # # #"),
        ("halting", "2*0 to 2*0", "2*0 # # #"),
    ];
    for (name, target, text) in cases {
        let text: Vec<_> = text.split(' ').map(Datum::parse).collect();
        assert_eq!(
            catalogue::find(name)
                .unwrap()
                .learner
                .after(&text)
                .unwrap()
                .standing()
                .unwrap()
                .name(),
            target
        );
    }
    audit("all-but-one", &[Conservative, DualMonotonic], &[Monotonic]);
    let report = audit(
        "halting",
        &[DualStronglyMonotonic],
        &[WeaklyMonotonic, Conservative, Memory],
    );
    assert_eq!(report.measured.mind_changes, Some(1));
}

#[test]
fn the_clash_learner_depends_on_the_length_of_the_text() {
    let report = audit(
        "clash",
        &[Learns, Conservative, RearrangementIndependent],
        &[SetDriven],
    );
    assert_eq!(
        show_text(&report.counterexample(SetDriven).unwrap().text),
        "[1*0, 1*0]"
    );
}

#[test]
fn the_tight_family_takes_exactly_the_bound() {
    for states in 2..=5 {
        let mut tight = catalogue::find(&format!("tight:{states}")).unwrap();
        let report = tight.report().unwrap();
        assert_eq!(
            [&report.criteria[&Learns], &report.criteria[&MindChanges]],
            [&Verdict::Proved; 2]
        );
        assert_eq!(report.measured.mind_changes, Some(2 * states - 2));

        tight.audit.mind_changes = Some(2 * states - 3);
        let forcing: Vec<_> = (2..=2 * states)
            .map(|number| Datum::word(&number.to_string()))
            .collect();
        assert_eq!(
            tight
                .report()
                .unwrap()
                .counterexample(MindChanges)
                .unwrap()
                .text,
            forcing
        );
    }
}

#[test]
fn every_entry_can_be_audited_at_its_extreme_sizes() {
    for entry in catalogue::ENTRIES {
        for size in entry
            .size
            .iter()
            .flat_map(|(_, allowed)| [allowed.start(), allowed.end()])
        {
            let mut experiment = catalogue::find(&format!("{}:{size}", entry.name)).unwrap();
            experiment.audit.budget = 200;
            assert!(
                experiment
                    .report()
                    .unwrap()
                    .counterexample(Learns)
                    .is_none(),
                "{}:{size}",
                entry.name
            );
        }
    }
    let refusal = |name| catalogue::find(name).err().unwrap().to_string();
    assert_eq!(
        refusal("chain:65"),
        "the size of `chain` must be from 1 to 64, not \"65\""
    );
    assert_eq!(refusal("lwa:2"), "`lwa` takes no size");
    assert!(refusal("lva").starts_with("no learner is called \"lva\"; choose from lwa, angluin"));
}
