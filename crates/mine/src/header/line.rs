//! The start of one line, and how much of it the header has taken.

use tellset_text::lex::form::{Atom, Tag};

use super::outline::Outline;
use super::segments::{self, Class, Segment};
use super::{Family, Step, lead};

/// An anchor is among this many first segments, and a level among this many after it.
pub(super) const REACH: usize = 8;

/// The first of `segments` that `is_goal` accepts, unless a sentence or a quote comes first.
pub(super) fn seek(
    segments: &[Segment],
    reach: usize,
    is_goal: impl Fn(&Segment) -> bool,
) -> Option<usize> {
    for (at, segment) in segments.iter().take(reach).enumerate() {
        if is_goal(segment) {
            return Some(at);
        }
        if segment.class == Class::Quoted
            || segment.class == Class::Lower && at > 0 && segments[at - 1].class == Class::Lower
        {
            return None;
        }
    }
    None
}

/// A line with an anchor.
#[derive(Clone)]
pub(super) struct Anchored {
    pub segments: Vec<Segment>,
    pub family: Family,
    /// Its own, whatever that of its family.
    pub lead: String,
    /// How many segments belong to the header so far.
    pub taken: usize,
    pub has_level: bool,
    /// The step that took each segment past the anchor and the level.
    pub steps: Vec<(usize, Step)>,
}

impl Anchored {
    pub fn new(atoms: &[Atom<'_>]) -> Option<Self> {
        let segments = segments::segments(atoms);
        let is_count = |first: &Segment| {
            first.class == Class::Value && first.atoms.len() == 1 || first.is_lone_value
        };
        let is_weak_anchor = |first: &Segment| {
            is_count(first) || first.class == Class::MaybeLevel && atoms[0].text.len() > 1
        };
        // `1767348001:` and `program[7]:`
        let label = segments
            .first()
            .and_then(|first| match &atoms[first.atoms.clone()] {
                [value, colon] if value.tag == Tag::Value && colon.is_punct(b":") => Some("N:"),
                [name, open, value, _, colon]
                    if name.tag == Tag::Word
                        && open.tag == Tag::Open
                        && open.text == b"["
                        && value.tag == Tag::Value
                        && colon.is_punct(b":") =>
                {
                    Some("[N]:")
                }
                _ => None,
            });
        let place = seek(&segments, REACH, |segment| {
            matches!(segment.class, Class::Time | Class::Level)
        })
        .or_else(|| {
            (label.is_some() || segments.first().is_some_and(is_weak_anchor)).then_some(0)
        })?;
        let anchor = &segments[place];
        // After a word, a level is part of a sentence: `mount ERROR`.
        if anchor.class == Class::Level
            && segments[..place]
                .iter()
                .any(|segment| segment.class == Class::Lower)
        {
            return None;
        }
        let time = atoms[anchor.atoms.clone()]
            .iter()
            .find(|atom| atom.tag == Tag::Time);
        let mut notation = String::from_utf8_lossy(time.map_or(b"", |time| time.text)).into_owned();
        notation
            .extend((time.is_some() && atoms[anchor.atoms.start].tag == Tag::Open).then_some('['));
        notation.extend(label.filter(|_| !matches!(anchor.class, Class::Time | Class::Level)));
        let family = Family {
            place,
            class: anchor.class,
            notation,
            lead: String::new(),
        };
        let has_level = anchor.has_level
            || anchor.class == Class::MaybeLevel
            || place > 0 && segments[place - 1].class == Class::MaybeLevel;
        let lead = lead::of(&segments[place..], atoms);
        Some(Self {
            lead,
            segments,
            family,
            taken: place + 1,
            has_level,
            steps: Vec::new(),
        })
    }

    /// Whether its anchor could as well begin a message: a level in lower case, or a number, such as
    /// seconds since some start or a process id.
    pub fn is_doubtful(&self) -> bool {
        !matches!(self.family.class, Class::Time | Class::Level)
    }

    pub fn rest(&self) -> &[Segment] {
        &self.segments[self.taken..]
    }

    /// How many segments lead to the level and include it.
    pub fn distance_to_level(&self) -> Option<usize> {
        let at =
            seek(self.rest(), REACH, |segment| segment.has_level).filter(|_| !self.has_level)?;
        (at + 1 < self.rest().len()).then_some(at + 1)
    }

    /// Extends the header to the level, if that is near or `seeks_level` holds.
    pub fn take_level(&mut self, seeks_level: bool) {
        let is_filler = |segment: &Segment| {
            matches!(segment.class, Class::Separator | Class::Pipe | Class::Group)
        };
        if let Some(distance) = self.distance_to_level()
            && (seeks_level || self.rest()[..distance - 1].iter().all(is_filler))
        {
            self.taken += distance;
            self.has_level = true;
        }
    }

    /// How many segments `step` would take.
    fn reach_of(&self, step: Step, atoms: &[Atom<'_>]) -> Option<usize> {
        let rest = self.rest();
        let has =
            |outline, segment: &Segment| Outline::of(&atoms[segment.atoms.clone()]) == outline;
        let class = rest.first()?.class;
        match step {
            Step::Segment(wanted) => [class, rest[0].plain_class].contains(&wanted).then_some(1),
            Step::Level => matches!(class, Class::Level | Class::MaybeLevel).then_some(1),
            Step::Host => (!rest[0].ends_label && rest.len() > 1).then_some(1),
            Step::Process => rest[0].is_lone_value.then_some(1),
            Step::Any | Step::LevelColumn => Some(1),
            Step::Maybe => None,
            Step::Outline(outline) => has(outline, &rest[0]).then_some(1),
            Step::Through(outline) => {
                let mut near = rest.iter().take(Step::THROUGH);
                near.position(|segment| has(outline, segment))
                    .map(|at| at + 1)
            }
            Step::Label => {
                seek(rest, 3, |segment| segment.ends_label && !segment.is_scope).map(|at| at + 1)
            }
            Step::Column => seek(rest, 4, |segment| segment.class == Class::Pipe).map(|at| at + 1),
        }
    }

    /// The same, if that leaves a message.
    pub fn reach_before_end(&self, step: Step, atoms: &[Atom<'_>]) -> Option<usize> {
        self.reach_of(step, atoms)
            .filter(|&reach| reach < self.rest().len())
    }

    /// Takes `steps` until one that is not optional does not fit. Returns whether it came to the end.
    pub fn follow(&mut self, steps: &[Step], atoms: &[Atom<'_>]) -> bool {
        let mut is_optional = false;
        for &step in steps {
            let reach = match is_optional {
                true => self.reach_before_end(step, atoms),
                false => self.reach_of(step, atoms),
            };
            match reach {
                Some(reach) => {
                    self.steps.push((self.taken, step));
                    self.has_level |= matches!(step, Step::Level | Step::LevelColumn);
                    self.taken += reach;
                }
                None if is_optional || step == Step::Maybe => {}
                None => return false,
            }
            is_optional = step == Step::Maybe;
        }
        true
    }
}
