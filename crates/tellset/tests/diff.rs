//! What `diff` promises.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tellset::diff::{Diff, Side, Statement, Thresholds, diff};
use tellset::{Level, Model, Options, Settings, Source};

/// A log with `count` records of each statement, in which `#` stands for the record's number.
fn log(statements: &[(usize, &str)]) -> String {
    let mut text = String::new();
    for (count, statement) in statements {
        for at in 0..*count {
            let statement = statement.replace('#', &(100 + at).to_string());
            text += &format!(
                "2027-01-02 10:{:02}:{:02} {statement}\n",
                at / 60 % 60,
                at % 60
            );
        }
    }
    text
}

fn learn(text: &str) -> Model {
    tellset::learn(&[Source::from_bytes(text)], &Options::default()).unwrap()
}

fn compare(before: Side<'_>, after: Side<'_>) -> Diff {
    diff(before, after, &Options::default(), &Thresholds::default()).unwrap()
}

fn of_logs(before: &str, after: &str) -> Diff {
    let [before, after] = [before, after].map(|text| [Source::from_bytes(text)]);
    compare(Side::Log(&before), Side::Log(&after))
}

/// The diffs with each side as a log, a model and a redacted model.
fn in_every_form(before: &str, after: &str) -> Vec<Diff> {
    let forms = [before, after].map(|text| {
        let model = learn(text);
        ([Source::from_bytes(text)], model.redacted(), model)
    });
    let [before, after] = forms
        .each_ref()
        .map(|(log, redacted, model)| [Side::Log(log), Side::Model(model), Side::Model(redacted)]);
    let pairs = before.into_iter().flat_map(|b| after.map(|a| (b, a)));
    pairs
        .map(|(before, after)| compare(before, after))
        .collect()
}

fn texts<'a>(statements: impl Iterator<Item = &'a Statement>) -> Vec<&'a str> {
    statements.map(|s| s.template.text.as_str()).collect()
}

const STEADY: [(usize, &str); 3] = [
    (400, "INFO request # took # ms"),
    (300, "INFO cache holds # entries"),
    (200, "DEBUG heartbeat # sent"),
];

fn steady_and(more: &[(usize, &str)]) -> String {
    log(&STEADY) + &log(more)
}

#[test]
fn finds_new_gone_and_changed_with_errors_first() {
    let before = steady_and(&[
        (5, "INFO legacy import # finished"),
        (10, "WARN retry # of job"),
    ]);
    let after = steady_and(&[
        (50, "INFO feature flag # evaluated"),
        (1, "ERROR disk # is full"),
        (100, "WARN retry # of job"),
    ]);
    for found in in_every_form(&before, &after) {
        assert_eq!(
            texts(found.added()),
            ["disk <*> is full", "feature flag <*> evaluated"]
        );
        assert_eq!(texts(found.gone()), ["legacy import <*> finished"]);
        assert_eq!(texts(found.changed()), ["retry <*> of job"]);
        let retry = found.changed().next().unwrap();
        assert_eq!((retry.before, retry.after), (10, 100));
        assert!((retry.rate.unwrap().factor - 10.0).abs() < 1e-9);
        assert_eq!((found.before.records, found.after.records), (915, 1051));
        assert!(found.has_new(Some(Level::Error)) && !found.has_new(Some(Level::Fatal)));
    }
}

#[test]
fn a_log_does_not_differ_from_itself() {
    let text = include_str!("../../../examples/app.log");
    for found in in_every_form(text, text) {
        assert!(!found.has_differences());
        assert_eq!(found.after.records, learn(text).records());
    }
}

#[test]
fn an_empty_side_makes_all_new_or_gone() {
    for found in in_every_form("", &log(&STEADY)) {
        assert_eq!((found.added().count(), found.statements.len()), (3, 3));
    }
    for found in in_every_form(&log(&STEADY), "") {
        assert_eq!((found.gone().count(), found.statements.len()), (3, 3));
    }
}

#[test]
fn a_statement_that_one_side_generalises_further_is_not_new() {
    let shipped = |city| format!("INFO parcel # was shipped to {city} today");
    let cities = [
        "oslo", "lima", "quito", "cairo", "perth", "delhi", "tunis", "sofia", "riga",
    ];
    let few = steady_and(&[(1, &shipped("oslo"))]);
    let many = steady_and(&[]) + &cities.map(|city| log(&[(1, &shipped(city))])).concat();
    assert!(!learn(&few).covers(log(&[(1, &shipped("lima"))])));
    for found in [in_every_form(&few, &many), in_every_form(&many, &few)].concat() {
        assert_eq!(found.added().chain(found.gone()).count(), 0);
    }
}

