//! `tellset show`

use std::io::Write;
use std::path::PathBuf;

use tellset::output::TemplateJson;
use tellset::{Model, Source};

use super::listing::{Listing, styled};
use super::reading::note_budget;
use crate::Outcome;
use crate::print::{Format, counted, print_json};

/// Print the templates of a saved model, as learn does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tellset show app.tellset
  tellset show app.tellset --format json")]
pub struct Args {
    /// The model's file, or - for standard input
    model: PathBuf,
    /// Print only the template whose id starts so, or that took the place of one that watch printed
    #[arg(long)]
    id: Option<String>,
    #[command(flatten)]
    listing: Listing,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let model = Model::read(&Source::named(&args.model))?;
    note_budget(&model);
    let Some(id) = &args.id else {
        args.listing.print(&model)?;
        return Ok(Outcome::Success);
    };
    let template = model.template(id)?;
    if args.listing.format == Format::Json {
        print_json(&TemplateJson::from(template))?;
    } else {
        let (id, count) = (template.id, counted(template.count, "record"));
        let text = styled(template, None);
        writeln!(anstream::stdout(), "{id}  {count}  {text}")?;
    }
    Ok(Outcome::Success)
}
