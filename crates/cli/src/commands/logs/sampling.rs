//! `tellset learn --sample`

use indicatif::HumanCount;
use tellset::sample::{self, Sample};
use tellset::{Options, Source};
use tellset_core::Probability;

use super::listing::Listing;
use super::reading::note_budget;
use crate::print::{Format, counted, print_json};
use crate::terminal;

#[derive(clap::Args)]
pub struct Sampling {
    /// Read random records, until the templates are known to cover nearly all
    #[arg(long, conflicts_with = "update", help_heading = "Sampling")]
    pub sample: bool,
    /// The share of the records that the templates may miss
    #[arg(long, value_name = "E", requires = "sample", help_heading = "Sampling")]
    #[arg(default_value_t = sample::Sampling::default().epsilon)]
    epsilon: Probability,
    /// The accepted risk that they miss more
    #[arg(long, value_name = "D", requires = "sample", help_heading = "Sampling")]
    #[arg(default_value_t = sample::Sampling::default().delta)]
    delta: Probability,
    /// The same seed draws the same records
    #[arg(long, value_name = "S", requires = "sample", help_heading = "Sampling")]
    #[arg(default_value_t = sample::Sampling::default().seed)]
    seed: u64,
}

impl Sampling {
    pub fn learn(&self, sources: &[Source], options: &Options) -> anyhow::Result<Sample> {
        let sampling = sample::Sampling {
            epsilon: self.epsilon,
            delta: self.delta,
            seed: self.seed,
        };
        let found = sample::learn(sources, options, &sampling)?;
        note_budget(&found.model);
        Ok(found)
    }
}

pub fn print(found: &Sample, listing: &Listing) -> anyhow::Result<()> {
    if listing.format == Format::Json {
        return print_json(&found.to_json());
    }
    if found.guarantee().is_none() {
        listing.print(&found.model)?;
    } else {
        listing.print_table(&found.model, |count| about(found.estimate(count)))?;
        terminal::note(format_args!(
            "Drew {} from {}, and found {}. Counts are estimates.",
            counted(found.model.records(), "record"),
            about(found.total),
            counted(found.model.templates().len() as u64, "template"),
        ));
    }
    terminal::note(found);
    Ok(())
}

/// An estimate, to the two digits that a sample can bear out.
fn about(count: u64) -> String {
    let unit = 10_u64.pow(count.max(1).ilog10().saturating_sub(1));
    format!("~{}", HumanCount((count + unit / 2) / unit * unit))
}
