//! The header: what precedes the message, such as time, level, host and component.
//!
//! A line's time or level, or else a leading number or `program[7]:`, *anchors* its header. What
//! else belongs to it is learned for each family of lines with a like anchor, by the fitted score.

mod discover;
mod endings;
mod features;
mod fields;
mod format;
mod layout;
mod lead;
mod line;
mod outline;
mod segments;
mod steps;

use std::ops::Range;

use line::Anchored;
use segments::level_of;
use tellset_text::grammar::Level;
use tellset_text::lex::form::{Atom, Tag};
use tellset_text::records::HeaderFormat;

pub use layout::{Family, HeaderLayout, Machine, Step};
pub use outline::Outline;
pub use segments::{Class, word_class};

/// Names, with the atoms of each value.
type Fields = Vec<(String, Range<usize>)>;

/// The discovered rules that split a record into header and message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// In the order of their families. Empty if the log has no headers.
    pub layouts: Vec<HeaderLayout>,
}

/// A record's header fields, and where its message begins.
#[derive(Clone, Debug, Default)]
pub struct Split {
    /// Unique names, with the atoms of each value.
    pub fields: Fields,
    pub message: usize,
    /// How many atoms at the start are keys and values of a structured record.
    pub keyed: usize,
}

impl Split {
    /// The header's worst level or, without one, a level that the message begins with.
    pub fn level(&self, atoms: &[Atom<'_>]) -> Option<Level> {
        let named = self
            .fields
            .iter()
            .filter(|field| field.0.starts_with("level"))
            .filter_map(|field| Level::of(atoms.get(field.1.start)?.text))
            .max();
        named.or_else(|| {
            let start = &atoms[self.message..];
            let at = (0..start.len().min(8)).find(|&at| {
                start[at].tag == Tag::Signal
                    && (at == 0 || start.get(at + 1).is_some_and(|next| next.is_punct(b":")))
            })?;
            level_of(&start[at]).filter(|level| *level >= Level::Warning)
        })
    }
}

/// How many atoms at the start are header keys and their values.
fn keyed_len(atoms: &[Atom<'_>]) -> usize {
    2 * atoms
        .as_chunks::<2>()
        .0
        .iter()
        .take_while(|pair| pair[0].tag == Tag::HeaderKey)
        .count()
}

impl Header {
    /// Splits a record, by the user's `format` if there is one.
    pub fn split(&self, format: Option<&HeaderFormat>, atoms: &[Atom<'_>]) -> Split {
        let keyed = keyed_len(atoms);
        let name = |key: usize| bstr::ByteSlice::to_str_lossy(atoms[key].text).into_owned();
        let mut split = Split {
            fields: (0..keyed)
                .step_by(2)
                .map(|key| (name(key), key + 1..key + 2))
                .collect(),
            message: keyed,
            keyed,
        };
        let text = &atoms[keyed..];
        let (fields, length) = match format {
            Some(format) => format::split(format, text),
            None => self.split_text(text),
        }
        .unwrap_or_default();
        split.fields.extend(
            fields
                .into_iter()
                .map(|(name, range)| (name, range.start + keyed..range.end + keyed)),
        );
        split.message += length;
        tellset_text::grammar::names::make_unique(
            split.fields.iter_mut().map(|field| &mut field.0),
        );
        split
    }

    fn split_text(&self, atoms: &[Atom<'_>]) -> Option<(Fields, usize)> {
        self.layouts.first()?;
        let mut line = Anchored::new(atoms)?;
        let find = |family: &Family| {
            self.layouts
                .binary_search_by(|layout| layout.family.cmp(family))
                .ok()
        };
        let branch = Family {
            lead: std::mem::take(&mut line.lead),
            ..line.family.clone()
        };
        let number = find(&branch).or_else(|| find(&line.family))?;
        let layout = &self.layouts[number];
        line.take_level(layout.seeks_level);
        let steps = if line.has_level {
            &layout.after_level
        } else {
            &layout.without_level
        };
        line.follow(steps, atoms);
        let segments = &line.segments[..line.taken];
        let machine = layout.machine.map(|machine| match machine {
            Machine::Client => (0, "client"),
            Machine::Host => (line.family.place + 1, "host"),
        });
        let fields = fields::name(atoms, segments, &line.steps, machine);
        Some((fields, segments.last()?.atoms.end))
    }
}
