//! The cache and its stencils against a reader that analyses every line.

use rand::prelude::*;
use rand_pcg::Pcg64;
use tellset_text::records::Overrides;

use crate::learn::Miner;
use crate::model::{Options, Shares};
use crate::parse::Parser;

const FRAMES: [&str; 19] = [
    "W said W",
    "W backtrace W",
    "10:00:01 W W: W took N ms [W N]",
    "10:00:01 [W N] [W] INFO W W",
    "10:00:01 INFO user alice W",
    "10:00:01 INFO user W logged in from 10.0.0.N",
    "10:00:01 INFO login by W: N tries, name=W",
    r#"10:00:01 WARN query "T" took N ms for "T""#,
    "10:00:01 INFO opened 'T' and `T` (as 'T', N)",
    r#"10.0.0.N - - [10/Oct/2026:13:55:36 +0000] "T" N "T""#,
    r#"10:00:01 INFO copied "T" to "T""#,
    r#"{"level":"W","msg":"served W","user":"T","tags":J,"n":N}"#,
    r#"{"fields":J,"time":"T","level":"info"}"#,
    r#"{"log":"10:00:01 INFO hello W \"T\"\n","stream":"W"}"#,
    r#"time=10:00:01 level=info msg="T" who=W what="T" more=J"#,
    "a='T' b=W",
    r#"10:00:01 "T""#,
    r#"10:00:01 INFO state {"W": "T", 'W': W} W"#,
    "W W: T",
];
const ODD_WORDS: [&str; 21] = [
    "stack",
    "alice",
    "logged",
    "Upper",
    "LOUD",
    "error",
    "Jan",
    "deadbeefcafe",
    "abc",
    "b",
    "true",
    "null",
    "GET",
    "eth0",
    "a.b.c",
    "x/y",
    "MyError",
    "Traceback",
    "msg",
    "ünï",
    "UTC",
];
const ODD_TEXTS: [&str; 14] = [
    "",
    "12",
    "GET /a HTTP/1.1",
    "a b",
    "it's",
    r#"a\"b"#,
    "x=1 y=2",
    "(",
    "]",
    "\x1b[1mbold",
    "10.0.0.1",
    "2026-01-02T10:00:00Z",
    "same",
    "sha256",
];

fn word(random: &mut Pcg64) -> String {
    match random.random_ratio(1, 8) {
        true => ODD_WORDS.choose(random).unwrap().to_string(),
        false => (0..5).map(|_| random.random_range('a'..='z')).collect(),
    }
}

fn fill(frame: &str, random: &mut Pcg64) -> String {
    let is_slot = |part: &str| matches!(part, "W" | "T" | "N" | "J");
    let parts = frame
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_uppercase() && b.is_ascii_uppercase());
    let mut line = Vec::new();
    for part in parts.map(|part| std::str::from_utf8(part).unwrap()) {
        let text = match part {
            _ if !is_slot(part) => part.to_owned(),
            "W" => word(random),
            "N" => random.random_range(0..200).to_string(),
            "T" if random.random_ratio(1, 4) => ODD_TEXTS.choose(random).unwrap().to_string(),
            "T" => fill(["W", "W W", "W N"].choose(random).unwrap(), random),
            _ => {
                let nested = [
                    r#"["T"]"#,
                    r#"{"W":{"a":[N]}}"#,
                    r#"{"msg":"T"}"#,
                    "[]",
                    "[[",
                    "N",
                ];
                fill(nested.choose(random).unwrap(), random)
            }
        };
        line.push(text);
    }
    line.concat()
}

fn lines(seed: u64) -> Vec<String> {
    let mut random = Pcg64::seed_from_u64(seed);
    (0..6000)
        .map(|_| fill(FRAMES.choose(&mut random).unwrap(), &mut random))
        .collect()
}

fn miner() -> Miner {
    Miner::with_overrides(
        Overrides::default(),
        Shares::of(Options::DEFAULT_MEMORY, 1),
        true,
    )
}

#[test]
fn the_cache_does_not_change_the_summary() {
    for seed in 0..4 {
        let (mut cached, mut plain) = (miner(), miner());
        for (number, line) in lines(seed).iter().enumerate() {
            cached.add(line);
            let mut alone = miner();
            alone.add(line);
            plain.summary.merge(alone.summary, number as u64);
            cached.end_record();
            if number == 3000 {
                cached.settle(usize::MAX);
            }
        }
        cached.settle(usize::MAX);
        plain.settle(usize::MAX);
        for (cached, plain) in cached.summary.entries().iter().zip(plain.summary.entries()) {
            assert_eq!(cached, plain, "{:?}", bstr::BStr::new(&plain.form));
        }
        assert_eq!(
            cached.summary.entries().len(),
            plain.summary.entries().len()
        );
    }
}

#[test]
fn the_cache_does_not_change_the_rows() {
    let mut learner = miner();
    learner.add(lines(10).join("\n"));
    let model = learner.finish().unwrap();
    let row = |parser: &mut Parser, line: &str| {
        let mut rows = Vec::new();
        parser.read(&model, line.as_bytes(), |record| {
            let header = record
                .header()
                .flat_map(|field| [field.0.as_bytes(), field.1]);
            let values = header.chain(record.variables().map(|field| field.1));
            let values: Vec<_> = values
                .chain([record.message()])
                .map(<[u8]>::to_vec)
                .collect();
            rows.push((
                record.template_number(),
                record.flagged,
                record.level(),
                values,
            ));
        });
        rows
    };
    let mut cached = Parser::new(&model);
    for line in lines(11) {
        assert_eq!(
            row(&mut cached, &line),
            row(&mut Parser::new(&model), &line),
            "{line}"
        );
    }
}
