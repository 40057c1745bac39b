//! Any bytes as a log: the engine must be consistent and set-driven, and write valid JSON.
#![no_main]

use tellset::output::{Format, write_rows};
use tellset::{Miner, Model, Options, Progress, Source};

fn model_of<'a>(records: impl Iterator<Item = &'a [u8]>) -> Model {
    let mut miner = Miner::default();
    for record in records {
        miner.end_record();
        miner.add(record);
    }
    miner.finish().unwrap()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let log = [Source::from_bytes(bytes)];
    let Ok(model) = tellset::learn(&log, &Options::default()) else {
        return;
    };
    let mut rows = Vec::new();
    let totals = write_rows(
        &model,
        &log,
        Format::Jsonl,
        &[],
        &Progress::default(),
        &mut rows,
    );
    let totals = totals.unwrap();
    assert_eq!(totals.records, model.records(), "counts do not add up");
    assert_eq!(
        totals.uncovered, 0,
        "a record that was learned is not covered"
    );
    for row in serde_json::Deserializer::from_slice(&rows).into_iter::<serde_json::Value>() {
        row.expect("a row is not JSON");
    }

    let lines = || bytes.split(|&byte| byte == b'\n');
    let reordered = model_of(lines().rev().chain(lines()));
    assert!(
        model_of(lines()) == reordered,
        "order or repeats changed the model"
    );
});
