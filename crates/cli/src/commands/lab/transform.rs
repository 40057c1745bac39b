//! `tellset lab transform`.

use std::path::PathBuf;

use anyhow::Context;
use tellset_lab::{Criterion, Report, Transformation};

use super::audit::{most_memory, most_mind_changes, verdict};
use super::learner::{Bounds, Choice};
use crate::Outcome;
use crate::commands::destination::Output;
use crate::print::Format;

/// Turn a learner into one with a further property, and audit both
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tellset lab transform two-words --by iterative
  tellset lab transform learner.toml --by set-driven,conservative -o better.toml")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,

    /// The transformations from `tellset lab list`, in the order of application
    #[arg(
        long,
        required = true,
        value_name = "TRANSFORMATION",
        value_delimiter = ','
    )]
    by: Vec<Transformation>,

    #[command(flatten)]
    bounds: Bounds,

    /// Write the new learner as a learner file, if it has finitely many states
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(serde::Serialize)]
struct Stage {
    transformation: Option<Transformation>,
    #[serde(flatten)]
    report: Report,
}

impl Stage {
    fn heading(&self) -> String {
        self.transformation
            .map_or("original".into(), |transformation| {
                format!("+ {transformation}")
            })
    }

    fn verdict(&self, criterion: Criterion) -> String {
        let verdict = verdict(&self.report, criterion);
        match self.report.searched.mind_change_bound {
            Some(bound) if criterion == Criterion::MindChanges => {
                format!("{verdict} (at most {bound})")
            }
            _ => verdict.to_owned(),
        }
    }
}

pub fn run(args: Args, format: Format) -> anyhow::Result<Outcome> {
    let mut experiment = args.bounds.apply(args.choice.experiment()?)?;
    let mut stages = vec![Stage {
        transformation: None,
        report: experiment.report()?,
    }];
    for &transformation in &args.by {
        experiment = args.bounds.apply(experiment.transformed(transformation)?)?;
        stages.push(Stage {
            transformation: Some(transformation),
            report: experiment.report()?,
        });
    }
    if let Some(path) = &args.output {
        let context = || format!("cannot write {}", path.display());
        Output::at(path)?.write_text(&experiment.to_toml().with_context(context)?)?;
    }
    format.print(
        &serde_json::json!({ "learner": args.choice.name(), "stages": stages }),
        |lines| {
            let row = |name: &str, cell: &dyn Fn(&Stage) -> String| {
                [name.to_owned()]
                    .into_iter()
                    .chain(stages.iter().map(cell))
                    .collect::<Vec<_>>()
            };
            let mut rows = vec![row("", &Stage::heading)];
            rows.extend(
                Criterion::ALL
                    .iter()
                    .map(|&criterion| row(criterion.name(), &|stage| stage.verdict(criterion))),
            );
            rows.push(row("most mind changes", &|stage| {
                most_mind_changes(&stage.report)
            }));
            rows.push(row("most memory", &|stage| most_memory(&stage.report)));
            rows.push(row("longest texts searched", &|stage| {
                stage
                    .report
                    .searched
                    .length
                    .map_or("any".into(), |length| length.to_string())
            }));
            lines.table(rows);
            if let Some(note) = experiment.note {
                lines.push("");
                lines.paragraph("", note);
            }
        },
    )?;
    Ok(Outcome::Success)
}
