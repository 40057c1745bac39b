//! The one collector of a slot's or a field's values.

use foldhash::HashMap;
use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_64;

/// So many counters are searched sooner than an index of them is.
const FEW_COUNTERS: usize = 24;
/// Of a longer value only the start is kept.
const LONGEST_TEXT: usize = 256;

/// One value, and how often it was seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counter {
    hash: u64,
    pub count: u64,
    /// How often the value may have been seen before it got this counter.
    pub missed: u64,
    /// The value, or its start.
    pub text: Box<[u8]>,
    /// The length of the whole value.
    pub len: usize,
}

/// Values with their counts. It is exact until [`drop_rarer_half`](Self::drop_rarer_half), after
/// which a count is a lower bound. Its owner decides when there are too many.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    counters: Vec<Counter>,
    /// Where `counters` has each hash, once they are many.
    places: HashTable<u16>,
    /// No value without a counter has been seen more often.
    missed: u64,
}

impl Sketch {
    /// Counts `value` if it has a counter, and says whether it has.
    #[inline]
    pub fn count(&mut self, value: &[u8], count: u64) -> bool {
        let found = self
            .place(xxh3_64(value))
            .map(|at| &mut self.counters[at].count);
        found
            .map(|known| *known = known.saturating_add(count))
            .is_some()
    }

    pub fn has(&self, value: &[u8]) -> bool {
        self.place(xxh3_64(value)).is_some()
    }

    #[inline]
    fn place(&self, hash: u64) -> Option<usize> {
        if self.counters.len() <= FEW_COUNTERS {
            return self
                .counters
                .iter()
                .position(|counter| counter.hash == hash);
        }
        let is_its = |&at: &u16| self.counters[usize::from(at)].hash == hash;
        self.places.find(hash, is_its).map(|&at| at.into())
    }

    /// Gives a counter to `value`, which has none.
    pub fn insert(&mut self, value: &[u8], count: u64) {
        self.counters.push(Counter {
            hash: xxh3_64(value),
            count,
            missed: self.missed,
            text: value[..value.len().min(LONGEST_TEXT)].into(),
            len: value.len(),
        });
        self.index();
    }

    pub fn add(&mut self, value: &[u8], count: u64) {
        if !self.count(value, count) {
            self.insert(value, count);
        }
    }

    /// Takes in `other`, which is exact and has short values.
    pub fn join(&mut self, other: &Self) {
        for counter in &other.counters {
            self.add(&counter.text, counter.count);
        }
    }

    fn index(&mut self) {
        let hash = |&at: &u16| self.counters[usize::from(at)].hash;
        if self.counters.len() > FEW_COUNTERS {
            for at in self.places.len() as u16..self.counters.len() as u16 {
                self.places.insert_unique(hash(&at), at, hash);
            }
        }
    }

    pub fn drop_rarer_half(&mut self) {
        let rank = |counter: &Counter| (counter.count + counter.missed, counter.hash);
        let mut ranks: Vec<_> = self.counters.iter().map(rank).collect();
        let middle = ranks.len() / 2;
        let median = *ranks.select_nth_unstable(middle).1;
        self.counters.retain(|counter| rank(counter) > median);
        self.missed = self.missed.max(median.0);
        self.places.clear();
        self.index();
    }

    pub fn is_exact(&self) -> bool {
        self.missed == 0
    }

    /// In no order.
    pub fn counters(&self) -> &[Counter] {
        &self.counters
    }

    /// The most common first.
    pub fn ranked(&self) -> Vec<&Counter> {
        let mut ranked = Vec::from_iter(&self.counters);
        ranked.sort_unstable_by(|a, b| (b.count, &a.text).cmp(&(a.count, &b.text)));
        ranked
    }
}

impl PartialEq for Sketch {
    fn eq(&self, other: &Self) -> bool {
        self.ranked() == other.ranked()
    }
}

impl Eq for Sketch {}

/// The quantiles of numbers, each to within a 16th of its size.
#[derive(Clone, Debug, Default)]
pub struct Quantiles {
    /// By the first bits of a number: its sign, its exponent and four more.
    counts: HashMap<u16, u64>,
}

impl Quantiles {
    const DROPPED_BITS: u32 = 48;

    #[inline]
    pub fn add(&mut self, number: f64) {
        *self
            .counts
            .entry((number.to_bits() >> Self::DROPPED_BITS) as u16)
            .or_default() += 1;
    }

    /// A number that `share` of all numbers do not exceed.
    pub fn at(&self, share: f64) -> Option<f64> {
        let middle = |bits: u16| match f64::from_bits(u64::from(bits) << Self::DROPPED_BITS) {
            // So narrow a bucket holds one whole number at most.
            least if least.abs() < 32.0 && least.fract() == 0.0 => least,
            least => f64::from_bits(least.to_bits() | 1 << (Self::DROPPED_BITS - 1)),
        };
        let mut buckets = Vec::from_iter(
            self.counts
                .iter()
                .map(|(&bits, &count)| (middle(bits), count)),
        );
        buckets.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut rest = share * self.counts.values().sum::<u64>() as f64;
        buckets.into_iter().find_map(|(number, count)| {
            rest -= count as f64;
            (rest <= 0.0).then_some(number)
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn quantiles_are_near_those_of_the_sorted_numbers() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut numbers =
            Vec::from_iter((0..1000).map(|_| random.random_range(-3.0..9.0f64).powi(5)));
        let mut quantiles = Quantiles::default();
        numbers.iter().for_each(|&number| quantiles.add(number));
        numbers.sort_by(f64::total_cmp);
        for rank in [1, 125, 500, 875, 1000] {
            let (found, exact) = (
                quantiles.at(rank as f64 / 1000.0).unwrap(),
                numbers[rank - 1],
            );
            assert!((found / exact - 1.0).abs() <= 1.0 / 16.0, "{found} {exact}");
        }
    }
}
