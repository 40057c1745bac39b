//! Vector code for shapes: 64 bytes a step, with one bit per byte.
//!
//! Adding a seed bit to a run of ones carries to the run's end, which spreads a fact such as
//! "has a digit" along a token without a branch. The same sum on reversed bits spreads it back.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::{DIGITS, MIXED, PATH};

const BLOCK: usize = 64;

/// The shape of a text, and where each of its bytes came from.
#[derive(Clone)]
pub(super) struct Shapes {
    level: Level,
    blocks: Vec<Block>,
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

/// The bytes of a block, by class.
#[derive(Clone, Copy, Default)]
struct Classes {
    digit: u64,
    letter: u64,
    slash: u64,
    joiner: u64,
    t: u64,
    z: u64,
}

impl Classes {
    #[inline(always)]
    fn body(&self) -> u64 {
        self.digit | self.letter | self.slash
    }
}

/// What the passes know about a block.
#[derive(Clone, Copy, Default)]
struct Block {
    token: u64,
    digit: u64,
    /// The byte after each token that is to be blanked.
    after_blank: u64,
    /// The byte after each token with a slash that makes it a path.
    after_path: u64,
    blank: u64,
}

/// Bit `i` is the bit of the byte before byte `i`.
#[inline(always)]
fn previous(this: u64, before: u64) -> u64 {
    this << 1 | before >> 63
}

/// Bit `i` is the bit of the byte after byte `i`.
#[inline(always)]
fn next(this: u64, after: u64) -> u64 {
    this >> 1 | after << 63
}

/// `runs + seeds`, continued from block to block through `carry`.
#[inline(always)]
fn ripple(runs: u64, seeds: u64, carry: &mut u64) -> u64 {
    let sum = u128::from(runs) + u128::from(seeds) + u128::from(*carry);
    *carry = (sum >> 64) as u64;
    sum as u64
}

/// Clears the lowest of `feeds`, and returns its place in a shape where bit 0 stands at `start`.
#[inline(always)]
fn take_feed(feeds: &mut u64, start: usize) -> u32 {
    let at = start as u32 + feeds.trailing_zeros();
    *feeds &= feeds.wrapping_sub(1);
    at
}

#[inline(always)]
fn load<S: Simd>(simd: S, text: &[u8], block: usize) -> u8x64<S> {
    if let Some(bytes) = text.get(block * BLOCK..(block + 1) * BLOCK) {
        return u8x64::from_slice(simd, bytes);
    }
    let rest = text.get(block * BLOCK..).unwrap_or_default();
    let mut padded = [b' '; BLOCK];
    padded[..rest.len()].copy_from_slice(rest);
    u8x64::from_slice(simd, &padded)
}

#[inline(always)]
fn classify<S: Simd>(bytes: u8x64<S>) -> Classes {
    Classes {
        digit: (bytes - b'0').simd_lt(10).to_bitmask(),
        letter: (((bytes | 0x20) - b'a').simd_lt(26) | bytes.simd_eq(b'_')).to_bitmask(),
        slash: bytes.simd_eq(b'/').to_bitmask(),
        joiner: (bytes - b'-').simd_lt(2).to_bitmask(),
        t: bytes.simd_eq(b'T').to_bitmask(),
        z: bytes.simd_eq(b'Z').to_bitmask(),
    }
}

impl Shapes {
    pub fn at_level(level: Level) -> Self {
        let (blocks, bytes, block_of, place_of, line_ends) = Default::default();
        Self {
            level,
            blocks,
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
        // A spare block receives the carries of a token that ends the text.
        let blocks = text.len() / BLOCK + 2;
        if self.blocks.len() < blocks {
            let room = (blocks + 1) * BLOCK;
            self.blocks.resize(blocks, Block::default());
            self.bytes.resize(room, 0);
            self.block_of.resize(room, 0);
            self.place_of.resize(room, 0);
            self.line_ends.resize(room, 0);
        }
        dispatch!(self.level, simd => {
            find_tokens(simd, text, &mut self.blocks[..blocks]);
            spread_back(&mut self.blocks[..blocks]);
            self.emit(simd, text);
        });
    }

    #[inline(always)]
    fn emit<S: Simd>(&mut self, simd: S, text: &[u8]) {
        let places = u8x64::from_slice(simd, &std::array::from_fn::<u8, BLOCK, _>(|i| i as u8 + 1));
        let (mut len, mut lines) = (0, 0);
        let (bytes, line_ends) = (&mut self.bytes[..], &mut self.line_ends[..]);
        let (block_of, place_of) = (&mut self.block_of[1..], &mut self.place_of[1..]);
        for (index, pair) in self
            .blocks
            .windows(2)
            .take(text.len().div_ceil(BLOCK))
            .enumerate()
        {
            let (this, after) = (&pair[0], &pair[1]);
            let last = next(this.after_blank, after.after_blank);
            let path = last & next(this.after_path, after.after_path);
            let dropped = this.blank & !last | this.digit & next(this.digit, after.digit);
            let in_text = u64::MAX >> BLOCK.saturating_sub(text.len() - index * BLOCK);
            let kept = !dropped & in_text;

            let mut shape = load(simd, text, index);
            for (bits, marker) in [(this.digit, DIGITS), (last, MIXED), (path, PATH)] {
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

#[inline(always)]
fn find_tokens<S: Simd>(simd: S, text: &[u8], blocks: &mut [Block]) {
    let (mut body_before, mut digit_before, mut token_before) = (0, 0, 0);
    let mut carries = [0; 3];
    let mut this = classify(load(simd, text, 0));
    for (index, block) in blocks.iter_mut().enumerate() {
        let after = classify(load(simd, text, index + 1));
        let body = this.body();
        let body_next = next(body, after.body());
        let token = body | this.joiner & previous(body, body_before) & body_next;
        let in_time = previous(this.digit, digit_before)
            & (this.t & next(this.digit, after.digit) | this.z & !body_next);
        let root = this.slash & !previous(token, token_before);
        let path = root | this.slash & next(this.letter, after.letter);

        let has_letter = ripple(token, this.letter & !in_time, &mut carries[0]);
        let has_value = ripple(token, this.digit | root, &mut carries[1]);
        *block = Block {
            token,
            digit: this.digit,
            after_blank: has_letter & has_value & !token,
            after_path: ripple(token, path, &mut carries[2]) & !token,
            blank: 0,
        };
        (body_before, digit_before, token_before, this) = (body, this.digit, token, after);
    }
}

#[inline(always)]
fn spread_back(blocks: &mut [Block]) {
    let (mut carry, mut after) = (0, 0);
    for block in blocks.iter_mut().rev() {
        let last = next(block.after_blank, after);
        let sum = ripple(block.token.reverse_bits(), last.reverse_bits(), &mut carry);
        block.blank = block.token & !sum.reverse_bits();
        after = block.after_blank;
    }
}
