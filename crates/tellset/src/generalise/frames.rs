//! A *frame* is the messages that have the same plain words outside brackets and quotes.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Message;
use crate::Level;
use crate::cues::{self, Cues};
use crate::form::{self, Atom, Tag};

/// A message, and which of its atoms are the frame's words.
pub(super) struct Member {
    pub message: usize,
    pub anchors: Vec<u16>,
}

impl Member {
    /// The atoms before the frame's word at `place`, or after its last word.
    pub fn gap<'m, 'a>(&self, place: usize, messages: &'m [Message<'a>]) -> &'m [Atom<'a>] {
        let atoms = &messages[self.message].atoms;
        let start = place
            .checked_sub(1)
            .map_or(0, |before| usize::from(self.anchors[before]) + 1);
        &atoms[start
            ..self
                .anchors
                .get(place)
                .map_or(atoms.len(), |&end| end.into())]
    }
}

/// What a gap holds in any of a frame's messages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Gap {
    pub has_value: bool,
    /// Whether words have been taken for values here.
    pub has_words: bool,
    /// The sign that the gap starts with, or zero.
    pub first_sign: u8,
    /// The sign that the gap ends with, or zero.
    pub last_sign: u8,
}

impl Gap {
    fn of(atoms: &[Atom<'_>]) -> Self {
        let sign = |atom: Option<&Atom<'_>>| {
            atom.filter(|atom| !atom.tag.is_slot() && !atom.tag.is_word())
                .map_or(0, |atom| atom.text[0])
        };
        let calls = |atom: &&Atom<'_>| atom.tag != Tag::Open || !atom.spaced;
        Self {
            has_value: atoms
                .iter()
                .any(|atom| atom.tag.is_slot() || atom.tag == Tag::Open),
            has_words: atoms
                .iter()
                .any(|atom| atom.tag == Tag::FoldedWord && atom.depth == 0),
            first_sign: sign(atoms.first().filter(calls)),
            last_sign: sign(atoms.last()),
        }
    }

    fn join(self, other: Self) -> Self {
        let common = |a, b| if a == b { a } else { 0 };
        Self {
            has_value: self.has_value || other.has_value,
            has_words: self.has_words || other.has_words,
            first_sign: common(self.first_sign, other.first_sign),
            last_sign: common(self.last_sign, other.last_sign),
        }
    }
}

pub(super) struct Frame {
    /// Numbers in the [`Vocabulary`].
    pub words: Vec<u32>,
    /// What else tells the frame from others: a hash of some words within groups.
    pub marks: u64,
    /// One more than there are words.
    pub gaps: Vec<Gap>,
    /// Whether any of its records is a warning or worse.
    pub is_severe: bool,
    pub members: Vec<Member>,
}

impl Frame {
    /// Takes the words in `range` for part of a value.
    pub fn give_up(&mut self, range: std::ops::Range<usize>) {
        self.words.drain(range.clone());
        let (first_sign, last_sign) = (
            self.gaps[range.start].first_sign,
            self.gaps[range.end].last_sign,
        );
        self.gaps.splice(
            range.start..=range.end,
            [Gap {
                has_value: true,
                has_words: true,
                first_sign,
                last_sign,
            }],
        );
        for member in &mut self.members {
            member.anchors.drain(range.clone());
        }
    }
}

pub(super) struct Word<'a> {
    pub text: &'a [u8],
    pub cues: Cues,
    pub is_key: bool,
}

pub(super) type Vocabulary<'a> = Vec<Word<'a>>;

pub(super) fn is_unit(atom: &Atom<'_>) -> bool {
    atom.tag.is_word() && cues::is(atom.text, cues::UNIT)
}

fn is_anchor(atoms: &[Atom<'_>], at: usize) -> bool {
    let atom = &atoms[at];
    let follows_value = at > 0 && atoms[at - 1].tag == Tag::Value;
    let is_assigned = || atoms.get(at + 1).is_some_and(|next| next.is_punct(b"="));
    atom.depth == 0
        && (atom.tag == Tag::Key
            || atom.tag.is_word() && !(follows_value && is_unit(atom) && !is_assigned()))
}

/// An outcome in brackets, as in `job 5 [FAILED]`, tells statements apart. So does everything but
/// the values, when there are no words outside brackets.
fn marks(atoms: &[Atom<'_>], has_anchors: bool) -> u64 {
    let hash = |hash, atom: &Atom<'_>| xxh3_64_with_seed(atom.text, hash);
    if !has_anchors {
        return atoms
            .iter()
            .filter(|atom| atom.tag.is_word() && atom.depth == 1 && !is_unit(atom))
            .take(4)
            .fold(0, hash);
    }
    let outcome = |group: &[Atom<'_>]| matches!(group, [_, word, _] if word.tag == Tag::Signal && cues::is(word.text, cues::FAILURE));
    form::items(atoms)
        .filter(|group| outcome(group))
        .map(|group| &group[1])
        .fold(0, hash)
}

/// One frame per message.
pub(super) fn frames<'a>(messages: &[Message<'a>]) -> (Vec<Frame>, Vocabulary<'a>) {
    let (mut vocabulary, mut numbers) = (Vocabulary::new(), HashMap::default());
    let mut frames = Vec::with_capacity(messages.len());
    for (index, message) in messages.iter().enumerate() {
        let atoms = &message.atoms;
        let anchors: Vec<u16> = (0..atoms.len())
            .filter(|&at| is_anchor(atoms, at))
            .map(|at| at as u16)
            .collect();
        let number = |&at: &u16| {
            let Atom { tag, text, .. } = atoms[usize::from(at)];
            *numbers.entry((tag == Tag::Key, text)).or_insert_with(|| {
                vocabulary.push(Word {
                    text,
                    cues: Cues::of(text),
                    is_key: tag == Tag::Key,
                });
                vocabulary.len() as u32 - 1
            })
        };
        let words: Vec<u32> = anchors.iter().map(number).collect();
        let member = Member {
            message: index,
            anchors,
        };
        frames.push(Frame {
            marks: marks(atoms, !words.is_empty()),
            gaps: (0..=words.len())
                .map(|place| Gap::of(member.gap(place, messages)))
                .collect(),
            is_severe: message
                .uses
                .iter()
                .any(|used| used.level >= Some(Level::Warning)),
            words,
            members: vec![member],
        });
    }
    (frames, vocabulary)
}

/// Sorts `frames` by their words, and makes one of those with the same words.
pub(super) fn unite(frames: &mut Vec<Frame>) {
    frames.sort_by(|a, b| (&a.words, a.marks).cmp(&(&b.words, b.marks)));
    frames.dedup_by(|other, kept| {
        let is_same = (&other.words, other.marks) == (&kept.words, kept.marks);
        if is_same {
            kept.gaps
                .iter_mut()
                .zip(&other.gaps)
                .for_each(|(kept, other)| *kept = kept.join(*other));
            kept.is_severe |= other.is_severe;
            kept.members.append(&mut other.members);
        }
        is_same
    });
}
