//! `tellset learn --why`

use std::fmt::Write as _;
use std::io::Write as _;

use anyhow::Context;
use indicatif::HumanCount;
use tellset::{Model, Reasons};

use super::listing::styled;
use crate::print::counted;
use crate::terminal;

const MOST_MESSAGES: usize = 20;
const MOST_FEATURES: usize = 5;

fn write_evidence(
    text: &mut String,
    decision: &str,
    evidence: Option<&Reasons>,
) -> std::fmt::Result {
    let Some(evidence) = evidence else {
        return Ok(());
    };
    let percent = (100.0 * evidence.chance).min(99.0);
    writeln!(
        text,
        "\n{decision}, at a score of {percent:.0}%. These features raised the odds most:"
    )?;
    for (feature, factor) in evidence.features.iter().take(MOST_FEATURES) {
        writeln!(text, "{:>8}  {feature}", format!("×{factor:.1}"))?;
    }
    Ok(())
}

pub fn print(model: &Model, id: &str) -> anyhow::Result<()> {
    let template = model.template(id)?;
    let why = model
        .why(template.id)
        .with_context(|| format!("these logs no longer give the template {id}"))?;
    let mut text = format!("{}  {}\n", template.id, styled(template, None));
    writeln!(
        text,
        "\nIt holds {}:",
        counted(why.messages.len() as u64, "message")
    )?;
    for (message, count) in why.messages.iter().take(MOST_MESSAGES) {
        writeln!(
            text,
            "{:>8}  {}",
            HumanCount(*count).to_string(),
            terminal::printable(message)
        )?;
    }
    if let Some(more @ 1..) = why.messages.len().checked_sub(MOST_MESSAGES) {
        writeln!(text, "{:>8}  and {} more", "", HumanCount(more as u64))?;
    }
    write_evidence(
        &mut text,
        "Words were taken for values",
        why.values.as_ref(),
    )?;
    write_evidence(&mut text, "Messages were joined", why.joining.as_ref())?;
    if why.values.is_none() && why.joining.is_none() {
        text += "\nNo messages with different words were joined.\n";
    }
    Ok(anstream::stdout().write_all(text.as_bytes())?)
}
