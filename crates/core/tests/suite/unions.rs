//! The learners of unions.

use std::collections::BTreeSet;

use tellset_core::generate::seeded;
use tellset_core::learners::{Club, LeastCovers};
use tellset_core::{Budget, Cover, Learner, Pattern, Step};

use crate::reference::{after, generates, pattern, patterns, sample, text, word, words};

/// The minimal covers of `words` by at most `most` of the `candidates`, by definition.
fn minimal_covers(
    candidates: &[Pattern<char>],
    words: &[Vec<char>],
    most: usize,
) -> BTreeSet<Cover<char>> {
    let mask = |pattern| {
        words.iter().fold(0_u32, |mask, word| {
            mask << 1 | u32::from(generates(pattern, word))
        })
    };
    let useful: Vec<_> = candidates
        .iter()
        .map(|pattern| (pattern, mask(pattern)))
        .filter(|(_, mask)| *mask != 0)
        .collect();
    let mut sets: Vec<Vec<usize>> = vec![Vec::new()];
    for index in 0..useful.len() {
        let grown = sets
            .iter()
            .filter(|set| set.len() < most)
            .map(|set| [set, &[index][..]].concat());
        sets.extend(grown.collect::<Vec<_>>());
    }
    let covers_without = |set: &[usize], left_out: usize| {
        let masks = set
            .iter()
            .filter(|index| **index != left_out)
            .map(|index| useful[*index].1);
        masks.fold(0, |all, mask| all | mask).count_ones() as usize == words.len()
    };
    sets.retain(|set| {
        covers_without(set, usize::MAX) && !set.iter().any(|index| covers_without(set, *index))
    });
    sets.iter()
        .map(|set| set.iter().map(|index| useful[*index].0.clone()).collect())
        .collect()
}

#[test]
fn clubs_have_the_known_sizes() {
    let words = text("01 00 11 10");
    for (most, sizes) in [(1, [5, 3, 2, 2]), (2, [5, 9, 10, 4]), (3, [5, 9, 14, 19])] {
        let size = |read: usize| {
            after(Club::new(most), &words[..read])
                .covers()
                .unwrap()
                .members()
                .len()
        };
        assert_eq!([1, 2, 3, 4].map(size), sizes);
    }
}

#[test]
fn the_club_agrees_with_its_definition() {
    let (all, universe, mut random) = (patterns(1..=3), words(1..=3), seeded(1));
    for round in 0..400 {
        let (most, words) = (1 + round % 3, sample(&universe, 1 + round % 5, &mut random));
        let club = after(Club::new(most), &words).guess().unwrap();
        let expected = Vec::from_iter(minimal_covers(&all, &words, most));
        assert_eq!(club.members(), expected, "{words:?}");
    }
}

#[test]
fn the_least_general_covers_denote_the_same_language() {
    let (short, universe, mut random) = (words(2..=4), words(1..=6), seeded(2));
    for _ in 0..40 {
        let club = after(Club::new(2), &sample(&short, 5, &mut random))
            .guess()
            .unwrap();
        let least = club.least_general(&mut Budget::default()).unwrap();
        for word in &universe {
            let covers =
                |cover: &&Cover<char>| cover.patterns().any(|pattern| generates(pattern, word));
            assert_eq!(
                club.contains(word, &mut Budget::default()),
                Ok(least.iter().all(covers))
            );
        }
    }
}

#[test]
fn the_club_grows_up_to_its_target_and_no_further() {
    let target = [pattern("0 x0 0"), pattern("1 1 x0")];
    let in_target = |word: &Vec<char>| target.iter().any(|pattern| generates(pattern, word));
    let universe = words(1..=6);
    let mut club = Club::new(2);
    let mut known = Vec::new();
    for member in universe.iter().filter(|word| in_target(word)) {
        assert_eq!(
            club.learn(member),
            Ok(Step::changed_if(!known.contains(&member)))
        );
        let covered = |word: &&Vec<char>| {
            club.covers()
                .unwrap()
                .contains(word, &mut Budget::default())
                .unwrap()
        };
        let now: Vec<_> = universe.iter().filter(covered).collect();
        assert!(now.contains(&member) && known.iter().all(|word| now.contains(word)));
        assert!(now.iter().all(|word| in_target(word)));
        known = now;
    }
    let least = club.covers().unwrap().least_general(&mut Budget::default());
    assert_eq!(
        known.len(),
        universe.iter().filter(|word| in_target(word)).count()
    );
    assert_eq!(*least.unwrap()[0], Cover::from_iter(target));
}

#[test]
fn the_club_refuses_a_long_word_and_stays_as_it_was() {
    let before = after(Club::new(2), &text("01"));
    let mut refusing = before.clone();
    assert!(refusing.learn(&word(&"01".repeat(20))).is_err());
    assert_eq!(refusing, before);
}

#[test]
fn least_covers_denote_what_all_covers_agree_on() {
    let (all, universe, mut random) = (patterns(3..=3), words(3..=3), seeded(3));
    for round in 0..300 {
        let (most, mut words) = (1 + round % 3, sample(&universe, 1 + round % 7, &mut random));
        let learner = after(LeastCovers::new(most), &words);
        let every_cover = minimal_covers(&all, &words, most);
        for word in &universe {
            let covers =
                |cover: &Cover<char>| cover.patterns().any(|pattern| generates(pattern, word));
            let found = learner
                .covers()
                .unwrap()
                .contains(word, &mut Budget::default());
            assert_eq!(
                found,
                Ok(every_cover.iter().all(covers)),
                "{words:?} {word:?}"
            );
        }
        words.reverse();
        assert_eq!(after(LeastCovers::new(most), &words), learner);
    }
}

#[test]
fn least_covers_keep_a_general_cover_that_has_room() {
    let learner = after(LeastCovers::new(2), &text("a- b- +++"));
    let expected = Cover::from_iter([pattern("x0 -"), pattern("+ + +")]);
    assert_eq!(learner.covers().unwrap().members(), [expected]);
}