#[test]
fn a_new_failure_is_not_hidden_in_an_old_variable() {
    let usual = [
        (30, "INFO backup # ended (on schedule)"),
        (30, "INFO backup # ended (manual run)"),
    ];
    let before = steady_and(&usual);
    let after = before.clone() + &log(&[(2, "INFO backup # ended (cannot write)")]);
    assert_eq!(learn(&after).templates().len(), STEADY.len() + 1);
    let found = of_logs(&before, &after);
    assert_eq!(texts(found.added()), ["backup <*> ended (cannot write)"]);
    assert_eq!(found.added().next().unwrap().after, 2);
    assert_eq!(found.after.records, learn(&after).records());
    assert_eq!(texts(of_logs(&after, &before).gone()), texts(found.added()));
}

#[test]
fn one_more_name_is_not_new_whatever_it_sounds_like() {
    let before = log(&[
        (9, "INFO user ana signed in"),
        (9, "INFO user bo signed in"),
    ]);
    let after = before.clone() + &log(&[(1, "INFO user manning signed in")]);
    assert!(!of_logs(&before, &after).has_differences());
}

#[test]
fn a_worse_level_of_an_old_statement_is_new() {
    let after = steady_and(&[(3, "ERROR request # took # ms")]);
    for found in in_every_form(&log(&STEADY), &after) {
        let new: Vec<_> = found.added().collect();
        assert_eq!(new.len(), 1);
        assert_eq!(
            (new[0].after, new[0].escalated_from),
            (3, Some(Level::Info))
        );
        assert!(found.has_new(Some(Level::Error)));
    }
}

#[test]
fn fields_that_stop_agreeing_are_reported() {
    let before = steady_and(&[(40, "INFO wrote # of # rows")]);
    let after = before.clone() + &log(&[(1, "INFO wrote 7 of 12 rows")]);
    for found in in_every_form(&before, &after) {
        assert_eq!(texts(found.changed()), ["wrote <*> of <*> rows"]);
        let [[first, second]] = &found.changed().next().unwrap().broken_agreements[..] else {
            panic!("one pair of fields has parted");
        };
        assert_ne!(first, second);
    }
    assert!(!of_logs(&after, &before).has_differences());
    let by_chance = steady_and(&[(1, "INFO wrote 5 of 5 rows")]);
    let once = steady_and(&[(1, "INFO wrote 7 of 12 rows")]);
    assert!(!of_logs(&by_chance, &once).has_differences());
}

#[test]
fn a_path_that_is_no_longer_inside_another_is_reported() {
    let before = steady_and(&[(40, "INFO copied /srv/#.pdf to /backup/srv/#.pdf")]);
    let after = before.clone() + &log(&[(1, "INFO copied /srv/7.pdf to /backup/srv/8.pdf")]);
    for found in in_every_form(&before, &after) {
        let parted: Vec<_> = found
            .changed()
            .map(|one| &one.broken_agreements[..])
            .collect();
        assert_eq!(parted, [[["path", "to_path"]]]);
    }
    for found in in_every_form(&before, &before) {
        assert!(!found.has_differences());
    }
    assert!(!of_logs(&after, &before).has_differences());
}

#[test]
fn neither_a_longer_log_nor_a_flood_changes_the_other_rates() {
    let before = steady_and(&[(50, "WARN retry # of job")]);
    assert!(!of_logs(&before, &before.repeat(5)).has_differences());
    let flooded = steady_and(&[(20_000, "WARN retry # of job")]);
    assert_eq!(
        texts(of_logs(&before, &flooded).changed()),
        ["retry <*> of job"]
    );
}

#[test]
fn samples_of_one_source_seldom_differ_in_rate() {
    let mut random = Pcg64::seed_from_u64(5);
    let mut sample = |records| {
        let line = |_| {
            let length = random.random_range(1..=30).min(random.random_range(1..=30));
            let word = "z".repeat(length);
            format!("{word}a {word}b {word}c\n")
        };
        [Source::from_bytes(
            (0..records).map(line).collect::<String>(),
        )]
    };
    let thresholds = Thresholds {
        significance: 0.05,
        min_factor: 1.0,
    };
    let alarms = (0..100).filter(|_| {
        let (before, after) = (sample(600), sample(1500));
        let found = diff(
            Side::Log(&before),
            Side::Log(&after),
            &Options::default(),
            &thresholds,
        );
        let found = found.unwrap();
        assert!(found.statements.len() > 20);
        found.changed().count() > 0
    });
    assert!(alarms.count() <= 5);
}

