//! From a stream to its records.

mod boundaries;
mod cache;
pub mod chunks;
mod header_format;
mod overrides;
pub mod parts;
mod reader;
mod sink;
mod wildcards;

pub use boundaries::{Boundaries, Start};
pub use header_format::HeaderFormat;
pub use overrides::{Overrides, Settings};
pub use reader::{RecordReader, Within};
pub use sink::Sink;
