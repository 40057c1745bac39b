//! The engine's side of fitting. `python -m train` runs it, so that features are written only once.
//!
//! ```text
//! counts PROGRAMS NAMES FITTED             writes the counts of phrases, and the names
//! rows QUESTION PROGRAMS LOGS FITTED OUT   writes the features and the truth of all candidates
//! templates PROGRAMS LOGS FITTED           prints the template of each line
//! ```

mod counts;
mod logs;
mod recorder;

use std::io::Write;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, bail};
use counts::Counts;
use logs::{Learned, Log};
use recorder::Recorder;
use serde::de::DeserializeOwned;
use tellset_mine::generalise::generalise_by;
use tellset_mine::score::phrases::PhraseCounts;
use tellset_mine::score::{Forest, Question, Score};

fn read<T: DeserializeOwned>(path: &str) -> Result<Vec<T>> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
    let parse = |line| serde_json::from_str(line).with_context(|| format!("cannot read {path}"));
    text.lines().map(parse).collect()
}

/// Calls `visit` with each of the `logs`, and a score whose counts leave out that log's program.
fn each_log(
    programs: &str,
    logs: &str,
    fitted: &str,
    mut visit: impl FnMut(&Learned, Score<'_>) -> Result<()>,
) -> Result<()> {
    let counts = Counts::of(&read(programs)?);
    let trees = |question: Question| Path::new(fitted).join(format!("{}.trees", question.name()));
    // A question that is yet to be fitted has no trees.
    let trees = Question::ALL.map(|question| fs::read(trees(question)).unwrap_or_default());
    let logs: Vec<Log> = read(logs)?;
    for logs in logs.chunk_by(|a, b| a.program == b.program) {
        let phrases = PhraseCounts::file(&counts.without(&logs[0].program));
        let score = Score {
            phrases: PhraseCounts::new(&phrases),
            forests: trees.each_ref().map(|bytes| Forest(bytes)),
        };
        logs.iter()
            .try_for_each(|log| visit(&Learned::of(log), score))?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["counts", programs, names, fitted] => {
            let (list, mut counts) = counts::numbered(&read(names)?);
            counts.extend(Counts::of(&read(programs)?).without(""));
            fs::write(Path::new(fitted).join("names.txt"), list)?;
            Ok(fs::write(
                Path::new(fitted).join("phrases.counts"),
                PhraseCounts::file(&counts),
            )?)
        }
        ["rows", name, programs, logs, fitted, out] => {
            let question = Question::ALL
                .into_iter()
                .find(|question| question.name() == name);
            let mut table = recorder::Table::default();
            each_log(programs, logs, fitted, |log, score| {
                let recorder = Recorder::new(
                    question.context("no such question")?,
                    score,
                    log,
                    &mut table,
                );
                generalise_by(&recorder, log.summary.entries(), None);
                Ok(())
            })?;
            table.write(out)
        }
        ["templates", programs, logs, fitted] => each_log(programs, logs, fitted, |log, score| {
            let found = generalise_by(&score, log.summary.entries(), None);
            let texts: foldhash::HashMap<_, _> = found
                .templates
                .iter()
                .map(|found| (found.id, &found.text))
                .collect();
            let lines = Vec::from_iter(
                log.entries
                    .iter()
                    .map(|&entry| texts[&found.assignments[entry]]),
            );
            Ok(writeln!(
                io::stdout(),
                "{}",
                serde_json::to_string(&lines)?
            )?)
        }),
        _ => bail!("run `python -m train` instead"),
    }
}