#[test]
fn a_log_is_read_with_the_settings_of_the_model() {
    let text = [Source::from_bytes("order ABC shipped\n")];
    let options = Options {
        settings: Settings {
            value_patterns: vec!["[A-Z]{3}".to_owned()],
            ..Settings::default()
        },
        ..Options::default()
    };
    let model = tellset::learn(&text, &options).unwrap();
    let later = [Source::from_bytes("order XYZ shipped\n")];
    assert!(!compare(Side::Model(&model), Side::Log(&later)).has_differences());
    let sides = (Side::Model(&model), Side::Model(&learn("a b\n")));
    let refusal = diff(
        sides.0,
        sides.1,
        &Options::default(),
        &Thresholds::default(),
    );
    assert!(refusal.unwrap_err().to_string().contains("other overrides"));
}

fn causes(found: &Diff) -> Vec<(&str, u64)> {
    let all = found.statements.iter().flat_map(|s| &s.new_causes);
    all.map(|new| (new.cause.as_str(), new.records)).collect()
}

fn values(found: &Diff) -> Vec<(&str, u64)> {
    let all = found.statements.iter().flat_map(|s| &s.new_values);
    all.map(|new| (new.value.as_str(), new.records)).collect()
}

/// `log` as it was written, with CRLF, and as two collectors would keep it.
fn in_every_wrapper(log: &str) -> [String; 4] {
    let each = |wrap: fn(&str) -> String| log.lines().map(wrap).collect();
    [
        log.to_owned(),
        log.replace('\n', "\r\n"),
        each(|line| format!("2027-01-02T10:00:00.123456789Z stderr F {line}\n")),
        each(|line| {
            let text = format!("{line}\n");
            let record = serde_json::json!({"log": text, "time": "2027-01-02T10:00:00.1Z"});
            format!("{record}\n")
        }),
    ]
}

#[test]
fn a_new_cause_under_a_known_first_line_is_told() {
    const PYTHON: &str = "\nTraceback (most recent call last):\n  File \"a.py\", line #\n    f()\n";
    const JAVA: &str = "\na.b.Wrapped: job # stopped\n\tat a.b.C.run(C.java:#)\nCaused by: ";
    let cases = [
        (PYTHON, "ValueError: bad '#'", "db2.OperationalError: gone"),
        (PYTHON, "ValueError: bad '#'", "DoesNotExist: no row"),
        (PYTHON, "OSError: disk is busy", "OSError: too many files"),
        (JAVA, "a.b.Conflict: row #", "java.io.EOFException"),
        (JAVA, "a.Net: peer reset", "a.Net: peer refused"),
        ("\n    ", "TypeError: x is odd", "RangeError [E_SIZE]: big"),
        ("\nCaused by:\n    0: ", "row # locked", "no space left"),
    ];
    for (trace, usual, unseen) in cases {
        let [usual, new] = [usual, unseen].map(|cause| format!("ERROR job # failed{trace}{cause}"));
        let before = steady_and(&[(10, &usual)]);
        let after = steady_and(&[(8, &usual), (2, &new)]);
        for (before, after) in in_every_wrapper(&before)
            .iter()
            .zip(in_every_wrapper(&after))
        {
            let found = of_logs(before, &after);
            assert_eq!(
                causes(&found),
                [(unseen, 2)],
                "{}",
                &after[after.len() - 400..]
            );
            assert_eq!(texts(found.changed()), ["job <*> failed"]);
            assert!(found.added().count() == 0 && found.has_new(Some(Level::Error)));
            assert!(!of_logs(&after, before).has_differences());
        }
        let (model, later) = (learn(&before), [Source::from_bytes(&after)]);
        let found = compare(Side::Model(&model), Side::Log(&later));
        assert_eq!(causes(&found), [(unseen, 2)]);
    }
}

#[test]
fn a_trace_in_a_field_tells_its_cause() {
    let record = |cause: &str| {
        let trace = format!("Traceback (most recent call last):\n  File \"a.py\", line 3\n{cause}");
        let record = serde_json::json!({"level": "error", "msg": "job failed", "exc": trace});
        format!("{record}\n")
    };
    let before = record("KeyError: 'a'").repeat(5);
    let after = record("KeyError: 'b'").repeat(4) + &record("MemoryError");
    assert_eq!(causes(&of_logs(&before, &after)), [("MemoryError", 1)]);
}

