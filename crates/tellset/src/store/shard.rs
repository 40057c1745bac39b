//! Learning in parts: on several machines, or on several days.

use super::contents::Contents;
use super::{NAMELESS, Readers, envelope, fault};
use crate::miner::Shares;
use crate::settings::Rules;
use crate::summary::Summary;
use crate::watch::Watched;
use crate::{Error, Model, Options, Result, Settings, Source};

/// What has been learned from a part of a log, before any templates are drawn from it.
///
/// Merging is associative and commutative, line numbers aside, and costs less than merging models.
///
/// ```
/// use tellset::{Miner, Options, Shard};
///
/// let on_a_worker = |text| {
///     let mut miner = Miner::default();
///     miner.add(text);
///     miner.into_shard().to_bytes()
/// };
/// let mut all = Shard::from_bytes(&on_a_worker("job 1 done\n")?)?;
/// all.merge(Shard::from_bytes(&on_a_worker("job 2 done\n")?)?, Options::DEFAULT_MEMORY)?;
/// assert_eq!(all.finish()?.templates()[0].count, 2);
/// # Ok::<(), tellset::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shard {
    pub(crate) rules: Rules,
    pub(crate) summary: Summary,
    pub(crate) lines: u64,
    pub(crate) readers: Readers,
    pub(crate) watched: Option<Watched>,
}

impl Shard {
    /// `summary` is settled.
    pub(crate) fn new(rules: Rules, summary: Summary, lines: u64) -> Self {
        Self {
            rules,
            summary,
            lines,
            readers: Readers::Owner,
            watched: None,
        }
    }

    /// Reads `sources` as [`learn`](crate::learn()) does.
    pub fn learn(sources: &[Source], options: &Options) -> Result<Self> {
        let rules = Rules::new(&options.settings)?;
        let (summary, lines) = crate::learn::summarise(sources, &rules, options, None)?;
        Ok(Self {
            readers: Readers::of_sources(sources),
            ..Self::new(rules, summary, lines)
        })
    }

    /// The shard in the format of a model file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        envelope::seal(&Contents::of_shard(self)).map_err(|cause| fault(NAMELESS, cause))
    }

    /// The shard that [`to_bytes`](Self::to_bytes) or [`Model::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Contents::read(bytes, NAMELESS)?.into_shard(NAMELESS)
    }

    /// The shard of the model in `source`.
    pub fn read(source: &Source) -> Result<Self> {
        let name = source.name();
        Ok(Self {
            readers: Readers::of_sources(std::slice::from_ref(source)),
            ..Contents::read(source.open()?, &name)?.into_shard(&name)?
        })
    }

    /// The settings that the shard was learned with.
    pub fn settings(&self) -> &Settings {
        &self.rules.settings
    }

    /// Takes in `other`, whose lines count on from this shard's, within `memory` bytes.
    pub fn merge(&mut self, other: Self, memory: usize) -> Result<()> {
        self.take_in(other, memory)?;
        self.summary.settle(Shares::of(memory, 1).summary);
        Ok(())
    }

    /// Merges all `shards` in order, or returns the first error.
    pub fn merge_all(
        shards: impl IntoIterator<Item = Result<Self>>,
        memory: usize,
    ) -> Result<Self> {
        let (mut shards, budget) = (shards.into_iter(), Shares::of(memory, 1).summary);
        let nothing = || Error::Setting("there are no models to merge".to_owned());
        let mut all = shards.next().ok_or_else(nothing)??;
        all.check_fits(memory)?;
        for shard in shards {
            all.take_in(shard?, memory)?;
            if all.summary.needs_settling(budget) || all.check_fits(memory).is_err() {
                all.summary.settle(budget);
            }
        }
        all.summary.settle(budget);
        Ok(all)
    }

    fn take_in(&mut self, other: Self, memory: usize) -> Result<()> {
        let pairs = overrides(self.settings()).zip(overrides(other.settings()));
        let difference = { pairs }.find(|(ours, theirs)| ours != theirs);
        if let Some(((what, ours), (_, theirs))) = difference {
            return Err(Error::Setting(format!(
                "models with different settings cannot be merged: the {what} is {} in one and {} \
                 in another",
                shown(ours),
                shown(theirs)
            )));
        }
        self.check_fits(memory)?;
        other.check_fits(memory)?;
        self.summary.merge(other.summary, self.lines);
        self.lines = self.lines.saturating_add(other.lines);
        self.readers = self.readers.and(other.readers);
        match (&mut self.watched, other.watched) {
            (Some(ours), Some(theirs)) => ours.take_in(theirs),
            (ours @ None, theirs) => *ours = theirs,
            (Some(_), None) => {}
        }
        Ok(())
    }

    /// What was learned within a larger budget is not to be squeezed for a forgotten option.
    pub(crate) fn check_fits(&self, memory: usize) -> Result<()> {
        Options::check_memory(memory)?;
        let fits = |memory| self.summary.bytes() <= Shares::of(memory, 1).summary / 4 * 3;
        if fits(memory) {
            return Ok(());
        }
        let enough = (5..usize::BITS - 20).map(|power| 1usize << power);
        let enough = enough.into_iter().find(|mib| fits(mib << 20));
        Err(Error::Setting(format!(
            "the model is too large for the memory budget: raise that to {} MiB",
            enough.unwrap_or(usize::MAX)
        )))
    }

    /// The model of all that the shard holds.
    pub fn finish(self) -> Result<Model> {
        let mut model = Model::new(self.rules, self.summary, self.lines)?;
        (model.readers, model.watched) = (self.readers, self.watched);
        Ok(model)
    }
}

impl TryFrom<Model> for Shard {
    type Error = Error;

    fn try_from(model: Model) -> Result<Self> {
        if model.is_redacted {
            return Err(super::redacted(NAMELESS));
        }
        Ok(Self {
            readers: model.readers,
            watched: model.watched,
            ..Self::new(model.rules, model.summary, model.lines)
        })
    }
}

fn overrides(settings: &Settings) -> impl Iterator<Item = (&'static str, &[String])> {
    let Settings {
        header,
        message_key,
        record_start,
        value_patterns,
    } = settings;
    [
        ("header", header.as_slice()),
        ("message key", message_key.as_slice()),
        ("record start", record_start.as_slice()),
        ("value pattern", value_patterns),
    ]
    .into_iter()
}

fn shown(values: &[String]) -> String {
    match values {
        [] => "not set".to_owned(),
        _ => format!("'{}'", values.join("', '")),
    }
}

/// Refuses what `given` sets to something other than `kept` has.
pub(crate) fn check_overrides(kept: &Settings, given: &Settings) -> Result<()> {
    let mut pairs = overrides(kept).zip(overrides(given));
    match pairs.find(|(kept, given)| !given.1.is_empty() && kept != given) {
        None => Ok(()),
        Some(((what, kept), (_, given))) => Err(Error::Setting(format!(
            "a model keeps its settings: its {what} is {}, and cannot become {}",
            shown(kept),
            shown(given)
        ))),
    }
}
