//! `tellset lab run`.

use tellset_lab::{Datum, Stage, Transformation, show_memory};

use super::learner::Choice;
use crate::Outcome;
use crate::print::Format;

/// Run a learner on one text, such as a counterexample, and show each step
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tellset lab run lwa 00 111 --test 111
  tellset lab run chain a '#' aaa aa")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,

    /// Words, '#' for a pause, and '!word' for a negative example
    #[arg(value_name = "ITEM")]
    text: Vec<String>,

    /// Transform the learner first
    #[arg(long, value_name = "TRANSFORMATION", value_delimiter = ',')]
    transform: Vec<Transformation>,

    /// Show whether each guess contains this word
    #[arg(long, value_name = "WORD")]
    test: Vec<String>,
}

pub fn run(mut args: Args, format: Format) -> anyhow::Result<Outcome> {
    // With a program there is no LEARNER, so the first argument belongs to the text.
    let first = args
        .choice
        .learner
        .take_if(|_| args.choice.program.is_some());
    let text: Vec<_> = first
        .iter()
        .chain(&args.text)
        .map(|item| Datum::parse(item))
        .collect();
    let mut experiment = args.choice.experiment()?;
    for &transformation in &args.transform {
        experiment = experiment.transformed(transformation)?;
    }
    let stages = experiment.learner.trace(&text, &args.test)?;
    format.print(&serde_json::json!({ "stages": stages }), |lines| {
        let tests = args.test.iter().map(|word| format!("has {word}"));
        let header = ["read", "mind changes", "memory"]
            .map(String::from)
            .into_iter()
            .chain(tests)
            .chain(["output".into()]);
        let shown = stages
            .iter()
            .filter(|stage| stage.datum.is_some() || stage.guess.is_some());
        lines.table(
            [header.collect()]
                .into_iter()
                .chain(shown.map(|stage| row(stage, &args.test))),
        );
    })?;
    Ok(Outcome::Success)
}

fn row(stage: &Stage, tests: &[String]) -> Vec<String> {
    let mut row = vec![
        stage
            .datum
            .as_ref()
            .map_or("(start)".into(), ToString::to_string),
        stage.mind_changes.to_string(),
        stage.memory.map_or("-".into(), show_memory),
    ];
    row.extend(tests.iter().map(|word| {
        if stage.contains.contains(word) {
            "yes"
        } else {
            "no"
        }
        .to_owned()
    }));
    row.push(stage.output.clone().unwrap_or("?".into()));
    row
}
