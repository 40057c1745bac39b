//! Finds statements with several values that change together, so that no two messages differ in
//! just one word: `moved alpha to berlin`, `moved beta to cairo`.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::evidence::{Court, Site};
use super::places::Filling;
use super::words::Look;

/// Fewer frames can differ in two words by chance.
const FEWEST_FRAMES: usize = 3;

/// For each frame, its words that are such values.
pub(super) fn values(court: &Court<'_, '_>) -> Vec<Vec<Range<usize>>> {
    let mut alike = HashMap::<_, Vec<usize>>::default();
    for (index, frame) in court.frames.iter().enumerate() {
        let signs: Vec<_> = frame.gaps.iter().map(|gap| gap.look()).collect();
        let key = (frame.marks, frame.is_severe, signs);
        alike.entry(key).or_default().push(index);
    }
    let mut verdicts = vec![Vec::new(); court.frames.len()];
    let mut groups: Vec<Vec<usize>> = alike.into_values().collect();
    while let Some(mut group) = groups.pop() {
        if group.len() < FEWEST_FRAMES {
            continue;
        }
        let word = |frame: usize, column: usize| court.frames[frame].words[column];
        let width = court.frames[group[0]].words.len();
        let variety = |column| {
            let words: HashSet<_> = group.iter().map(|&frame| word(frame, column)).collect();
            (words.len(), column)
        };
        let varying: Vec<_> = (0..width)
            .map(variety)
            .filter(|found| found.0 > 1)
            .collect();
        if are_values(court, &group, &varying) {
            let words: Vec<_> = varying.iter().map(|&(_, at)| at..at + 1).collect();
            group
                .iter()
                .for_each(|&frame| verdicts[frame].clone_from(&words));
        } else if let Some(&(_, column)) = varying.iter().min() {
            // The column with the fewest words is the likeliest to tell statements apart.
            group.sort_by_key(|&frame| word(frame, column));
            let parts = group.chunk_by(|&a, &b| word(a, column) == word(b, column));
            groups.extend(parts.map(<[usize]>::to_vec));
        }
    }
    verdicts
}

/// `varying` holds how many words each varying column has, and which column it is.
fn are_values(court: &Court<'_, '_>, group: &[usize], varying: &[(usize, usize)]) -> bool {
    let first = &court.frames[group[0]];
    let is_word = |&&word: &&u32| !court.vocabulary[word as usize].is_key;
    let context = first
        .words
        .iter()
        .filter(is_word)
        .count()
        .saturating_sub(varying.len());
    let is_name = |column: usize| court.vocabulary[first.words[column] as usize].look == Look::Name;
    // Plain words side by side are a phrase.
    let touch = |pair: &[(usize, usize)]| {
        pair[0].1 + 1 == pair[1].1 && first.gaps[pair[1].1].is_blank() && !is_name(pair[0].1)
    };
    let is_value = |&(_, column): &(usize, usize)| {
        let filling = |&frame: &usize| Filling {
            frame,
            words: column..column + 1,
        };
        let mut fillings: Vec<Filling> = group.iter().map(filling).collect();
        fillings.sort_by_key(|filling| court.numbers(filling));
        fillings.dedup_by_key(|filling| court.numbers(filling));
        let site = Site {
            context,
            ..court.site(&fillings[0])
        };
        let fillings: Vec<&Filling> = fillings.iter().collect();
        fillings
            .iter()
            .all(|filling| court.may_be_value(filling, &site))
            && court.varied_words(&fillings, &site).len() == fillings.len()
    };
    varying.len() > 1
        && context >= varying.len()
        && !varying.windows(2).any(touch)
        && varying.iter().all(is_value)
}
