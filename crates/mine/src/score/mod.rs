//! The fitted score: boosted trees that give the odds of a candidate from its features.
//!
//! All of it is integer arithmetic, so every machine gives the same odds. `train/` makes the files
//! in `fitted/`, and has to run again whenever a feature changes.

mod features;
mod forest;
mod look;
pub mod phrases;

use std::ops::Range;

pub use features::{Feature, Features, scaled};
pub use forest::Forest;
pub use look::look;
use phrases::PhraseCounts;

/// The natural logarithm of odds, times [`NAT`]. Zero is an even chance.
pub type Odds = i32;
pub const NAT: Odds = 1024;

/// What the score is asked, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Does the header reach this far?
    Header,
    /// Is this word part of a value?
    Word,
    /// The same, given the first answers for the whole log.
    WordAgain,
    /// Are these two frames one statement?
    Pair,
    /// Is this word, sign or group part of a value, although all records of its statement have it?
    Span,
    /// The same, given the first answers for the whole log.
    SpanAgain,
}

impl Question {
    pub const ALL: [Self; 6] = [
        Self::Header,
        Self::Word,
        Self::WordAgain,
        Self::Pair,
        Self::Span,
        Self::SpanAgain,
    ];

    /// The name of its file of trees.
    pub fn name(self) -> &'static str {
        ["header", "word", "word-again", "pair", "span", "span-again"][self as usize]
    }
}

/// What a candidate is about. Entries are numbered as in the summary, and atoms as in their forms.
pub enum Subject {
    /// Some atoms of each of some entries.
    Atoms(Vec<(usize, Range<usize>)>),
    /// An entry for each message of two frames.
    Pair([Vec<usize>; 2]),
}

/// The candidates of one question.
pub struct Candidates<'a> {
    pub question: Question,
    pub count: usize,
    /// Writes the features of one candidate.
    pub describe: &'a dyn Fn(usize, &mut Features),
    pub subject: &'a dyn Fn(usize) -> Subject,
}

/// Gives the odds of candidates. Fitting and explaining listen in by wrapping a [`Score`].
pub trait Judge {
    fn phrases(&self) -> PhraseCounts<'_>;
    fn odds(&self, candidates: &Candidates<'_>) -> Vec<Odds>;
}

#[derive(Clone, Copy)]
pub struct Score<'a> {
    pub phrases: PhraseCounts<'a>,
    /// One for each [`Question`].
    pub forests: [Forest<'a>; Question::ALL.len()],
}

/// The score that tellset comes with.
pub const FITTED: Score<'static> = Score {
    phrases: PhraseCounts::new(include_bytes!("../../fitted/phrases.counts")),
    forests: [
        Forest(include_bytes!("../../fitted/header.trees")),
        Forest(include_bytes!("../../fitted/word.trees")),
        Forest(include_bytes!("../../fitted/word-again.trees")),
        Forest(include_bytes!("../../fitted/pair.trees")),
        Forest(include_bytes!("../../fitted/span.trees")),
        Forest(include_bytes!("../../fitted/span-again.trees")),
    ],
};

impl Judge for Score<'_> {
    fn phrases(&self) -> PhraseCounts<'_> {
        self.phrases
    }

    fn odds(&self, candidates: &Candidates<'_>) -> Vec<Odds> {
        self.forests[candidates.question as usize].odds(candidates.count, candidates.describe)
    }
}
