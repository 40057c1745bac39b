//! Finds the exceptions and causes that stack traces name, and those that are new.
//!
//! The frames of a trace are passed over: they change with every release.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::cues::{self, EXCEPTION_ENDS, TRACE_STARTS};
use crate::lex::rewrite;
use crate::to_text;

/// A statement with more kinds of exceptions, or one with more wordings, has free text there.
const MOST_NAMES: usize = 64;
const MOST_WORDINGS: usize = 16;
/// How much of a line is looked at and shown.
const LONGEST: usize = 240;
const LEAD_IN: &[u8] = b"Caused by";

/// An exception or a cause that the earlier records of a statement never had.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NewCause {
    /// One of its lines, as in `OSError: disk full`.
    pub cause: String,
    /// How many later records have it.
    pub records: u64,
}

/// The plain words of an exception's message, without its values.
type Wording = BTreeSet<Vec<u8>>;

#[derive(Clone)]
struct Sightings {
    count: u64,
    /// The least line, so that the order of the records does not matter.
    example: Vec<u8>,
}

impl Sightings {
    fn add(&mut self, count: u64, example: &[u8]) {
        self.count += count;
        if example < &self.example[..] {
            example.clone_into(&mut self.example);
        }
    }

    fn of(example: &[u8]) -> Self {
        let example = example.to_owned();
        Self { count: 0, example }
    }
}

/// All causes with one name.
#[derive(Clone)]
struct Named {
    all: Sightings,
    /// `None` once there are too many.
    wordings: Option<BTreeMap<Wording, Sightings>>,
}

/// Causes by the name of their exception, which is empty for one that has none.
#[derive(Clone, Default)]
pub(super) struct Causes {
    names: BTreeMap<Vec<u8>, Named>,
    has_more: bool,
}

impl Named {
    fn add_wording(&mut self, wording: Wording, count: u64, example: &[u8]) {
        if let Some(wordings) = &mut self.wordings {
            let known = wordings.entry(wording);
            (known.or_insert_with(|| Sightings::of(example))).add(count, example);
        }
        self.wordings.take_if(|all| all.len() > MOST_WORDINGS);
    }

    /// Whether `wording` tells something else than all of these do, and not just another name.
    fn lacks(&self, wording: &Wording) -> bool {
        let Some(known) = &self.wordings else {
            return false;
        };
        let is_near = |old: &Wording| {
            let is_failure = |word: &Vec<u8>| cues::is(word, cues::FAILURE);
            2 * old.intersection(wording).count() >= old.len().min(wording.len())
                && !wording.difference(old).any(is_failure)
                || old.len().max(wording.len()) == 1
        };
        !known.keys().any(is_near)
    }
}

impl Causes {
    fn add(&mut self, name: &[u8], count: u64, example: &[u8]) -> Option<&mut Named> {
        if !self.names.contains_key(name) {
            if self.names.len() == MOST_NAMES {
                self.has_more = true;
                return None;
            }
            let (all, wordings) = (Sightings::of(example), Some(BTreeMap::new()));
            self.names.insert(name.to_owned(), Named { all, wordings });
        }
        let named = self.names.get_mut(name)?;
        named.all.add(count, example);
        Some(named)
    }

