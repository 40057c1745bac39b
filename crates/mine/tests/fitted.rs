//! The fitted trees must be those of today's features. If this fails, run `python -m train`.

use std::cell::RefCell;
use std::fs;

use tellset_mine::generalise::generalise_by;
use tellset_mine::score::phrases::PhraseCounts;
use tellset_mine::score::{Candidates, FITTED, Features, Judge, Odds, Question};
use tellset_mine::summary::Summary;
use tellset_text::lex::Lexer;
use tellset_text::scan::Scanner;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fitted");

/// Notes the features of each question.
#[derive(Default)]
struct Listener(RefCell<[Vec<String>; Question::ALL.len()]>);

impl Judge for Listener {
    fn phrases(&self) -> PhraseCounts<'_> {
        FITTED.phrases
    }

    fn odds(&self, candidates: &Candidates<'_>) -> Vec<Odds> {
        for number in 0..candidates.count {
            let mut row = Features::named();
            (candidates.describe)(number, &mut row);
            let features = row.features().iter().map(ToString::to_string);
            self.0.borrow_mut()[candidates.question as usize] = features.collect();
        }
        FITTED.odds(candidates)
    }
}

#[test]
fn each_question_has_the_features_that_its_trees_were_fitted_on() {
    let (mut summary, mut lexer, mut scanner) =
        (Summary::new(false), Lexer::default(), Scanner::default());
    for message in [
        "user ana signed in",
        "user bo signed in",
        "opened site Harbour (north)",
    ] {
        let text = format!("10:00:01 INFO [main] {message}");
        let line = scanner.line(text.as_bytes());
        assert!(lexer.lex(&line, None).is_ok());
        summary.add_analysed(&line, &lexer, 1);
    }
    let listener = Listener::default();
    generalise_by(&listener, summary.entries(), None);
    for (question, features) in Question::ALL.into_iter().zip(listener.0.into_inner()) {
        let listed = fs::read_to_string(format!("{FOLDER}/{}.features", question.name())).unwrap();
        let names = listed.lines().map(|line| line.split_once(' ').unwrap().1);
        assert_eq!(Vec::from_iter(names), features, "{question:?}");
    }
}

#[test]
fn the_fitted_files_stay_small() {
    let sizes = fs::read_dir(FOLDER)
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap().len());
    assert!(sizes.sum::<u64>() <= 2_000_000);
}
