//! Learners on which the constructions fail if they are taken as printed.

use tellset_core::Learner;
use tellset_lab::{
    Criterion, Datum, Experiment, Language, Result, State, Subject, Transformation, Universe,
    Verdict, WordSet, transform,
};

fn assert_learns(experiment: &Experiment) {
    assert_eq!(
        experiment.report().unwrap().criteria[&Criterion::Learns],
        Verdict::Proved
    );
}

fn guesses(mut learner: Subject, words: impl Iterator<Item = String>) -> Vec<String> {
    let guess = |word: String| {
        learner.learn(&word).unwrap();
        learner.guess().unwrap().to_string()
    };
    words.map(guess).collect()
}

/// The printed condition asks for a sequence after which the learner diverges. Here only the empty
/// sequence has a mind change ahead of it, and its guess is wrong.
#[test]
fn a_locking_sequence_is_one_after_which_the_learner_converges() {
    let source = "words = ['a']\ntargets = ['a']\nstart = '0'\nfirst-guess = 'none'
        rules = [{ from = '0', on = 'a', to = '1', guess = 'a' }]
        languages = { a = ['a'], none = [] }";
    assert_learns(
        &Experiment::from_toml(source)
            .unwrap()
            .transformed(Transformation::SetDriven)
            .unwrap(),
    );
}

/// Every step that outputs a guess can be followed by another guess.
#[test]
fn a_locking_sequence_may_end_in_silence() {
    let flips = ["0", "1"].map(|word| {
        let other = if word == "0" { "1" } else { "0" };
        format!(
            "{{ from = 'start', on = '{word}', to = 'p{word}', guess = 'p' }},
             {{ from = 'p{word}', on = '{word}', to = 'q{word}', guess = 'q' }}, {{ from = 'p{word}', on = '{other}', to = 'silent' }},
             {{ from = 'q{word}', on = '{word}', to = 'p{word}', guess = 'p' }}, {{ from = 'q{word}', on = '{other}', to = 'silent' }}"
        )
    });
    let source = format!(
        "words = ['0', '1']\ntargets = ['p']\nstart = 'start'\nrules = [{}]\nlanguages = {{ p = ['0', '1'], q = ['0', '1'] }}",
        flips.join(",")
    );
    let old = Experiment::from_toml(&source).unwrap();
    assert_learns(&old);
    assert_learns(&old.transformed(Transformation::SetDriven).unwrap());
}

/// Guesses all words, under a name padded with its first word. If it `settles`, a longer word makes
/// it change to a fixed name.
#[derive(Clone)]
struct Padder {
    first: Option<String>,
    settles: bool,
}

impl State for Padder {
    fn step(&self, datum: &Datum) -> Result<(Self, Option<Language>)> {
        let name = match (datum, &self.first) {
            (Datum::Word(word), None) => word.to_string(),
            (Datum::Word(word), Some(first)) if self.settles && word.len() > first.len() => {
                String::new()
            }
            _ => return Ok((self.clone(), None)),
        };
        let guess = Language::new(format!("all/{name}"), |_| true);
        Ok((
            Self {
                first: Some(name),
                ..self.clone()
            },
            Some(guess),
        ))
    }

    fn key(&self) -> Option<String> {
        Some(format!("{:?}", self.first))
    }
}

/// The longest word alone is always a locking sequence, and the one with the fewest words.
#[test]
fn locking_sequences_are_ordered_by_symbols_not_words() {
    let learner = transform::set_driven(&Subject::new(
        Padder {
            first: None,
            settles: true,
        },
        None,
    ))
    .unwrap();
    let guesses = guesses(learner, (1..=30).map(|length| "a".repeat(length)));
    assert_eq!(guesses[1], "all/aa");
    assert!(
        guesses[4..].iter().all(|guess| guess == "all/"),
        "{guesses:?}"
    );
}

/// Leaving `?` where no guess is locked would keep `a` or `b`, whichever came first.
#[test]
fn a_set_without_a_locking_sequence_does_not_keep_an_earlier_guess() {
    let source = "words = ['a', 'b']\nstart = '0'
        rules = [{ from = '0', on = 'a', guess = 'a' }, { from = '0', on = 'b', guess = 'b' }]
        languages = { a = ['a'], b = ['b'] }";
    let new = Experiment::from_toml(source)
        .unwrap()
        .transformed(Transformation::SetDriven)
        .unwrap();
    assert_eq!(
        new.report().unwrap().criteria[&Criterion::SetDriven],
        Verdict::Proved
    );
}

/// The printed padding shrinks this learner's one target to {0}.
#[test]
fn the_conservative_learner_keeps_its_target() {
    let all = Language::finite(WordSet::from_iter(["0", "1", "2"]));
    let universe = Universe::new(["0", "1", "2"])
        .with_targets([all.clone()])
        .complete();
    let learner = Subject::from_sets(move |seen| {
        let gives_up = [WordSet::default(), WordSet::from_iter(["0", "2"])].contains(seen);
        Ok(Some(if gives_up {
            Language::finite(WordSet::default())
        } else {
            all.clone()
        }))
    });
    let new = Experiment::new(learner.unwrap(), universe)
        .transformed(Transformation::Conservative)
        .unwrap();
    assert_learns(&new);
    assert!(new.report().unwrap().passes(Criterion::Conservative));
}

#[test]
fn the_tight_learner_must_round_up() {
    let learns = |halve: fn(usize) -> usize| {
        let rule = |(state, word): (usize, usize)| {
            format!(
                "{{ from = '{state}', on = '{word}', to = '{}', guess = 'to{word}' }}",
                halve(word)
            )
        };
        let rules = [(1, 2), (1, 3), (1, 4), (2, 4)].map(rule).join(", ");
        let source = format!(
            "words = ['2', '3', '4']\ntargets = ['to2', 'to3', 'to4']\nstart = '1'\nrules = [{rules}]
             languages = {{ to2 = ['2'], to3 = ['2', '3'], to4 = ['2', '3', '4'] }}"
        );
        Experiment::from_toml(&source)
            .unwrap()
            .report()
            .unwrap()
            .passes(Criterion::Learns)
    };
    assert!(learns(|word| word.div_ceil(2)));
    assert!(!learns(|word| word / 2));
}

/// If silent moves used up a state's two entries, "a, a, a, a" would bar the only guess.
#[test]
fn silent_cycles_do_not_use_up_the_iterative_learners_mind_changes() {
    let source = "words = ['a', 'b']\ntargets = ['all']\nstart = '0'
        rules = [{ from = '0', on = 'a', to = '1' }, { from = '1', on = 'a', to = '0' },
                 { from = '0', on = 'b', to = '1', guess = 'all' }, { from = '1', on = 'b', guess = 'all' }]
        languages = { all = ['a', 'b'] }";
    let new = Experiment::from_toml(source)
        .unwrap()
        .transformed(Transformation::FewMindChangesIterative)
        .unwrap();
    assert_learns(&new);
    assert_eq!(new.audit.mind_changes, Some(2));
}

/// In dictionary order, each of 1, 01, 001, … would become the first word.
#[test]
fn words_are_sorted_by_length_first() {
    let learner = transform::sorted(&Subject::new(
        Padder {
            first: None,
            settles: false,
        },
        None,
    ))
    .unwrap();
    assert_eq!(
        guesses(learner, (0..10).map(|zeros| "0".repeat(zeros) + "1")),
        ["all/1"; 10]
    );
}
