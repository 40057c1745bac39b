//! Printing results, for people or as JSON.

use std::io::{self, Write};

use console::{Alignment, measure_text_width, pad_str};

use crate::print::{Format, print_json};
use crate::terminal::printable;

impl Format {
    /// Prints `json`, or the lines that `describe` writes.
    pub fn print(
        self,
        json: &impl serde::Serialize,
        describe: impl FnOnce(&mut Lines),
    ) -> anyhow::Result<()> {
        if self == Self::Json {
            return print_json(json);
        }
        let mut lines = Lines(Vec::new());
        describe(&mut lines);
        let mut out = io::BufWriter::new(io::stdout().lock());
        for line in &lines.0 {
            writeln!(out, "{}", line.trim_end())?;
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
                .map(|cell: &String| measure_text_width(cell))
                .max()
        };
        let widths: Vec<_> = (0..).map_while(width).collect();
        for row in &rows {
            let pad = |(cell, width): (&String, &usize)| {
                pad_str(cell, width + 2, Alignment::Left, None).into_owned()
            };
            self.0.push(row.iter().zip(&widths).map(pad).collect());
        }
    }

    /// A paragraph, broken into lines.
    pub fn paragraph(&mut self, indent: &str, text: &str) {
        let layout = textwrap::Options::new(100)
            .initial_indent(indent)
            .subsequent_indent(indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(text, layout)
            .iter()
            .for_each(|line| self.push(line));
    }
}
