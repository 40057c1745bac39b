//! Turns raw logs into templates and typed fields, with no configuration.

mod error;
pub mod input;

pub use error::{Error, Result};
pub use input::Source;
