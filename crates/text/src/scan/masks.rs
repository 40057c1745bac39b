//! Finds the tokens of a text, with one bit per byte and one word per block of 64 bytes.
//!
//! Adding a seed bit to a run of ones carries to the run's end, which spreads a fact such as
//! "has a digit" along a token without a branch. The same sum on reversed bits spreads it back.
//! Each step looks only at a block and its neighbours, so that its loop becomes vector code too.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::kernel::{BLOCK, load};

/// The rows of [`Masks`], and those that lead to them.
const ROWS: usize = 18;

/// For each block, what becomes of its bytes.
pub(super) struct Masks<'a> {
    pub digit: &'a [u64],
    /// The last byte of each token that is blanked.
    pub last: &'a [u64],
    /// Those of them whose token is a path.
    pub path: &'a [u64],
    pub kept: &'a [u64],
}

/// Bit `i` is the bit of the byte before byte `i`.
#[inline(always)]
fn previous(row: &[u64], block: usize) -> u64 {
    row[block] << 1 | row[block - 1] >> 63
}

/// Bit `i` is the bit of the byte after byte `i`.
#[inline(always)]
fn next(row: &[u64], block: usize) -> u64 {
    row[block] >> 1 | row[block + 1] << 63
}

/// Fills `row`, which has an empty block at each end.
#[inline(always)]
fn fill(row: &mut [u64], word: impl Fn(usize) -> u64) {
    let end = row.len() - 1;
    #[expect(clippy::needless_range_loop, reason = "other rows have this index")]
    for block in 1..end {
        row[block] = word(block);
    }
    (row[0], row[end]) = (0, 0);
}

#[inline(always)]
fn carry(runs: &[u64], seeds: &[u64], block: usize) -> u64 {
    u64::from(runs[block].wrapping_add(seeds[block]) < runs[block])
}

/// `runs + seeds` in `block`, with the carry from the neighbour `from`.
#[inline(always)]
fn sum(runs: &[u64], seeds: &[u64], block: usize, from: usize) -> u64 {
    runs[block].wrapping_add(seeds[block] | carry(runs, seeds, from))
}

/// Seeds each block that one run fills and a carry enters, so that no carry has to pass a block.
#[cold]
fn bridge(runs: &[u64], seeds: &mut [u64], blocks: impl Iterator<Item = usize>) {
    let mut carried = 0;
    for block in blocks {
        if runs[block] == u64::MAX {
            seeds[block] |= carried;
        }
        carried = carry(runs, seeds, block);
    }
}

impl<'a> Masks<'a> {
    /// The masks of `text`, kept in `room`. The last block may also keep bytes past the text.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, text: &[u8], room: &'a mut Vec<u64>) -> Self {
        // One block holds the place after the last byte, and two are the empty ends.
        let width = text.len() / BLOCK + 3;
        if room.len() < ROWS * width {
            room.resize(ROWS * width, 0);
        }
        let mut rest = &mut room[..];
        let mut row = || {
            let taken = std::mem::take(&mut rest);
            let (row, later) = taken.split_at_mut(width);
            rest = later;
            &mut row[..width]
        };

        let (digit, letter, slash) = (row(), row(), row());
        let (joiner, t, z) = (row(), row(), row());
        for block in 1..width - 1 {
            let bytes: u8x64<S> = load(simd, text, block - 1);
            digit[block] = (bytes - b'0').simd_lt(10).to_bitmask();
            letter[block] =
                (((bytes | 0x20) - b'a').simd_lt(26) | bytes.simd_eq(b'_')).to_bitmask();
            slash[block] = bytes.simd_eq(b'/').to_bitmask();
            joiner[block] = (bytes - b'-').simd_lt(2).to_bitmask();
            t[block] = bytes.simd_eq(b'T').to_bitmask();
            z[block] = bytes.simd_eq(b'Z').to_bitmask();
        }
        (digit[0], digit[width - 1], letter[width - 1]) = (0, 0, 0);

        let (body, token) = (row(), row());
        fill(body, |b| digit[b] | letter[b] | slash[b]);
        fill(token, |b| {
            body[b] | joiner[b] & previous(body, b) & next(body, b)
        });
        let has_full_block = token
            .iter()
            .fold(false, |any, &word| any | (word == u64::MAX));

        let (letters, values, paths) = (row(), row(), row());
        let in_time = |b| previous(digit, b) & (t[b] & next(digit, b) | z[b] & !next(body, b));
        let root = |b| slash[b] & !previous(token, b);
        fill(letters, |b| letter[b] & !in_time(b));
        fill(values, |b| digit[b] | root(b));
        fill(paths, |b| root(b) | slash[b] & next(letter, b));
        if has_full_block {
            bridge(token, letters, 0..width);
            bridge(token, values, 0..width);
            bridge(token, paths, 0..width);
        }

        let (after_blank, after_path) = (row(), row());
        fill(after_blank, |b| {
            sum(token, letters, b, b - 1) & sum(token, values, b, b - 1) & !token[b]
        });
        fill(after_path, |b| sum(token, paths, b, b - 1) & !token[b]);
        let (last, path) = (row(), row());
        fill(last, |b| next(after_blank, b));
        fill(path, |b| last[b] & next(after_path, b));

        let (token_back, last_back, kept) = (row(), row(), row());
        fill(token_back, |b| token[b].reverse_bits());
        fill(last_back, |b| last[b].reverse_bits());
        if has_full_block {
            bridge(token_back, last_back, (0..width).rev());
        }
        let blank = |b| token[b] & !sum(token_back, last_back, b, b + 1).reverse_bits();
        fill(kept, |b| !(blank(b) & !last[b] | digit[b] & next(digit, b)));

        let blocks = 1..1 + text.len().div_ceil(BLOCK);
        Self {
            digit: &digit[blocks.clone()],
            last: &last[blocks.clone()],
            path: &path[blocks.clone()],
            kept: &kept[blocks],
        }
    }
}
