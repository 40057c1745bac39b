//! The commands of the exact learners, and what they share.

pub mod common;
pub mod pattern;
pub mod plan;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use tellset::Source;
use tellset_core::run::RunError;
use tellset_core::stop::Rule;

use crate::terminal::printable;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// For people
    #[default]
    Text,
    /// One JSON object a line
    Json,
}

fn source(file: Option<PathBuf>) -> Source {
    file.filter(|path| path.as_os_str() != "-")
        .map_or(Source::Stdin, Source::File)
}

fn rule_parser(
    rules: &[Rule],
    named: fn(&str) -> Result<Rule, RunError>,
) -> impl TypedValueParser<Value = Rule> {
    PossibleValuesParser::new(rules.iter().map(|rule| rule.name()))
        .try_map(move |name| named(&name))
}

fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Writes a line that holds users' text.
fn write_line(out: &mut impl Write, line: impl Display) -> io::Result<()> {
    writeln!(out, "{}", printable(&line.to_string()))
}

/// `1 word` or `2 words`.
fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
