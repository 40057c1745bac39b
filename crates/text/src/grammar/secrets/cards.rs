//! Payment card numbers: an issuer's prefix, that issuer's length, and a right check digit.

use std::ops::Range;

/// The lengths of the groups in which cards are written.
const GROUPINGS: [&[usize]; 6] = [&[16], &[15], &[14], &[4, 4, 4, 4], &[4, 6, 5], &[4, 6, 4]];

pub(super) fn find(text: &[u8], found: &mut Vec<Range<usize>>) {
    let mut at = 0;
    while let Some(gap) = text[at..].iter().position(u8::is_ascii_digit) {
        let start = at + gap;
        at = start + digits(&text[start..]);
        let fitting = GROUPINGS.iter().filter(|groups| groups[0] == at - start);
        if let Some(end) = { fitting }.find_map(|groups| card_end(text, start, groups)) {
            found.push(start..end);
            at = end;
        }
    }
}

fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn card_end(text: &[u8], start: usize, groups: &[usize]) -> Option<usize> {
    let mut end = start + groups[0];
    for &length in &groups[1..] {
        let rest = text
            .get(end + 1..)
            .filter(|_| matches!(text[end], b' ' | b'-'))?;
        end += (digits(rest) == length).then_some(1 + length)?;
    }
    // Within a longer token, such as a block's name or a fraction, the digits are something else.
    let is_joined = |near: Option<&u8>, far: Option<&u8>| match near {
        Some(b'.' | b'-') => far.is_some_and(|far| far.is_ascii_alphanumeric() || *far == b'_'),
        near => near.is_some_and(|near| near.is_ascii_alphabetic() || *near == b'_'),
    };
    let before = |back| text.get(start.wrapping_sub(back));
    let stands_alone =
        !is_joined(before(1), before(2)) && !is_joined(text.get(end), text.get(end + 1));
    let number: Vec<u8> = text[start..end]
        .iter()
        .copied()
        .filter(u8::is_ascii_digit)
        .collect();
    (stands_alone && has_issuer(&number) && has_check_digit(&number)).then_some(end)
}

/// Cards of 13 and 19 digits are rare, and times and ids of those lengths are common.
fn has_issuer(number: &[u8]) -> bool {
    matches!(
        (number.len(), number),
        (
            16,
            [b'4', ..]
                | [b'5', b'1'..=b'5', ..]
                | [b'2', b'2'..=b'7', ..]
                | [b'3', b'5', ..]
                | [b'6', b'0' | b'2' | b'4' | b'5', ..]
        ) | (15, [b'3', b'4' | b'7', ..])
            | (14, [b'3', b'0' | b'6' | b'8', ..])
    )
}

/// Luhn's test.
fn has_check_digit(number: &[u8]) -> bool {
    let weighted = number.iter().rev().enumerate().map(|(at, digit)| {
        let value = u32::from(digit - b'0') << (at % 2);
        value / 10 + value % 10
    });
    weighted.sum::<u32>().is_multiple_of(10)
}
