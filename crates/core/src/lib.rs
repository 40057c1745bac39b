//! Pattern languages, their learners and stop rules. This crate does no I/O.

mod learner;

pub use learner::{Learner, Step};
