//! Reads whole lines, one at a time or by the block, without waiting for more than it needs.

use std::io::{ErrorKind, Read};

use super::decode::Text;
use super::source::Source;
use crate::error::{ContentFault, LONGEST_RECORD, Result};

/// Small enough to stay in the processor's cache between the read and the scan.
const BLOCK_BYTES: usize = 128 << 10;

pub struct LineReader {
    source: Source,
    text: Text,
    buffer: Vec<u8>,
    /// `buffer[start..whole]` is whole lines, and `buffer[whole..filled]` the start of the next.
    start: usize,
    whole: usize,
    filled: usize,
    ended: bool,
    /// The number of lines consumed.
    line: u64,
}

impl LineReader {
    pub fn open(source: &Source) -> Result<Self> {
        Ok(Self {
            text: source.open()?,
            source: source.clone(),
            buffer: vec![0; BLOCK_BYTES],
            start: 0,
            whole: 0,
            filled: 0,
            ended: false,
            line: 0,
        })
    }

    /// The number of the last line consumed.
    pub fn line(&self) -> u64 {
        self.line
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The whole lines at hand, each with its line feed. It is empty only at the end.
    #[inline]
    pub fn block(&mut self) -> Result<&[u8]> {
        while self.start == self.whole && !self.ended {
            self.read_more()?;
        }
        Ok(&self.buffer[self.start..self.whole])
    }

    /// As [`block`](Self::block), but waits for this many `lines` unless they are very long.
    pub fn peek(&mut self, lines: usize) -> Result<&[u8]> {
        while !self.ended
            && self.whole - self.start < 8 * BLOCK_BYTES
            && memchr::memchr_iter(b'\n', &self.buffer[self.start..self.whole]).count() < lines
        {
            self.read_more()?;
        }
        self.block()
    }

    /// Drops the first `bytes` of the block, which are this many `lines`.
    pub fn consume(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.line += lines;
    }

    /// The next line, without its ending.
    #[inline]
    pub fn next_line(&mut self) -> Result<Option<&[u8]>> {
        let Some(length) = memchr::memchr(b'\n', self.block()?) else {
            return Ok(None);
        };
        let start = self.start;
        self.consume(length + 1, 1);
        let line = &self.buffer[start..start + length];
        Ok(Some(line.strip_suffix(b"\r").unwrap_or(line)))
    }

    fn read_more(&mut self) -> Result<()> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.filled, 0);
            (self.start, self.whole, self.filled) =
                (0, self.whole - self.start, self.filled - self.start);
        }
        if self.filled - self.whole > LONGEST_RECORD {
            let before = memchr::memchr_iter(b'\n', &self.buffer[..self.whole]).count() as u64;
            return Err(self
                .source
                .refused(self.line + before + 1, ContentFault::LongLine));
        }
        if self.buffer.len() - self.filled < BLOCK_BYTES / 2 {
            self.buffer.resize(self.buffer.len() + BLOCK_BYTES, 0);
        }
        let free = &mut self.buffer[self.filled..];
        match self.text.read(free) {
            Ok(0) => self.finish(),
            Ok(read) => {
                if let Some(last) = memchr::memrchr(b'\n', &free[..read]) {
                    self.whole = self.filled + last + 1;
                }
                self.filled += read;
            }
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            Err(cause) => return Err(self.source.failed(cause)),
        }
        Ok(())
    }

    fn finish(&mut self) {
        self.ended = true;
        if self.filled == self.whole {
            return;
        }
        if self.line == 0 && self.whole == 0 {
            // A text without any line feed ends its lines with carriage returns.
            let returns = self.buffer.iter_mut().filter(|byte| **byte == b'\r');
            returns.for_each(|byte| *byte = b'\n');
        }
        self.buffer[self.filled] = b'\n';
        self.filled += 1;
        self.whole = self.filled;
    }
}
