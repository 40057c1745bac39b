//! The header: what precedes the message, such as time, level, host and component.
//!
//! A line's time or level, or else a leading number, *anchors* its header. What else belongs to it is learned for each family
//! of lines with a like anchor: a piece joins when nearly all statements have its like there.

mod discover;
mod fields;
mod format;
mod lead;
mod pieces;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Level;
use crate::form::{Atom, Tag};
pub(crate) use format::HeaderFormat;
pub(crate) use pieces::word_class;
use pieces::{Class, Piece, level_of};

/// An anchor is among this many first pieces, and a level among this many after it.
const REACH: usize = 8;

/// Names, with the atoms of each value.
type Fields = Vec<(String, Range<usize>)>;

/// Lines whose headers begin alike.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Family {
    /// Which piece the anchor is.
    place: usize,
    class: Class,
    /// How the time is written, and whether in brackets.
    notation: String,
    /// If not empty, the family is only those lines that go on in this way: see [`lead`].
    #[serde(default, skip_serializing_if = "String::is_empty")]
    lead: String,
}

/// One more part of a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    Piece(Class),
    Level,
    Host,
    /// One value in brackets, such as a process id.
    Process,
    /// Any piece. It stands where later pieces show that the header goes on.
    Any,
    /// A few pieces, up to one that ends a label.
    Label,
    /// A few pieces, up to a `|`.
    Column,
}

/// The header of one family, past its anchor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Layout {
    family: Family,
    /// Whether the header runs to a level even if that is several pieces on.
    seeks_level: bool,
    after_level: Vec<Step>,
    without_level: Vec<Step>,
    /// What the one piece is that no step takes and that its look does not name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    machine: Option<Machine>,
}

/// A piece of a header that names a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Machine {
    /// The first piece is an address, as in an access log.
    Client,
    /// The piece after the anchor is a host, as in a line that syslog has relayed.
    Host,
}

/// The discovered rules that split a record into header and message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Header {
    /// In the order of their families. Empty if the log has no headers.
    layouts: Vec<Layout>,
}

/// A record's header fields, and where its message begins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Split {
    /// Unique names, with the atoms of each value.
    pub fields: Fields,
    pub message: usize,
    /// How many atoms at the start are keys and values of a structured record.
    pub keyed: usize,
    /// Which of the discovered layouts it has. Those of one program mostly share one.
    pub layout: Option<usize>,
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
        .chunks_exact(2)
        .take_while(|pair| pair[0].tag == Tag::HeaderKey)
        .count()
}

/// The first of `pieces` that `is_goal` accepts, unless a sentence or a quote comes first.
fn seek(pieces: &[Piece], reach: usize, is_goal: impl Fn(&Piece) -> bool) -> Option<usize> {
    for (at, piece) in pieces.iter().take(reach).enumerate() {
        if is_goal(piece) {
            return Some(at);
        }
        if piece.class == Class::Quoted
            || piece.class == Class::Lower && at > 0 && pieces[at - 1].class == Class::Lower
        {
            return None;
        }
    }
    None
}

/// A line with an anchor.
#[derive(Clone)]
struct Anchored {
    pieces: Vec<Piece>,
    family: Family,
    /// Its own, whatever that of its family.
    lead: String,
    /// How many pieces belong to the header so far.
    taken: usize,
    has_level: bool,
    /// Whether it starts with an IP address. Only discovery knows.
    starts_with_ip: bool,
    /// The step that took each piece past the anchor and the level.
    steps: Vec<(usize, Step)>,
}

