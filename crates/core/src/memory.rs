//! How much a learner keeps between examples.

/// The size of a learner's long-term memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Memory {
    /// The number of stored words, patterns or conjunctions.
    pub strings: usize,
    /// Their total length.
    pub symbols: usize,
}

impl Memory {
    /// The memory that holds strings of these lengths.
    pub fn of(lengths: impl IntoIterator<Item = usize>) -> Self {
        lengths
            .into_iter()
            .fold(Self::default(), |sum, length| Self {
                strings: sum.strings + 1,
                symbols: sum.symbols + length,
            })
    }
}

/// A learner whose long-term memory can be measured.
pub trait Remembers {
    /// What it holds now, its guess included.
    fn memory(&self) -> Memory;
}
