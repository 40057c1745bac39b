//! Monomials, Wholist and Algorithm Inc.

use tellset_core::learners::{Labelled, Wholist, WrongWidth};
use tellset_core::{Learner, Monomial, Step};

use crate::reference::words;

fn bits(text: impl IntoIterator<Item = char>) -> Vec<bool> {
    text.into_iter().map(|bit| bit == '1').collect()
}

#[test]
fn the_worked_example() {
    let mut learner = Labelled(Wholist::new(7));
    assert_eq!(learner.0.monomial().to_string(), "FALSE");
    for (row, positive, guess) in [
        ("1001111", true, "x1 ¬x2 ¬x3 x4 x5 x6 x7"),
        ("0110110", false, "x1 ¬x2 ¬x3 x4 x5 x6 x7"),
        ("1011101", true, "x1 ¬x2 x4 x5 x7"),
        ("1011001", true, "x1 ¬x2 x4 x7"),
    ] {
        assert_eq!(
            learner.learn(&(bits(row.chars()), positive)),
            Ok(Step::changed_if(positive))
        );
        assert_eq!(learner.0.monomial().to_string(), guess);
        assert_eq!(Monomial::parse(guess, 7).ok(), learner.guess());
    }
    let short = learner.0.learn(&[true]);
    assert_eq!(
        short,
        Err(WrongWidth {
            expected: 7,
            found: 1
        })
    );
}

#[test]
fn notation() {
    let shown = |text| Monomial::parse(text, 3).map(|monomial| monomial.to_string());
    assert_eq!(shown("x3 !x1"), Ok("¬x1 x3".into()));
    assert_eq!(shown("x1 !x1"), Ok("FALSE".into()));
    assert_eq!(shown("TRUE"), Ok("TRUE".into()));
    assert!(
        ["x0", "x4", "y1", "!"]
            .map(shown)
            .iter()
            .all(Result::is_err)
    );
}

#[test]
fn inc_decides_inclusion_for_all_pairs_of_four_bits() {
    let monomial = |code: usize| {
        Monomial::new([1, 3, 9, 27].map(|place| [None, Some(false), Some(true)][code / place % 3]))
    };
    let all: Vec<_> = (0..81)
        .map(monomial)
        .chain([Monomial::contradiction(4)])
        .collect();
    let rows: Vec<_> = words(4..=4).into_iter().map(bits).collect();
    for inner in &all {
        for outer in &all {
            let included = rows
                .iter()
                .all(|row| !inner.contains(row) || outer.contains(row));
            assert_eq!(inner.implies(outer), included, "{inner} and {outer}");
        }
    }
}
