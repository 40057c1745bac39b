//! A *frame* is the messages that have the same words and signs outside brackets and quotes.

use std::cmp::Ordering;

use tellset_text::grammar::Level;
use tellset_text::lex::form::{self, Atom};

use super::items::{Groups, Item, items};
use super::message::Message;
use super::vocabulary::{SymbolId, Vocabulary};

/// A message, and where it has the frame's *anchors*: the items that are no values.
pub(super) struct Member {
    pub message: usize,
    pub anchors: Vec<u16>,
}

impl Member {
    /// The atoms of the anchor at `place`.
    pub fn anchor<'m, 'a>(&self, place: usize, messages: &'m [Message<'a>]) -> &'m [Atom<'a>] {
        let atoms = &messages[self.message].atoms[self.anchors[place].into()..];
        &atoms[..form::item_len(atoms)]
    }

    /// The atoms before the anchor at `place`, or after the last one.
    pub fn gap<'m, 'a>(&self, place: usize, messages: &'m [Message<'a>]) -> &'m [Atom<'a>] {
        let atoms = &messages[self.message].atoms;
        let end_of = |place| usize::from(self.anchors[place]) + self.anchor(place, messages).len();
        let end = self.anchors.get(place).map(|&start| start.into());
        &atoms[place.checked_sub(1).map_or(0, end_of)..end.unwrap_or(atoms.len())]
    }
}

/// What the headers of some records have had.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    /// A bit for each level.
    pub levels: u8,
    /// Lossy sets of the words that all headers have, and that any has.
    pub common_words: u64,
    pub words: u64,
}

impl Origin {
    pub fn of(message: &Message<'_>) -> Self {
        let origins = message.uses.iter().map(|used| Self {
            levels: used.level.map_or(0, |level| 1 << level as u8),
            common_words: used.header_words,
            words: used.header_words,
        });
        origins.reduce(Self::join).expect("a message has an entry")
    }

    fn join(self, other: Self) -> Self {
        Self {
            levels: self.levels | other.levels,
            common_words: self.common_words & other.common_words,
            words: self.words | other.words,
        }
    }

    /// Whether all levels are warnings or worse, and there are some.
    pub fn is_severe(self) -> bool {
        self.levels != 0 && self.levels.trailing_zeros() >= Level::Warning as u32
    }
}

pub(super) struct Frame {
    pub items: Vec<Item>,
    pub origin: Origin,
    pub members: Vec<Member>,
    /// How many frames were merged into it.
    pub size: usize,
    /// Whether the next round of merging could find it a partner.
    pub is_open: bool,
}

impl Frame {
    pub fn symbols(&self) -> impl DoubleEndedIterator<Item = SymbolId> + Clone {
        self.items.iter().map(|item| item.symbol)
    }

    pub fn anchors(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| !item.is_value())
    }

    /// Takes on `items`, whose anchors are those of its own at the places that `stay`.
    pub fn widen(
        &mut self,
        items: Vec<Item>,
        stay: impl Fn(usize) -> bool,
        vocabulary: &mut Vocabulary<'_>,
    ) {
        let mut stays = Vec::with_capacity(self.items.len());
        for (at, anchor) in self
            .items
            .iter()
            .enumerate()
            .filter(|(_, item)| !item.is_value())
        {
            stays.push(stay(at));
            vocabulary[anchor.symbol].given_up += usize::from(!stay(at));
        }
        for member in &mut self.members {
            let mut stays = stays.iter();
            member.anchors.retain(|_| stays.next() == Some(&true));
        }
        self.items = items;
    }

    fn order(&self, other: &Self) -> Ordering {
        self.symbols().cmp(other.symbols())
    }

    fn absorb(&mut self, other: &mut Self) {
        let size = self.size + other.size;
        for (ours, theirs) in self.items.iter_mut().zip(&other.items) {
            ours.held |= theirs.held;
            ours.fillers = ours.fillers.saturating_add(theirs.fillers);
            if ours.first_word != theirs.first_word {
                ours.first_word = 2;
            }
            let sum = usize::from(ours.grade) * self.size + usize::from(theirs.grade) * other.size;
            ours.grade = (sum / size) as u8;
        }
        (self.size, self.origin) = (size, self.origin.join(other.origin));
        self.is_open |= other.is_open;
        self.members.append(&mut other.members);
    }
}

pub(super) fn frames<'a>(messages: &[Message<'a>], vocabulary: &mut Vocabulary<'a>) -> Vec<Frame> {
    let frame = |(number, message): (usize, &Message<'a>)| {
        let is_number = |atom| message.is_number(atom);
        let items = items(&message.atoms, Groups::Whole, is_number, vocabulary);
        let anchors = items.iter().filter(|item| !item.is_value());
        Frame {
            members: vec![Member {
                message: number,
                anchors: anchors.map(|item| item.start).collect(),
            }],
            items,
            origin: Origin::of(message),
            size: 1,
            is_open: true,
        }
    };
    let mut frames = messages.iter().enumerate().map(frame).collect();
    unite(&mut frames);
    frames.iter_mut().for_each(|frame| frame.size = 1);
    frames
}

/// Sorts `frames` by their symbols, and makes one of those with the same.
pub(super) fn unite(frames: &mut Vec<Frame>) {
    frames.sort_by(Frame::order);
    frames.dedup_by(|other, kept| {
        let is_same = other.order(kept).is_eq();
        if is_same {
            kept.absorb(other);
        }
        is_same
    });
}
