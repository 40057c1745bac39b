//! `learn --sample`, and the facts that a full `learn` gives instead.

use serde_json::{Value, json};

use crate::shell::Shell;

fn shell() -> Shell {
    let log: String = (0..100_000)
        .map(|job| format!("job {job} done\n"))
        .collect();
    Shell::new().with("log", log + "the disk is full\njob 0 done\n")
}

#[test]
fn a_sample_marks_its_counts_as_estimates() {
    let shell = shell();
    let found = shell.stdout("tellset learn log --sample --format json");
    let found: Value = serde_json::from_str(&found).unwrap();
    assert_eq!(
        ["stopped", "estimated", "epsilon", "delta", "last_new_line"].map(|key| &found[key]),
        [
            &json!(true),
            &json!(true),
            &json!(0.001),
            &json!(0.01),
            &Value::Null
        ]
    );
    assert!(found["records"].as_u64().unwrap() < 20_000);
    let estimate = found["templates"][0]["estimated_count"].as_u64().unwrap();
    assert!(estimate.abs_diff(100_000) < 5_000, "{estimate}");
    let ran = shell.run("tellset learn log --sample");
    assert!(ran.stdout.contains('~') && ran.stderr.contains("at most 0.1% of this log's records"));
}

#[test]
fn a_full_run_reports_facts_only() {
    let remarks = shell().run("tellset learn log").stderr;
    assert!(
        remarks.contains("(1 seen once)") && remarks.contains("line 100,001 of 100,002"),
        "{remarks}"
    );
}

#[test]
fn a_pipe_is_refused() {
    let ran = shell().run("cat log | tellset learn --sample");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
    assert!(ran.stderr.contains("cannot be sampled"), "{}", ran.stderr);
}
