//! Finds the places where frames differ: the same words before, the same words after.

use std::ops::Range;

use super::frames::Frame;

/// In the middle of a frame, no value has more words.
const LONGEST_VALUE: usize = 10;

/// What one frame has at a place.
#[derive(Clone, Debug)]
pub(super) struct Filling {
    pub frame: usize,
    pub words: Range<usize>,
}

fn mix(hash: u64, word: u32) -> u64 {
    (hash.rotate_left(23) ^ u64::from(word))
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .wrapping_add(1)
}

/// For each frame in `order`, the most words that it shares with a neighbour.
fn shared_with_neighbours(order: &[usize], shared: impl Fn(usize, usize) -> usize) -> Vec<usize> {
    let mut most = vec![0; order.len()];
    for pair in order.windows(2) {
        let words = shared(pair[0], pair[1]);
        pair.iter()
            .for_each(|&frame| most[frame] = most[frame].max(words));
    }
    most
}

/// Every place at which two or more of the sorted `frames` differ, with at least one word around
/// it, the places with the most words around them first.
pub(super) fn places(frames: &[Frame]) -> Vec<Vec<Filling>> {
    let words = |frame: usize| frames[frame].words.iter();
    let mut order: Vec<usize> = (0..frames.len()).collect();
    let starts = shared_with_neighbours(&order, |a, b| {
        words(a).zip(words(b)).take_while(|(a, b)| a == b).count()
    });
    order.sort_by(|&a, &b| words(a).rev().cmp(words(b).rev()));
    let ends = shared_with_neighbours(&order, |a, b| {
        words(a)
            .rev()
            .zip(words(b).rev())
            .take_while(|(a, b)| a == b)
            .count()
    });

    let mut found: Vec<(u64, u32, u16, u16)> = Vec::new();
    let mut end_hashes = Vec::new();
    for (index, frame) in frames.iter().enumerate() {
        let length = frame.words.len();
        end_hashes.clear();
        end_hashes.push(1);
        words(index)
            .rev()
            .take(ends[index])
            .for_each(|&word| end_hashes.push(mix(end_hashes[end_hashes.len() - 1], word)));
        let mut start_hash = 0;
        for start in 0..=starts[index] {
            let near = (length - start).saturating_sub(LONGEST_VALUE).max(1)
                ..=ends[index].min(length - start);
            for kept in near.chain((start > 0).then_some(0)) {
                let key = mix(start_hash ^ frame.kin(start + kept), u32::MAX)
                    .wrapping_add(end_hashes[kept].rotate_left(31));
                found.push((key, index as u32, start as u16, (length - kept) as u16));
            }
            start_hash = frame
                .words
                .get(start)
                .map_or(0, |&word| mix(start_hash, word));
        }
    }
    found.sort_unstable();
    let filling = |&(_, frame, start, end): &(u64, u32, u16, u16)| Filling {
        frame: frame as usize,
        words: start.into()..end.into(),
    };
    // A place whose fillings all begin or end alike is only a wider view of another.
    let is_narrowest = |place: &Vec<Filling>| {
        let text = |filling: &Filling| &frames[filling.frame].words[filling.words.clone()];
        let first = text(&place[0]);
        place
            .iter()
            .any(|other| text(other).first() != first.first())
            && place.iter().any(|other| text(other).last() != first.last())
    };
    let shared = found
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|place| place.len() > 1);
    let mut places: Vec<Vec<Filling>> = shared
        .map(|place| place.iter().map(filling).collect())
        .filter(is_narrowest)
        .collect();
    places.sort_by_key(|place| {
        (
            std::cmp::Reverse(frames[place[0].frame].words.len() - place[0].words.len()),
            std::cmp::Reverse(place.len()),
        )
    });
    places
}
