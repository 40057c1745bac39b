//! Parses files, strings and columns into Arrow batches.

use arrow_schema::Schema;
use tellset::output::{Batcher, each_batch};
use tellset::{Error, Model, Parser, Progress, Record, Result, Source, TemplateId};

use crate::arrow::Batch;
use crate::rows::{self, Block};

/// A row for each record.
pub fn of_files(
    model: &Model,
    sources: &[Source],
    only: &[TemplateId],
    progress: &Progress,
) -> Result<Vec<Batch>> {
    let mut batches = Vec::new();
    each_batch(model, sources, only, progress, |batch| {
        batches.push(Batch(batch));
        Ok::<(), Error>(())
    })?;
    Ok(batches)
}

/// A table that lines up with the rows of `blocks`, which are the lines of one log.
pub fn of_lines(
    model: &Model,
    blocks: Vec<Block>,
    only: &[TemplateId],
    progress: &Progress,
) -> Result<Vec<Batch>> {
    let (mut last_lines, mut lines) = (Vec::new(), 0);
    for block in &blocks {
        block.each_row(|row| {
            lines += 1 + memchr::memchr_iter(b'\n', row).count() as u64;
            last_lines.push(lines);
        });
    }
    let (mut table, mut row) = (Aligned::new(Batcher::new(model, only, Vec::new()), only), 0);
    let source = rows::source(blocks.into_iter().map(Ok));
    model.parse(&[source], progress, |record| {
        while last_lines.get(row).is_some_and(|&last| last < record.line) {
            row += 1;
        }
        table.push(row as u64 + 1, record);
        Ok::<(), Error>(())
    })?;
    Ok(table.finish(last_lines.len() as u64))
}

/// A table that lines up with the rows of `blocks`, none of which continues another.
pub fn of_rows(
    model: &Model,
    parser: &mut Parser,
    blocks: &[Block],
    only: &[TemplateId],
    like: Option<&Schema>,
) -> Vec<Batch> {
    let mut batcher = Batcher::new(model, only, Vec::new());
    if let Some(schema) = like {
        batcher = batcher.typed_like(schema);
    }
    let (mut table, mut rows) = (Aligned::new(batcher, only), 0);
    for block in blocks {
        block.each_row(|row| {
            rows += 1;
            parser.read(model, row, |record| table.push(rows, record));
        });
    }
    table.finish(rows)
}

/// Numbers records by their input row and, unless templates are picked, fills in the other rows.
struct Aligned<'a> {
    batcher: Batcher,
    only: &'a [TemplateId],
    batches: Vec<Batch>,
    last_row: u64,
}

impl<'a> Aligned<'a> {
    fn new(batcher: Batcher, only: &'a [TemplateId]) -> Self {
        Self {
            batcher,
            only,
            batches: Vec::new(),
            last_row: 0,
        }
    }

    fn push(&mut self, row: u64, record: &Record<'_>) {
        if self.only.is_empty() || record.template().is_some_and(|t| self.only.contains(&t.id)) {
            self.fill_through(row - 1);
            if self.batcher.is_full() {
                self.batches.push(Batch(self.batcher.take()));
            }
            let mut record = *record;
            (record.line, self.last_row) = (row, row);
            self.batcher.push(&record);
        }
    }

    fn fill_through(&mut self, row: u64) {
        if self.only.is_empty() {
            (self.last_row + 1..=row).for_each(|blank| self.batcher.push_blank(blank));
        }
    }

    fn finish(mut self, rows: u64) -> Vec<Batch> {
        self.fill_through(rows);
        self.batches.push(Batch(self.batcher.take()));
        self.batches
    }
}
