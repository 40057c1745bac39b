//! The values of slots that have only a few, such as a status. A new one may be news.
//!
//! No value is kept that is a secret or a person's, or that looks like an id or a measure.

use bstr::ByteSlice;
use tellset_text::grammar::{cues, names};
use tellset_text::lex::form::{self, Tag};
use tellset_text::scan::Line;

use super::sketch::Sketch;
use super::spans::{SlotSpan, is_secret};

/// A slot with more values is open.
pub const MOST_VALUES: usize = 24;
/// Longer values, and those with more digits, are ids, measures or free text.
const LONGEST: usize = 23;
const MOST_DIGITS: usize = 5;

/// A slot that has had few values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub slot: u16,
    /// If the slot holds an object, the key of the member that is counted, as in `"status":`.
    pub member: Option<Box<[u8]>>,
    pub values: Sketch,
}

/// Those slots of one form that have had few values, in order. The others have had many.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choices(pub Vec<Choice>);

impl Choices {
    /// Those of the first record of `form`.
    pub fn of(form: &[u8], spans: &[SlotSpan], line: &Line<'_>) -> Self {
        let open = |((slot, found), label): ((u16, &SlotSpan), _)| {
            let mut choice = Choice {
                slot,
                member: outcome_key(line.slice(found.span)),
                values: Sketch::default(),
            };
            (found.span.end > 0 && choice.insert(label, found, line)).then_some(choice)
        };
        let mut choices = Vec::from_iter((0..).zip(spans).zip(labels(form)).filter_map(open));
        choices.shrink_to_fit();
        Self(choices)
    }

    /// Counts the values of a further record.
    #[inline]
    pub fn add(&mut self, form: &[u8], spans: &[SlotSpan], line: &Line<'_>) {
        self.0.retain_mut(|choice| {
            let (slot, found) = (usize::from(choice.slot), &spans[usize::from(choice.slot)]);
            let value = choice.value(found, line);
            choice.values.count(value, 1)
                || choice.insert(labels(form).nth(slot).flatten(), found, line)
        });
    }

    pub fn get(&self, slot: usize) -> Option<&Choice> {
        self.0
            .iter()
            .find(|choice| usize::from(choice.slot) == slot)
    }

    pub fn join(&mut self, other: &Self) {
        self.0.retain_mut(|choice| {
            let twin = other
                .get(choice.slot.into())
                .filter(|twin| twin.member == choice.member);
            twin.is_some_and(|twin| {
                choice.values.join(&twin.values);
                choice.values.counters().len() <= MOST_VALUES
            })
        });
    }

    /// Those of the slots that `sources` name, under their new numbers.
    pub fn select(&self, sources: &[Option<usize>]) -> Self {
        let moved = |(slot, source): (u16, &Option<usize>)| {
            Some(Choice {
                slot,
                ..self.get((*source)?)?.clone()
            })
        };
        Self((0..).zip(sources).filter_map(moved).collect())
    }

    /// About how many bytes they take.
    pub fn bytes(&self) -> usize {
        let each =
            |choice: &Choice| size_of::<Choice>() + size_of_val(choice.values.counters()) * 3 / 2;
        self.0.iter().map(each).sum()
    }
}

impl Choice {
    #[inline]
    fn value<'a>(&self, found: &SlotSpan, line: &Line<'a>) -> &'a [u8] {
        let whole = line.slice(found.span);
        self.member.as_ref().map_or(whole, |key| member(whole, key))
    }

    /// Keeps the line's value, which is new and follows the word `label`, or says that it may not.
    fn insert(&mut self, label: Option<&[u8]>, found: &SlotSpan, line: &Line<'_>) -> bool {
        let value = self.value(found, line);
        let is_personal = || {
            label.is_some_and(|word| {
                is_named(&names::identifier(word), cues::NAMING | cues::PERSONAL)
            })
        };
        let fits = self.values.counters().len() < MOST_VALUES
            && is_short(value)
            && (self.member.is_some()
                || label.is_some_and(names_outcome)
                || may_be_choice(value) && !is_personal())
            && !is_secret(line, found.span);
        if fits {
            self.values.insert(value, 1);
        }
        fits
    }
}

/// Whether `value` is short enough to be one of a few.
pub fn is_short(value: &[u8]) -> bool {
    value.len() <= LONGEST
        && value.iter().filter(|byte| byte.is_ascii_digit()).count() <= MOST_DIGITS
}

/// For each slot of `form`, the last word or key since the slot before it.
fn labels(form: &[u8]) -> impl Iterator<Item = Option<&[u8]>> {
    let mut label = None;
    form::atoms(form).filter_map(move |atom| {
        if atom.tag.is_word() || matches!(atom.tag, Tag::Key | Tag::HeaderKey) {
            label = Some(atom.text);
        }
        atom.tag.is_slot().then(|| label.take())
    })
}

/// The first key in the JSON `object` that names an outcome, with its quotes and colon.
fn outcome_key(object: &[u8]) -> Option<Box<[u8]>> {
    let mut pieces = object.strip_prefix(b"{")?.split_str("\":");
    let key = pieces.find_map(|piece| {
        let (_, key) = piece.rsplit_once_str("\"")?;
        names_outcome(key).then_some(key)
    })?;
    Some([b"\"", key, b"\":"].concat().into())
}

/// The plain value after `key` in `object`, or nothing.
fn member<'a>(object: &'a [u8], key: &[u8]) -> &'a [u8] {
    let (_, rest) = object.split_once_str(key).unwrap_or_default();
    let value = &rest[..rest.find_byteset(b",}").unwrap_or(rest.len())];
    value.trim_with(|c| c == '"' || c == ' ')
}

/// Whether a key or a word, such as `exitCode`, says that an outcome follows.
fn names_outcome(word: &[u8]) -> bool {
    is_named(&names::identifier(word), cues::OUTCOME)
}

/// Whether a word of the name `field` has any of `flags`.
pub fn is_named(field: &str, flags: u32) -> bool {
    field
        .split('_')
        .any(|word| cues::is(word.as_bytes(), flags))
}

/// Whether `value` looks like one of an enumeration: words, or a code of three digits.
pub fn may_be_choice(value: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || b"_- ".contains(byte);
    matches!(value, [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9']) || value.iter().all(is_letter)
}
