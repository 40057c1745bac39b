//! Saved models, merging and watching.

mod damage;
mod files;
mod following;
mod merging;
mod released;
mod watching;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tellset::{Field, Model, Options, Source, TemplateId};

const MEMORY: usize = Options::DEFAULT_MEMORY;

fn learn(text: impl AsRef<[u8]>) -> Model {
    tellset::learn(&[Source::from_bytes(text)], &Options::default()).unwrap()
}

/// What does not depend on the order of the records.
fn meaning(model: &Model) -> Vec<(TemplateId, String, Vec<Field>, u64)> {
    let templates = model.templates().iter().cloned();
    templates
        .map(|t| (t.id, t.text, t.fields, t.count))
        .collect()
}

/// Records of many kinds, each with its last line feed. Some have so many names that they fold.
fn records(seed: u64, count: usize) -> Vec<String> {
    let mut random = Pcg64::seed_from_u64(seed);
    let mut record = |at: usize| {
        let length = random.random_range(4..8);
        let name: String = (0..length)
            .map(|_| random.random_range('a'..='z'))
            .collect();
        let host = ["north", "south", "east"].choose(&mut random).unwrap();
        let (n, m) = (random.random_range(0..999), random.random_range(0..4));
        let message = match random.random_range(0..12) {
            0 => format!("request {n} took {m}.{n} ms"),
            1 => format!("user {name} signed in from 10.0.{m}.7"),
            2 => format!("copy /srv/{n}.pdf to /backup/srv/{n}.pdf as job {n}, was job {n}"),
            3 => format!("hashed block {n} with sha{}", 256 << (n / 900)),
            4 => format!("queue is [{}]", vec![n.to_string(); m].join(", ")),
            5 => format!("lookup of {name} failed\nTraceback follows\n  at find({n})\n  at main"),
            6 => format!("note: {}", vec![name; m + 1].join(" ")),
            7 => format!(
                "worker {} (lag={n}, mode={host})",
                ["started", "stopped"][m % 2]
            ),
            8 => return format!("{{\"level\":\"warn\",\"msg\":\"slow disk {m}\",\"ms\":{n}}}\n"),
            9 => format!("{name} left the group"),
            10 => format!("slot r{m}x{} is free", n % 3),
            _ => format!("cache of {host} holds {n} KB"),
        };
        let (minute, second) = (at / 60 % 60, at % 60);
        format!("2027-01-02 10:{minute:02}:{second:02} INFO [{host}] {message}\n")
    };
    (0..count).map(&mut record).collect()
}
