//! Keeps the exceptions and causes of a statement's records, and tells those that are new.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use tellset_text::grammar::cues;
use tellset_text::grammar::secrets::Secrets;

/// How much of a line is looked at and kept.
pub const LONGEST: usize = 240;
/// A statement with more kinds of exceptions, or one with more wordings, has free text there.
const MOST_NAMES: usize = 64;
const MOST_WORDINGS: usize = 16;

/// The plain words of an exception's message, without its values.
pub type Wording = BTreeSet<Vec<u8>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sightings {
    pub count: u64,
    /// The least line, so that the order of the records does not matter.
    pub example: Vec<u8>,
}

impl Sightings {
    fn add(&mut self, count: u64, example: &[u8]) {
        self.count = self.count.saturating_add(count);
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    pub all: Sightings,
    /// `None` once there are too many.
    pub wordings: Option<BTreeMap<Wording, Sightings>>,
}

/// Causes by the name of their exception, which is empty for one that has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Causes {
    pub names: BTreeMap<Vec<u8>, Named>,
    /// Whether some exceptions were left out.
    pub has_more: bool,
}

impl Named {
    pub fn add_wording(&mut self, wording: Wording, count: u64, example: &[u8]) {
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
    /// Notes a `line` that begins with the exception `name`, in a record that has `had` others.
    pub fn note(&mut self, name: &[u8], line: &[u8], had: &mut Had) {
        let is_first = had.iter().all(|known| known.0 != name);
        let Some(named) = self.add(name, is_first.into(), line) else {
            return;
        };
        let line_if_wanted = named.wordings.as_ref().map(|_| line);
        let cause = (
            name.to_owned(),
            wording(name, line_if_wanted.unwrap_or_default()),
        );
        if !had.contains(&cause) {
            named.add_wording(cause.1.clone(), 1, line);
            had.push(cause);
        }
    }

    /// Counts `count` records with the exception `name`.
    pub fn add(&mut self, name: &[u8], count: u64, example: &[u8]) -> Option<&mut Named> {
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
    pub fn beyond(&self, earlier: &Self) -> Vec<&Sightings> {
        let mut found = Vec::new();
        for (name, named) in &self.names {
            match earlier.names.get(name) {
                None => found.extend((!earlier.has_more).then_some(&named.all)),
                Some(known) => {
                    let wordings = named.wordings.iter().flatten();
                    found.extend(wordings.filter_map(|(w, seen)| known.lacks(w).then_some(seen)));
                }
            }
        }
        found.sort_by_key(|seen| std::cmp::Reverse(seen.count));
        found
    }
}

/// The causes that one record has had so far. A trace may repeat them.
pub type Had = Vec<(Vec<u8>, Wording)>;

/// The wording of the `line` that begins with the exception `name`.
pub fn wording(name: &[u8], line: &[u8]) -> Wording {
    let masked = Secrets::Masked.shown(line);
    let words = plain_words(masked.get(name.len()..).unwrap_or_default());
    words
        .flatten()
        .filter(|word| !word.is_empty())
        .map(<[u8]>::to_ascii_lowercase)
        .collect()
}

/// The `line` of the exception `name`, with `<*>` for all but the words of its wording.
pub fn without_values(name: &[u8], line: &[u8]) -> Vec<u8> {
    let masked = Secrets::Masked.shown(line);
    let words = plain_words(masked.get(name.len()..).unwrap_or_default());
    let mut words = Vec::from_iter(words.map(|word| word.unwrap_or(b"<*>")));
    words.dedup_by(|next, word| next == word && *word == b"<*>");
    let separator: &[u8] = if words.first() == Some(&&[][..]) {
        b":"
    } else {
        b""
    };
    [name, separator, &words.join(&b' ')].concat()
}

/// Each token of `message`, if it is a plain word outside quotes and brackets.
fn plain_words(message: &[u8]) -> impl Iterator<Item = Option<&[u8]>> {
    let mut closer = None;
    message.fields().map(move |token| {
        let core = token.trim_end_with(|c| matches!(c, '.' | ',' | ':' | ';' | '!' | '?'));
        closer = closer.or(match core.first() {
            Some(b'(') => Some(b')'),
            Some(b'[') => Some(b']'),
            Some(b'{') => Some(b'}'),
            Some(quote @ (b'"' | b'\'' | b'`')) => Some(*quote),
            _ => None,
        });
        let is_outside = closer.is_none();
        closer.take_if(|closer| core.last() == Some(closer));
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'\'' || *byte > 127;
        (is_outside && core.iter().all(is_letter)).then_some(core)
    })
}
