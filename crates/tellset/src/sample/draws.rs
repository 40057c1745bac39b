//! Draws records uniformly, with replacement, without counting them first.
//!
//! The record *around* a random byte would be a long one too often. So a probe picks a random cell
//! of two bytes, and yields a record only if one *starts* there. Each record starts in exactly one
//! cell, whatever its length.

use std::collections::VecDeque;

use rand::RngExt;
use tellset_core::generate::{Random, seeded};
use tellset_text::input::{Progress, Source};
use tellset_text::records::{Boundaries, Overrides, Start};

use super::stored::Stored;
use crate::error::Result;
use crate::model::Options;

/// How many probes are made at once. It is fixed, so that threads have no bearing on the result.
const PROBES_PER_ROUND: usize = 1 << 13;
/// A whole log is learned from at about this many bytes in the time of one probe.
const BYTES_PER_PROBE: u64 = 512;
/// Sampling is given this many probes, some seconds' worth, even where reading all would be quicker.
const PATIENCE: u64 = 1 << 24;
/// This many probes take about a second.
const NOTICEABLE: u64 = 1 << 20;
/// The search for the start of a record holds at most this many bytes.
const LONGEST_LOOK_BACK: u64 = 4 << 20;

pub(super) struct Draws<'a> {
    files: Vec<Stored<'a>>,
    /// For each file, how many cells precede it.
    cells_before: Vec<u64>,
    cells: u64,
    random: Random,
    threads: usize,
    progress: &'a Progress,
    boundaries: Boundaries,
    /// The lines that probes have hit and that are yet to be read, by file and offset.
    hits: VecDeque<(usize, u64)>,
    probes: u64,
    lines_hit: u64,
    records: u64,
    /// The work so far, and the most that is worth doing, in probes.
    cost: u64,
    most_cost: u64,
}

impl<'a> Draws<'a> {
    pub fn new(sources: &'a [Source], options: &'a Options, seed: u64) -> Result<Self> {
        let files: Vec<_> = sources.iter().map(Stored::open).collect::<Result<_, _>>()?;
        let (mut cells_before, mut cells) = (Vec::new(), 0);
        for file in &files {
            cells_before.push(cells);
            cells += file.cells();
        }
        Ok(Self {
            files,
            cells_before,
            cells,
            random: seeded(seed),
            threads: crate::learn::thread_count(sources, options),
            progress: &options.progress,
            boundaries: Boundaries::new(&Overrides::new(&options.settings)?),
            hits: VecDeque::new(),
            probes: 0,
            lines_hit: 0,
            records: 0,
            cost: 0,
            // With as many probes as cells, as many records are drawn as there are.
            most_cost: cells.min(PATIENCE.max(2 * cells / BYTES_PER_PROBE)),
        })
    }

    /// The first line of a random record, which is all that templates are made of. `None` if the
    /// `ahead` records that the caller still needs would cost more than reading the whole log.
    pub fn next(&mut self, ahead: u64) -> Result<Option<Vec<u8>>> {
        loop {
            let Some((file, start)) = self.hits.pop_front() else {
                if self.cost_with(ahead) > self.most_cost {
                    return Ok(None);
                }
                self.probe()?;
                continue;
            };
            let (line, start_kind) = self.read(file, start)?;
            let is_record = match start_kind {
                Start::Opening | Start::Single => Some(true),
                Start::No if line.trim_ascii().is_empty() => Some(false),
                Start::No => self.starts_record(file, start, &line)?,
            };
            match is_record {
                None => return Ok(None),
                Some(false) => {}
                Some(true) => {
                    self.records += 1;
                    return Ok(Some(line));
                }
            }
        }
    }

    /// The work so far and that of `ahead` more records, in probes.
    fn cost_with(&self, ahead: u64) -> u64 {
        let each = (self.cost / (self.records + 1)).max(1);
        self.cost.saturating_add(each.saturating_mul(ahead))
    }

    /// Whether `ahead` more records take a noticeable time, and more than reading the whole log.
    pub fn are_slower_than_reading(&self, ahead: u64) -> bool {
        self.cost_with(ahead) > NOTICEABLE.max(2 * self.cells / BYTES_PER_PROBE)
    }

    /// How many records the log has, going by the share of probes that found one.
    pub fn estimated_records(&self) -> u64 {
        let lines = self.lines_hit as f64 / self.probes as f64 * self.cells as f64;
        let lines_read = self.lines_hit - self.hits.len() as u64;
        (lines * self.records as f64 / lines_read as f64).round() as u64
    }

    fn probe(&mut self) -> Result<()> {
        self.progress.check()?;
        let cells: Vec<u64> = (0..PROBES_PER_ROUND)
            .map(|_| self.random.random_range(0..self.cells))
            .collect();
        let (files, cells_before) = (&self.files, &self.cells_before);
        let hits_among = |cells: &[u64]| {
            let mut hits = Vec::new();
            for &cell in cells {
                let file = cells_before.partition_point(|&before| before <= cell) - 1;
                let start = files[file].line_start_in(cell - cells_before[file])?;
                hits.extend(start.map(|start| (file, start)));
            }
            Ok(hits)
        };
        let found: Vec<Result<Vec<_>>> = std::thread::scope(|scope| {
            let mut parts = cells.chunks(PROBES_PER_ROUND.div_ceil(self.threads));
            let own = parts.next().unwrap_or_default();
            let others: Vec<_> = parts.map(|part| scope.spawn(|| hits_among(part))).collect();
            let joined = others.into_iter().map(|thread| {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            [hits_among(own)].into_iter().chain(joined).collect()
        });
        for hits in found {
            self.hits.extend(hits?);
        }
        self.probes += PROBES_PER_ROUND as u64;
        self.cost += PROBES_PER_ROUND as u64;
        self.lines_hit += self.hits.len() as u64;
        Ok(())
    }

    /// The line at `start`, and how it would be read after an open record.
    fn read(&mut self, file: usize, start: u64) -> Result<(Vec<u8>, Start)> {
        let line = self.files[file].line(start)?;
        let after = self.files[file].line(start + line.len() as u64 + 1)?;
        self.cost += 2 + (line.len() + after.len()) as u64 / BYTES_PER_PROBE;
        let start_kind = self.boundaries.start(&line, &after);
        Ok((line, start_kind))
    }

    /// Whether `line`, at `start`, starts a record after the lines that precede it. `None` if that
    /// costs too much to tell.
    fn starts_record(&mut self, file: usize, mut start: u64, line: &[u8]) -> Result<Option<bool>> {
        let after = self.files[file].line(start + line.len() as u64 + 1)?;
        let (mut lines, end) = (vec![after, line.to_vec()], start);
        while let Some(previous) = self.files[file].previous_start(start)? {
            self.progress.check()?;
            let (line, start_kind) = self.read(file, previous)?;
            lines.push(line);
            if start_kind != Start::No {
                break;
            } else if self.cost > self.most_cost || end - previous > LONGEST_LOOK_BACK {
                return Ok(None);
            }
            start = previous;
        }
        lines.reverse();
        Ok(Some(self.boundaries.starts_last_but_one(&lines)))
    }
}
