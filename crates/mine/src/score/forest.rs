//! Boosted trees, evaluated straight from their file.
//!
//! A tree is a byte `n`, then `n` splits of four bytes (feature, threshold, left node, right node),
//! then `2n + 1` values of two bytes, little-endian: those of the splits, then those of the leaves.
//! A split comes before its children, and sends a feature up to its threshold to the left.

use fearless_simd::{Level, dispatch};

use super::Odds;
use super::features::{Features, MOST_FEATURES};

/// So many rows go through a tree side by side, which compiles to vector code.
const LANES: usize = 64;
/// Fewer rows are quicker one by one.
const FEWEST_IN_LANES: usize = 4;

#[derive(Clone, Copy)]
pub struct Forest<'a>(pub &'a [u8]);

struct Tree<'a> {
    splits: &'a [[u8; 4]],
    values: &'a [[u8; 2]],
}

impl Tree<'_> {
    #[inline]
    fn value(&self, node: u8) -> Odds {
        i16::from_le_bytes(self.values[usize::from(node)]).into()
    }

    /// Walks `row` to its leaf, calling `step` with each split's feature, its node and the next.
    #[inline]
    fn leaf(&self, row: &[u8], mut step: impl FnMut(usize, u8, u8)) -> u8 {
        let mut node = 0;
        while let Some(&[feature, threshold, left, right]) = self.splits.get(usize::from(node)) {
            let is_left = row[usize::from(feature)] <= threshold;
            let next = if is_left { left } else { right };
            step(feature.into(), node, next);
            node = next;
        }
        node
    }

    #[inline(always)]
    fn leaves(&self, columns: &[[u8; LANES]; MOST_FEATURES]) -> [u8; LANES] {
        let mut nodes = [0; LANES];
        for (split, &[feature, threshold, left, right]) in (0..).zip(self.splits) {
            for (node, &value) in nodes.iter_mut().zip(&columns[usize::from(feature)]) {
                let next = if value <= threshold { left } else { right };
                *node = if *node == split { next } else { *node };
            }
        }
        nodes
    }
}

impl<'a> Forest<'a> {
    fn trees(self) -> impl Iterator<Item = Tree<'a>> {
        let mut bytes = self.0;
        std::iter::from_fn(move || {
            let (&count, rest) = bytes.split_first()?;
            let (splits, rest) = rest.split_at(4 * usize::from(count));
            let values;
            (values, bytes) = rest.split_at(4 * usize::from(count) + 2);
            Some(Tree {
                splits: splits.as_chunks().0,
                values: values.as_chunks().0,
            })
        })
    }

    pub fn odds_of(self, row: &[u8]) -> Odds {
        let value = |tree: Tree<'_>| tree.value(tree.leaf(row, |_, _, _| {}));
        self.trees().map(value).sum()
    }

    /// The odds of the first `lanes` rows of `columns`.
    #[inline(always)]
    fn sums(self, columns: &[[u8; LANES]; MOST_FEATURES], lanes: usize) -> [Odds; LANES] {
        let mut sums = [0; LANES];
        for tree in self.trees() {
            for (sum, leaf) in sums[..lanes].iter_mut().zip(tree.leaves(columns)) {
                *sum += tree.value(leaf);
            }
        }
        sums
    }

    /// The odds of `count` rows, which `describe` writes.
    pub fn odds(self, count: usize, describe: &dyn Fn(usize, &mut Features)) -> Vec<Odds> {
        let (mut odds, mut row) = (Vec::with_capacity(count), Features::default());
        let mut columns = [[0; LANES]; MOST_FEATURES];
        while count - odds.len() >= FEWEST_IN_LANES {
            let lanes = LANES.min(count - odds.len());
            for lane in 0..lanes {
                row.clear();
                describe(odds.len() + lane, &mut row);
                for (column, &value) in columns.iter_mut().zip(row.values()) {
                    column[lane] = value;
                }
            }
            let sums = dispatch!(Level::new(), _ => self.sums(&columns, lanes));
            odds.extend_from_slice(&sums[..lanes]);
        }
        for number in odds.len()..count {
            row.clear();
            describe(number, &mut row);
            odds.push(self.odds_of(row.values()));
        }
        odds
    }

    /// How much each feature of `row` adds to its odds.
    pub fn contributions(self, row: &[u8]) -> Vec<Odds> {
        let mut sums = vec![0; row.len()];
        for tree in self.trees() {
            tree.leaf(row, |feature, node, next| {
                sums[feature] += tree.value(next) - tree.value(node);
            });
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::score::FITTED;

    #[test]
    fn rows_side_by_side_have_the_odds_that_they_have_alone() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let byte = |_| random.random::<u8>() >> random.random_range(0..8);
        let bytes: Vec<u8> = (0..150 * MOST_FEATURES).map(byte).collect();
        let rows: Vec<&[u8]> = bytes.chunks(MOST_FEATURES).collect();
        let describe = |number: usize, row: &mut Features| {
            rows[number].iter().for_each(|&value| row.put("", value));
        };
        for forest in FITTED.forests {
            let alone: Vec<Odds> = rows.iter().map(|row| forest.odds_of(row)).collect();
            assert!(alone.iter().any(|&odds| odds != alone[0]));
            for count in [3, 70, 150] {
                assert_eq!(forest.odds(count, &describe), alone[..count]);
            }
        }
    }
}
