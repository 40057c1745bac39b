//! What the records of one form have held, beyond what the summary keeps.

use bstr::ByteSlice;

use super::causes::Causes;
use super::values::{self, Values};
use crate::cues;
use crate::form::{self, Tag};
use crate::lex::Lexer;
use crate::scan::Line;
use crate::summary::slots::Hole;

/// A longer value with escaped line breaks may be a whole stack trace.
const SHORTEST_TRACE: usize = 40;

pub(super) struct Slot {
    pub number: u16,
    /// If the slot holds an object, the key of the member that is counted, as in `"status":`.
    key: Option<Box<[u8]>>,
    pub values: Values,
}

/// The first key in the JSON `object` that names an outcome, with its quotes and colon.
fn outcome_key(object: &[u8]) -> Option<Box<[u8]>> {
    let mut pieces = object.strip_prefix(b"{")?.split_str("\":");
    let key = pieces.find_map(|piece| {
        let (_, key) = piece.rsplit_once_str("\"")?;
        values::names_outcome(key).then_some(key)
    })?;
    Some([b"\"", key, b"\":"].concat().into())
}

/// The plain value after `key` in `object`, or nothing.
fn member<'a>(object: &'a [u8], key: &[u8]) -> &'a [u8] {
    let (_, rest) = object.split_once_str(key).unwrap_or_default();
    let value = &rest[..rest.find_byteset(b",}").unwrap_or(rest.len())];
    value.trim_with(|c| c == '"' || c == ' ')
}

/// What the records of one form have held.
#[derive(Default)]
pub(super) struct Account {
    pub records: u64,
    /// The slots that have had few values. The others have had many.
    pub slots: Vec<Slot>,
    /// The slots that hold stack traces, as a field of a JSON record may.
    pub trace_slots: Vec<u16>,
    pub causes: Causes,
}

impl Account {
    /// Starts on the slots in which a new value could be news. Most numbers are in none of them.
    pub fn open(&mut self, holes: &[Hole], line: &Line<'_>, lexer: &Lexer) {
        let (mut labels, mut label) = (Vec::with_capacity(holes.len()), None);
        for atom in form::atoms(&lexer.form) {
            if atom.tag.is_slot() {
                labels.push(label.take());
            } else if atom.tag.is_word() || matches!(atom.tag, Tag::Key | Tag::HeaderKey) {
                label = Some(atom.text);
            }
        }
        for (number, hole) in (0..).zip(holes).filter(|(_, hole)| hole.span.end > 0) {
            let value = line.slice(hole.span);
            let (key, label) = (outcome_key(value), labels[usize::from(hole.place)]);
            let is_name = || label.is_some_and(|word| cues::is(word, cues::NAMING));
            if key.is_some()
                || values::may_be_choice(value) && !is_name()
                || label.is_some_and(values::names_outcome)
            {
                let values = Values::default();
                self.slots.push(Slot {
                    number,
                    key,
                    values,
                });
            } else if may_be_trace(value) {
                self.trace_slots.push(number);
            }
        }
        self.slots.shrink_to_fit();
    }

    #[inline]
    pub fn add(&mut self, holes: &[Hole], line: &Line<'_>) {
        self.records += 1;
        self.slots.retain_mut(|slot| {
            let whole = line.slice(holes[usize::from(slot.number)].span);
            let value = slot.key.as_ref().map_or(whole, |key| member(whole, key));
            let is_few = slot.values.add(value, 1);
            if !is_few && may_be_trace(whole) {
                self.trace_slots.push(slot.number);
            }
            is_few
        });
    }

    pub fn join(&mut self, other: Self) {
        if self.records == 0 {
            *self = other;
            return;
        }
        self.records += other.records;
        self.slots.retain_mut(|slot| {
            let is_twin = |twin: &&Slot| twin.number == slot.number && twin.key == slot.key;
            let twin = other.slots.iter().find(is_twin);
            twin.is_some_and(|twin| slot.values.join(&twin.values))
        });
        self.causes.join(&other.causes);
    }

    pub fn bytes(&self) -> usize {
        let values = self.slots.iter().map(|slot| slot.values.bytes());
        size_of::<Self>()
            + size_of_val(&self.slots[..])
            + values.sum::<usize>()
            + self.causes.bytes()
    }
}

fn may_be_trace(value: &[u8]) -> bool {
    value.len() > SHORTEST_TRACE && value.contains_str("\\n")
}