    pub fn join(&mut self, other: &Self) {
        self.has_more |= other.has_more;
        for (name, theirs) in &other.names {
            if let Some(ours) = self.add(name, theirs.all.count, &theirs.all.example) {
                ours.wordings.take_if(|_| theirs.wordings.is_none());
                for (wording, seen) in theirs.wordings.iter().flatten() {
                    ours.add_wording(wording.clone(), seen.count, &seen.example);
                }
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let lines = |named: &Named| 1 + named.wordings.as_ref().map_or(0, BTreeMap::len);
        4 * LONGEST * self.names.values().map(lines).sum::<usize>()
    }

    /// The causes that `earlier` lacks, the most common first.
    pub fn beyond(&self, earlier: &Self) -> Vec<NewCause> {
        let mut found = Vec::new();
        for (name, named) in &self.names {
            match earlier.names.get(name) {
                None => found.extend(Some(&named.all).filter(|_| !earlier.has_more)),
                Some(known) => {
                    let wordings = named.wordings.iter().flatten();
                    found.extend(wordings.filter_map(|(w, seen)| known.lacks(w).then_some(seen)));
                }
            }
        }
        found.sort_by_key(|seen| std::cmp::Reverse(seen.count));
        let shown = |seen: &Sightings| NewCause {
            cause: to_text(&seen.example).into_owned(),
            records: seen.count,
        };
        found.into_iter().map(shown).collect()
    }
}

/// Reads the continuation lines of one record after another.
#[derive(Default)]
pub(super) struct Trace {
    /// Whether a line has announced a stack trace.
    has_started: bool,
    follows_indented: bool,
    /// Whether a lone `Caused by:` has announced the indented lines to come.
    lists_causes: bool,
    /// The names that this record has had. A trace may repeat them.
    names: Vec<Vec<u8>>,
}

impl Trace {
    #[inline]
    pub fn restart(&mut self) {
        (self.has_started, self.follows_indented, self.lists_causes) = (false, false, false);
        self.names.clear();
    }

    /// Reads the value of a structured record that holds a whole trace.
    pub fn read_escaped(&mut self, escaped: &[u8], causes: &mut Causes) {
        for line in rewrite::unescape(escaped).lines() {
            self.read_plain(line, causes);
        }
    }

    /// Reads a line as it was written.
    pub fn read(&mut self, raw: &[u8], causes: &mut Causes) {
        self.read_plain(&rewrite::without_colours(&unwrapped(raw)), causes);
    }

    fn read_plain(&mut self, line: &[u8], causes: &mut Causes) {
        let Some((name, line)) = self.cause(line) else {
            return;
        };
        let is_first = !self.names.iter().any(|known| known == name);
        if let Some(named) = causes.add(name, is_first.into(), line) {
            self.names.extend(is_first.then(|| name.to_owned()));
            if named.wordings.is_some() {
                named.add_wording(wording(&line[name.len()..]), 1, line);
            }
        }
    }

    /// If `line` tells a cause, the name of its exception and the line from there on.
    fn cause<'a>(&mut self, line: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        let is_indented = matches!(line.first()?, b' ' | b'\t');
        let ends_frames =
            std::mem::replace(&mut self.follows_indented, is_indented) && !is_indented;
        self.lists_causes &= is_indented;
        let text = beginning(&line[line.iter().position(u8::is_ascii_alphabetic)?..]);
        self.has_started |= !is_indented && TRACE_STARTS.iter().any(|s| text.starts_with_str(s));
        if let Some(rest) = text.strip_prefix(LEAD_IN) {
            let rest = rest.strip_prefix(b":").unwrap_or(rest).trim_ascii_start();
            self.lists_causes = rest.is_empty();
            return (!rest.is_empty()).then(|| (exception(rest).unwrap_or_default(), rest));
        }
        let (word, after) = text.split_at(name_len(text));
        let labelled = after.strip_prefix(b": ").or(after.strip_prefix(b"]: "));
        // A label such as `Suppressed: ` may stand before the exception.
        let named = |text| Some((exception(text)?, text));
        named(text).or_else(|| named(labelled?)).or_else(|| {
            // The line after the frames may name a type of any spelling.
            let is_last = self.has_started && ends_frames && labelled.is_some();
            (is_last || self.lists_causes).then_some((if is_last { word } else { &[] }, text))
        })
    }
}

/// At most [`LONGEST`] bytes of `text`, ending with a whole character.
fn beginning(text: &[u8]) -> &[u8] {
    let is_boundary = |at: &usize| text.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let end = (0..=LONGEST.min(text.len())).rfind(is_boundary);
    text[..end.unwrap_or(0)].trim_ascii_end()
}

fn name_len(text: &[u8]) -> usize {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'$');
    text.iter().take_while(is_part).count()
}

/// The name of the exception that `text` begins with, as in `OSError: …` or `a.b.Conflict: …`.
fn exception(text: &[u8]) -> Option<&[u8]> {
    let (name, after) = text.split_at(name_len(text));
    let has_message = after.starts_with(b": ");
    let is_bare = matches!(after, [] | [b':'] | [b' ', b'(' | b'[', ..]);
    let is_qualified = || {
        let last = name.rsplit_once_str(".");
        last.is_some_and(|(_, last)| matches!(last, [b'A'..=b'Z', b'a'..=b'z', ..]))
    };
    let has_ending = || EXCEPTION_ENDS.iter().any(|end| name.ends_with_str(end));
    (has_message && is_qualified() || (has_message || is_bare) && has_ending()).then_some(name)
}

/// The plain words of `message` outside quotes and brackets.
fn wording(message: &[u8]) -> Wording {
    let mut closer = None;
    let plain = |token: &[u8]| {
        let core = token.trim_end_with(|c| matches!(c, '.' | ',' | ':' | ';' | '!' | '?'));
        closer = closer.or(match core.first()? {
            b'(' => Some(b')'),
            b'[' => Some(b']'),
            b'{' => Some(b'}'),
            quote @ (b'"' | b'\'' | b'`') => Some(*quote),
            _ => None,
        });
        let is_outside = closer.is_none();
        closer.take_if(|closer| core.last() == Some(closer));
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'\'' || *byte > 127;
        (is_outside && core.iter().all(is_letter)).then(|| core.to_ascii_lowercase())
    };
    message.fields().filter_map(plain).collect()
}

/// The line that a collector has wrapped in `raw`, or else `raw`.
fn unwrapped(raw: &[u8]) -> Cow<'_, [u8]> {
    #[derive(Deserialize)]
    struct Wrapper {
        #[serde(alias = "MESSAGE")]
        log: String,
    }
    match raw.first() {
        Some(b'{') => serde_json::from_slice(raw)
            .map_or(raw.into(), |Wrapper { log }| log.into_bytes().into()),
        Some(b'0'..=b'9') => match raw.splitn_str(4, " ").collect::<Vec<_>>()[..] {
            [_, stream, _, line] if cues::is(stream, cues::STREAM) => line.into(),
            _ => raw.into(),
        },
        _ => raw.into(),
    }
}
