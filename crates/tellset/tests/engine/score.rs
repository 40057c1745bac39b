//! What the fitted score has to get right, whichever fit it is.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use rand::prelude::*;
use rand_pcg::Pcg64;
use tellset::watch::Watcher;
use tellset::{Model, Options, Source};

use crate::{learn, sorted_texts};

fn made_up_words(random: &mut Pcg64, count: usize) -> Vec<String> {
    let mut word = |_| {
        let length = random.random_range(5..9);
        String::from_iter((0..length).map(|_| random.random_range('g'..='z')))
    };
    (0..count).map(&mut word).collect()
}

/// So many `lines` that `line` makes, given what draws a few of 3,000 words.
fn log(lines: usize, line: impl Fn(&mut dyn FnMut(usize, usize) -> String) -> String) -> String {
    let mut random = Pcg64::seed_from_u64(lines as u64);
    let words = made_up_words(&mut random, 3000);
    let mut some = |least: usize, most: usize| {
        let count = random.random_range(least..=most);
        Vec::from_iter((0..count).map(|_| &**words.choose(&mut random).unwrap())).join(" ")
    };
    (0..lines).map(|_| line(&mut some) + "\n").collect()
}

fn learn_in_least_memory(log: &str, threads: usize) -> Model {
    let options = Options {
        memory: Options::LEAST_MEMORY,
        threads: NonZeroUsize::new(threads),
        ..Options::default()
    };
    tellset::learn(&[Source::from_bytes(log)], &options).unwrap()
}

#[test]
fn several_places_with_many_names_are_one_statement() {
    let gave = |lines| {
        log(lines, |some| {
            format!("{} gave {} to {}", some(1, 1), some(1, 1), some(1, 1))
        })
    };
    for model in [
        learn(gave(1000)),
        learn(gave(12_000)),
        learn_in_least_memory(&gave(30_000), 1),
    ] {
        assert_eq!(sorted_texts(&model), ["<*> gave <*> to <*>"]);
    }
}

#[test]
fn free_text_is_one_variable_and_hides_no_error() {
    for end in ["", " in 5 ms"] {
        let mut log = log(1000, |some| {
            format!("10:00:01 INFO user 7 searched for {}{end}", some(1, 12))
        });
        let template = format!("user <*> searched for <*>{}", end.replace('5', "<*>"));
        assert_eq!(sorted_texts(&learn(&log)), [&template]);
        log += "10:00:02 ERROR the index is corrupt\n";
        assert_eq!(
            sorted_texts(&learn(&log)),
            ["the index is corrupt", &template]
        );
    }
}

#[test]
fn unrelated_statements_in_unknown_words_stay_apart() {
    let log = log(3000, |some| {
        format!("10:00:01 INFO {} 5 {} id=7", some(2, 4), some(2, 5))
    });
    assert!(learn(log).templates().len() > 2970);
}

#[test]
fn past_the_budget_threads_change_nothing_and_noise_covers_no_news() {
    let log = log(80_000, |some| some(3, 12));
    let model = learn_in_least_memory(&log, 1);
    assert!(model.budget_reached());
    assert_eq!(
        learn_in_least_memory(&log, 2).templates(),
        model.templates()
    );
    let news = "disk failed badly";
    assert_eq!(model.matching(news).unwrap().text, "<*>");
    assert!(!model.covers(news));
    let mut watcher = Watcher::resume(model, Options::DEFAULT_MEMORY).unwrap();
    assert_eq!(watcher.add(format!("{news}\n")).len(), 1);
    assert_eq!(watcher.add(format!("{news}\n")), []);
}

#[test]
fn a_value_of_several_words_is_one_in_every_statement() {
    let mut log = String::new();
    for name in [
        "Harbour",
        "Old Mill Road",
        "North Gate",
        "Summer Fair Stand",
        "Quarry",
    ] {
        log += &format!("opened site {name} for 3 days\nclosed site {name} for 2 days\n");
    }
    log += "sent 5 reports to Old Mill Road\nsent 6 reports to Quarry\n";
    let templates = [
        "closed site <*> for <*> days",
        "opened site <*> for <*> days",
        "sent <*> reports to <*>",
    ];
    assert_eq!(sorted_texts(&learn(log)), templates);
}

