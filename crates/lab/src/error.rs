//! What can go wrong in the laboratory.

/// The error of a learner under study, kept whole so that callers can downcast it.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

/// The result of every fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an audit, a transformation or a simulation could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The learner, or its membership test, returned an error.
    #[error("{context}")]
    Learner {
        /// What the learner was asked to do.
        context: String,
        /// What it answered.
        #[source]
        cause: Cause,
    },
    /// The learner gave two different answers to one text.
    #[error("the learner is not deterministic: on the text {text} it gave {first}, then {second}")]
    Nondeterministic {
        /// The text, as it is shown to people.
        text: String,
        /// The answer of the first run.
        first: String,
        /// The answer of the replay.
        second: String,
    },
    /// An external program failed, timed out or broke the line protocol.
    #[error("{program}: {problem}")]
    Program {
        /// Its command line.
        program: String,
        /// What it did wrong.
        problem: String,
    },
    /// A learner file is malformed.
    #[error("line {line}: {problem}")]
    File {
        /// The line, counted from 1.
        line: usize,
        /// What is wrong there.
        problem: String,
    },
    /// A transformation does not apply to this learner.
    #[error("{0}")]
    Unsuitable(String),
    /// A name, a bound or a parameter is unknown or out of range.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub(crate) fn learner(context: impl Into<String>, cause: impl Into<Cause>) -> Self {
        Self::Learner {
            context: context.into(),
            cause: cause.into(),
        }
    }

    pub(crate) fn unknown<'a>(
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        Self::Invalid(format!(
            "no {kind} is called {name:?}; choose from {}",
            known.join(", ")
        ))
    }
}

impl From<tellset_core::ParameterError> for Error {
    fn from(error: tellset_core::ParameterError) -> Self {
        Self::Invalid(error.to_string())
    }
}
