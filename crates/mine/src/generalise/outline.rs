//! The punctuation around a frame's words, and where it tells two statements apart.

use std::collections::BTreeMap;

use tellset_text::lex::form;
use tellset_text::lex::form::{Atom, Tag};

use super::Message;
use super::frames::{Frame, Member, is_unit};

/// A gap with more outlines holds free text, whose punctuation says nothing.
const MOST_OUTLINES: usize = 3;

/// One part of an outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Mark {
    /// A run or a list of words, values and quotes.
    Text,
    Sign(u8),
    Group(u8),
    /// `=` or an arrow.
    Operator,
    /// Words in round brackets, set off by a space.
    Aside,
}

/// The punctuation of `atoms`, outside groups.
pub(super) fn outline(atoms: &[Atom<'_>]) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (index, item) in form::items(atoms).enumerate() {
        let is_word = |atom: &Atom<'_>| atom.tag.is_word() && !is_unit(atom);
        let mark = match (item[0].tag, item[0].text) {
            (Tag::Open, b"(") if item[0].spaced && item.iter().any(is_word) => Mark::Aside,
            (Tag::Open, &[bracket]) if !item[0].is_quote() => Mark::Group(bracket),
            (Tag::Punct, b"=") => Mark::Operator,
            (Tag::Punct, b">") if marks.pop_if(|last| *last == Mark::Sign(b'-')).is_some() => {
                Mark::Operator
            }
            (Tag::Punct, b",") if index > 0 => Mark::Text,
            (Tag::Punct, &[sign, ..]) => Mark::Sign(sign),
            _ => Mark::Text,
        };
        if mark != Mark::Text || marks.last() != Some(&mark) {
            marks.push(mark);
        }
    }
    marks
}

/// `marks` without asides, operators and their operands.
fn without_clauses(marks: &[Mark]) -> Vec<Mark> {
    let is_operator = |at: usize| marks.get(at) == Some(&Mark::Operator);
    let in_clause = |at: usize| match marks[at] {
        Mark::Operator | Mark::Aside => true,
        Mark::Text => is_operator(at + 1) || is_operator(at.wrapping_sub(1)),
        _ => false,
    };
    let kept = (0..marks.len()).filter(|&at| !in_clause(at));
    kept.map(|at| marks[at]).collect()
}

/// Splits `frame` where some messages add a clause to the others: `open(x)` and `open(x) -> 3`. So it
/// does where they have nothing but different signs: `+ peer` and `- peer`.
pub(super) fn split(frame: Frame, messages: &[Message<'_>]) -> Vec<Frame> {
    if frame.members.len() == 1 {
        return vec![frame];
    }
    let has_clause = |place: &usize| {
        let mut outlines = Vec::new();
        for member in &frame.members {
            let marks = outline(member.gap(*place, messages));
            if !outlines.contains(&marks) {
                outlines.push(marks);
            }
            if outlines.len() > MOST_OUTLINES {
                return false;
            }
        }
        let bare = without_clauses(&outlines[0]);
        let adds_clause =
            outlines.contains(&bare) && outlines.iter().all(|marks| without_clauses(marks) == bare);
        let only_signs = || {
            outlines
                .iter()
                .flatten()
                .all(|mark| matches!(mark, Mark::Sign(_) | Mark::Operator))
        };
        outlines.len() > 1 && (adds_clause || only_signs())
    };
    let places: Vec<usize> = (0..=frame.words.len()).filter(has_clause).collect();
    if places.is_empty() {
        return vec![frame];
    }
    let Frame { members, .. } = &frame;
    let mut parts = BTreeMap::<Vec<Vec<Mark>>, Vec<Member>>::new();
    for member in members {
        let outline_at = |&place: &usize| outline(member.gap(place, messages));
        let key = places.iter().map(outline_at).collect();
        parts.entry(key).or_default().push(member.clone());
    }
    let part = |members| Frame {
        words: frame.words.clone(),
        gaps: frame.gaps.clone(),
        members,
        ..frame
    };
    parts.into_values().map(part).collect()
}