#[test]
fn an_optional_part_and_a_cause_are_fields_but_a_further_key_is_kept() {
    for (log, templates) in [
        ("request 5 done in 3 ms\nrequest 6 done in 3 ms (cached)", 1),
        (
            "could not save: disk full\ncould not save: permission denied\ncould not save: the file is locked",
            1,
        ),
        ("login from host=a1\nlogin from host=a2 user=ana", 2),
    ] {
        assert_eq!(learn(log).templates().len(), templates, "{log}");
    }
}

#[test]
fn sql_keeps_its_shape() {
    let tables = ["orders", "stock", "users", "carts", "prices", "items"];
    let queries = tables.map(|table| format!("select name from {table} where id=5"));
    let lines = queries
        .iter()
        .map(String::as_str)
        .chain(["drop index orders_uid"]);
    let model =
        learn(String::from_iter(lines.map(|sql| {
            format!("10:00:01 INFO duration: 1.5 ms  statement: {sql}\n")
        })));
    let dropped = model
        .templates()
        .iter()
        .find(|template| template.text.contains("drop index"))
        .unwrap();
    assert_eq!((dropped.count, &*dropped.fields[0].name), (1, "duration"));
}

#[test]
fn hundreds_of_settings_are_a_statement_each() {
    let line = |name: &String| format!("10:00:01 INFO Options.{name}_size: 5\n");
    let names = made_up_words(&mut Pcg64::seed_from_u64(1), 100);
    let log = String::from_iter(names.iter().map(line)) + "10:00:02 INFO opened the store\n";
    assert_eq!(learn(log).templates().len(), 101);
}

#[test]
fn few_values_show_and_so_does_a_failure_among_many() {
    let shown = |causes: &[&str]| {
        let model = learn(String::from_iter(
            causes
                .iter()
                .map(|cause| format!("closed socket 5 ({cause})\n")),
        ));
        let values = model
            .few_values()
            .remove(&model.templates()[0].id)
            .unwrap()
            .remove(0);
        (values.values, values.is_complete)
    };
    let counted = |text: &str, count| (text.to_owned(), count);
    assert_eq!(
        shown(&["idle", "done", "idle"]),
        (vec![counted("idle", 2), counted("done", 1)], true)
    );
    let many = [
        "red",
        "green",
        "blue",
        "pink",
        "teal",
        "grey",
        "gold",
        "link lost",
    ];
    assert_eq!(shown(&many), (vec![counted("link lost", 1)], false));
}

#[test]
fn why_names_what_was_joined() {
    let model = learn("locked table orders for writing\nlocked table stock for writing\n");
    let id = model.templates()[0].id;
    let why = model.why(id).unwrap();
    let messages = Vec::from_iter(why.messages.iter().map(|message| &message.0));
    assert_eq!(
        messages,
        [
            "locked table orders for writing",
            "locked table stock for writing"
        ]
    );
    let joining = why.joining.unwrap();
    assert!(joining.chance > 0.5 && joining.features[0].1 > 1.0);
    assert_eq!(model.redacted().why(id), None);
}

#[test]
fn under_one_id_a_name_never_moves() {
    let values = ["/srv/a", "10.0.0.1", "17", "4KiB", "0.5s", "a1b2c3d4e5"];
    let mut random = Pcg64::seed_from_u64(2);
    for format in [
        "copy {} to {}",
        "sent {} to {}:{} in {}",
        "moved {} to {} and then to {}",
        "{} wrote {} files, size={}",
    ] {
        let mut owners = HashMap::new();
        for _ in 0..60 {
            let mut parts = format.split("{}");
            let mut line = parts.next().unwrap().to_owned();
            parts.for_each(|part| line.extend([values.choose(&mut random).unwrap(), part]));
            let model = learn(&line);
            let template = &model.templates()[0];
            for (place, field) in template.fields.iter().enumerate() {
                let owner = owners
                    .entry((template.id, field.name.clone()))
                    .or_insert(place);
                assert_eq!(*owner, place, "{line}: {}", template.named());
            }
        }
    }
}
