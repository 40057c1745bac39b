//! Turns files, folders and pipes into streams of UTF-8 bytes.

mod decode;
pub mod lines;
pub mod pipe;
mod progress;
mod source;

pub use decode::{BYTE_ORDER_MARK, Compression, MODEL_SIGNATURE, Text, check_start, is_plain};
pub use progress::Progress;
pub use source::{Source, Stream, WHOLE};
