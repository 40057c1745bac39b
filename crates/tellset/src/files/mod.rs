//! Files that are made from logs: who may read them, what they may replace, and how they are written.

mod access;
mod output;
mod replace;
mod spare;

pub(crate) use access::Access;
pub use output::OutputFile;
pub(crate) use replace::{hidden_beside, replace, resolve};
