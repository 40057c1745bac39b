//! Pattern languages, their learners and stop rules. This crate does no I/O.

mod budget;
mod learner;
pub mod learners;
pub mod pattern;

pub use budget::{Budget, Exhausted};
pub use learner::{Learner, Step};
pub use pattern::{Pattern, Substitution, Symbol, Term};
