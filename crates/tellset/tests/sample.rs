//! Learning from random records.

use std::num::NonZeroUsize;

use tellset::sample::{self, Sample, Sampling};
use tellset::{Options, Progress, Source};
use tellset_core::Probability;

fn sampling(epsilon: f64, delta: f64, seed: u64) -> Sampling {
    Sampling {
        epsilon: Probability::new(epsilon).unwrap(),
        delta: Probability::new(delta).unwrap(),
        seed,
    }
}

fn sampled(log: &[Source], epsilon: f64, seed: u64) -> Sample {
    sample::learn(log, &Options::default(), &sampling(epsilon, 0.05, seed)).unwrap()
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn missed_share(found: &Sample, log: &[Source]) -> f64 {
    let (mut missed, mut all) = (0, 0);
    let count = |record: &tellset::Record<'_>| {
        missed += u32::from(record.template().is_none());
        all += 1;
        Ok::<(), tellset::Error>(())
    };
    found.model.parse(log, &Progress::default(), count).unwrap();
    f64::from(missed) / f64::from(all)
}

/// Checks the estimated count of the statement of `record`, to within four standard errors.
fn assert_about(found: &Sample, record: &str, expected: u64) {
    let drawn = found.model.matching(record).expect(record).count;
    let error = found.estimate(drawn) as f64 / expected as f64 - 1.0;
    assert!(
        error.abs() < 4.0 / (drawn as f64).sqrt(),
        "{record}: {error}"
    );
}

/// A statement just above epsilon, in a block of its own, is what a biased sample would miss.
fn keeps_promise(rare: &str) {
    let common =
        |job| format!("worker finished job {job} and wrote its result to the shared store");
    let log = [Source::from_bytes(
        lines(4_940, common) + &lines(60, |_| rare.to_owned()),
    )];
    let runs: Vec<_> = (0..100).map(|seed| sampled(&log, 0.01, seed)).collect();
    assert!(runs.iter().all(|found| found.guarantee().is_some()));
    let failures = runs.iter().filter(|found| missed_share(found, &log) > 0.01);
    assert!(failures.count() <= 5);
}

#[test]
fn the_promise_holds_on_a_log_sorted_by_statement() {
    keeps_promise("disk controller reported a fault and the volume went offline at once");
}

#[test]
fn the_promise_holds_when_the_rare_lines_are_the_shortest_possible() {
    keeps_promise("k");
}

#[test]
fn estimates_do_not_depend_on_length_or_file() {
    let long = |job| format!("job {job} sent {}", "12345678".repeat(20));
    let log = [
        Source::from_bytes(lines(30_000, long)),
        Source::from_bytes(""),
        Source::from_bytes(lines(10_000, |_| "ok".to_owned())),
    ];
    let found = sampled(&log, 0.002, 1);
    assert!(found.guarantee().is_some() && found.model.records() < 10_000);
    assert_about(&found, &long(1), 30_000);
    assert_about(&found, "ok", 10_000);
}

#[test]
fn a_record_counts_once_with_its_continuation_lines() {
    let record = |number| match number % 4 {
        0 => format!(
            "2027-01-02 10:00:01 ERROR request {number} failed\n\
             Traceback (most recent call last):\n  File \"a.py\", line 1\n\n  File \"b.py\", line 2"
        ),
        1 => format!(
            "2027-01-02 10:00:02 INFO cache warmed\nplain banner\n\n  indented alone {number}"
        ),
        _ => format!("2027-01-02 10:00:03 INFO served {number} bytes"),
    };
    let log = [Source::from_bytes(lines(20_000, record))];
    let full = tellset::learn(&log, &Options::default()).unwrap();
    let found = sampled(&log, 0.002, 2);
    assert!(found.guarantee().is_some());
    assert_eq!(found.model.templates().len(), full.templates().len());
    for (template, drawn) in full.by_specificity().zip(found.model.by_specificity()) {
        assert_eq!(template.text, drawn.text);
        let error = found.estimate(drawn.count) as f64 / template.count as f64 - 1.0;
        assert!(error.abs() < 0.2, "{}: {error}", template.text);
    }
}

#[test]
fn first_and_last_lines_are_drawn_like_any_other() {
    let files = [
        "\u{feff}started\r\nbusy now\r\nx",
        "started\nbusy now\n\nx\n",
        "started\nx",
    ];
    let log: Vec<_> = files
        .iter()
        .cycle()
        .take(6_000)
        .map(Source::from_bytes)
        .collect();
    let found = sampled(&log, 0.002, 3);
    assert!(found.guarantee().is_some());
    assert_eq!(found.model.templates().len(), 3);
    for (record, count) in [("started", 6_000), ("busy now", 4_000), ("x", 6_000)] {
        assert_about(&found, record, count);
    }
}

#[test]
fn the_seed_decides_the_sample_and_threads_do_not() {
    let line = |job| {
        format!(
            "{} {job}",
            ["opened file", "lost connection after"][job % 2]
        )
    };
    let log = [Source::from_bytes(lines(50_000, line))];
    let json = |threads, seed| {
        let options = Options {
            threads: NonZeroUsize::new(threads),
            ..Options::default()
        };
        let found = sample::learn(&log, &options, &sampling(0.005, 0.05, seed));
        found.unwrap().to_json()["templates"].clone()
    };
    assert_eq!(json(1, 7), json(3, 7));
    assert_ne!(json(1, 7), json(1, 8));
}

#[test]
fn a_log_that_is_not_worth_sampling_is_read_whole() {
    let indented = lines(30_000, |number| format!("  step {number}"));
    for text in ["", "\n", "one line", &"\n".repeat(100_000), &indented] {
        let log = [Source::from_bytes(text)];
        let (found, full) = (
            sampled(&log, 0.001, 0),
            tellset::learn(&log, &Options::default()).unwrap(),
        );
        assert_eq!(found.guarantee(), None);
        assert_eq!(found.model.templates(), full.templates());
        assert_eq!(found.total, full.records());
    }
}

#[test]
fn what_cannot_be_sampled_is_refused_with_the_cause() {
    let cases = [
        (
            Source::Stdin,
            "standard input: cannot be sampled, as a stream",
        ),
        (Source::from_bytes(b"\x1f\x8b\x08\0"), "a compressed file"),
        (Source::from_bytes(b"\xff\xfea\0\n\0"), "UTF-16"),
        (Source::from_bytes("one\rtwo\r"), "carriage returns"),
        (Source::from_bytes("a\0b\0c\0d\0"), "binary data"),
        (
            Source::File("absent.log".into()),
            "absent.log: No such file",
        ),
    ];
    for (source, cause) in cases {
        let error = sample::learn(&[source], &Options::default(), &Sampling::default());
        let message = error.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_line_that_could_end_a_trace_and_does_not_is_drawn() {
    let record = |job| format!("10:00:01 INFO job {job} is done\nResult: {job} rows");
    let log = [Source::from_bytes(lines(20_000, record))];
    let found = sampled(&log, 0.01, 0);
    assert!(found.guarantee().is_some());
    assert_about(&found, "Result: 5 rows", 20_000);
}
