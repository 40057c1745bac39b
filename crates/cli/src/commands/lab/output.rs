//! Printing results, for people or as JSON.

use std::io::{self, Write};

use crate::terminal::printable;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
}

impl Format {
    /// Prints `json`, or the lines that `describe` writes.
    pub fn print(
        self,
        json: &impl serde::Serialize,
        describe: impl FnOnce(&mut Lines),
    ) -> anyhow::Result<()> {
        let mut out = io::BufWriter::new(io::stdout().lock());
        match self {
            Self::Json => {
                serde_json::to_writer_pretty(&mut out, json)?;
                writeln!(out)?;
            }
            Self::Table => {
                let mut lines = Lines(Vec::new());
                describe(&mut lines);
                lines
                    .0
                    .iter()
                    .try_for_each(|line| writeln!(out, "{}", line.trim_end()))?;
            }
        }
        Ok(out.flush()?)
    }
}

/// Text that is safe to show on a terminal.
pub struct Lines(Vec<String>);

impl Lines {
    pub fn push(&mut self, line: impl AsRef<str>) {
        self.0.push(printable(line.as_ref()).into_owned());
    }

    /// Rows with their columns aligned.
    pub fn table<Cell: AsRef<str>>(
        &mut self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>,
    ) {
        let shown = |cell: Cell| printable(cell.as_ref()).into_owned();
        let rows: Vec<Vec<_>> = rows
            .into_iter()
            .map(|row| row.into_iter().map(shown).collect())
            .collect();
        let width = |column| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|cell: &String| cell.chars().count())
                .max()
        };
        let widths: Vec<_> = (0..).map_while(width).collect();
        for row in &rows {
            let pad = |(cell, width): (&String, &usize)| {
                cell.clone() + &" ".repeat(width + 2 - cell.chars().count())
            };
            self.0.push(row.iter().zip(&widths).map(pad).collect());
        }
    }

    /// A paragraph, broken into lines.
    pub fn paragraph(&mut self, indent: &str, text: &str) {
        const WIDTH: usize = 100;
        let mut line = indent.to_owned();
        for word in text.split(' ') {
            if line.len() > indent.len() && line.len() + word.len() > WIDTH {
                self.push(std::mem::replace(&mut line, indent.to_owned()));
            }
            line = line + word + " ";
        }
        self.push(line);
    }
}
