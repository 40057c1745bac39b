//! Dates and times of day.

use super::{any_of, byte, compound, is_body};
use crate::cues;
use crate::lex::{is_space, skip_space};
use crate::scan::{DIGITS, MIXED, PATH};

fn name(shape: &[u8], at: usize, flag: u32) -> Option<usize> {
    let length = shape
        .get(at..)?
        .iter()
        .take_while(|b| b.is_ascii_alphabetic())
        .count();
    let capital = byte(shape, at).is_ascii_uppercase();
    (capital && !is_body(shape, at + length) && cues::is(&shape[at..at + length], flag))
        .then_some(at + length)
}

fn space(shape: &[u8], at: usize) -> Option<usize> {
    let at = at + usize::from(byte(shape, at) == b',');
    shape
        .get(at)
        .copied()
        .is_some_and(is_space)
        .then(|| skip_space(shape, at))
}

/// A number that stands alone.
fn number(shape: &[u8], at: usize) -> Option<usize> {
    let continues =
        matches!(byte(shape, at + 1), b':' | b'.' | b'-' | b'/') && is_body(shape, at + 2);
    (byte(shape, at) == DIGITS && !continues && !is_body(shape, at + 1)).then_some(at + 1)
}

fn clock(shape: &[u8], at: usize) -> Option<usize> {
    let mut end = any_of(shape, at, &[b"0:0:0.0", b"0:0:0,0", b"0:0:0:0", b"0:0:0"])?;
    end = any_of(
        shape,
        end,
        &[b"Z", b"+0:0", b"-0:0", b"+0", b"-0", b" +0:0", b" +0"],
    )
    .unwrap_or(end);
    for _ in 0..2 {
        end = space(shape, end)
            .filter(|_| shape[end] == b' ')
            .and_then(|zone| name(shape, zone, cues::ZONE))
            .unwrap_or(end);
    }
    Some(end)
}

/// `Mon Dec 5`, `5 Dec 2026`, `December 5, 2026`, then a clock and a year.
fn named_date(shape: &[u8], at: usize) -> Option<usize> {
    let at = name(shape, at, cues::WEEKDAY)
        .and_then(|end| space(shape, end))
        .unwrap_or(at);
    let day = match name(shape, at, cues::MONTH) {
        Some(month) => number(shape, space(shape, month)?)?,
        None => name(shape, space(shape, number(shape, at)?)?, cues::MONTH)?,
    };
    let with_year = |end| space(shape, end).and_then(|year| number(shape, year));
    let year = with_year(day);
    match space(shape, year.unwrap_or(day)).and_then(|at| clock(shape, at)) {
        // After a leading date, a number is likelier a process id than a year.
        Some(end) if year.is_none() && at > 1 => with_year(end).or(Some(end)),
        Some(end) => Some(end),
        None => year,
    }
}

/// A date, a time of day or both.
pub(in crate::lex) fn time(shape: &[u8], at: usize) -> Option<usize> {
    match shape[at] {
        DIGITS if byte(shape, at + 1) == b' ' => named_date(shape, at),
        DIGITS => {
            let date = any_of(
                shape,
                at,
                &[b"0-0-0", b"0/0/0", b"0.0.0", b"0-0", b"0/0", b"0.0", b"0"],
            )?;
            let full = date == at + 5;
            let with_clock =
                any_of(shape, date, &[b"T", b"-", b"  ", b" ", b", ", b":"]).and_then(|at| {
                    clock(shape, at).or_else(|| {
                        any_of(shape, at, &[b"0.0.0.0", b"0.0.0"])
                            .filter(|_| full && shape[date] == b'-')
                    })
                });
            let alone = || {
                any_of(shape, at, &[b"0-0-0T0:0Z", b"0T0Z", b"0-0-0"])
                    .filter(|&end| compound(shape, end) == end)
            };
            clock(shape, at).or(with_clock).or_else(alone)
        }
        // `10/Oct/2026:13:55:36 -0700`, `10-Oct-2026 13:55:36`
        MIXED | PATH => {
            let end = clock(shape, any_of(shape, at + 1, &[b":"])?)?;
            Some(any_of(shape, end, &[b" -0"]).unwrap_or(end))
        }
        b'A'..=b'Z' => named_date(shape, at),
        _ => None,
    }
}
