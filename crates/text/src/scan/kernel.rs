//! Vector code that writes shapes, 64 bytes a step.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::masks::Masks;
use super::{DIGITS, MIXED, PATH};

pub(super) const BLOCK: usize = 64;

/// The shape of a text, and where each of its bytes came from.
#[derive(Clone)]
pub(super) struct Shapes {
    level: Level,
    masks: Vec<u64>,
    bytes: Vec<u8>,
    len: usize,
    /// Entry `i + 1` of these two locates the last text byte that shape byte `i` stands for, as
    /// its block and one more than its place in the block.
    block_of: Vec<u16>,
    place_of: Vec<u8>,
    line_ends: Vec<u32>,
    lines: usize,
}

impl Default for Shapes {
    fn default() -> Self {
        Self::at_level(Level::new())
    }
}

/// Clears the lowest of `feeds`, and returns its place in a shape where bit 0 stands at `start`.
#[inline(always)]
fn take_feed(feeds: &mut u64, start: usize) -> u32 {
    let at = start as u32 + feeds.trailing_zeros();
    *feeds &= feeds.wrapping_sub(1);
    at
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, text: &[u8], block: usize) -> u8x64<S> {
    if let Some(bytes) = text.get(block * BLOCK..(block + 1) * BLOCK) {
        return u8x64::from_slice(simd, bytes);
    }
    let rest = text.get(block * BLOCK..).unwrap_or_default();
    let mut padded = [b' '; BLOCK];
    padded[..rest.len()].copy_from_slice(rest);
    u8x64::from_slice(simd, &padded)
}

impl Shapes {
    pub fn at_level(level: Level) -> Self {
        let (masks, bytes, block_of, place_of, line_ends) = Default::default();
        Self {
            level,
            masks,
            bytes,
            len: 0,
            block_of,
            place_of,
            line_ends,
            lines: 0,
        }
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// Where the shape has line feeds.
    #[inline]
    pub fn line_ends(&self) -> &[u32] {
        &self.line_ends[..self.lines]
    }

    /// Where in the text the shape's byte `at` begins.
    #[inline]
    pub fn origin(&self, at: usize) -> usize {
        usize::from(self.block_of[at]) * BLOCK + usize::from(self.place_of[at])
    }

    /// Appends one byte that stands for whatever follows the scanned text.
    pub fn push(&mut self, byte: u8) {
        self.bytes[self.len] = byte;
        self.len += 1;
    }

    /// Scans `text`, of at most 4 MiB.
    pub fn scan(&mut self, text: &[u8]) {
        // Whole blocks are stored and read, so there is room past the end.
        let room = (text.len() / BLOCK + 3) * BLOCK;
        if self.bytes.len() < room {
            self.bytes.resize(room, 0);
            self.block_of.resize(room, 0);
            self.place_of.resize(room, 0);
            self.line_ends.resize(room, 0);
        }
        dispatch!(self.level, simd => self.emit(simd, text));
    }

    #[inline(always)]
    fn emit<S: Simd>(&mut self, simd: S, text: &[u8]) {
        let places = u8x64::from_slice(simd, &std::array::from_fn::<u8, BLOCK, _>(|i| i as u8 + 1));
        let (mut len, mut lines) = (0, 0);
        let (bytes, line_ends) = (&mut self.bytes[..], &mut self.line_ends[..]);
        let (block_of, place_of) = (&mut self.block_of[1..], &mut self.place_of[1..]);
        let masks = Masks::of(simd, text, &mut self.masks);
        for (index, &kept) in masks.kept.iter().enumerate() {
            let in_text = u64::MAX >> BLOCK.saturating_sub(text.len() - index * BLOCK);
            let kept = kept & in_text;
            let (digit, last, path) = (masks.digit[index], masks.last[index], masks.path[index]);

            let mut shape = load(simd, text, index);
            for (bits, marker) in [(digit, DIGITS), (last, MIXED), (path, PATH)] {
                shape =
                    mask8x64::from_bitmask(simd, bits).select(u8x64::splat(simd, marker), shape);
            }
            let mask = mask8x64::from_bitmask(simd, kept);
            let shape = simd.compress_u8x64(shape, mask);
            shape.store_slice(&mut bytes[len..len + BLOCK]);
            simd.compress_u8x64(places, mask)
                .store_slice(&mut place_of[len..len + BLOCK]);
            block_of[len..len + BLOCK].copy_from_slice(&[index as u16; BLOCK]);

            // Most blocks end at most two lines, so two ends are written without asking.
            let mut feeds = shape.simd_eq(b'\n').to_bitmask();
            let count = feeds.count_ones() as usize;
            let ends = &mut line_ends[lines..lines + BLOCK];
            ends[0] = take_feed(&mut feeds, len);
            ends[1] = take_feed(&mut feeds, len);
            let mut more = 2;
            while more < count {
                ends[more] = take_feed(&mut feeds, len);
                more += 1;
            }
            lines += count;
            len += kept.count_ones() as usize;
        }
        (self.len, self.lines) = (len, lines);
    }
}
