//! The Lange–Wiehagen learner.

use std::collections::{BTreeSet, HashMap};

use tellset_core::bounds::patterns::theorem_10;
use tellset_core::learners::LangeWiehagen;
use tellset_core::{Learner, Pattern, Step, Term, inc};

use crate::reference::{after, generates, pattern, text, word, words};

fn guess(words: &str) -> Pattern<char> {
    after(LangeWiehagen::new(), &text(words)).guess().unwrap()
}

#[test]
fn it_ignores_longer_words_and_so_is_inconsistent() {
    assert_eq!(guess("00 111"), pattern("0 0"));
    assert_eq!(guess("010 11111 0011001"), pattern("0 1 0"));
}

#[test]
fn it_is_monotonic_in_neither_direction() {
    assert!(!generates(&guess("000 00"), &word("000")));
    assert_eq!(guess("1011 1101"), pattern("1 x0 x1 1"));
    assert!(generates(&guess("1011 1101"), &word("1111")));
    assert!(!generates(&pattern("x0 0 x1"), &word("1111")));
}

#[test]
fn it_is_set_driven_and_conservative_on_all_short_texts() {
    let words = words(1..=3);
    let mut guesses = HashMap::new();
    for code in 0..14_usize.pow(4) {
        let text = [1, 14, 196, 2744].map(|place| &words[code / place % 14]);
        let mut learner = LangeWiehagen::new();
        for word in text {
            let covered = learner
                .pattern()
                .is_some_and(|guess| generates(guess, word));
            let step = learner.learn(word);
            assert!(!covered || step == Ok(Step::Kept));
        }
        let first = guesses
            .entry(BTreeSet::from(text))
            .or_insert(learner.clone());
        assert_eq!(*first, learner);
    }
}

#[test]
fn the_best_case_is_reached_and_cannot_be_beaten() {
    for letters in [2_usize, 3] {
        for variables in 1..=7 {
            let target = Pattern::<usize>::new((0..variables).map(Term::Variable));
            // The variables learned from `rows` words when every possible column is on offer.
            let learned = |rows: u32, most: usize| {
                let digit = |column: usize, row: u32| column / letters.pow(row) % letters;
                let varies =
                    |column: &usize| (0..rows).any(|row| digit(*column, row) != digit(*column, 0));
                let columns: Vec<_> = (0..letters.pow(rows)).filter(varies).take(most).collect();
                let mut learner = LangeWiehagen::new();
                for row in 0..rows {
                    let word: Vec<_> = columns.iter().map(|column| digit(*column, row)).collect();
                    learner.learn(&word).unwrap();
                }
                learner.guess().unwrap()
            };
            let rows = theorem_10(variables, letters);
            assert_eq!(learned(rows, variables), target);
            assert!(learned(rows - 1, usize::MAX).variables() < variables);
        }
    }
}

#[test]
fn inc_is_fooled_by_it() {
    let (inner, outer) = (pattern("0 x0 x1 0"), pattern("x0 0 x1"));
    let members = text("0000 0010 0100 0110");
    let answer = inc(LangeWiehagen::new(), &inner, members, |word| {
        generates(&outer, word)
    });
    assert_eq!(answer, Ok(Some(true)));
    assert!(generates(&inner, &word("0110")) && !generates(&outer, &word("0110")));
}
