//! Headers are found, and leave the messages' templates as they are.

use tellset::to_text;

use crate::{learn, rows, sorted_texts};

const MESSAGES: [&str; 12] = [
    "Accepted a connection from /10.1.2.3:4455",
    "Timer expired: 30",
    "Worker leaving its thread",
    "Closed socket 7 (no session)",
    "running",
    "ambient=21",
    "Failed to upload [code = 0x80 - E_FAIL]",
    "cache is 0.5 full",
    "poll() got no answer from [node7]",
    "Loaded v6.1 with core: /lib/x.so",
    "took 5 ms, retrying",
    "3 jobs are waiting",
];

#[track_caller]
fn expect(headers: &[&str], first_fields: &str) {
    let lines = |header| {
        MESSAGES
            .map(|message| format!("{header}{message}\n"))
            .concat()
    };
    let log: String = headers.iter().map(lines).collect();
    let model = learn(&log);
    assert_eq!(
        sorted_texts(&model),
        sorted_texts(&learn(MESSAGES.join("\n")))
    );
    let show = |record: &tellset::Record<'_>| {
        let fields = record
            .header()
            .map(|(name, text)| format!("{name}={}", to_text(text)));
        fields.collect::<Vec<_>>().join(";")
    };
    assert_eq!(rows(&model, &log, show)[0], first_fields);
}

#[test]
fn after_a_time() {
    expect(
        &[
            "Jan  2 10:00:01 north cron[12]: ",
            "Jan  2 10:00:02 south kernel: ",
        ],
        "time=Jan  2 10:00:01;host=north;component=cron;pid=12",
    );
    expect(
        &[
            "2026-01-02 10:00:01,123 INFO [pool-1] a.b.Store: ",
            "2026-01-02 10:00:01,124 WARN [main] a.b.Net: ",
        ],
        "time=2026-01-02 10:00:01,123;level=INFO;context=pool-1;component=a.b.Store",
    );
    expect(
        &["2026-01-02 10:00:01 - app.db - INFO - "],
        "time=2026-01-02 10:00:01;component=app.db;level=INFO",
    );
    expect(
        &["I0102 10:00:01.123456 77 main.go:12] "],
        "level=I;time=I0102 10:00:01.123456;id=77;component=main.go:12",
    );
}

#[test]
fn of_programs_that_write_the_time_alike() {
    expect(
        &[
            "2026-01-02 10:00:01,123 - app.db - INFO - ",
            "2026-01-02 10:00:01,123 [id:2] - INFO [main] - ",
            "2026-01-02 10:00:01,123 | INFO | ",
            "2026-01-02 10:00:01,123 INFO a.b.Store: ",
            "01-02 10:00:01.123 17 18 I Radio: ",
            "resolver[77]: ",
        ],
        "time=2026-01-02 10:00:01,123;component=app.db;level=INFO",
    );
}

#[test]
fn of_a_program_whose_lines_syslog_relays() {
    expect(
        &[
            "Jan  2 10:00:01 north app[7]: 2026-01-02 10:00:01 WARN a.b.Net: ",
            "Jan  2 10:00:01 north node[8]: I0102 10:00:01.123456 77 main.go:12] ",
            "Jan  2 10:00:01 north cron[12]: ",
        ],
        "time=Jan  2 10:00:01;host=north;component=app;pid=7;time_2=2026-01-02 10:00:01;level=WARN;component_2=a.b.Net",
    );
}

#[test]
fn after_an_address() {
    expect(
        &["10.0.0.1 - - [04/Jan/2026:11:39:23 +0000] "],
        "client=10.0.0.1;time=04/Jan/2026:11:39:23 +0000",
    );
}

#[test]
fn with_a_scope_that_comes_and_goes() {
    expect(
        &[
            "2026-01-02T10:00:01Z INFO app::db: ",
            "2026-01-02T10:00:01Z INFO request{id=4}: app: ",
        ],
        "time=2026-01-02T10:00:01Z;level=INFO;component=app::db",
    );
}

#[test]
fn after_a_level() {
    expect(
        &["WARNING:root:", "INFO:app.db:"],
        "level=WARNING;component=root",
    );
}

#[test]
fn the_worst_level_counts_wherever_it_stands() {
    for line in [
        r#"{"PRIORITY":"6","MESSAGE":"2026-01-02 10:00:01 ERROR the disk died"}"#,
        "[2026-01-02 10:00:01,993: ERROR/MainProcess] the disk died",
    ] {
        assert_eq!(
            learn(line).templates()[0].level(),
            Some(tellset::Level::Error)
        );
    }
}

#[test]
fn after_a_number() {
    expect(&["[   12.000345] "], "time=12.000345");
    expect(
        &["1767348001.123 web: ", "1767348002.123 db: "],
        "id=1767348001.123;component=web",
    );
    expect(&["1767348001: "], "id=1767348001");
    expect(&["resolver[77]: "], "component=resolver;pid=77");
}

#[test]
fn columns_after_the_message_are_values() {
    let line = |thread| {
        MESSAGES
            .map(|message| format!("10:00:01 INFO it said {message} | app.Store | {thread}\n"))
            .concat()
    };
    let model = learn(line("main") + &line("pool"));
    assert_eq!(model.templates().len(), MESSAGES.len());
    assert!(
        sorted_texts(&model)
            .iter()
            .all(|text| text.ends_with(" | <*> | <*>"))
    );
}

#[test]
fn inside_the_wrappers_of_containers() {
    let inner = MESSAGES.map(|message| format!("10:00:01 INFO {message}"));
    let wrappers: [fn(&String) -> String; 3] = [
        |line| format!(r#"{{"log":"{line}\n","stream":"stdout","time":"2026-01-02T10:00:01Z"}}"#),
        |line| format!("2026-01-02T10:00:01.123456789Z stderr F {line}"),
        |line| format!(r#"{{"_PID":"7","MESSAGE":"{line}","PRIORITY":"6"}}"#),
    ];
    let plain = learn(inner.join("\n"));
    for wrap in wrappers {
        let wrapped = learn(inner.each_ref().map(wrap).join("\n"));
        assert_eq!(sorted_texts(&wrapped), sorted_texts(&plain));
    }
}
