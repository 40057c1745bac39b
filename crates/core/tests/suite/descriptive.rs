//! The learners of descriptive patterns.

use rand::RngExt;
use tellset_core::generate::{Substitutions, seeded};
use tellset_core::learners::Descriptive;
use tellset_core::{Budget, Learner, Memory, Pattern, Remembers, Step, Term};

use crate::reference::{after, generates, pattern, patterns, sample, text, word, words};

type Class = fn(&Pattern<char>) -> bool;

fn learners() -> [(Descriptive<char>, Class); 3] {
    [
        (Descriptive::angluin(), |_| true),
        (Descriptive::shinohara(), Pattern::is_regular),
        (Descriptive::one_variable(), |pattern| {
            pattern.variables() <= 1
        }),
    ]
}

#[test]
fn the_worked_examples() {
    let guess = |learner, words| {
        after::<Descriptive<_>>(learner, &text(words))
            .guess()
            .unwrap()
    };
    assert_eq!(
        guess(Descriptive::angluin(), "010 11111 0011001"),
        pattern("x0 1 x0")
    );
    assert_eq!(
        guess(Descriptive::shinohara(), "010 11111 0011001"),
        pattern("x0 1 x1")
    );
    assert_eq!(
        guess(Descriptive::one_variable(), "a001b001 a10b10"),
        pattern("a x0 b x0")
    );
    assert_eq!(
        guess(Descriptive::one_variable(), "a001b001 a11b11"),
        pattern("a x0 1 b x0 1")
    );
}

#[test]
fn every_guess_is_a_longest_descriptive_pattern_of_its_class() {
    let (all, universe) = (patterns(1..=5), words(1..=8));
    let mut random = seeded(1);
    for round in 0..400 {
        let target = &all[random.random_range(0..all.len())];
        let mut members = universe.clone();
        members.retain(|word| generates(target, word));
        // Long texts reach the words that a search leaves out at first.
        let mut words = vec![members[0].clone()];
        words.extend(sample(
            &members,
            if round % 2 == 0 { 3 } else { 40 },
            &mut random,
        ));
        let first = random.random_range(0..words.len());
        words.swap(0, first);
        let covers = |pattern: &&Pattern<char>| words.iter().all(|word| generates(pattern, word));
        let covering: Vec<_> = all.iter().filter(covers).collect();
        for (learner, class) in learners() {
            let guess = after(learner, &words).guess().unwrap();
            assert!(class(&guess) && covers(&&guess), "{guess} for {words:?}");
            for rival in covering.iter().filter(|rival| class(rival)) {
                assert!(rival.len() <= guess.len(), "{rival} is longer than {guess}");
                assert!(
                    **rival == guess || !guess.generalises(rival),
                    "{rival} is within {guess}"
                );
            }
        }
    }
}

#[test]
fn angluin_takes_the_fewest_variables() {
    let (all, short, long) = (patterns(1..=5), words(3..=5), words(5..=8));
    let mut random = seeded(2);
    for _ in 0..400 {
        let words = [
            sample(&short, 1, &mut random),
            sample(&long, 2, &mut random),
        ]
        .concat();
        let rank = |pattern: &Pattern<char>| {
            (
                usize::MAX - pattern.len(),
                pattern.variables(),
                pattern.clone(),
            )
        };
        let covers = |pattern: &&Pattern<char>| words.iter().all(|word| generates(pattern, word));
        let best = all
            .iter()
            .filter(covers)
            .min_by_key(|pattern| rank(pattern));
        assert_eq!(after(Descriptive::angluin(), &words).pattern(), best);
    }
}

#[test]
fn a_guess_changes_exactly_when_a_word_is_not_covered() {
    let (universe, mut random) = (words(2..=7), seeded(3));
    for _ in 0..100 {
        for (mut learner, _) in learners() {
            for word in sample(&universe, 5, &mut random) {
                let covered = learner
                    .pattern()
                    .is_some_and(|guess| generates(guess, &word));
                assert_eq!(learner.learn(&word), Ok(Step::changed_if(!covered)));
            }
        }
    }
}

#[test]
fn one_variable_needs_few_examples_and_no_shortest_one() {
    let (values, mut random) = (words(3..=8), seeded(4));
    let mut examples = 0;
    for _ in 0..300 {
        let terms = [Term::Constant('0'), Term::Constant('1'), Term::Variable(0)];
        let target = Pattern::new((0..30).map(|_| terms[random.random_range(0..3)]));
        let mut learner = Descriptive::one_variable();
        while learner.pattern() != Some(&target) {
            let value = sample(&values, 1, &mut random);
            learner.learn(&target.substitute(&value).unwrap()).unwrap();
            examples += 1;
            assert!(examples < 1200, "over four examples on average");
        }
    }
}

#[test]
fn angluin_learns_thirty_symbols_with_repeated_variables() {
    let target = pattern("c p x0 / t o x1 / x0 . b a k x2 u s e r x1 / m o d e x2 ; e n d x0");
    let source = Substitutions::uniform(('a'..='z').collect()).unwrap();
    for seed in 0..20 {
        let mut random = seeded(seed);
        let words: Vec<_> = (0..200)
            .map(|_| source.word(&target, &mut random))
            .collect();
        assert_eq!(
            after(Descriptive::angluin(), &words).pattern(),
            Some(&target)
        );
    }
}

#[test]
fn a_refused_word_leaves_the_learner_as_it_was() {
    for (learner, _) in learners() {
        let before = after(learner.with_budget(Budget::new(3)), &text("0100"));
        let mut refusing = before.clone();
        assert!(refusing.learn(&word("1110111")).is_err());
        assert_eq!(refusing, before);
    }
}

#[test]
fn memory_is_the_distinct_words_and_the_guess() {
    let learner = after(Descriptive::shinohara(), &text("010 11111 010"));
    assert_eq!(learner.memory(), Memory::of([3, 5, 3]));
}
