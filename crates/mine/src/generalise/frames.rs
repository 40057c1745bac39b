//! A *frame* is the messages that have the same plain words outside brackets and quotes.

use std::ops::Range;

use foldhash::HashMap;
use tellset_text::grammar::{Level, cues};
use tellset_text::lex::form;
use tellset_text::lex::form::{Atom, Tag};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Message;
use super::between::{Content, Gap, text_values};
use super::outline::{Mark, outline};
use super::trailers::Trailers;
use super::words::{Vocabulary, Word};

const FEWEST_TELLING_WORDS: usize = 3;

/// A message, and which of its atoms are the frame's words.
#[derive(Clone)]
pub(super) struct Member {
    pub message: usize,
    pub anchors: Vec<u16>,
}

impl Member {
    /// The atoms before the frame's word at `place`, or after its last word.
    pub fn gap<'m, 'a>(&self, place: usize, messages: &'m [Message<'a>]) -> &'m [Atom<'a>] {
        self.around(place..place, messages)
    }

    /// The atoms of some of the frame's `words`, with the gaps on both sides.
    pub fn around<'m, 'a>(
        &self,
        words: Range<usize>,
        messages: &'m [Message<'a>],
    ) -> &'m [Atom<'a>] {
        let atoms = &messages[self.message].atoms;
        &atoms[self.between(words, atoms.len())]
    }

    /// What the atom at `offset` in the gap at `place` holds.
    pub fn content(&self, place: usize, offset: usize, messages: &[Message<'_>]) -> Content {
        let message = &messages[self.message];
        let at = self.between(place..place, message.atoms.len()).start + offset;
        match &message.atoms[at] {
            atom if atom.tag.is_folded() || atom.tag.is_word() && !is_unit(atom) => Content::Words,
            _ if text_values(message)[at] => Content::Text,
            _ => Content::Number,
        }
    }

    fn between(&self, words: Range<usize>, atoms: usize) -> Range<usize> {
        let before = words
            .start
            .checked_sub(1)
            .map(|before| self.anchors[before]);
        before.map_or(0, |before| usize::from(before) + 1)
            ..self.anchors.get(words.end).map_or(atoms, |&end| end.into())
    }
}

pub(super) struct Frame {
    /// Numbers in the [`Vocabulary`].
    pub words: Vec<u32>,
    /// What else tells the frame from others: a hash of some words within groups.
    pub marks: u64,
    /// The layout of its header, or the first if it has several.
    pub layout: Option<usize>,
    /// One more than there are words.
    pub gaps: Vec<Gap>,
    /// Whether any of its records is a warning or worse.
    pub is_severe: bool,
    pub members: Vec<Member>,
}

impl Frame {
    /// What frames must have in common, beside this many words, to be taken for one statement.
    /// Different programs share a word or two by chance.
    pub fn kin(&self, words: usize) -> u64 {
        let layout = self.layout.filter(|_| words < FEWEST_TELLING_WORDS);
        layout.map_or(self.marks, |layout| {
            xxh3_64_with_seed(&(layout as u64).to_le_bytes(), self.marks)
        })
    }
    /// Takes the words in `range` for part of a value.
    pub fn give_up(&mut self, range: Range<usize>) {
        self.words.drain(range.clone());
        let (left, right) = (self.gaps[range.start], self.gaps[range.end]);
        let gap = Gap {
            has_value: true,
            has_text: true,
            has_words: true,
            is_tight: false,
            has_colon: left.has_colon || right.has_colon,
            last_sign: right.last_sign,
            touches_next: right.touches_next,
            ..left
        };
        self.gaps.splice(range.start..=range.end, [gap]);
        for member in &mut self.members {
            member.anchors.drain(range.clone());
        }
    }
}

pub(super) fn is_unit(atom: &Atom<'_>) -> bool {
    atom.tag.is_word() && cues::is(atom.text, cues::UNIT)
}

/// The frame's words: those outside groups and quotes that are neither units nor part of what `=` assigns.
fn anchors(atoms: &[Atom<'_>]) -> Vec<u16> {
    let (mut anchors, mut is_assigned, mut quote) = (Vec::new(), false, None);
    for (at, atom) in atoms.iter().enumerate().filter(|(_, atom)| atom.depth == 0) {
        let before = at.checked_sub(1).map(|before| &atoms[before]);
        let next = atoms.get(at + 1);
        let is_key = next.is_some_and(|next| next.is_punct(b"="));
        let is_call = next.is_some_and(|next| next.tag == Tag::Open && !next.spaced);
        is_assigned = before.is_some_and(|before| before.is_punct(b"="))
            && (is_call || !atom.spaced)
            || is_assigned && !atom.spaced && !atom.is_punct(b",") && !atom.is_punct(b";");
        // Typographic quotes are plain signs to the lexer.
        match str::from_utf8(atom.text)
            .ok()
            .filter(|_| atom.tag == Tag::Punct)
        {
            Some("‘" | "“") => quote = Some(anchors.len()),
            Some("’" | "”") => anchors.truncate(quote.take().unwrap_or(usize::MAX)),
            _ => {}
        }
        let is_unit = before.is_some_and(|before| before.tag == Tag::Value) && is_unit(atom);
        if atom.tag == Tag::Key || atom.tag.is_word() && (is_key || !is_unit && !is_assigned) {
            anchors.push(at as u16);
        }
    }
    anchors
}

/// An outcome in brackets, as in `job 5 [FAILED]`, tells statements apart. So does everything but
/// the values, when there are no words outside brackets.
fn marks(atoms: &[Atom<'_>], has_anchors: bool) -> u64 {
    let hash = |hash, atom: &Atom<'_>| xxh3_64_with_seed(atom.text, hash);
    if !has_anchors {
        let signs = outline(atoms).into_iter().fold(0, |hash, mark| match mark {
            Mark::Sign(sign) | Mark::Group(sign) => xxh3_64_with_seed(&[sign], hash),
            _ => hash,
        });
        return atoms
            .iter()
            .filter(|atom| atom.tag.is_word() && atom.depth == 1 && !is_unit(atom))
            .take(4)
            .fold(signs, hash);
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
    let trailers = Trailers::of(messages);
    let mut frames = Vec::with_capacity(messages.len());
    for (index, message) in messages.iter().enumerate() {
        let atoms = &message.atoms;
        let mut anchors = anchors(atoms);
        if let Some(end) = trailers.start(message) {
            anchors.retain(|&at| usize::from(at) < end || atoms[usize::from(at)].tag == Tag::Key);
        }
        let is_text = text_values(message);
        let number = |&at: &u16| {
            let Atom { tag, text, .. } = atoms[usize::from(at)];
            *numbers.entry((tag, text)).or_insert_with(|| {
                vocabulary.push(Word::new(text, tag == Tag::Key));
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
            layout: message.uses[0].layout,
            gaps: (0..=words.len())
                .map(|place| Gap::of(atoms, member.between(place..place, atoms.len()), &is_text))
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
    fn key(frame: &Frame) -> (&[u32], u64) {
        (&frame.words, frame.kin(frame.words.len() + 1))
    }
    frames.sort_by(|a, b| key(a).cmp(&key(b)));
    frames.dedup_by(|other, kept| {
        let is_same = key(other) == key(kept);
        if is_same {
            kept.gaps
                .iter_mut()
                .zip(&other.gaps)
                .for_each(|(kept, other)| *kept = kept.join(*other));
            kept.is_severe |= other.is_severe;
            kept.layout = kept.layout.min(other.layout);
            kept.members.append(&mut other.members);
        }
        is_same
    });
}