#[test]
fn other_frames_values_and_indented_text_are_no_new_cause() {
    let alike = [
        (
            "\na.NoUser: user ana is unknown",
            "\na.NoUser: user bo is unknown",
        ),
        (
            "\na.Bad: input \"x y z\" (a b)",
            "\na.Bad: input \"u v w\" (c d)",
        ),
        (
            "\n\tat a.B.run(B.java:1)",
            "\n\tat c.MyError.raise(Native Method)",
        ),
        (
            "\n    f()",
            "\n    raise KeyError(key)\n    except OSError:",
        ),
        ("\n  1 | x\na.c: In f:", "\n  1 | x\nb.c: In g:"),
        ("\n  colour: red", "\n  Size: large"),
    ];
    for (one, other) in alike {
        let [before, after] =
            [one, other].map(|rest| steady_and(&[(9, &format!("ERROR job # failed{rest}"))]));
        assert!(!of_logs(&before, &after).has_differences(), "{other}");
    }
}

/// Records of `statement` in which `@` has each value so many times.
fn with_values(statement: &str, values: &[(usize, &str)]) -> String {
    let each = |&(count, value)| log(&[(count, &statement.replace('@', value))]);
    values.iter().map(each).collect()
}

#[test]
fn a_new_value_of_a_field_with_few_is_told() {
    let cases = [
        (
            "INFO \"GET /a/# HTTP/1.1\" @ # \"-\" \"-\"",
            "200",
            "502",
            1,
        ),
        ("INFO served /a/# @ in # ms", "200", "503", 1),
        ("INFO job # exited with code @", "0", "137", 1),
        ("INFO job # ended status=@", "done", "evicted", 1),
        ("INFO job # ended status=\"@\"", "done", "evicted", 1),
        (
            r#"INFO {"msg":"done","res":{"size":#,"statusCode":@}}"#,
            "200",
            "500",
            1,
        ),
        ("INFO read # via=@", "cache", "origin", 40),
    ];
    for (statement, usual, unseen, count) in cases {
        let before = steady_and(&[]) + &with_values(statement, &[(200, usual)]);
        let after = steady_and(&[]) + &with_values(statement, &[(190, usual), (count, unseen)]);
        let found = of_logs(&before, &after);
        assert_eq!(values(&found), [(unseen, count as u64)], "{statement}");
        assert_eq!(
            found.changed().next().unwrap().new_values[0].earlier,
            [usual]
        );
        assert!(!of_logs(&after, &before).has_differences());
    }
}

#[test]
fn ids_counters_measures_and_luck_give_no_new_value() {
    let cases: [(_, &[_], &[_]); 6] = [
        ("INFO child @ ran #", &[(90, "412")], &[(90, "977")]),
        (
            "INFO term @ of #",
            &[(90, "101")],
            &[(40, "101"), (50, "102")],
        ),
        (
            "INFO job # took @ ms",
            &[(90, "200")],
            &[(40, "200"), (50, "550")],
        ),
        (
            "INFO job # user=@",
            &[(90, "ana")],
            &[(40, "ana"), (50, "bo")],
        ),
        (
            "INFO read # via=@",
            &[(90, "cache")],
            &[(88, "cache"), (2, "peer")],
        ),
        ("INFO sent # code @", &[(1, "17"), (1, "84")], &[(2, "35")]),
    ];
    for (statement, before, after) in cases {
        let [before, after] = [before, after].map(|v| steady_and(&[]) + &with_values(statement, v));
        assert!(!of_logs(&before, &after).has_differences(), "{statement}");
    }
}

#[test]
fn values_and_causes_are_counted_across_threads_and_folding() {
    let mut random = Pcg64::seed_from_u64(2);
    let mut log = |unusual: &str| {
        let record = |at: usize| {
            let name = String::from_iter((0..9).map(|_| random.random_range('a'..='z')));
            let rest = if at % 1000 == 7 { unusual } else { "0" };
            format!("2027-01-02 10:00:00 INFO job of user {name} ended with status {rest}\n")
        };
        [Source::from_bytes(String::from_iter(
            (0..30_000).map(record),
        ))]
    };
    let (before, after) = (log("0"), log("9\n\tIOError: full"));
    for threads in [1, 3] {
        let options = Options {
            threads: std::num::NonZeroUsize::new(threads),
            ..Options::default()
        };
        let (before, after) = (Side::Log(&before), Side::Log(&after));
        let found = diff(before, after, &options, &Thresholds::default()).unwrap();
        assert_eq!(values(&found), [("9", 30)]);
        assert_eq!(causes(&found), [("IOError: full", 30)]);
    }
}
