//! Learning from random records, until the templates are known to cover nearly all of a log.
//!
//! ```
//! use tellset::sample::{Sampling, learn};
//! use tellset::{Options, Source};
//!
//! let log: String = (0..200_000).map(|job| format!("job {job} done\n")).collect();
//! let found = learn(&[Source::from_bytes(log)], &Options::default(), &Sampling::default())?;
//! assert_eq!(found.model.templates()[0].text, "job <*> done");
//! assert!(found.model.records() < 20_000 && found.guarantee().is_some());
//! # Ok::<(), tellset::Error>(())
//! ```

mod draws;
mod stored;

use std::fmt;

use draws::Draws;
use serde_json::{Value, json};
use tellset_core::Probability;
use tellset_core::stop::{Coverage, Guarantee, StopRule};
use tellset_text::input::Source;
use tellset_text::records::Overrides;

use crate::error::Result;
use crate::files::Access;
use crate::learn::Miner;
use crate::model::{Model, Options, Shares};
use crate::output::ModelJson;
use crate::parse::Parser;

/// What a sample has to certify.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    /// The share of the records that the templates may miss.
    pub epsilon: Probability,
    /// The accepted risk that they miss more.
    pub delta: Probability,
    /// The same seed draws the same records, on any number of threads.
    pub seed: u64,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            epsilon: Probability::constant(0.001),
            delta: Probability::constant(0.01),
            seed: 0,
        }
    }
}

/// What [`learn`] found. It prints as what is known about the model, in one sentence.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The model of the records read. If they were drawn, its line numbers count the draws.
    pub model: Model,
    /// How many records the log has: an estimate, unless all were read.
    pub total: u64,
    sampling: Sampling,
    guarantee: Option<Guarantee>,
}

/// Learns from records drawn uniformly from `sources`, until a model has covered enough of them in
/// a row. Where drawing them would cost more than reading the whole log, it reads the whole log.
///
/// Pipes, compressed files and UTF-16 cannot be read at random places, and are refused.
pub fn learn(sources: &[Source], options: &Options, sampling: &Sampling) -> Result<Sample> {
    Options::check_memory(options.memory)?;
    let mut draws = Draws::new(sources, options, sampling.seed)?;
    let mut rule = Coverage::new(sampling.epsilon, sampling.delta);
    let miner = Miner::with_overrides(
        Overrides::new(&options.settings)?,
        Shares::of(options.memory, 1),
        options.details,
    );
    let (model, total, guarantee) = match certified(miner, &mut draws, &mut rule, sampling.epsilon)?
    {
        Some(mut model) => {
            model.provenance.access = Access::of_sources(sources);
            (model, draws.estimated_records(), Some(rule.guarantee()))
        }
        None => {
            let model = crate::learn(sources, options)?;
            let total = model.records();
            (model, total, None)
        }
    };
    Ok(Sample {
        model,
        total,
        sampling: *sampling,
        guarantee,
    })
}

/// The first model that passes `rule`, or `None` once the draws cost too much.
fn certified(
    mut miner: Miner,
    draws: &mut Draws<'_>,
    rule: &mut Coverage,
    epsilon: Probability,
) -> Result<Option<Model>> {
    // Generalising is slow and each attempt makes the next one longer, so records are learned in
    // batches. The first is large enough to tell the values of common statements from their words.
    let batch = rule.remaining() / 4 + 1;
    let read = |miner: &mut Miner, draws: &mut Draws<'_>, ahead: u64| {
        let record = draws.next(ahead)?;
        if let Some(record) = &record {
            miner.end_record();
            miner.add(record);
        }
        Ok::<_, crate::error::Error>(record)
    };
    let mut lacking = 0;
    loop {
        // Batches grow with the sample, so that all attempts together take linear time.
        for _ in 0..batch.max(lacking.clamp(miner.lines / 3, 3 * miner.lines)) {
            if read(&mut miner, draws, rule.remaining())?.is_none() {
                return Ok(None);
            }
        }
        let frozen = miner.model()?;
        lacking = draws_lacking(&frozen, epsilon);
        let is_mostly_new = 2 * frozen.seen_once() as u64 > frozen.records();
        if is_mostly_new && draws.are_slower_than_reading(lacking) {
            return Ok(None);
        }
        let mut parser = Parser::new(&frozen);
        loop {
            let Some(record) = read(&mut miner, draws, rule.remaining())? else {
                return Ok(None);
            };
            let mut covered = false;
            parser.read(&frozen, &record, |record| {
                covered = record.template().is_some() && !record.flagged;
            });
            if rule.record(covered) {
                // The certificate is the frozen model's, so only its counts may have moved on.
                let counted = miner.model()?;
                if counted == frozen {
                    return Ok(Some(counted));
                }
                rule.restart();
                break;
            }
            if !covered {
                break;
            }
        }
    }
}

/// About how many more draws it takes until `model` misses only `epsilon` of the records. This is
/// the extrapolation of Chao and Jost (2012). It plans the work, and no promise rests on it.
fn draws_lacking(model: &Model, epsilon: Probability) -> u64 {
    let twice = model
        .templates()
        .iter()
        .filter(|template| template.count == 2);
    let (drawn, once) = (model.records() as f64, model.seen_once() as f64);
    let pace = drawn * once / (2 * (twice.count() + 1)) as f64;
    (pace * (once / drawn / epsilon.get()).max(1.0).ln()) as u64
}

impl Sample {
    /// The stop rule's promise, or `None` if the whole log was read.
    pub fn guarantee(&self) -> Option<Guarantee> {
        self.guarantee
    }

    /// How many of the log's records `count` of those read stand for.
    pub fn estimate(&self, count: u64) -> u64 {
        (count as f64 * self.total as f64 / self.model.records() as f64).round() as u64
    }

    /// The model as [`ModelJson`] has it, with estimates and the guarantee. A sample has no line
    /// numbers, so those are null.
    pub fn to_json(&self) -> Value {
        let mut json = json!(ModelJson::from(&self.model));
        let is_drawn = self.guarantee.is_some();
        for (index, template) in self.model.templates().iter().enumerate() {
            let entry = &mut json["templates"][index];
            entry["estimated_count"] = json!(self.estimate(template.count));
            if is_drawn {
                entry["first_line"] = Value::Null;
            }
        }
        if is_drawn {
            (json["lines"], json["last_new_line"]) = (Value::Null, Value::Null);
        }
        json["estimated"] = json!(is_drawn);
        json["estimated_records"] = json!(self.total);
        json["stopped"] = json!(is_drawn);
        json["epsilon"] = json!(self.sampling.epsilon.get());
        json["delta"] = json!(self.sampling.delta.get());
        json["seed"] = json!(self.sampling.seed);
        json["guarantee"] = json!(self.to_string());
        json
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.guarantee {
            Some(_) => write!(
                f,
                "Except with probability {}, the templates miss at most {}% of this log's records; \
                 rarer statements may be absent.",
                self.sampling.delta,
                (self.sampling.epsilon.get() * 100.0) as f32,
            ),
            None => f.write_str(
                "Sampling would have cost more than reading everything, so every record was read \
                 and the counts are exact.",
            ),
        }
    }
}
