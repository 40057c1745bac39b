use std::collections::BTreeSet;

use tellset::watch::{Published, Watcher};
use tellset_lab::{Adapter, Audit, Criterion, Universe};

use super::*;

fn reopened(watcher: &Watcher) -> Watcher {
    let file = watcher.model().unwrap().to_bytes().unwrap();
    Watcher::resume(Model::from_bytes(&file).unwrap(), MEMORY).unwrap()
}

#[test]
fn the_auditor_finds_no_violation() {
    let universes: [&[&str]; 3] = [
        &[
            "user ana left",
            "user bo left",
            "user 7 left",
            "user ana bo left",
            "user left",
        ],
        &[
            "hash sha1 of [1]",
            "hash md5 of [1]",
            "hash sha1 of [1, 2]",
            "hash x of []",
            "[3]",
        ],
        &[
            "10:00:01 north db: ready",
            "10:00:02 south db: lost 3 rows",
            "10:00:03 east web: ready",
            "10:00:04 INFO ready",
            "ready",
        ],
    ];
    for words in universes {
        let name = |published: &Published| format!("{published:?}");
        let watcher = Adapter::new(name, |published: &Published, word| published.covers(word))
            .cloning(Watcher::default());
        let probes = universes
            .concat()
            .into_iter()
            .filter(|probe| !words.contains(probe));
        let universe = Universe::new(words.iter().copied()).with_probes(probes);
        let audit = Audit {
            length: 4,
            ..Audit::default()
        };
        let report = audit.run(&watcher, &universe).unwrap();
        use Criterion::{Conservative, Consistent, Finite, StronglyMonotonic};
        for criterion in [Consistent, Conservative, StronglyMonotonic] {
            assert!(
                report.passes(criterion),
                "{:?}",
                report.counterexample(criterion)
            );
        }
        assert!(!report.passes(Finite), "the audit sees the mind changes");
    }
}

#[test]
fn on_long_streams_it_changes_only_when_it_must_and_never_uncovers() {
    for seed in 0..6 {
        let (stream, probes) = (records(seed, 300), records(seed + 100, 60));
        let (mut watcher, mut covered) = (Watcher::default(), vec![false; probes.len()]);
        for (at, record) in stream.iter().enumerate() {
            let was_covered = watcher.published().covers(record);
            assert_eq!(watcher.add(record).is_empty(), was_covered, "{record}");
            assert!(watcher.published().covers(record) && watcher.last_template().is_some());
            if at % 100 == 50 {
                watcher = reopened(&watcher);
            }
            for (probe, covered) in probes.iter().zip(&mut covered).filter(|_| !was_covered) {
                assert!(watcher.published().covers(probe) >= *covered, "{probe}");
                *covered = watcher.published().covers(probe);
            }
        }
        assert!(
            stream
                .iter()
                .all(|record| watcher.published().covers(record))
        );
        assert!(covered.iter().filter(|covered| **covered).count() > 50);
        assert_eq!(
            meaning(&watcher.finish().unwrap()),
            meaning(&learn(stream.concat()))
        );
    }
}

#[test]
fn changes_tell_the_published_templates_and_old_ids_resolve() {
    let (mut watcher, log) = (Watcher::default(), records(7, 600).concat());
    let (changes, mut current) = (watcher.add(&log), BTreeSet::new());
    assert!(changes.iter().any(|change| change.replaces.len() > 1));
    let (watcher, model) = (reopened(&watcher), watcher.finish().unwrap());
    for change in &changes {
        let (id, line) = (change.template.id, change.line as usize);
        assert_eq!(change.record, log.lines().nth(line - 1).unwrap().as_bytes());
        current.retain(|id| !change.replaces.contains(id));
        current.insert(id);
        assert!(watcher.published().resolve(id).is_some());
        assert!(
            model.template(&id.to_string()).is_ok(),
            "{}",
            change.template.text
        );
    }
    assert_eq!(
        current,
        watcher.published().templates().map(|t| t.id).collect()
    );
}

