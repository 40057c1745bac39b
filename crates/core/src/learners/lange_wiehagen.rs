//! The learner of Lange and Wiehagen.

use std::convert::Infallible;

use crate::{Learner, Memory, Pattern, Remembers, Step, Symbol};

/// Learns any pattern language from its shortest words, in linear time per word.
///
/// It is iterative, set-driven and conservative. It ignores longer words, so its guess need not
/// cover them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LangeWiehagen<S> {
    pattern: Option<Pattern<S>>,
}

impl<S> LangeWiehagen<S> {
    /// A learner that has read nothing.
    pub fn new() -> Self {
        Self { pattern: None }
    }

    /// The standing guess, borrowed. It is all that the learner remembers.
    pub fn pattern(&self) -> Option<&Pattern<S>> {
        self.pattern.as_ref()
    }
}

impl<S> Default for LangeWiehagen<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Symbol> Learner for LangeWiehagen<S> {
    type Example = [S];
    type Hypothesis = Pattern<S>;
    type Error = Infallible;

    #[inline]
    fn learn(&mut self, word: &[S]) -> Result<Step, Infallible> {
        if let Some(pattern) = &mut self.pattern {
            match pattern.union_word(word) {
                Ok(step) => return Ok(step),
                Err(lengths) if lengths.right > lengths.left => return Ok(Step::Kept),
                Err(_) => {}
            }
        }
        self.pattern = Some(Pattern::from_word(word));
        Ok(Step::Changed)
    }

    fn guess(&self) -> Option<Pattern<S>> {
        self.pattern.clone()
    }
}

impl<S> Remembers for LangeWiehagen<S> {
    fn memory(&self) -> Memory {
        Memory::of(self.pattern.iter().map(Pattern::len))
    }
}
