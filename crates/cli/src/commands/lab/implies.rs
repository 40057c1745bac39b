//! `tellset lab implies`.

use std::collections::BTreeMap;

use tellset_lab::Criterion;
use tellset_lab::hierarchy::{Arrow, Hierarchy, Relation};

use super::output::Lines;
use crate::Outcome;
use crate::print::Format;

/// Say whether every class that can be learned in one way can be learned in another
///
/// With no criteria, it prints the hierarchies. The criterion `learns` is learning in the limit
/// with no further demand.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tellset lab implies strongly-monotonic dual-monotonic
  tellset lab implies conservative monotonic")]
pub struct Args {
    /// The way in which a class is known to be learnable
    #[arg(requires = "conclusion")]
    premise: Option<Criterion>,

    /// The way that is asked about
    conclusion: Option<Criterion>,
}

pub fn run(args: Args, format: Format) -> anyhow::Result<Outcome> {
    match args.premise.zip(args.conclusion) {
        Some((premise, conclusion)) => {
            let answers = for_each_hierarchy(|hierarchy| hierarchy.relate(premise, conclusion));
            format.print(&answers, |lines| {
                answers
                    .iter()
                    .for_each(|(&hierarchy, relation)| describe(lines, hierarchy, relation));
            })
        }
        None => {
            let arrows = for_each_hierarchy(Hierarchy::arrows);
            format.print(&arrows, |lines| {
                let mut shown: &[Arrow] = &[];
                for (hierarchy, arrows) in &arrows {
                    lines.push(format!(
                        "{}{}:",
                        hierarchy.meaning(),
                        if shown.is_empty() { "" } else { ", also" }
                    ));
                    lines.table(
                        arrows
                            .iter()
                            .filter(|arrow| !shown.contains(arrow))
                            .map(row),
                    );
                    shown = arrows;
                }
            })
        }
    }?;
    Ok(Outcome::Success)
}

fn for_each_hierarchy<T>(value: impl Fn(Hierarchy) -> T) -> BTreeMap<Hierarchy, T> {
    Hierarchy::ALL
        .iter()
        .map(|&hierarchy| (hierarchy, value(hierarchy)))
        .collect()
}

fn row(arrow: &Arrow) -> [String; 2] {
    [
        format!("  {} -> {}", arrow.from, arrow.to),
        arrow.reason.unwrap_or("stated without proof").to_owned(),
    ]
}

fn describe(lines: &mut Lines, hierarchy: Hierarchy, relation: &Relation) {
    let meaning = hierarchy.meaning();
    match relation {
        Relation::Implies { steps } => {
            lines.push(format!("{meaning}: yes"));
            lines.table(steps.iter().map(row));
        }
        Relation::Separated { witness } => {
            let family = witness.family;
            lines.push(format!("{meaning}: no, `{family}` separates them"));
            lines.paragraph(
                "  ",
                &format!(
                    "It has no {} learner: {}.",
                    witness.excludes, witness.reason
                ),
            );
            if witness.undecidable {
                let caveat = format!(
                    "This rests on undecidability. `tellset lab audit {family}` shows its learner on toy programs, and cannot show the impossibility."
                );
                lines.paragraph("  ", &caveat);
            }
        }
        Relation::StatedWithoutWitness => {
            lines.push(format!("{meaning}: no, stated without witness"))
        }
        Relation::NotCovered => lines.push(format!("{meaning}: not covered")),
    }
}
