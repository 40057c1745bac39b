//! Finds the few lines of a block that can change the guess of Lange–Wiehagen.
//!
//! Vector code counts the symbols of every line. Lines longer than the guess are only counted, and
//! the others are compared with it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use tellset_core::run::Unit;
use tellset_core::{Pattern, Step, Term};

use super::{Fault, Feeder};

const CHUNK: usize = 64;

/// The end of a line: the bytes and the symbols of the block up to there.
#[derive(Clone, Copy, Default)]
struct End {
    bytes: u32,
    symbols: u32,
}

pub(super) struct Sieve {
    unit: Unit,
    level: Level,
    /// Line `i` runs from `ends[i]` to `ends[i + 1]`.
    ends: Vec<End>,
    short_lines: Vec<u32>,
    guess: Option<WordMask>,
    /// As found in the last block.
    lines_per_chunk: usize,
}

impl Sieve {
    pub fn new(unit: Unit) -> Self {
        Self {
            unit,
            level: Level::new(),
            ends: Vec::new(),
            short_lines: Vec::new(),
            guess: None,
            lines_per_chunk: 0,
        }
    }

    pub fn forget_guess(&mut self) {
        self.guess = None;
    }

    /// Reads the lines of `block`, which follow line number `before`, up to the first that is not
    /// UTF-8. Returns the bytes and the lines read.
    pub fn sift(
        &mut self,
        block: &[u8],
        before: u64,
        feeder: &mut Feeder,
    ) -> Result<(usize, u64), Fault> {
        let valid = match simdutf8::compat::from_utf8(block) {
            Ok(text) => text,
            Err(error) => std::str::from_utf8(&block[..error.valid_up_to()]).unwrap_or_default(),
        };
        let unit = self.unit;
        let mask = |feeder: &Feeder| WordMask::new(feeder.run.pattern().as_ref(), unit);
        let mut guess = self.guess.take().unwrap_or_else(|| mask(feeder));
        let (text, ends) = (valid.as_bytes(), &mut self.ends);
        let lines = dispatch!(self.level, simd => match self.lines_per_chunk {
            0..3 => find_ends::<_, 3>(simd, text, unit, ends),
            3..6 => find_ends::<_, 7>(simd, text, unit, ends),
            _ => find_ends::<_, 11>(simd, text, unit, ends),
        });
        self.lines_per_chunk = lines / (1 + text.len() / CHUNK);
        let short = self.find_short_lines(lines, guess.length);

        let (mut counted, mut fitting) = (0, 0);
        for &index in &self.short_lines[..short] {
            let index = index as usize;
            let (start, end) = (
                self.ends[index].bytes as usize,
                self.ends[index + 1].bytes as usize - 1,
            );
            let length = end - start - usize::from(end > start && block[end - 1] == b'\r');
            if guess.fits(&block[start..], length) || feeder.run.fits(&valid[start..start + length])
            {
                fitting += 1;
                continue;
            }
            feeder.run.skip(fitting, (index - counted) as u64 - fitting);
            (counted, fitting) = (index + 1, 0);
            if feeder.feed(&block[start..start + length], before + counted as u64)? == Step::Changed
            {
                guess = mask(feeder);
            }
        }
        feeder.run.skip(fitting, (lines - counted) as u64 - fitting);
        self.guess = Some(guess);
        Ok((self.ends[lines].bytes as usize, lines as u64))
    }

    /// Lists the lines of at most `length` symbols, without a branch that could be mispredicted.
    fn find_short_lines(&mut self, lines: usize, length: usize) -> usize {
        if self.short_lines.len() < lines {
            self.short_lines.resize(lines, 0);
        }
        let mut found = 0;
        for (index, pair) in self.ends[..=lines].windows(2).enumerate() {
            self.short_lines[found] = index as u32;
            found += usize::from((pair[1].symbols - pair[0].symbols) as usize <= length);
        }
        found
    }
}

