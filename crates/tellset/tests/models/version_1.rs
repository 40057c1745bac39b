//! A saved version-1 checkpoint, which every later release must open, match and go on from.

use std::fs;
use std::path::PathBuf;

use tellset::watch::{Following, Watcher};

use super::*;

fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/models/version_1", name]
        .iter()
        .collect()
}

/// Each template, then the template and the values of each record of the log.
fn reading(model: &Model) -> String {
    let mut text = String::new();
    for (id, template, fields, count) in meaning(model) {
        let fields = Vec::from_iter(fields.iter().map(|f| format!("{}:{}", f.name, f.kind)));
        text += &format!("{id} {count} {template} | {}\n", fields.join(" "));
    }
    let log = fs::read(fixture("log.txt")).unwrap();
    tellset::Parser::new(model).read(model, &log, |record| {
        let values = Vec::from_iter(record.fields().map(|(_, value)| tellset::to_text(value)));
        text += &format!("{} {values:?}\n", record.template().unwrap().id);
    });
    text
}

fn watch_the_log(watcher: &mut Watcher) -> usize {
    let (log, mut events) = (Source::File(fixture("log.txt")), 0);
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

#[test]
fn opens_matches_and_goes_on() {
    let model = Model::load(fixture("model.tellset")).unwrap();
    assert_eq!(
        reading(&model),
        fs::read_to_string(fixture("expected.txt")).unwrap()
    );

    let log = fs::read(fixture("log.txt")).unwrap();
    let updated = model.update(&[Source::from_bytes(&log)], &Options::default());
    assert_eq!(meaning(&updated.unwrap()), meaning(&learn(log.repeat(2))));

    let mut watcher = Watcher::resume(model.clone(), MEMORY).unwrap();
    assert_eq!(watch_the_log(&mut watcher), 0);
    assert_eq!(watcher.model().unwrap().records(), model.records());
    assert_eq!(watcher.add(log), []);
}
