//! Turns raw logs into templates and typed fields, with no configuration.

mod error;
pub mod input;
mod line_reader;
pub mod table;
pub mod words;

pub use error::{Error, Result};
pub use input::Source;
