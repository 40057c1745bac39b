//! Learning on one thread, from text in memory.

use std::ops::Range;

use tellset_core::{Learner, Step};

use crate::diff::census::Counter;
use crate::export::spelling::Syntaxes;
use crate::lex::{Lexer, Token};
use crate::records::{Records, Sink};
use crate::scan::Line;
use crate::settings::Rules;
use crate::summary::{Plan, Summary};
use crate::{Error, Model, Options, Result, Settings};

/// How a memory budget is shared out. The rest is room for generalising, which needs several
/// times the summary's size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shares {
    pub summary: usize,
    pub cache: usize,
}

impl Shares {
    pub fn of(memory: usize, threads: usize) -> Self {
        Self {
            summary: memory / 8 / threads,
            cache: memory / 16 / threads,
        }
    }
}

/// Learns from text that the caller supplies, a piece at a time.
///
/// ```
/// let mut miner = tellset::Miner::default();
/// miner.add("job 17 took 30 ms\njob 18 took 4 ms\n");
/// assert_eq!(miner.finish()?.templates()[0].text, "job <*> took <*> ms");
/// # Ok::<(), tellset::Error>(())
/// ```
pub struct Miner {
    rules: Rules,
    shares: Shares,
    records: Records<Plan>,
    pub(crate) summary: Summary,
    /// How many lines precede the next text.
    pub(crate) lines: u64,
    /// Only for a diff.
    pub(crate) counter: Option<Counter>,
}

struct Adding<'a> {
    summary: &'a mut Summary,
    line: u64,
}

impl Sink for Adding<'_> {
    type Plan = Plan;

    #[inline]
    fn next_line(&mut self, _: Range<usize>) {
        self.line += 1;
    }

    fn colours(&mut self) {
        self.summary.syntaxes.add(Syntaxes::COLOURS);
    }

    fn first_of_shape(&mut self, line: &Line<'_>, lexer: &Lexer) -> Plan {
        self.summary.add_analysed(line, lexer, self.line)
    }

    fn free_tokens(&self, plan: &Plan, _: &Line<'_>, lexer: &Lexer, found: impl FnMut(&Token)) {
        self.summary.free_tokens(plan, lexer, found);
    }

    fn lasts(&self, plan: &Plan) -> bool {
        !plan.is_provisional
    }

    #[inline]
    fn record(&mut self, plan: &mut Plan, line: &Line<'_>) {
        self.summary.add(plan, line, self.line);
    }
}

impl Default for Miner {
    fn default() -> Self {
        Self::with_rules(Rules::default(), Shares::of(Options::DEFAULT_MEMORY, 1))
    }
}

impl Clone for Miner {
    fn clone(&self) -> Self {
        let mut copy = Self::with_rules(self.rules.clone(), self.shares);
        copy.records.continue_as(&self.records);
        Self {
            summary: self.summary.clone(),
            lines: self.lines,
            ..copy
        }
    }
}

impl Miner {
    /// A miner that stays within `memory` bytes.
    pub fn new(settings: &Settings, memory: usize) -> Result<Self> {
        Ok(Self::with_rules(
            Rules::new(settings)?,
            Shares::of(memory, 1),
        ))
    }

    pub(crate) fn with_rules(rules: Rules, shares: Shares) -> Self {
        Self {
            records: Records::new(rules.clone(), shares.cache),
            rules,
            shares,
            summary: Summary::default(),
            lines: 0,
            counter: None,
        }
    }

    /// Learns from whole lines. They may continue the last record of the text before.
    pub fn add(&mut self, text: impl AsRef<[u8]>) {
        for part in crate::chunks::in_parts(text.as_ref()) {
            self.read(part);
            if self.summary.needs_settling(self.shares.summary) {
                self.settle(self.shares.summary);
            }
        }
    }

    /// Makes the next line start a record, as at the start of a file.
    pub fn end_record(&mut self) {
        self.records.end_record();
    }

    pub(crate) fn read(&mut self, text: &[u8]) {
        let mut adding = Adding {
            summary: &mut self.summary,
            line: self.lines,
        };
        match &mut self.counter {
            None => self.records.read(text, &mut adding),
            Some(counter) => (self.records).read(text, &mut counter.beside(&mut adding, text)),
        }
        self.lines = adding.line;
    }

    /// Must precede whatever moves the summary's entries.
    pub(crate) fn hand_in_counts(&mut self) {
        self.counter
            .take_if(|counter| !counter.hand_in(&self.summary));
    }

    pub(crate) fn settle(&mut self, budget: usize) {
        self.hand_in_counts();
        self.records.forget_plans();
        self.summary.settle(budget);
    }

    /// The model of all text so far.
    pub fn model(&self) -> Result<Model> {
        self.clone().finish()
    }

    /// What has been learned, to be merged with what other miners have.
    pub fn into_shard(mut self) -> crate::Shard {
        self.settle(self.shares.summary);
        crate::Shard::new(self.rules, self.summary, self.lines)
    }

    /// The model of all text.
    pub fn finish(mut self) -> Result<Model> {
        self.settle(self.shares.summary);
        drop(self.records);
        Model::new(self.rules, self.summary, self.lines)
    }
}

/// Each example is one record. The engine generalises anew for each one, so this is for audits
/// and teaching; [`Miner::add`] is the fast way.
impl Learner for Miner {
    type Example = str;
    type Hypothesis = Model;
    type Error = Error;

    fn learn(&mut self, record: &str) -> Result<Step> {
        let before = self.model()?;
        self.end_record();
        self.add(record);
        Ok(Step::changed_if(self.model()? != before))
    }

    fn guess(&self) -> Option<Model> {
        self.model()
            .ok()
            .filter(|model| !model.templates().is_empty())
    }
}
