//! Finds the most specific template for a message.
//!
//! Variables of any width cut a template into runs of fixed width. Each run goes to the leftmost
//! place that it fits, which never needs to be undone, so there is no backtracking.

mod heads;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::form::{Atom, Tag};
use crate::template::{Element, Piece, Width};
use heads::Heads;

/// How far a message may depart from what a template's variables have held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Exact,
    /// A word may stand where only values stood.
    Words,
    /// Any text, or none, may stand where one token stood.
    Loose,
}

impl Fit {
    /// Whether `elements` have words enough to stay one statement under this fit. Without this,
    /// a lone variable would cover every record.
    pub fn suits(self, elements: &[Element]) -> bool {
        words(elements).take(2).count() >= self as usize
    }
}

/// The atoms that each element of a template matched.
pub(crate) type Captures = Vec<Range<usize>>;

fn is_elastic(elements: &[Element], at: usize, fit: Fit) -> bool {
    match elements[at].piece {
        Piece::Variable(Width::Any) => true,
        // Of several variables in a row, the last one stretches.
        Piece::Variable(_) => {
            fit == Fit::Loose
                && !matches!(
                    elements.get(at + 1),
                    Some(Element {
                        piece: Piece::Variable(_),
                        ..
                    })
                )
        }
        _ => false,
    }
}

fn accepts(element: &Element, atom: &Atom<'_>, fit: Fit) -> bool {
    let is_value = matches!(atom.tag, Tag::Value | Tag::Time);
    element.depth == atom.depth
        && match &element.piece {
            Piece::Constant(tag, text) => *tag == atom.tag && **text == *atom.text,
            Piece::Fixed(_) => is_value,
            Piece::Variable(Width::Value) if fit == Fit::Exact => is_value,
            Piece::Variable(_) => is_value || atom.tag.is_word() || atom.tag == Tag::FoldedWord,
        }
}

/// Matches `atoms` against `elements`, and leaves the result in `captures`.
pub(crate) fn matches(
    elements: &[Element],
    atoms: &[Atom<'_>],
    fit: Fit,
    captures: &mut Captures,
) -> bool {
    captures.clear();
    let (mut next, mut at) = (0, 0);
    while next < elements.len() {
        let run_start = (next..elements.len())
            .find(|&index| !is_elastic(elements, index, fit))
            .unwrap_or(elements.len());
        let run_end = (run_start..elements.len())
            .find(|&index| is_elastic(elements, index, fit))
            .unwrap_or(elements.len());
        let run = &elements[run_start..run_end];
        let Some(last_place) = atoms
            .len()
            .checked_sub(run.len())
            .filter(|&last| last >= at)
        else {
            return false;
        };
        let first = if run_end == elements.len() && run_start > next {
            last_place
        } else {
            at
        };
        let last = if run_start > next { last_place } else { at };
        let fits = |place: &usize| {
            run.iter()
                .zip(&atoms[*place..])
                .all(|(element, atom)| accepts(element, atom, fit))
        };
        let Some(place) = (first..=last).find(fits) else {
            return false;
        };
        captures.extend((next..run_start).map(|index| {
            if index == next {
                at..place
            } else {
                place..place
            }
        }));
        captures.extend((place..place + run.len()).map(|atom| atom..atom + 1));
        (next, at) = (run_end, place + run.len());
    }
    at == atoms.len()
}

/// Orders templates, the most specific first: most constant bytes, then fewest variables of any
/// width, then by their elements.
pub(crate) fn specificity(elements: &[Element]) -> impl Ord + '_ {
    let (mut bytes, mut elastic) = (0, 0);
    let mut structure = Vec::with_capacity(elements.len());
    for element in elements {
        const FIXED: &Piece = &Piece::Variable(Width::Value);
        match &element.piece {
            Piece::Constant(_, text) => bytes += text.len(),
            Piece::Variable(Width::Any) => elastic += 1,
            _ => {}
        }
        structure.push(if matches!(element.piece, Piece::Fixed(_)) {
            FIXED
        } else {
            &element.piece
        });
    }
    (Reverse(bytes), elastic, Reverse(elements.len()), structure)
}

