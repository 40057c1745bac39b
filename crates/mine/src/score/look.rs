//! How a word is spelled.

/// From most like a word of a sentence to most like a name.
pub fn look(word: &[u8]) -> u8 {
    let count = |is: fn(&u8) -> bool| word.iter().filter(|byte| is(byte)).count();
    let (upper, lower) = (count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase));
    let starts_upper = word.first().is_some_and(u8::is_ascii_uppercase);
    match count(|byte| *byte == b'.') {
        _ if !word.is_ascii() => 2,
        _ if count(u8::is_ascii_digit) > 0 => 14,
        2.. => 12 + u8::from(upper == 0),
        1 => 10 + u8::from(upper == 0),
        _ if word.contains(&b'/') => 9,
        _ if word.contains(&b'-') => 8,
        _ if word.contains(&b'_') => 4 + 3 * u8::from(lower > 0),
        _ if upper == 0 => 0,
        _ if upper == 1 && starts_upper => 1,
        _ if lower == 0 => 3,
        _ => 5 + u8::from(!starts_upper),
    }
}
