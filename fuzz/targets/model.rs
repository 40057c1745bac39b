//! A model file: what is accepted can parse a log, be generalised anew and be saved again.
#![no_main]

use tellset::output::{Format, ModelJson, write_rows};
use tellset::{Model, Options, Progress, Shard, Source};

const LOG: &str = "\
10:00:01 INFO copy /a/1 to /b/a/1 (lag=3, by=\"x y\")
10:00:02 WARN user ana took 12 ms over sha256
10:00:03 WARN user bo took 7 ms over sha256
{\"level\":\"info\",\"msg\":\"done\",\"n\":[1,2]}
";
/// The signature and the version, which the length and the checksum follow.
const FIXED_BYTES: usize = 12;
const HEAD_BYTES: usize = FIXED_BYTES + 16;

static SOUND: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
    let model = tellset::learn(&[Source::from_bytes(LOG)], &Options::default());
    model.unwrap().to_bytes().unwrap()
});

fn write_seed() {
    let contents = zstd::decode_all(&SOUND[HEAD_BYTES..]).unwrap();
    assert!(Model::from_bytes(&sealed(&contents)).is_ok());
    // The folder is absent when one input is replayed elsewhere.
    drop(std::fs::write("corpus/model/sound", contents));
}

/// A file with a right checksum, so that changed contents get past it.
fn sealed(contents: &[u8]) -> Vec<u8> {
    let body = zstd::bulk::compress(contents, 1).unwrap();
    let checksum = xxhash_rust::xxh3::xxh3_64(&body).to_le_bytes();
    let length = (body.len() as u64).to_le_bytes();
    [&SOUND[..FIXED_BYTES], &length, &checksum, &body].concat()
}

libfuzzer_sys::fuzz_target!(init: write_seed(), |contents: &[u8]| {
    drop(Model::from_bytes(&[&SOUND[..FIXED_BYTES], contents].concat()));
    let file = sealed(contents);
    let Ok(model) = Model::from_bytes(&file) else {
        return;
    };
    drop(serde_json::to_string(&ModelJson::from(&model)));
    let log = [Source::from_bytes(LOG)];
    for format in [Format::Jsonl, Format::Csv] {
        drop(write_rows(&model, &log, format, &[], &Progress::default(), &mut Vec::new()));
    }
    assert!(Model::from_bytes(&model.to_bytes().unwrap()).unwrap() == model);
    drop(Shard::from_bytes(&file).and_then(Shard::finish));
});
