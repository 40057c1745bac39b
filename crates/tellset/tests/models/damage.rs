use bstr::ByteSlice;
use tellset::Progress;
use tellset::output::{Format, write_rows};
use tellset::watch::Watcher;

use super::*;

const HEAD_BYTES: usize = 28;

pub fn contents(model: &Model) -> Vec<u8> {
    zstd::decode_all(&model.to_bytes().unwrap()[HEAD_BYTES..]).unwrap()
}

/// The file that `docs/model-format.md` describes.
fn sealed(contents: &[u8]) -> Vec<u8> {
    let body = zstd::bulk::compress(contents, 1).unwrap();
    let checksum = xxhash_rust::xxh3::xxh3_64(&body).to_le_bytes();
    let length = (body.len() as u64).to_le_bytes();
    [b"\x89tellset\x03\0\0\0", &length[..], &checksum, &body].concat()
}

fn refusal(file: &[u8]) -> String {
    Model::from_bytes(file).unwrap_err().to_string()
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let file = learn(records(1, 30).concat()).to_bytes().unwrap();
    for at in 1..file.len() {
        assert!(refusal(&file[..at]).contains("cut short"));
        let mut changed = file.clone();
        changed[at] ^= 1 << (at % 8);
        refusal(&changed);
    }
    let with = |at: usize, byte: u8| [&file[..at], &[byte], &file[at + 1..]].concat();
    assert!(refusal(&with(8, 4)).contains("version 4"));
    assert!(refusal(&with(16, 1)).contains("limit of 1 GiB"));
    assert!(refusal(&[&file[..], b"\n"].concat()).contains("longer"));
    assert!(refusal(b"{}").contains("no tellset model"));
}

#[test]
fn damage_behind_a_right_checksum_causes_no_panic() {
    let log = records(3, 40).concat();
    let mut watcher = Watcher::default();
    watcher.add(&log);
    let sound = contents(&watcher.model().unwrap());
    let sources = [Source::from_bytes(log + &records(4, 10).concat())];
    let (mut random, mut accepted) = (Pcg64::seed_from_u64(1), 0);
    for _ in 0..4000 {
        let (mut changed, at) = (sound.clone(), random.random_range(0..sound.len()));
        changed[at] = match random.random_range(0..3) {
            0 => random.random_range(0..12),
            1 => changed[at] ^ 1,
            _ => random.random(),
        };
        let Ok(model) = Model::from_bytes(&sealed(&changed)) else {
            continue;
        };
        accepted += 1;
        for format in [Format::Jsonl, Format::Csv] {
            let (progress, mut rows) = (Progress::default(), Vec::new());
            write_rows(&model, &sources, format, &[], &progress, &mut rows).unwrap();
        }
        model.update(&sources, &Options::default()).unwrap();
        let mut watcher = Watcher::resume(model, MEMORY).unwrap();
        watcher.add(records(5, 10).concat());
    }
    assert!((100..3000).contains(&accepted), "{accepted}");
}

#[test]
fn a_model_holds_no_value_that_is_known_to_vary() {
    let line = |(key, n): (&str, u32)| {
        format!("10:00:01 INFO user marta used {key} from 10.9.8.{n} for /home/x{n} as 77700{n}\n")
    };
    let log = [("qz1x", 1), ("wv2y", 2), ("kj3z", 3)].map(line).concat()
        + "10:00:02 INFO user piotr left\n10:00:03 INFO user sunil left\n";
    let mut watcher = Watcher::default();
    watcher.add(&log);
    for model in [learn(&log), watcher.model().unwrap()] {
        let (whole, redacted) = (contents(&model), contents(&model.redacted()));
        for value in ["qz1x", "wv2y", "kj3z", "10.9.8", "/home", "77700", "10:00"] {
            assert!(!whole.contains_str(value), "{value}");
        }
        assert!(whole.contains_str("piotr") && !redacted.contains_str("piotr"));
    }
}
