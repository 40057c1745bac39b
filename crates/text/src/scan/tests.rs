use fearless_simd::Level;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;

/// The definition of a shape, byte by byte: each shape byte with the text it stands for.
fn reference(text: &[u8]) -> Vec<(u8, &[u8])> {
    let at = |i: usize| text.get(i).copied().unwrap_or(b' ');
    let letter = |i: usize| at(i).is_ascii_alphabetic() || at(i) == b'_';
    let digit = |i: usize| at(i).is_ascii_digit();
    let body = |i: usize| letter(i) || digit(i) || at(i) == b'/';
    let token =
        |i: usize| body(i) || b".-".contains(&at(i)) && body(i.wrapping_sub(1)) && body(i + 1);
    let in_time = |i: usize| {
        digit(i.wrapping_sub(1)) && (at(i) == b'T' && digit(i + 1) || at(i) == b'Z' && !body(i + 1))
    };
    let mut shape = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let end = (start..).find(|&i| !token(i)).unwrap().max(start + 1);
        let rooted = at(start) == b'/';
        if (start..end).any(|i| letter(i) && !in_time(i)) && (rooted || (start..end).any(digit)) {
            let path = rooted || (start..end).any(|i| at(i) == b'/' && letter(i + 1));
            shape.push((if path { PATH } else { MIXED }, &text[start..end]));
        } else {
            let runs = text[start..end].chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
            shape.extend(runs.map(|run| {
                (
                    if run[0].is_ascii_digit() {
                        DIGITS
                    } else {
                        run[0]
                    },
                    run,
                )
            }));
        }
        start = end;
    }
    shape
}

fn pieces<'a>(line: &Line<'a>) -> Vec<(u8, &'a [u8])> {
    (0..line.shape.len())
        .map(|i| (line.shape[i], line.slice((i..i + 1).into())))
        .collect()
}

fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        best.as_avx2()
            .map(Level::Avx2)
            .into_iter()
            .chain(best.as_sse4_2().map(Level::Sse4_2)),
    );
    levels
}

#[test]
fn vector_code_agrees_with_the_reference_at_every_level() {
    let alphabets: [&[u8]; 4] = [
        b"ab01 ./-_TZ:\n\xff",
        b"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.1",
        b"0000000000000000000000000000000000000000000000000-TZ",
        b"a1\n\n",
    ];
    let mut random = Pcg64::seed_from_u64(1);
    for level in levels() {
        let mut scanner = Scanner {
            shapes: Shapes::at_level(level),
        };
        for round in 0..600 {
            let length = if round % 100 < 4 {
                20_000
            } else {
                random.random_range(0..400)
            };
            let text: Vec<u8> = (0..length)
                .map(|_| *alphabets[round % 4].choose(&mut random).unwrap())
                .collect();
            assert_eq!(pieces(&scanner.line(&text)), reference(&text));

            let mut expected = text
                .split_inclusive(|&b| b == b'\n')
                .map(|l| l.strip_suffix(b"\n").unwrap_or(l));
            scanner.each_line(&text, |line, _| {
                assert_eq!(pieces(&line), reference(expected.next().unwrap()))
            });
            assert_eq!(expected.next(), None);
        }
    }
}

#[test]
fn values_are_blanked_and_words_kept() {
    let mut scanner = Scanner::default();
    let line =
        scanner.line(b"2027-01-02T03:04:05.678Z read blk_-17 from /var/db at 10.0.0.1:80 (I/O)");
    assert_eq!(
        line.shape,
        b"0-0-0T0:0:0.0Z read 1 from 2 at 0.0.0.0:0 (I/O)"
    );
}

#[test]
fn the_end_of_a_huge_line_is_one_piece() {
    let text = b"word ".repeat(ANALYSED_BYTES);
    let mut scanner = Scanner::default();
    let line = scanner.line(&text);
    assert_eq!(pieces(&line).last(), Some(&(REST, &text[ANALYSED_BYTES..])));
}
