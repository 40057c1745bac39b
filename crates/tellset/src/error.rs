//! What can go wrong.

use std::io;

/// A failure that names the input, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input could not be opened, read or decompressed.
    #[error("{input}: {cause}")]
    Read {
        /// The input's name.
        input: String,
        /// What the system or the decompressor said.
        cause: io::Error,
    },
    /// An input is not a log, or passes a limit.
    #[error("{input}: line {line}: {cause}")]
    Content {
        /// The input's name.
        input: String,
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// A model could not be read, written or used as asked.
    #[error("{name}: {cause}")]
    Model {
        /// The model's file, or what else it is called.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A setting makes no sense.
    #[error("{0}")]
    Setting(String),
    /// The caller stopped the work.
    #[error("cancelled")]
    Cancelled,
    /// Output could not be written.
    #[error("cannot write the output")]
    Write(#[source] io::Error),
}

/// The result of a call that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
