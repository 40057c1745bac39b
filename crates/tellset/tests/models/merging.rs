use rand::seq::SliceRandom;
use tellset::{Miner, Settings, Shard};

use super::*;

#[test]
fn shards_merged_in_any_order_and_grouping_equal_the_whole() {
    for seed in 0..12 {
        let mut random = Pcg64::seed_from_u64(seed);
        let records = records(seed, 100 + 120 * seed as usize);
        let mut shards = vec![String::new(); random.random_range(2..9)];
        for record in &records {
            let shard = random.random_range(0..shards.len());
            shards[shard] += record;
        }
        let mut files: Vec<_> = shards
            .iter()
            .map(|s| learn(s).to_bytes().unwrap())
            .collect();
        while files.len() > 1 {
            files.shuffle(&mut random);
            let some = files.drain(..random.random_range(2..=files.len()));
            let merged = Model::merge(some.map(|file| Model::from_bytes(&file).unwrap()), MEMORY);
            files.push(merged.unwrap().to_bytes().unwrap());
        }
        let (merged, whole) = (
            Model::from_bytes(&files[0]).unwrap(),
            learn(records.concat()),
        );
        assert_eq!(meaning(&merged), meaning(&whole), "seed {seed}");
        assert!(merged == whole && merged.lines() == whole.lines());
    }
}

#[test]
fn updates_and_shards_in_order_give_the_very_file_of_the_whole() {
    let records = records(1, 900);
    let (mut updated, mut all) = (learn(""), Miner::default().into_shard());
    for part in records.chunks(200).map(<[String]>::concat) {
        let source = Source::from_bytes(&part);
        updated = updated.update(&[source], &Options::default()).unwrap();
        let mut miner = Miner::default();
        miner.add(part);
        let sent = miner.into_shard().to_bytes().unwrap();
        all.merge(Shard::from_bytes(&sent).unwrap(), MEMORY)
            .unwrap();
    }
    let whole = learn(records.concat()).to_bytes().unwrap();
    assert!(updated.to_bytes().unwrap() == whole);
    assert!(all.finish().unwrap().to_bytes().unwrap() == whole);
}

#[test]
fn a_model_keeps_its_settings() {
    let with_pattern = |pattern: &str| Options {
        settings: Settings {
            value_patterns: vec![pattern.to_owned()],
            ..Settings::default()
        },
        ..Options::default()
    };
    let first = [Source::from_bytes("shipped ABC\n")];
    let saved = tellset::learn(&first, &with_pattern("[A-Z]{3}")).unwrap();
    let model = Model::from_bytes(&saved.to_bytes().unwrap()).unwrap();
    let more = [Source::from_bytes("shipped XYZ\n")];
    let updated = model.update(&more, &Options::default()).unwrap();
    assert_eq!(updated.templates()[0].count, 2);

    let changed = model.update(&more, &with_pattern("X")).unwrap_err();
    assert!(changed.to_string().contains("value pattern"), "{changed}");
    let mixed = Model::merge([model, learn("a\n")], MEMORY).unwrap_err();
    assert!(mixed.to_string().contains("different settings"), "{mixed}");
}

#[test]
fn a_model_is_not_squeezed_into_a_smaller_budget() {
    let mut random = Pcg64::seed_from_u64(1);
    let mut word = || String::from_iter((0..40).map(|_| random.random_range('a'..='z')));
    let text: String = (0..7000)
        .map(|_| [(); 6].map(|()| word()).join(" ") + "\n")
        .collect();
    let shard = Shard::learn(&[Source::from_bytes(text)], &Options::default()).unwrap();
    let within = |memory| Shard::merge_all([Ok(shard.clone())], memory);
    let refusal = within(Options::LEAST_MEMORY).unwrap_err().to_string();
    let advice: usize = refusal.split(' ').nth_back(1).unwrap().parse().unwrap();
    assert!(
        !within(advice << 20)
            .unwrap()
            .finish()
            .unwrap()
            .budget_reached()
    );
}

#[test]
fn a_redacted_model_matches_but_does_not_learn() {
    let records = records(2, 300);
    let whole = learn(records.concat());
    let model = Model::from_bytes(&whole.redacted().to_bytes().unwrap()).unwrap();
    assert!(model.is_redacted() && model == whole);
    assert_eq!(model.templates(), whole.templates());
    assert!(records.iter().all(|record| model.covers(record)));
    let refusals = [
        model.update(&[], &Options::default()),
        Model::merge([whole, model], MEMORY),
    ];
    for refusal in refusals {
        assert!(refusal.unwrap_err().to_string().contains("redacted"));
    }
}
