//! The hot first pass: text to *shapes*.
//!
//! A token is a run of ASCII letters, digits, `_` and `/`, joined by single `.` or `-`. The shape
//! of a line is the line with
//!
//! - each token that has a letter, and a digit or a leading slash, replaced by one [`MIXED`], or by
//!   one [`PATH`] if a slash leads it or precedes a letter;
//! - each other run of digits replaced by one [`DIGITS`].
//!
//! The `T` and `Z` of an ISO time do not count as letters. Lines of one statement share few
//! shapes, so all further analysis reads the shape and is cached by it.

mod kernel;
mod masks;
#[cfg(test)]
mod tests;

use std::ops::Range;

use kernel::Shapes;

pub const DIGITS: u8 = b'0';
pub const MIXED: u8 = b'1';
pub const PATH: u8 = b'2';
/// Stands for all of a line past [`ANALYSED_BYTES`].
pub const REST: u8 = b'3';

/// How much of a line is analysed. The rest is one value.
pub const ANALYSED_BYTES: usize = 1 << 20;
/// Small enough for the text and all that is derived from it to stay in the processor's cache.
const BATCH_BYTES: usize = 8 << 10;

/// A range of a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }
}

/// Tells that what stood at `from` and after it in one shape stands at `to` in another.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub from: u32,
    pub to: u32,
}

/// A line with its shape.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a [u8],
    pub shape: &'a [u8],
    shapes: &'a Shapes,
    text_start: usize,
    shape_start: usize,
    shifts: &'a [Shift],
}

impl<'a> Line<'a> {
    /// This line, to be sliced by the spans of another shape.
    pub fn shifted(self, shifts: &'a [Shift]) -> Self {
        Self { shifts, ..self }
    }

    /// The text that `span` of the shape stands for.
    #[inline(always)]
    pub fn slice(&self, span: Span) -> &'a [u8] {
        &self.text[self.offset(span.start)..self.offset(span.end)]
    }

    /// The text that the shape tells of.
    pub fn analysed_text(&self) -> &'a [u8] {
        &self.text[..self.text.len().min(ANALYSED_BYTES)]
    }

    /// The byte of the shape that stands for the text's byte at `offset`.
    pub fn place_of(&self, offset: usize) -> usize {
        let (mut low, mut high) = (0, self.shape.len());
        while low + 1 < high {
            let middle = low.midpoint(high);
            *if self.offset(middle as u32) <= offset {
                &mut low
            } else {
                &mut high
            } = middle;
        }
        low
    }

    /// Where in the text the shape's byte `at` begins.
    #[inline(always)]
    pub fn offset(&self, at: u32) -> usize {
        let shift = self.shifts.iter().rfind(|shift| shift.from <= at);
        let at = shift.map_or(at, |shift| at - shift.from + shift.to);
        if at as usize == self.shape.len() {
            return self.text.len();
        }
        self.shapes.origin(self.shape_start + at as usize) - self.text_start
    }
}

/// Computes shapes, in buffers that it reuses.
#[derive(Clone, Default)]
pub struct Scanner {
    shapes: Shapes,
}

impl Scanner {
    /// Scans `text` as one line, even if it holds line feeds.
    pub fn line<'a>(&'a mut self, text: &'a [u8]) -> Line<'a> {
        self.shapes.scan(&text[..text.len().min(ANALYSED_BYTES)]);
        if text.len() > ANALYSED_BYTES {
            self.shapes.push(REST);
        }
        Line {
            text,
            shape: self.shapes.bytes(),
            shapes: &self.shapes,
            text_start: 0,
            shape_start: 0,
            shifts: &[],
        }
    }

    /// Calls `visit` with each line of `text`, without its line feed, and with the text after it.
    #[inline]
    pub fn each_line<'t>(&mut self, mut text: &'t [u8], mut visit: impl FnMut(Line<'_>, &'t [u8])) {
        while !text.is_empty() {
            let Some(last_feed) = memchr::memrchr(b'\n', &text[..text.len().min(BATCH_BYTES)])
            else {
                let end = memchr::memchr(b'\n', text).unwrap_or(text.len());
                let after = text.get(end + 1..).unwrap_or_default();
                visit(self.line(&text[..end]), after);
                text = after;
                continue;
            };
            self.shapes.scan(&text[..=last_feed]);
            let shapes = &self.shapes;
            let (mut text_start, mut shape_start) = (0, 0);
            for &shape_end in shapes.line_ends() {
                let shape_end = shape_end as usize;
                let text_end = shapes.origin(shape_end);
                let line = Line {
                    text: &text[text_start..text_end],
                    shape: &shapes.bytes()[shape_start..shape_end],
                    shapes,
                    text_start,
                    shape_start,
                    shifts: &[],
                };
                (text_start, shape_start) = (text_end + 1, shape_end + 1);
                visit(line, &text[text_start..]);
            }
            text = &text[text_start..];
        }
    }
}
