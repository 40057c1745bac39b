//! The engine's promises, on logs that are small and on logs that force its summary to fold.

use std::num::NonZeroUsize;

use rand::prelude::*;
use tellset::{Miner, Model, Options, Source};

use crate::logs::Log;
use crate::{learn, rows};

/// Each log with its seed. The last are long enough to fold while they are read.
fn logs() -> impl Iterator<Item = (u64, Log, Vec<String>)> {
    let sizes = [(60, 5, 100), (15, 200, 1500), (5, 5000, 12_000)];
    let each = sizes
        .into_iter()
        .flat_map(|(logs, names, records)| vec![(names, records); logs]);
    each.zip(0..).map(|((names, records), seed)| {
        let mut log = Log::new(seed, names);
        let records = log.records(records);
        (seed, log, records)
    })
}

fn counts(model: &Model) -> Vec<(&str, u64)> {
    let templates = model.templates().iter();
    templates
        .map(|template| (&*template.text, template.count))
        .collect()
}

fn merged(models: &[&Model]) -> Model {
    Model::merge(models.iter().copied().cloned(), Options::DEFAULT_MEMORY).unwrap()
}

#[test]
fn order_and_duplicates_change_nothing() {
    for (seed, mut log, mut records) in logs() {
        let model = learn(records.concat());
        records.shuffle(&mut log.random);
        let shuffled = learn(records.concat());
        assert_eq!(counts(&shuffled), counts(&model), "seed {seed}");
        assert!(shuffled == model, "seed {seed}");
        records.extend_from_within(..records.len() / 2);
        records.sort();
        assert!(learn(records.concat()) == model, "seed {seed}");
    }
}

#[test]
fn every_record_matches_and_the_counts_are_the_rows() {
    for (seed, _, records) in logs() {
        let model = learn(records.concat());
        assert_eq!(model.records(), records.len() as u64, "seed {seed}");
        let mut parsed = vec![0; model.templates().len()];
        let show = |record: &tellset::Record<'_>| (record.template_number(), record.flagged);
        for ((number, flagged), record) in rows(&model, records.concat(), show)
            .into_iter()
            .zip(&records)
        {
            assert!(number.is_some() && !flagged, "seed {seed}: {record}");
            parsed[number.unwrap()] += 1;
        }
        for (template, parsed) in model.templates().iter().zip(parsed) {
            assert_eq!(template.count, parsed, "seed {seed}: {}", template.text);
        }
    }
}

#[test]
fn the_join_is_associative_commutative_and_idempotent() {
    for (seed, _, records) in logs().step_by(2) {
        let thirds: Vec<Model> = records
            .chunks(records.len().div_ceil(3))
            .map(|part| learn(part.concat()))
            .collect();
        let [a, b, c] = &thirds[..] else {
            panic!("three parts")
        };
        let whole = learn(records.concat());
        for joined in [
            merged(&[&merged(&[a, b]), c]),
            merged(&[a, &merged(&[b, c])]),
            merged(&[c, b, a]),
        ] {
            assert_eq!(counts(&joined), counts(&whole), "seed {seed}");
            assert!(joined == whole, "seed {seed}");
        }
        assert!(merged(&[&whole, a, &whole]) == whole, "seed {seed}");
    }
}

#[test]
fn threads_change_nothing() {
    for seed in [1, 2] {
        let mut log = Log::new(seed, 2000);
        let mut text = log.records(3000).concat();
        // Long enough to be cut into parts.
        text = text.repeat((7 << 20) / text.len());
        text.push_str("2026-01-02 10:00:00 ERROR [red] the very last statement\n");

        let sources = [
            Source::from_bytes(&text),
            Source::from_bytes(log.records(50).concat()),
        ];
        let on = |threads| {
            let options = Options {
                threads: NonZeroUsize::new(threads),
                ..Options::default()
            };
            tellset::learn(&sources, &options).unwrap()
        };
        let one = on(1);
        for threads in [2, 3, 8] {
            let several = on(threads);
            assert_eq!(
                several.templates(),
                one.templates(),
                "seed {seed}, {threads} threads"
            );
            assert_eq!(several.lines(), one.lines());
        }
    }
}

#[test]
fn at_the_budget_every_record_is_counted_and_covered() {
    let mut log = Log::new(7, 50_000);
    let mut records = log.records(4000);
    let noise = |_| {
        let words = log.random.random_range(2..12);
        let word = |_| {
            (0..5)
                .map(|_| log.random.random_range('g'..='z'))
                .collect::<String>()
        };
        let text = (0..words).map(word).collect::<Vec<_>>().join(" ");
        format!("Jan  2 10:00:01 host app[1]: a comment was posted: {text}\n")
    };
    records.extend((0..30_000).map(noise));
    let mut miner = Miner::new(&Default::default(), Options::LEAST_MEMORY).unwrap();
    miner.add(records.concat());
    let model = miner.finish().unwrap();
    assert!(model.budget_reached());
    assert_eq!(model.records(), records.len() as u64);
    assert!(
        !rows(&model, records.concat(), |record| record
            .template()
            .is_some())
        .contains(&false)
    );
}

#[test]
fn a_statement_that_starts_amid_noise_past_the_budget_is_found() {
    let mut random = Log::new(8, 1).random;
    let mut word = || String::from_iter((0..6).map(|_| random.random_range('g'..='z')));
    let mut text = String::new();
    for line in 0..60_000 {
        text += &[word(), word(), word(), word()].join(" ");
        text.push('\n');
        if line >= 40_000 && line % 100 == 0 {
            text += &format!(
                "the pump moved {line} litres\n{} has signed in again\n",
                word()
            );
        }
    }
    for threads in [1, 2] {
        let options = Options {
            threads: NonZeroUsize::new(threads),
            memory: Options::LEAST_MEMORY,
            ..Options::default()
        };
        let model = tellset::learn(&[Source::from_bytes(&text)], &options).unwrap();
        assert!(model.budget_reached());
        assert_eq!(model.records(), 60_400);
        let found = counts(&model);
        assert!(found.contains(&("the pump moved <*> litres", 200)));
        assert!(
            found
                .iter()
                .any(|&(text, count)| text == "<*> has signed in again" && count >= 180)
        );
        assert!(found.iter().all(|&(_, count)| count > 0));
    }
}
