//! A learner together with the words and bounds that it is studied on.

use serde::Serialize;

use crate::{Audit, Datum, Memory, Report, Result, Subject, Universe};

/// Everything that an audit needs.
#[derive(Clone)]
pub struct Experiment {
    /// The learner, before it has read anything.
    pub learner: Subject,
    /// The words and targets.
    pub universe: Universe,
    /// How far to search, and the bounds that the learner claims to keep.
    pub audit: Audit,
    /// What the results show and cannot show, where that needs saying.
    pub note: Option<&'static str>,
}

/// One step of a run.
#[derive(Clone, Debug, Serialize)]
pub struct Stage {
    /// What was read; `None` for the stage before the first datum.
    pub datum: Option<Datum>,
    /// The guess output at this step; `None` for `?`.
    pub output: Option<String>,
    /// The standing guess.
    pub guess: Option<String>,
    /// The mind changes so far.
    pub mind_changes: usize,
    /// The long-term memory, if the learner reports it.
    pub memory: Option<Memory>,
    /// The test words that the standing guess contains.
    pub contains: Vec<String>,
}

impl Experiment {
    /// Studies `learner` on `universe`, with the default bounds.
    pub fn new(learner: Subject, universe: Universe) -> Self {
        Self {
            learner,
            universe,
            audit: Audit::default(),
            note: None,
        }
    }

    /// Audits the learner.
    pub fn report(&self) -> Result<Report> {
        self.audit.run(&self.learner, &self.universe)
    }
}

impl Subject {
    /// Runs the learner on `text`, and tests the words `tests` against each guess.
    pub fn trace(&self, text: &[Datum], tests: &[String]) -> Result<Vec<Stage>> {
        let mut stages = Vec::new();
        let (mut learner, mut output, mut mind_changes) =
            (self.clone(), self.standing().cloned(), 0);
        for datum in [None].into_iter().chain(text.iter().map(Some)) {
            if let Some(datum) = datum {
                let before = learner.standing().cloned();
                (learner, output) = learner.step(datum)?;
                mind_changes +=
                    usize::from(before.is_some() && before.as_ref() != learner.standing());
            }
            stages.push(Stage {
                datum: datum.cloned(),
                output: output.as_ref().map(ToString::to_string),
                guess: learner.standing().map(ToString::to_string),
                mind_changes,
                memory: learner.memory(),
                contains: learner
                    .standing()
                    .map(|guess| guess.members(tests))
                    .transpose()?
                    .unwrap_or_default(),
            });
        }
        Ok(stages)
    }
}