/// An index of templates by their rarest word.
#[derive(Clone, Debug, Default)]
pub(crate) struct Matcher {
    /// Template numbers, the most specific first.
    ranked: Vec<usize>,
    by_word: HashMap<Box<[u8]>, Vec<u32>>,
    wordless: Vec<u32>,
    /// By rank, the signature of a template's constants.
    signatures: Vec<u128>,
    /// The hashes of all constant words.
    vocabulary: HashSet<u64>,
    /// The templates of all long lists.
    heads: Heads,
}

/// Up to this many candidates are quicker to match than to sift by signature.
const FEW_CANDIDATES: usize = 8;

/// A longer list is searched by how its templates begin.
const LONGEST_LIST: usize = 64;

/// A lossy set of `texts`. A message has all the bits of each template that it matches.
fn signature<'a>(texts: impl Iterator<Item = &'a [u8]>) -> u128 {
    texts.fold(0, |bits, text| bits | 1 << (xxh3_64(text) % 128))
}

fn words(elements: &[Element]) -> impl Iterator<Item = &[u8]> {
    elements.iter().filter_map(|element| match &element.piece {
        Piece::Constant(Tag::Word | Tag::Signal | Tag::Key, text) => Some(&**text),
        _ => None,
    })
}

impl Matcher {
    pub fn new<'t>(count: usize, template: impl Fn(usize) -> &'t [Element]) -> Self {
        let mut ranked: Vec<usize> = (0..count).collect();
        ranked.sort_by_cached_key(|&number| specificity(template(number)));
        let mut uses = HashMap::<&[u8], usize>::default();
        (0..count)
            .flat_map(|number| words(template(number)))
            .for_each(|word| *uses.entry(word).or_default() += 1);
        let mut matcher = Self::default();
        for (rank, &number) in ranked.iter().enumerate() {
            let constants = template(number)
                .iter()
                .filter_map(|element| match &element.piece {
                    Piece::Constant(_, text) => Some(&**text),
                    _ => None,
                });
            matcher.signatures.push(signature(constants));
            match words(template(number)).min_by_key(|word| uses[word]) {
                Some(word) => matcher
                    .by_word
                    .entry(word.into())
                    .or_default()
                    .push(rank as u32),
                None => matcher.wordless.push(rank as u32),
            }
        }
        let lists = matcher.by_word.values().chain([&matcher.wordless]);
        for &rank in lists.filter(|list| list.len() > LONGEST_LIST).flatten() {
            matcher.heads.insert(template(ranked[rank as usize]), rank);
        }
        let vocabulary = uses.into_keys().map(xxh3_64).collect();
        Self {
            ranked,
            vocabulary,
            ..matcher
        }
    }

    /// Whether `word` may be a constant of some template. All other words match alike.
    #[inline]
    pub fn knows(&self, word: &[u8]) -> bool {
        self.vocabulary.contains(&xxh3_64(word))
    }

    /// Template numbers, the most specific first.
    pub fn ranked(&self) -> &[usize] {
        &self.ranked
    }

    /// The templates that `atoms` may match with this `fit`, the most specific first.
    pub fn candidates(&self, atoms: &[Atom<'_>], fit: Fit) -> Vec<usize> {
        let words = atoms
            .iter()
            .filter(|atom| atom.tag.is_word() || atom.tag == Tag::Key);
        let mut lists: Vec<&Vec<u32>> = words
            .filter_map(|word| self.by_word.get(word.text))
            .chain([&self.wordless])
            .collect();
        // No two lists share a template, but a word may repeat.
        lists.sort_unstable_by_key(|list| list.first());
        lists.dedup_by_key(|list| list.first());
        let fitting;
        if fit == Fit::Exact
            && lists
                .extract_if(.., |list| list.len() > LONGEST_LIST)
                .count()
                > 0
        {
            fitting = self.heads.fitting(atoms);
            lists.push(&fitting);
        }
        let present = match lists.iter().map(|list| list.len()).sum() {
            ..=FEW_CANDIDATES => u128::MAX,
            _ => signature(atoms.iter().map(|atom| atom.text)),
        };
        let ranks = lists.into_iter().flatten().map(|&rank| rank as usize);
        let mut ranks: Vec<usize> = ranks
            .filter(|&rank| self.signatures[rank] & !present == 0)
            .collect();
        ranks.sort_unstable();
        ranks.iter_mut().for_each(|rank| *rank = self.ranked[*rank]);
        ranks
    }
}
