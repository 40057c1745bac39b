//! The interface that every learner shares.

/// What one example did to a learner's guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The standing guess, or the lack of one, is as before.
    Kept,
    /// The learner made its first guess or changed its mind.
    Changed,
}

impl Step {
    /// `Changed` if `changed` holds, else `Kept`.
    pub fn changed_if(changed: bool) -> Self {
        if changed { Self::Changed } else { Self::Kept }
    }
}

/// A learner in the limit: it reads examples one at a time and keeps a standing guess.
pub trait Learner {
    /// One datum, such as a word.
    type Example: ?Sized;
    /// A name for a language. Two names may denote one language.
    type Hypothesis;
    /// Why an example was refused, such as an exhausted budget.
    type Error;

    /// Reads the next example.
    fn learn(&mut self, example: &Self::Example) -> Result<Step, Self::Error>;

    /// Reads a pause: a step of the text that carries no example.
    fn pause(&mut self) -> Result<Step, Self::Error> {
        Ok(Step::Kept)
    }

    /// The standing guess, or `None` before the first one.
    fn guess(&self) -> Option<Self::Hypothesis>;
}
