//! Learners that keep every word and guess a descriptive pattern.

mod angluin;
mod one_variable;
mod shinohara;

use std::collections::BTreeSet;

use crate::{Budget, Exhausted, Learner, Memory, Pattern, Remembers, Step, Symbol, Term};

/// A search starts from this many of the shortest words, and takes in others as they refute it.
const FIRST_WITNESSES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Class {
    Any,
    Regular,
    OneVariable,
}

/// Guesses a *descriptive* pattern: one that covers every word read, while no covering pattern of
/// its class has a smaller language.
///
/// It stores the distinct words, and searches again only when a word is not covered. So it is
/// consistent and conservative.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Descriptive<S> {
    class: Class,
    budget: Budget,
    /// By length, then in dictionary order.
    words: BTreeSet<(usize, Vec<S>)>,
    pattern: Option<Pattern<S>>,
}

impl<S> Descriptive<S> {
    /// Angluin's learner for all patterns. Of the descriptive patterns it takes a longest, and
    /// one with the fewest variables that a search of a million steps finds.
    pub fn angluin() -> Self {
        Self::new(Class::Any)
    }

    /// Shinohara's learner for patterns in which no variable repeats.
    pub fn shinohara() -> Self {
        Self::new(Class::Regular)
    }

    /// A learner for patterns with at most one variable. It needs no shortest word of the target.
    pub fn one_variable() -> Self {
        Self::new(Class::OneVariable)
    }

    fn new(class: Class) -> Self {
        Self {
            class,
            budget: Budget::default(),
            words: BTreeSet::new(),
            pattern: None,
        }
    }

    /// Sets the budget of each search and of each test of membership.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// The standing guess, borrowed.
    pub fn pattern(&self) -> Option<&Pattern<S>> {
        self.pattern.as_ref()
    }
}

impl<S: Symbol> Descriptive<S> {
    fn covers(&self, pattern: &Pattern<S>, word: &[S]) -> Result<bool, Exhausted> {
        pattern.contains(word, &mut { self.budget })
    }

    /// A pattern that is descriptive for some of the words and covers the rest is descriptive for
    /// all, so the search itself sees only a few.
    fn describe(&self, newest: &[S]) -> Result<Pattern<S>, Exhausted> {
        let stored = || self.words.iter().map(|(_, word)| word.as_slice());
        let mut witnesses: Vec<_> = stored().take(FIRST_WITNESSES).collect();
        witnesses.push(newest);
        witnesses.sort_unstable_by_key(|word| (word.len(), *word));
        if witnesses.len() == 1 {
            return Ok(Pattern::from_word(witnesses[0]));
        }
        let mut budget = self.budget;
        'search: loop {
            let pattern = match self.class {
                Class::Any => angluin::describe(&witnesses, &mut budget),
                Class::Regular => shinohara::describe(&witnesses, &mut budget),
                Class::OneVariable => one_variable::describe(&witnesses, &mut budget),
            }?;
            for word in stored().skip(FIRST_WITNESSES) {
                if !self.covers(&pattern, word)? {
                    witnesses.push(word);
                    continue 'search;
                }
            }
            return Ok(pattern);
        }
    }
}

impl<S: Symbol> Learner for Descriptive<S> {
    type Example = [S];
    type Hypothesis = Pattern<S>;
    type Error = Exhausted;

    /// The empty word is in no pattern language, and is read as a pause.
    fn learn(&mut self, word: &[S]) -> Result<Step, Exhausted> {
        let entry = (word.len(), word.to_vec());
        if word.is_empty() || self.words.contains(&entry) {
            return Ok(Step::Kept);
        }
        let covered = match &self.pattern {
            Some(pattern) => self.covers(pattern, word)?,
            None => false,
        };
        if !covered {
            self.pattern = Some(self.describe(word)?);
        }
        self.words.insert(entry);
        Ok(Step::changed_if(!covered))
    }

    fn guess(&self) -> Option<Pattern<S>> {
        self.pattern.clone()
    }
}

impl<S> Remembers for Descriptive<S> {
    fn memory(&self) -> Memory {
        let words = self.words.iter().map(|(length, _)| *length);
        Memory::of(words.chain(self.pattern.iter().map(Pattern::len)))
    }
}

/// `prefix`, then new variables up to `length` terms: the most general pattern that starts so.
fn padded<S: Clone>(prefix: &[Term<S>], length: usize) -> Pattern<S> {
    let fresh = (length..).map(Term::Variable);
    Pattern::new(prefix.iter().cloned().chain(fresh).take(length))
}

fn covers_all<S: Eq>(
    pattern: &Pattern<S>,
    words: &[&[S]],
    budget: &mut Budget,
) -> Result<bool, Exhausted> {
    // Building the pattern cost a hash per term.
    budget.spend(4 * pattern.len())?;
    for word in words {
        budget.spend(word.len())?;
        if !pattern.contains(word, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}
