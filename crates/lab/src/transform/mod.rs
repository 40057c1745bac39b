//! Kinber and Stephan's constructions, each from one learner to another.
//!
//! The functions trust their premise. [`Experiment::transformed`] checks it first.

mod conservative;
mod iterative;
mod locking;
mod mind_changes;

pub use conservative::conservative;
pub use iterative::{iterative, sorted};
pub use locking::set_driven;
pub use mind_changes::{few_mind_changes, few_mind_changes_iterative};

use crate::named::named_enum;
use crate::space::Space;
use crate::text::show_text;
use crate::{Audit, Criterion, Error, Experiment, Result};

named_enum! {
    /// A construction, by name.
    Transformation, "transformation" {
        /// [`set_driven`].
        SetDriven = "set-driven",
        /// [`conservative`](fn@conservative).
        Conservative = "conservative",
        /// [`few_mind_changes`].
        FewMindChanges = "few-mind-changes",
        /// [`few_mind_changes_iterative`].
        FewMindChangesIterative = "few-mind-changes-iterative",
        /// [`iterative`](fn@iterative).
        Iterative = "iterative",
        /// [`sorted`].
        Sorted = "sorted",
    }
}

impl Transformation {
    /// What it takes and what it gives, in one line.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::SetDriven => "bounded memory to set-driven, by locking sequences",
            Self::Conservative => "set-driven to conservative",
            Self::FewMindChanges => "c states to at most 2c - 2 mind changes",
            Self::FewMindChangesIterative => {
                "c states to iterative, with at most 2c - 2 mind changes"
            }
            Self::Iterative => "finite to iterative",
            Self::Sorted => "iterative to set-driven, by sorting the words",
        }
    }

    /// The criteria that the new learner meets, besides learning all that the old one does.
    pub fn promises(self) -> &'static [Criterion] {
        match self {
            Self::SetDriven | Self::Sorted => &[Criterion::SetDriven],
            Self::Conservative => &[Criterion::Conservative, Criterion::SetDriven],
            Self::FewMindChanges => &[Criterion::MindChanges],
            Self::FewMindChangesIterative => &[Criterion::MindChanges, Criterion::Iterative],
            Self::Iterative => &[Criterion::Iterative],
        }
    }
}

impl Experiment {
    /// The same experiment on the transformed learner. Fails if the learner is found to break the
    /// transformation's premise.
    pub fn transformed(&self, transformation: Transformation) -> Result<Self> {
        let in_context = |error| match error {
            Error::Unsuitable(reason) => {
                Error::Unsuitable(format!("cannot apply `{transformation}`: {reason}"))
            }
            other => other,
        };
        self.apply(transformation).map_err(in_context)
    }

    fn apply(&self, transformation: Transformation) -> Result<Self> {
        use Transformation::*;
        let (old, mut universe) = (&self.learner, self.universe.clone());
        if universe.informant && matches!(transformation, SetDriven | Conservative | Sorted) {
            return Err(Error::Unsuitable(
                "it is defined for texts, not informants".into(),
            ));
        }
        let mut mind_changes = None;
        let learner = match transformation {
            SetDriven => set_driven(old)?,
            Conservative => {
                self.require(Criterion::SetDriven)?;
                // The new languages are known on the numbered words alone, and so must the targets be.
                for target in &universe.targets {
                    if !target.members(&universe.probes)?.is_empty() {
                        universe.targets = Vec::new();
                        break;
                    }
                }
                universe.complete &= std::mem::take(&mut universe.probes).is_empty();
                conservative(old, &universe.words)?
            }
            FewMindChanges | FewMindChangesIterative => {
                // The theorem has no guess before the first datum. Leaving one may take a change more.
                let states = Space::closure(old, universe.data())?.states();
                mind_changes = Some(2 * states - 2 + usize::from(old.standing().is_some()));
                if transformation == FewMindChanges {
                    few_mind_changes(old)?
                } else {
                    few_mind_changes_iterative(old)?
                }
            }
            Iterative => {
                self.require(Criterion::Finite)?;
                iterative(old)
            }
            Sorted => {
                self.require(Criterion::Iterative)?;
                sorted(old)?
            }
        };
        Ok(Self {
            learner,
            universe,
            audit: Audit {
                mind_changes,
                ..self.audit
            },
            note: self.note,
        })
    }

    fn require(&self, premise: Criterion) -> Result<()> {
        match self.report()?.counterexample(premise) {
            Some(fault) => Err(Error::Unsuitable(format!(
                "the learner must be {premise}, but on {} {}",
                [Some(&fault.text), fault.other_text.as_ref()]
                    .into_iter()
                    .flatten()
                    .map(|text| show_text(text))
                    .collect::<Vec<_>>()
                    .join(" and "),
                fault.explanation
            ))),
            None => Ok(()),
        }
    }
}
