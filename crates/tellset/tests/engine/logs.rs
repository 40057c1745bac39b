//! Seeded random logs.

use rand::prelude::*;
use rand_pcg::Pcg64;

const WORDS: [&str; 20] = [
    "job",
    "user",
    "for",
    "started",
    "failed",
    "cache",
    "disk",
    "reason:",
    "sent",
    "to",
    "table",
    "Worker",
    "done,",
    "retry",
    "of",
    "GET",
    "ms",
    "->",
    "pool_size",
    "|",
];
const VALUES: [&str; 19] = [
    "{number}",
    "{number}",
    "{name}",
    "{name}",
    "{few}",
    "id={number}",
    "by={name}",
    "\"{name} {few}\"",
    "({number}, {name})",
    "/srv/{name}/{number}",
    "{path} to /backup{path}",
    "{path}.bak ({name}) {path}",
    "10.0.{number}.1:80",
    "{name}.example.org",
    "{phrase}",
    "[{phrase}]",
    "eth{number}",
    "{name}:",
    "<Job {name} n={number} a=1 b=2 c=3>",
];

pub struct Log {
    pub random: Pcg64,
    statements: Vec<String>,
    names: Vec<String>,
}

impl Log {
    /// A log whose alphabetic values come from a pool of `names`. Large pools force folding.
    pub fn new(seed: u64, names: usize) -> Self {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut name = || (0..6).map(|_| random.random_range('a'..='z')).collect();
        let names = std::iter::repeat_with(&mut name).take(names).collect();
        let style = seed % 5;
        let statement = |_| {
            let length = random.random_range(1..7);
            let part = |_| *match random.random_ratio(2, 3) {
                true => WORDS.choose(&mut random).unwrap(),
                false => VALUES.choose(&mut random).unwrap(),
            };
            let message = (0..length).map(part).collect::<Vec<_>>().join(" ");
            let level = ["INFO", "INFO", "WARN"].choose(&mut random).unwrap();
            let trace = ["", "", "", "\n\tat a.B.c(B.java:{number})"]
                .choose(&mut random)
                .unwrap();
            match style {
                0 => message,
                1 => format!("2026-01-02 10:00:{{number}} {level} [{{few}}] {message}{trace}"),
                2 => format!("Jan  2 10:00:01 {{name}} app[{{number}}]: {message}"),
                3 => format!(r#"{{"level":"{level}","msg":{message:?},"who":"{{name}}"}}"#),
                _ => format!("level={level} msg={message:?} n={{number}}"),
            }
        };
        let statements = (0..12).map(statement).collect();
        Self {
            random,
            statements,
            names,
        }
    }

    fn value(&mut self, kind: &str) -> String {
        let random = &mut self.random;
        match kind {
            "{number}" => random.random_range(0..60).to_string(),
            "{few}" => ["red", "green", "stopped"]
                .choose(random)
                .unwrap()
                .to_string(),
            "{name}" => self.names.choose(random).unwrap().clone(),
            _ => {
                let length = random.random_range(1..4);
                self.names
                    .sample(random, length)
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(" ")
            }
        }
    }

    /// `count` records, each with its last line break.
    pub fn records(&mut self, count: usize) -> Vec<String> {
        let record = |_| {
            let mut text = self.statements.choose(&mut self.random).unwrap().clone();
            // One path for the whole record, so that its places agree.
            if text.contains("{path}") {
                text = text.replace("{path}", &format!("/srv/{}.pdf", self.value("{number}")));
            }
            for kind in ["{number}", "{few}", "{name}", "{phrase}"] {
                while text.contains(kind) {
                    text = text.replacen(kind, &self.value(kind), 1);
                }
            }
            text + "\n"
        };
        (0..count).map(record).collect()
    }
}
