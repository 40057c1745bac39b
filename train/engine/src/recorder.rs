//! Listens in on the score, and writes down the candidates of one question with their truth.

use std::cell::RefCell;
use std::fs;

use anyhow::Result;
use tellset_mine::score::phrases::PhraseCounts;
use tellset_mine::score::{Candidates, Features, Judge, NAT, Odds, Question, Score, Subject};

use crate::logs::{Learned, Truth};

/// Each row is its features, its truth from 0 to 255, and how many of its like share its weight.
#[derive(Default)]
pub struct Table {
    features: Vec<String>,
    bytes: Vec<u8>,
}

impl Table {
    pub fn write(&self, path: &str) -> Result<()> {
        fs::write(format!("{path}.features"), self.features.join("\n"))?;
        Ok(fs::write(path, &self.bytes)?)
    }
}

pub struct Recorder<'a> {
    question: Question,
    score: Score<'a>,
    log: &'a Learned,
    table: RefCell<&'a mut Table>,
}

/// A statement's candidates beyond this many share their weight, as each statement counts once.
const FULL_WEIGHTS: usize = 3;

impl<'a> Recorder<'a> {
    pub fn new(
        question: Question,
        score: Score<'a>,
        log: &'a Learned,
        table: &'a mut Table,
    ) -> Self {
        Self {
            question,
            score,
            log,
            table: table.into(),
        }
    }

    /// How true the candidate is, if that is known, and the statement that it is about.
    fn truth(&self, question: Question, subject: Subject) -> Option<(f64, usize)> {
        let statement = |entry: usize| self.log.truths[entry].0;
        match subject {
            Subject::Pair(sides) => {
                let [a, b] = sides
                    .each_ref()
                    .map(|side| side.iter().step_by(1 + side.len() / 8));
                let pairs = Vec::from_iter(
                    a.flat_map(|&a| b.clone().map(move |&b| statement(a) == statement(b))),
                );
                let same = pairs.iter().filter(|&&is_same| is_same).count();
                Some((same as f64 / pairs.len() as f64, statement(sides[0][0])))
            }
            Subject::Atoms(places) => {
                // What is inside a group matters only if the group is not a value as a whole.
                if question != Question::Header
                    && self.log.is_in_value(places[0].0, places[0].1.start)
                {
                    return None;
                }
                let truths = places
                    .iter()
                    .filter_map(|(entry, atoms)| self.log.truths[*entry].1.get(atoms.start));
                let truths: Vec<Truth> = truths.copied().collect();
                let share = |wanted| {
                    truths.iter().filter(|&&truth| truth == wanted).count() as f64
                        / truths.len() as f64
                };
                let truth = match question {
                    // A step is right if it cuts into hardly any message.
                    Question::Header => (5.0 * share(Truth::Header) - 4.0).max(0.0),
                    _ if share(Truth::Header) > 0.0 => return None,
                    _ => share(Truth::Value),
                };
                (!truths.is_empty()).then_some((truth, statement(places[0].0)))
            }
        }
    }
}

impl Judge for Recorder<'_> {
    fn phrases(&self) -> PhraseCounts<'_> {
        self.score.phrases
    }

    fn odds(&self, candidates: &Candidates<'_>) -> Vec<Odds> {
        let question = candidates.question;
        if question != self.question {
            return match question as usize > self.question as usize {
                true => vec![-10 * NAT; candidates.count],
                false => self.score.odds(candidates),
            };
        }
        let truths = Vec::from_iter(
            (0..candidates.count).map(|number| self.truth(question, (candidates.subject)(number))),
        );
        let mut sizes = foldhash::HashMap::<usize, usize>::default();
        truths
            .iter()
            .flatten()
            .for_each(|truth| *sizes.entry(truth.1).or_default() += 1);
        let full = FULL_WEIGHTS * if question == Question::Pair { 2 } else { 6 };
        // A log of few statements matters as much as one of many, but shows less.
        let in_log = if question == Question::Header {
            1
        } else {
            self.log.statements.isqrt().isqrt()
        };
        let (mut table, mut row) = (self.table.borrow_mut(), Features::named());
        for (number, known) in truths.iter().enumerate() {
            let Some((truth, statement)) = *known else {
                continue;
            };
            let crowd = if question == Question::Header {
                1
            } else {
                sizes[&statement].div_ceil(full)
            };
            // Of a large crowd, a few stand for all.
            let stride = crowd.div_ceil(2);
            if number % stride > 0 {
                continue;
            }
            row.clear();
            (candidates.describe)(number, &mut row);
            if table.features.is_empty() {
                table.features = row.features().iter().map(ToString::to_string).collect();
            }
            table.bytes.extend(row.values());
            table.bytes.extend([
                (255.0 * truth) as u8,
                (crowd.div_ceil(stride) * in_log).min(255) as u8,
            ]);
        }
        if !self.score.forests[question as usize].0.is_empty() {
            return self.score.odds(candidates);
        }
        // Without trees the search follows the truth, and takes right candidates in no particular order.
        let odds = |(number, truth): (usize, &Option<(f64, usize)>)| match truth {
            Some((truth, _)) if *truth > 0.5 => 4 * NAT + (number * 7919 % 997) as Odds,
            _ => -10 * NAT,
        };
        truths.iter().enumerate().map(odds).collect()
    }
}