impl Anchored {
    fn new(atoms: &[Atom<'_>]) -> Option<Self> {
        let pieces = pieces::pieces(atoms);
        let is_count = |first: &Piece| {
            first.class == Class::Value && first.atoms.len() == 1 || first.is_lone_value
        };
        let place = seek(&pieces, REACH, |piece| {
            matches!(piece.class, Class::Time | Class::Level)
        })
        .or_else(|| pieces.first().is_some_and(is_count).then_some(0))?;
        let anchor = &pieces[place];
        // After a word, a level is part of a sentence: `mount ERROR`.
        if anchor.class == Class::Level
            && pieces[..place]
                .iter()
                .any(|piece| piece.class == Class::Lower)
        {
            return None;
        }
        let time = atoms[anchor.atoms.clone()]
            .iter()
            .find(|atom| atom.tag == Tag::Time);
        let mut notation = String::from_utf8_lossy(time.map_or(b"", |time| time.text)).into_owned();
        notation
            .extend((time.is_some() && atoms[anchor.atoms.start].tag == Tag::Open).then_some('['));
        let family = Family {
            place,
            class: anchor.class,
            notation,
            lead: String::new(),
        };
        let has_level =
            anchor.has_level || place > 0 && pieces[place - 1].class == Class::MaybeLevel;
        let lead = lead::of(&pieces[place..], atoms);
        Some(Self {
            lead,
            pieces,
            family,
            taken: place + 1,
            has_level,
            starts_with_ip: false,
            steps: Vec::new(),
        })
    }

    /// Whether its anchor is a bare number: seconds since some start, or a serial number.
    fn is_counted(&self) -> bool {
        !matches!(self.family.class, Class::Time | Class::Level)
    }

    fn rest(&self) -> &[Piece] {
        &self.pieces[self.taken..]
    }

    /// How many pieces lead to the level and include it.
    fn distance_to_level(&self) -> Option<usize> {
        let at = seek(self.rest(), REACH, |piece| piece.has_level).filter(|_| !self.has_level)?;
        (at + 1 < self.rest().len()).then_some(at + 1)
    }

    /// Extends the header to the level, if that is near or `seeks_level` holds.
    fn take_level(&mut self, seeks_level: bool) {
        let is_filler =
            |piece: &Piece| matches!(piece.class, Class::Separator | Class::Pipe | Class::Group);
        if let Some(distance) = self.distance_to_level()
            && (seeks_level || self.rest()[..distance - 1].iter().all(is_filler))
        {
            self.taken += distance;
            self.has_level = true;
        }
    }

    /// How many pieces `step` would take.
    fn reach_of(&self, step: Step) -> Option<usize> {
        let rest = self.rest();
        let class = rest.first()?.class;
        match step {
            Step::Piece(wanted) => (class == wanted).then_some(1),
            Step::Level => matches!(class, Class::Level | Class::MaybeLevel).then_some(1),
            Step::Host => (!rest[0].ends_label && rest.len() > 1).then_some(1),
            Step::Process => rest[0].is_lone_value.then_some(1),
            Step::Any => Some(1),
            Step::Label => {
                seek(rest, 3, |piece| piece.ends_label && !piece.is_scope).map(|at| at + 1)
            }
            Step::Column => seek(rest, 4, |piece| piece.class == Class::Pipe).map(|at| at + 1),
        }
    }

    fn take(&mut self, step: Step) -> bool {
        let Some(reach) = self.reach_of(step) else {
            return false;
        };
        self.steps.push((self.taken, step));
        self.has_level |= step == Step::Level;
        self.taken += reach;
        true
    }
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
            layout: None,
        };
        let text = &atoms[keyed..];
        let (fields, length) = match format {
            Some(format) => format.split(text),
            None => self.split_text(text).map(|(layout, found)| {
                split.layout = Some(layout);
                found
            }),
        }
        .unwrap_or_default();
        split.fields.extend(
            fields
                .into_iter()
                .map(|(name, range)| (name, range.start + keyed..range.end + keyed)),
        );
        split.message += length;
        crate::naming::make_unique(split.fields.iter_mut().map(|field| &mut field.0));
        split
    }

    fn split_text(&self, atoms: &[Atom<'_>]) -> Option<(usize, (Fields, usize))> {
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
        for &step in if line.has_level {
            &layout.after_level
        } else {
            &layout.without_level
        } {
            if !line.take(step) {
                break;
            }
        }
        let pieces = &line.pieces[..line.taken];
        let machine = layout.machine.map(|machine| match machine {
            Machine::Client => (0, "client"),
            Machine::Host => (line.family.place + 1, "host"),
        });
        let fields = fields::name(atoms, pieces, &line.steps, machine);
        Some((number, (fields, pieces.last()?.atoms.end)))
    }
}
