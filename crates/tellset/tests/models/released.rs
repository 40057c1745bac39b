//! A saved checkpoint of each format version, which every later release must open, match and go on from.

use std::fs;
use std::path::PathBuf;

use tellset::watch::{Following, Watcher};

use super::*;

fn fixture(version: &str, name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/models", version, name]
        .iter()
        .collect()
}

/// Each template, then the template and the values of each record of the log.
fn reading(version: &str, model: &Model) -> String {
    let mut text = String::new();
    for (id, template, fields, count) in meaning(model) {
        let fields = Vec::from_iter(fields.iter().map(|f| format!("{}:{}", f.name, f.kind)));
        text += &format!("{id} {count} {template} | {}\n", fields.join(" "));
    }
    let log = fs::read(fixture(version, "log.txt")).unwrap();
    tellset::Parser::new(model).read(model, &log, |record| {
        let values = Vec::from_iter(record.fields().map(|(_, value)| tellset::to_text(value)));
        text += &format!("{} {values:?}\n", record.template().unwrap().id);
    });
    text
}

fn watch_the_log(version: &str, watcher: &mut Watcher) -> usize {
    let (log, mut events) = (Source::File(fixture(version, "log.txt")), 0);
    let following = Following {
        waits: false,
        ..Following::default()
    };
    let count = |_| {
        events += 1;
        Ok::<(), tellset::Error>(())
    };
    watcher.follow(&log, &following, None, count).unwrap();
    events
}

fn opens_matches_and_goes_on(version: &str) {
    let model = Model::load(fixture(version, "model.tellset")).unwrap();
    assert_eq!(
        reading(version, &model),
        fs::read_to_string(fixture(version, "expected.txt")).unwrap()
    );

    let log = fs::read(fixture(version, "log.txt")).unwrap();
    let updated = model.update(&[Source::from_bytes(&log)], &Options::default());
    assert_eq!(meaning(&updated.unwrap()), meaning(&learn(log.repeat(2))));

    let mut watcher = Watcher::resume(model.clone(), MEMORY).unwrap();
    assert_eq!(watch_the_log(version, &mut watcher), 0);
    assert_eq!(watcher.model().unwrap().records(), model.records());
    assert_eq!(watcher.add(log), []);
}

#[test]
fn version_1() {
    opens_matches_and_goes_on("version_1");
}

#[test]
fn version_2() {
    opens_matches_and_goes_on("version_2");
}