#[test]
fn a_baseline_is_silent_on_its_own_log_and_tells_news() {
    let log = records(8, 900).concat();
    let baseline = learn(&log);
    for model in [baseline.redacted(), baseline] {
        let mut watcher = Watcher::resume(model, MEMORY).unwrap();
        assert_eq!(watcher.add(&log), []);
        let news = watcher.add("2027-01-02 11:00:00 ERROR [north] disk 3 is full\r\n");
        assert!(news[0].is_new() && news[0].level() == Some(tellset::Level::Error));
        assert_eq!(news[0].template.text, "disk <*> is full");
        assert!(news[0].record.ends_with(b"full"));
    }
}

#[test]
fn what_an_update_adds_to_a_checkpoint_is_no_news() {
    let mut watcher = Watcher::default();
    watcher.add("job 1 done\n");
    let more = [Source::from_bytes("cache holds 3 items\n")];
    let updated = watcher.finish().unwrap().update(&more, &Options::default());
    let mut watcher = Watcher::resume(updated.unwrap(), MEMORY).unwrap();
    assert_eq!(watcher.add("job 2 done\ncache holds 4 items\n"), []);
}

#[test]
fn at_the_budget_news_is_still_told() {
    let mut watcher = Watcher::new(&Default::default(), Options::LEAST_MEMORY).unwrap();
    let mut random = Pcg64::seed_from_u64(1);
    let mut word = || String::from_iter((0..8).map(|_| random.random_range('a'..='z')));
    let mut count = 0;
    while !watcher.is_full() {
        watcher.add(Vec::from_iter((0..20 + count % 150).map(|_| word())).join(" "));
        count += 1;
        assert!(count < 2000);
    }
    let published = watcher.published().templates().count();
    assert_eq!(watcher.add("disk 1 is full\ndisk 2 is full\n").len(), 2);
    assert_eq!(watcher.published().templates().count(), published);
}

#[test]
fn the_checkpoint_of_a_large_summary_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (log, path) = (folder.path().join("log"), folder.path().join("model"));
    let mut random = Pcg64::seed_from_u64(3);
    let mut word = || String::from_iter((0..8).map(|_| random.random_range('a'..='z')));
    let line = |_| Vec::from_iter((0..6).map(|_| word())).join(" ") + "\n";
    let text = String::from_iter((0..1200).map(line));
    std::fs::write(&log, &text).unwrap();
    let following = tellset::watch::Following {
        checkpoint_after: std::time::Duration::ZERO,
        ..Default::default()
    };
    let is_whole = |model: &Model| model.records() == 1200;
    let checkpoint = std::thread::scope(|scope| {
        let watch = scope.spawn(|| {
            let mut watcher = Watcher::new(&Default::default(), Options::LEAST_MEMORY).unwrap();
            let file = tellset::ModelFile::lock(&path).unwrap();
            let quiet = |_| Ok::<(), tellset::Error>(());
            watcher.follow(&Source::File(log), &following, Some(&file), quiet)
        });
        let saved = (0..3000).find_map(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            Model::load(&path).ok().filter(is_whole)
        });
        following
            .stop
            .store(true, std::sync::atomic::Ordering::Relaxed);
        watch.join().unwrap().unwrap();
        saved.unwrap()
    });
    assert_eq!(meaning(&checkpoint), meaning(&learn(&text)));
    assert_eq!(Watcher::resume(checkpoint, MEMORY).unwrap().add(text), []);
}

#[test]
fn a_new_statement_is_told_after_thousands_of_names() {
    let mut random = Pcg64::seed_from_u64(3);
    let mut name = || String::from_iter((0..8).map(|_| random.random_range('g'..='z')));
    let mut watcher = Watcher::default();
    let log = String::from_iter(
        (0..20_000).map(|n| format!("10:00:01 INFO login by {} took {n} ms\n", name())),
    );
    watcher.add(&log);
    assert_eq!(
        watcher.add("10:00:02 INFO login by someone took 5 ms\n"),
        []
    );
    assert_eq!(
        watcher
            .add("10:00:02 INFO login by someone timed out\n")
            .len(),
        1
    );
    assert_eq!(watcher.model().unwrap().templates()[0].count, 20_001);
}
