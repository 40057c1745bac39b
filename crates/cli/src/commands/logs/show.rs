//! `tellset show`

use std::path::PathBuf;

use tellset::{Model, Source};

use super::listing::Listing;
use super::reading::note_budget;
use crate::Outcome;

/// Print the templates of a saved model, as learn does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tellset show app.tellset
  tellset show app.tellset --format json")]
pub struct Args {
    /// The model's file, or - for standard input
    model: PathBuf,
    #[command(flatten)]
    listing: Listing,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let model = match args.model.to_str() {
        Some("-") => Model::read(&Source::Stdin),
        _ => Model::load(&args.model),
    }?;
    note_budget(&model);
    args.listing.print(&model)?;
    Ok(Outcome::Success)
}
