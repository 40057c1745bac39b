//! A pattern's notation on the first line, and words on the others.
#![no_main]

use tellset_core::run::{Membership, TextPattern, Unit};
use tellset_core::{Budget, Monomial, Pattern};

const BUDGET: Budget = Budget::new(10_000);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (notation, words) = text.split_once('\n').unwrap_or((text, ""));
    if let Ok(monomial) = Monomial::parse(notation, 8) {
        assert_eq!(Monomial::parse(&monomial.to_string(), 8), Ok(monomial));
    }
    if let Ok(pattern) = notation.parse::<Pattern<String>>() {
        assert_eq!(pattern.to_string().parse(), Ok(pattern));
    }
    if let Ok(pattern) = notation.parse::<Pattern<char>>() {
        for word in words.lines() {
            let word: Vec<char> = word.chars().collect();
            if let Ok(Some(found)) = pattern.matching(&word, &mut { BUDGET }) {
                assert_eq!(
                    pattern.substitute(&found.values(&word)).as_ref(),
                    Some(&word)
                );
            }
        }
    }
    for unit in [Unit::Characters, Unit::Tokens] {
        let Ok(pattern) = TextPattern::parse(notation, unit) else {
            continue;
        };
        for word in pattern
            .words(words, 0.5, 0)
            .into_iter()
            .flat_map(|words| words.take(2))
        {
            assert!(
                !matches!(pattern.test(&word, BUDGET), Membership::No),
                "{word:?}"
            );
        }
    }
});
