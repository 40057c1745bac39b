//! Finds the places where a stream can be cut without changing its records.

use super::overrides::Overrides;
use super::reader::{RecordReader, Within};
use super::sink::Sink;
use crate::lex::Lexer;
use crate::scan::Line;

pub struct Boundaries(RecordReader<()>);

/// How a line would be read after a stamped record with a trace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// It starts a record that lines can continue.
    Opening,
    /// It starts a record of one line.
    Single,
    /// It is blank, or continues that record.
    No,
}

struct Probe(bool);

impl Sink for Probe {
    type Plan = ();

    fn first_of_shape(&mut self, _: &Line<'_>, _: &Lexer) {
        self.0 = true;
    }

    fn record(&mut self, (): &mut (), _: &Line<'_>) {
        self.0 = true;
    }
}

impl Boundaries {
    pub fn new(overrides: &Overrides) -> Self {
        Self(RecordReader::new(overrides.clone(), 1 << 20))
    }

    /// Where the first record starts in `text`, which may begin and end in the middle of a line.
    pub fn first_start(&mut self, text: &[u8]) -> Option<usize> {
        let feeds: Vec<usize> = memchr::memchr_iter(b'\n', text).collect();
        let starts = |at: &&[usize]| {
            self.start(&text[at[0] + 1..at[1]], &text[at[1] + 1..=at[2]]) != Start::No
        };
        feeds.windows(3).find(starts).map(|at| at[0] + 1)
    }

    /// Whether `line` starts a record whatever precedes it. `after` is the text that follows it.
    pub fn start(&mut self, line: &[u8], after: &[u8]) -> Start {
        self.0.set_within(Within::Frames);
        match (self.starts_next(line, after), self.0.within()) {
            (false, _) => Start::No,
            (true, Within::Record) => Start::Opening,
            (true, _) => Start::Single,
        }
    }

    /// Whether the last but one of `lines` starts a record, if no record is open before them.
    pub fn starts_last_but_one(&mut self, lines: &[Vec<u8>]) -> bool {
        self.0.end_record();
        lines
            .windows(2)
            .fold(false, |_, pair| self.starts_next(&pair[0], &pair[1]))
    }

    fn starts_next(&mut self, line: &[u8], after: &[u8]) -> bool {
        let mut probe = Probe(false);
        self.0.read_line(line, after, &mut probe);
        probe.0
    }
}
