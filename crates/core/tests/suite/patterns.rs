//! Notation, membership and the union.

use tellset_core::pattern::NotationError;
use tellset_core::{Budget, Exhausted, Pattern, Step, Term};

use crate::reference::{self, generates, pattern, patterns, word, words};

fn union(left: &Pattern<char>, right: &Pattern<char>) -> Pattern<char> {
    let mut joined = left.clone();
    let step = joined.union_with(right).unwrap();
    assert_eq!(step, Step::changed_if(joined != *left));
    joined
}

#[test]
fn substitution_gives_the_papers_word() {
    let example = pattern("0 x0 1 x1 x0");
    let made = example.substitute(&[word("10"), word("01")]);
    assert_eq!(made, Some(word("01010110")));
    assert_eq!(example.substitute(&[word("10"), word("")]), None);
    assert_eq!(example.substitute(&[word("10")]), None);
}

#[test]
fn variables_are_renumbered_by_first_occurrence() {
    assert_eq!(pattern("x7 a x2 x7").to_string(), "x0 a x1 x0");
}

#[test]
fn notation_keeps_awkward_constants() {
    let constants = ["x0", "a b", "\\", "\t", "x", "\\s", "\u{a0}é"];
    let awkward = Pattern::new(constants.map(|text| Term::Constant(text.to_owned())));
    assert_eq!(awkward.to_string(), r"\x0 a\sb \\ \u{9} x \\s \u{a0}é");
    assert_eq!(awkward.to_string().parse(), Ok(awkward));
    let error = |text: &str| text.parse::<Pattern<char>>().unwrap_err();
    assert_eq!(error(" "), NotationError::Empty);
    assert_eq!(error("ab"), NotationError::Symbol("ab".into()));
    assert_eq!(error("\\é"), NotationError::Escape("\\é".into()));
}

#[test]
fn membership_agrees_with_brute_force() {
    let words = words(0..=8);
    for pattern in patterns(1..=5) {
        for word in &words {
            let found = pattern.matching(word, &mut Budget::default()).unwrap();
            let found = found.map(|substitution| substitution.values(word));
            assert_eq!(
                found,
                reference::values(&pattern, word),
                "{pattern} {word:?}"
            );
        }
    }
}

#[test]
fn blocks_that_overlap_themselves_are_found() {
    let texts = words(10..=10);
    for block in words(4..=5) {
        let inner = block.iter().copied().map(Term::Constant);
        let terms = [Term::Variable(0)].into_iter().chain(inner);
        let pattern = Pattern::new(terms.chain([Term::Variable(1)]));
        for text in &texts {
            let found = pattern.contains(text, &mut Budget::new(0));
            assert_eq!(found, Ok(generates(&pattern, text)));
        }
    }
}

#[test]
fn a_hard_question_is_answered_unknown() {
    let squares = Pattern::new((0..24).map(|place| Term::<char>::Variable(place % 12)));
    let answer = squares.contains(&['0'; 201], &mut Budget::new(10_000));
    assert_eq!(answer, Err(Exhausted { limit: 10_000 }));
}

#[test]
fn a_million_variables_need_no_stack() {
    let square = Pattern::new((0..2_000_000).map(|place| Term::Variable(place % 1_000_000)));
    let zeros = vec![0_u8; 2_000_002];
    assert_eq!(square.contains(&zeros, &mut Budget::default()), Ok(true));
}

#[test]
fn union_gives_the_papers_figure() {
    let mut figure = pattern("0 1 x0 x1 2 1 x0 x2 0 1 x0 x1");
    assert_eq!(figure.union_word(&word("120021010212")), Ok(Step::Changed));
    assert_eq!(figure, pattern("x0 x1 x2 x3 2 1 x2 x4 0 x1 x5 x6"));
    assert_eq!(figure.union_word(&word("120021010212")), Ok(Step::Kept));
    assert!(figure.union_word(&word("12")).is_err());
}

#[test]
fn union_is_the_least_upper_bound() {
    let all = patterns(3..=3);
    for a in &all {
        assert_eq!(union(a, a), *a);
        for b in &all {
            let joined = union(a, b);
            assert_eq!(joined, union(b, a));
            for c in &all {
                assert_eq!(union(&joined, c), union(a, &union(b, c)));
                assert_eq!(c.generalises(&joined), c.generalises(a) && c.generalises(b));
            }
        }
    }
}

#[test]
fn union_with_a_word_is_union_with_its_pattern() {
    for before in patterns(4..=4) {
        for word in words(4..=4) {
            let mut after = before.clone();
            let step = after.union_word(&word).unwrap();
            assert_eq!(after, union(&before, &Pattern::from_word(&word)));
            assert_eq!(step == Step::Kept, generates(&before, &word));
        }
    }
}

#[test]
fn the_patterns_of_a_word_have_the_known_counts() {
    let count = |source: &str, length: usize| {
        let all = Pattern::all_generating(&word(&source[..length]), &mut Budget::default());
        all.unwrap().len()
    };
    let counts = |source| {
        (1..=7)
            .map(|length| count(source, length))
            .collect::<Vec<_>>()
    };
    assert_eq!(counts("0000000"), [2, 6, 19, 67, 257, 1090, 5058]);
    assert_eq!(counts("0101010"), [2, 5, 14, 38, 119, 367, 1293]);
}

#[test]
fn the_patterns_of_a_word_agree_with_brute_force() {
    let all = patterns(1..=5);
    for word in words(1..=5) {
        let expected = all.iter().filter(|pattern| generates(pattern, &word));
        let found = Pattern::all_generating(&word, &mut Budget::default());
        assert_eq!(found, Ok(expected.cloned().collect()));
    }
}

#[test]
fn the_patterns_of_a_long_word_are_refused_under_any_budget() {
    assert!(Pattern::all_generating(&[0; 100_000], &mut Budget::new(u64::MAX)).is_err());
}

#[test]
fn an_instance_has_a_smaller_language() {
    let has = |general: &Pattern<char>, specific: &Pattern<char>| {
        general
            .has_instance(specific, &mut Budget::default())
            .unwrap()
    };
    assert!(has(&pattern("x0 1 x0"), &pattern("0 x0 1 0 x0")));
    assert!(!has(&pattern("x0 1 x0"), &pattern("0 x0 1 0 x1")));
    let (all, words) = (patterns(1..=4), words(1..=6));
    for general in &all {
        for specific in all.iter().filter(|specific| has(general, specific)) {
            let strays = |word: &Vec<char>| generates(specific, word) && !generates(general, word);
            assert!(!words.iter().any(strays), "{general} and {specific}");
        }
    }
}
