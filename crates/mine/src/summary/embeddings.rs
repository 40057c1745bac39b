//! Paths that have always stood inside another path of their record: `/backup<path>`.

use tellset_text::scan::Line;

use super::spans::{SlotSpan, is_secret};
use super::variety::Variety;

/// How many slots apart the two paths may be. So a record has few embeddings for its length.
const REACH: usize = 8;
/// How many bytes the longer path may add.
const MOST_ADDED: usize = 32;

/// The constant text around a field's value within one token: `/backup` in `/backup<path>`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Affixes {
    pub prefix: Box<[u8]>,
    pub suffix: Box<[u8]>,
}

impl Affixes {
    /// What `token` has between them, if it has both.
    #[inline]
    pub fn strip<'a>(&self, token: &'a [u8]) -> Option<&'a [u8]> {
        token
            .strip_prefix(&*self.prefix)?
            .strip_suffix(&*self.suffix)
    }
}

/// In every record, the value at `whole` was that at `part` between `affixes`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Embedding {
    pub whole: usize,
    pub part: usize,
    pub affixes: Affixes,
    /// The values of the part.
    pub variety: Variety,
}

impl Embedding {
    fn key(&self) -> (usize, usize, &Affixes) {
        (self.whole, self.part, &self.affixes)
    }
}

/// All embeddings that have held, in the order of their keys.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Embeddings(Box<[Embedding]>);

/// Whether one of two spans is looked for in the other. Their distance is that before any folding,
/// so that it does not matter when a record is folded.
pub(super) fn are_compared(a: &SlotSpan, b: &SlotSpan) -> bool {
    a.is_path && b.is_path && usize::from(a.place.abs_diff(b.place)) <= REACH
}

impl Embeddings {
    /// The embeddings of one record.
    pub fn of(line: &Line<'_>, spans: &[SlotSpan]) -> Self {
        let mut found = Vec::new();
        for (whole, outer) in spans.iter().enumerate().filter(|found| found.1.is_path) {
            let near = |part: &usize| *part != whole && are_compared(outer, &spans[*part]);
            for part in (0..spans.len()).filter(near) {
                let (long, short) = (line.slice(outer.span), line.slice(spans[part].span));
                let added @ 1..=MOST_ADDED = long.len().saturating_sub(short.len()) else {
                    continue;
                };
                let is_there = |&start: &usize| {
                    long[start..].starts_with(short) && !is_secret(line, outer.span)
                };
                let starts = (0..=added).filter(is_there);
                found.extend(starts.map(|start| Embedding {
                    whole,
                    part,
                    affixes: Affixes {
                        prefix: long[..start].into(),
                        suffix: long[start + short.len()..].into(),
                    },
                    variety: Variety::of(short),
                }));
            }
        }
        found.into_iter().collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Embedding> + Clone {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keeps those that `other` has too.
    pub fn join(&mut self, other: &Self) {
        let mut kept = std::mem::take(&mut self.0).into_vec();
        kept.retain_mut(|own| {
            let found = other.0.binary_search_by(|its| its.key().cmp(&own.key()));
            found
                .map(|at| own.variety = own.variety.join(other.0[at].variety))
                .is_ok()
        });
        self.0 = kept.into();
    }

    /// Those whose slots both have a `new_number`, under these numbers.
    pub fn renumbered(&self, new_number: impl Fn(usize) -> Option<usize>) -> Self {
        let moved = |old: &Embedding| {
            Some(Embedding {
                whole: new_number(old.whole)?,
                part: new_number(old.part)?,
                ..old.clone()
            })
        };
        self.iter().filter_map(moved).collect()
    }

    /// Whether they are in order, and each names two of this many `slots`.
    pub fn is_sound(&self, slots: usize) -> bool {
        let fits = |one: &Embedding| one.whole != one.part && one.whole.max(one.part) < slots;
        self.0.is_sorted_by(|a, b| a.key() < b.key()) && self.iter().all(fits)
    }

    /// About how many bytes they take.
    pub fn bytes(&self) -> usize {
        self.0.len() * (size_of::<Embedding>() + MOST_ADDED)
    }
}

impl FromIterator<Embedding> for Embeddings {
    fn from_iter<I: IntoIterator<Item = Embedding>>(embeddings: I) -> Self {
        let mut all: Box<[Embedding]> = embeddings.into_iter().collect();
        all.sort_unstable_by(|a, b| a.key().cmp(&b.key()));
        Self(all)
    }
}
