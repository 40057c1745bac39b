//! Recognises a place in a log by its text, which survives renaming, copying and compression.

use xxhash_rust::xxh3::xxh3_64;

use crate::model::checkpoint::Place;

const WINDOW: usize = Place::WINDOW;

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
