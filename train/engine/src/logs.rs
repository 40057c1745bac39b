//! Logs whose truth is known, and that truth for each atom of their summaries.

use std::ops::Range;

use serde::Deserialize;
use tellset_mine::summary::Summary;
use tellset_text::lex::Lexer;
use tellset_text::lex::form::{self, Tag};
use tellset_text::scan::{Line, Scanner};

#[derive(Deserialize)]
pub struct Log {
    pub program: String,
    pub lines: Vec<TrueLine>,
}

/// Its places are offsets in bytes.
#[derive(Deserialize)]
pub struct TrueLine {
    pub text: String,
    pub statement: usize,
    pub message: usize,
    pub values: Vec<[usize; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Truth {
    Header,
    Constant,
    Value,
}

impl TrueLine {
    fn truth(&self, bytes: Range<usize>) -> Truth {
        let overlaps =
            |&[start, end]: &[usize; 2]| start < bytes.end && bytes.start < end && start < end;
        if bytes.start < self.message {
            Truth::Header
        } else if self.values.iter().any(overlaps) {
            Truth::Value
        } else {
            Truth::Constant
        }
    }
}

/// Lexes `text` and calls `visit`. Colours and escapes are removed first, and their line has no truth.
pub fn lexed<T>(
    text: &[u8],
    lexer: &mut Lexer,
    scanner: &mut Scanner,
    visit: impl FnOnce(&Line<'_>, &Lexer, bool) -> T,
) -> T {
    let (mut text, mut is_original) = (text.to_vec(), true);
    loop {
        let line = scanner.line(&text);
        let Err(rewrite) = lexer.lex(&line, None) else {
            return visit(&line, lexer, is_original);
        };
        let mut clean = Vec::new();
        rewrite.apply(&line, &mut clean);
        (text, is_original) = (clean, false);
    }
}

pub fn bytes_of_tokens(line: &Line<'_>, lexer: &Lexer) -> impl Iterator<Item = Range<usize>> {
    lexer
        .tokens
        .iter()
        .map(|token| line.offset(token.span.start)..line.offset(token.span.end))
}

pub struct Learned {
    pub summary: Summary,
    pub statements: usize,
    /// The entry of each line.
    pub entries: Vec<usize>,
    /// For each entry, the statement of its first line, and what each atom is there.
    pub truths: Vec<(usize, Vec<Truth>)>,
}

impl Learned {
    /// Whether the atom of `entry` at `at` lies in brackets that are part of a value.
    pub fn is_in_value(&self, entry: usize, at: usize) -> bool {
        let atoms = Vec::from_iter(form::atoms(&self.summary.entries()[entry].form).take(at + 1));
        let open = atoms
            .get(at)
            .and_then(|own| atoms.iter().rposition(|atom| atom.depth < own.depth));
        open.is_some_and(|open| self.truths[entry].1.get(open) == Some(&Truth::Value))
    }

    pub fn of(log: &Log) -> Self {
        let (mut summary, mut lexer, mut scanner) =
            (Summary::new(false), Lexer::default(), Scanner::default());
        let mut forms = Vec::new();
        for (number, known) in (0..).zip(&log.lines) {
            lexed(
                known.text.as_bytes(),
                &mut lexer,
                &mut scanner,
                |line, lexer, is_original| {
                    summary.add_analysed(line, lexer, number);
                    let truths = bytes_of_tokens(line, lexer).map(|bytes| known.truth(bytes));
                    forms.push((
                        lexer.form.clone(),
                        Vec::from_iter(truths.filter(|_| is_original)),
                    ));
                },
            );
        }
        summary.settle(usize::MAX);
        let entries = forms
            .iter()
            .map(|(form, _)| summary.holder(form).unwrap_or(0))
            .collect();
        let truths = summary.entries().iter().map(|entry| {
            let number = entry.tally.first_line as usize;
            let mut own = form::atoms(&forms[number].0)
                .zip(&forms[number].1)
                .peekable();
            let truths = form::atoms(&entry.form).map_while(|kept| {
                let (atom, &truth) = own.next()?;
                while kept.tag == Tag::FoldedSpan
                    && own.next_if(|next| next.0.depth >= atom.depth).is_some()
                {}
                Some(truth)
            });
            (log.lines[number].statement, truths.collect())
        });
        Self {
            truths: truths.collect(),
            statements: log.lines.last().map_or(0, |last| last.statement + 1),
            entries,
            summary,
        }
    }
}
