//! How many different values a slot has had, as far as induction needs to know.

use xxhash_rust::xxh3::xxh3_64;

/// A lossy set of the values that agreeing slots have held: one bit per hash. It saturates as soon
/// as it shows enough different values to rule out chance, and so keeps no trace of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variety(pub u32);

impl Variety {
    const ENOUGH: u32 = 4;

    #[inline]
    pub fn of(value: &[u8]) -> Self {
        Self(1 << (xxh3_64(value) % 32))
    }

    #[inline]
    pub fn join(self, other: Self) -> Self {
        let bits = self.0 | other.0;
        Self(if bits.count_ones() >= Self::ENOUGH {
            u32::MAX
        } else {
            bits
        })
    }

    #[inline]
    pub fn rules_out_chance(self) -> bool {
        self.0 == u32::MAX
    }

    /// Whether `value` would leave it as it is.
    #[inline]
    pub fn has(self, value: &[u8]) -> bool {
        self.rules_out_chance() || self.0 & Self::of(value).0 != 0
    }
}
