//! Recognises a place in a log by its text, which survives renaming, copying and compression.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// How many bytes at the start of a log, and before a place in it, identify that place.
const WINDOW: usize = 1024;

/// How far a log has been read.
#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    pub offset: u64,
    /// The first bytes.
    pub head: Vec<u8>,
    /// The last bytes.
    pub tail: Vec<u8>,
}

impl Trail {
    pub fn advance(&mut self, bytes: &[u8]) {
        self.offset += bytes.len() as u64;
        let room = WINDOW - self.head.len();
        self.head.extend(&bytes[..bytes.len().min(room)]);
        self.tail
            .extend(&bytes[bytes.len().saturating_sub(WINDOW)..]);
        self.tail.drain(..self.tail.len().saturating_sub(WINDOW));
    }

    pub fn place(&self) -> Place {
        Place {
            offset: self.offset,
            head: xxh3_64(&self.head),
            tail: xxh3_64(&self.tail),
        }
    }
}

/// A [`Trail`] without the log's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Place {
    pub offset: u64,
    pub head: u64,
    pub tail: u64,
}

impl Place {
    /// How many bytes each hash covers.
    pub fn window(&self) -> u64 {
        self.offset.min(WINDOW as u64)
    }
}

/// Where to go on in a followed file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Bookmark {
    /// The hash of the file's absolute path.
    pub file: u64,
    pub place: Place,
    /// How many lines precede the place.
    pub lines: u64,
    pub within: crate::records::Within,
    /// When the file was last written. Rotated files that are younger have not been read.
    pub modified: SystemTime,
}

impl Bookmark {
    pub fn is_sound(&self) -> bool {
        self.lines <= self.place.offset && self.place.offset < 1 << 60
    }
}
