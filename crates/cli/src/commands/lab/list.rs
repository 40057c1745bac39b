//! `tellset lab list`.

use serde_json::{Map, Value, json};
use tellset_lab::{Criterion, Transformation};

use super::learner::entries;
use crate::Outcome;
use crate::print::Format;

/// List the learners, criteria and transformations that go by name
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tellset lab list --format json")]
pub struct Args {}

pub fn run(format: Format) -> anyhow::Result<Outcome> {
    let learners = entries().map(|entry| match &entry.size {
        Some((default, _)) => (
            entry.name,
            format!("{} ({}:N, by default {default})", entry.summary, entry.name),
        ),
        None => (entry.name, entry.summary.to_owned()),
    });
    let groups: [(_, Vec<_>); 3] = [
        ("learners", learners.collect()),
        (
            "criteria",
            Criterion::ALL
                .iter()
                .map(|criterion| (criterion.name(), criterion.meaning().to_owned()))
                .collect(),
        ),
        (
            "transformations",
            Transformation::ALL
                .iter()
                .map(|step| (step.name(), step.meaning().to_owned()))
                .collect(),
        ),
    ];
    let listed = |items: &[(&str, String)]| {
        items
            .iter()
            .map(|(name, summary)| json!({ "name": name, "summary": summary }))
            .collect::<Value>()
    };
    let json: Map<_, _> = groups
        .iter()
        .map(|(group, items)| ((*group).to_owned(), listed(items)))
        .collect();
    format.print(&json, |lines| {
        for (group, items) in &groups {
            lines.push(format!("{group}:"));
            lines.table(
                items
                    .iter()
                    .map(|(name, summary)| [format!("  {name}"), summary.clone()]),
            );
        }
    })?;
    Ok(Outcome::Success)
}