/// Fills `ends` and returns the number of lines. A carriage return never counts as a symbol: too
/// low a count only sends a line the slow way.
#[inline(always)]
fn find_ends<S: Simd, const AT_ONCE: usize>(
    simd: S,
    text: &[u8],
    unit: Unit,
    ends: &mut Vec<End>,
) -> usize {
    let (chunks, tail) = text.as_chunks::<CHUNK>();
    let mut last = [0; CHUNK];
    last[..tail.len()].copy_from_slice(tail);
    let (mut lines, mut so_far, mut in_token) = (0, End::default(), 0);
    for chunk in chunks.iter().chain([&last]) {
        let bytes = u8x64::from_slice(simd, chunk);
        let mut feeds = bytes.simd_eq(b'\n').to_bitmask();
        let starts = match unit {
            Unit::Characters => {
                let continues = (bytes & 0xc0).simd_eq(0x80);
                !(feeds | (continues | bytes.simd_eq(b'\r')).to_bitmask())
            }
            Unit::Tokens => {
                let [a, b, c] = Unit::BLANKS;
                let inside = !(feeds
                    | (bytes.simd_eq(a) | bytes.simd_eq(b) | bytes.simd_eq(c)).to_bitmask());
                inside & !(inside << 1 | std::mem::replace(&mut in_token, inside >> 63))
            }
        };
        if ends.len() < lines + 2 * CHUNK {
            ends.resize(2 * (lines + CHUNK), End::default());
        }
        // A fixed number of writes keeps the loop predictable. The surplus is overwritten later.
        let count = feeds.count_ones() as usize;
        for group in ends[lines + 1..].as_chunks_mut::<AT_ONCE>().0 {
            for end in group {
                end.bytes = so_far.bytes + feeds.trailing_zeros() + 1;
                end.symbols =
                    so_far.symbols + (starts & (feeds ^ feeds.wrapping_sub(1))).count_ones();
                feeds &= feeds.wrapping_sub(1);
            }
            if feeds == 0 {
                break;
            }
        }
        lines += count;
        so_far.bytes += CHUNK as u32;
        so_far.symbols += starts.count_ones();
    }
    lines
}

/// A guess prepared for comparison with ASCII lines, sixteen bytes at a time.
struct WordMask {
    length: usize,
    /// The bits that matter, and their values. Empty unless the symbols are ASCII characters.
    masks: Vec<(u128, u128)>,
    /// The positions that must hold the same byte.
    repeats: Vec<(usize, usize)>,
}

impl WordMask {
    fn new(guess: Option<&Pattern<String>>, unit: Unit) -> Self {
        let (terms, firsts) = guess.map_or((&[][..], &[][..]), |guess| {
            (guess.terms(), guess.first_occurrences())
        });
        let mut own = Self {
            length: terms.len(),
            masks: Vec::new(),
            repeats: Vec::new(),
        };
        if unit == Unit::Tokens
            || !terms
                .iter()
                .filter_map(Term::constant)
                .all(|symbol| symbol.is_ascii())
        {
            return own;
        }
        own.masks.resize(terms.len().div_ceil(16), (0, 0));
        for (position, term) in terms.iter().enumerate() {
            let (mask, value) = match term {
                Term::Constant(symbol) => (0xff, symbol.as_bytes()[0]),
                Term::Variable(number) => {
                    let first = firsts[*number];
                    own.repeats
                        .extend((first < position).then_some((first, position)));
                    (0x80_u8, 0)
                }
            };
            let (masks, values) = &mut own.masks[position / 16];
            *masks |= u128::from(mask) << (position % 16 * 8);
            *values |= u128::from(value) << (position % 16 * 8);
        }
        own
    }

    /// True only if the first `length` bytes of `text` are a shortest word of the guess.
    #[inline]
    fn fits(&self, text: &[u8], length: usize) -> bool {
        let (chunks, _) = text.as_chunks::<16>();
        length == self.length
            && (1..=chunks.len()).contains(&self.masks.len())
            && (chunks.iter().zip(&self.masks))
                .all(|(chunk, (mask, value))| u128::from_le_bytes(*chunk) & mask == *value)
            && self
                .repeats
                .iter()
                .all(|(first, again)| text[*first] == text[*again])
    }
}
