//! `tellset learn`

use std::path::PathBuf;

use tellset::Source;

use super::listing::Listing;
use super::reading::Reading;
use crate::Outcome;

/// Find the statements of a log, and count them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tellset learn app.log
  kubectl logs web | tellset learn --level warning
  tellset learn /var/log/nginx --format json")]
pub struct Args {
    /// Files or folders, compressed or not [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let model = args.reading.learn(&Source::expand(&args.files)?)?;
    args.listing.print(&model)?;
    Ok(Outcome::Success)
}
