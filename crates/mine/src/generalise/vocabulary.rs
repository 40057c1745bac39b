//! The words and signs of a log, each with what its spelling and other programs say of it.

use foldhash::HashMap;
use tellset_text::grammar::cues::{self, Cues};

use crate::score::look;
use crate::score::phrases::{self, EDGE, HOLE, Key, Phrase, PhraseCounts};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Sort {
    /// Before and after a message.
    Edge,
    Value,
    Sign,
    /// A bracket, or a whole group in brackets.
    Group,
    /// A key of a structured record.
    Key,
    Word,
}

/// A number in the [`Vocabulary`].
pub(super) type SymbolId = u32;
pub(super) const EDGE_SYMBOL: SymbolId = 0;
pub(super) const VALUE_SYMBOL: SymbolId = 1;

/// Signs in an order that keeps those of like use together, so that one split sets them apart.
const SIGNS: &[u8] = b"([{<>}])=:,;.!?-|/@#+*";

pub(super) struct Symbol<'a> {
    pub text: &'a [u8],
    pub sort: Sort,
    /// Its sort, and which sign it is or how the word is spelled.
    pub class: u8,
    /// What it begins with and ends with. They differ for a group.
    pub key: Key,
    pub end_key: Key,
    /// Which list of cues has it, if any.
    pub cue: u8,
    pub is_failure: bool,
    pub counts: Counts,
    /// How many groups in the log have it inside.
    pub in_groups: usize,
    /// How often merging has taken it for a value.
    pub given_up: usize,
}

/// How often other programs have a symbol. See [`Phrase`].
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub uses: u8,
    pub programs: u8,
    pub spelled: u8,
    pub as_value: u8,
    pub as_twin: u8,
    /// Of the rarest of its parts, if it has several: `max_open_files`.
    pub parts: u8,
    pub first: u8,
    pub before_value: u8,
    pub before_last_value: u8,
    pub after_value: u8,
}

/// The parts of `maxOpenFiles`, `LINK_DOWN` or `mail-queue`.
pub(super) fn parts(word: &[u8]) -> impl Iterator<Item = &[u8]> {
    let in_one_part = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() && b.is_ascii_lowercase()
            || a.is_ascii_uppercase() && b.is_ascii_uppercase()
    };
    word.chunk_by(in_one_part).filter(|part| part.len() > 1)
}

const EVENT: u8 = 3;
const EVENT_PART: u8 = 5;

fn cue(word: &[u8]) -> u8 {
    let found = Cues::of(word);
    match () {
        () if found.any(cues::FUNCTION) => 1,
        () if found.any(cues::FAILURE) => 2,
        () if found.any(cues::EVENT) => EVENT,
        () if cues::is_verb(word) => 4,
        () if parts(word).any(|part| cues::is(part, cues::EVENT | cues::FAILURE)) => EVENT_PART,
        () if found.any(cues::NAMING) => 7,
        () => 6,
    }
}

impl<'a> Symbol<'a> {
    fn new(sort: Sort, text: &'a [u8], is_whole_group: bool, phrases: PhraseCounts<'_>) -> Self {
        let sign = SIGNS.iter().position(|sign| Some(sign) == text.first());
        let (key, class) = match sort {
            Sort::Edge => (EDGE, 0),
            Sort::Value => (HOLE, 1),
            Sort::Sign | Sort::Group => (phrases::key(text), 2 + sign.unwrap_or(SIGNS.len()) as u8),
            Sort::Key => (phrases::key(text), 31),
            Sort::Word => (phrases::key(text), 32 + look(text)),
        };
        let end_key = match sign.filter(|_| is_whole_group) {
            Some(open) => phrases::key(&[SIGNS[7 - open.min(3)]]),
            None => key,
        };
        let mut counts = Counts {
            uses: phrases.run([key]),
            ..Counts::default()
        };
        if counts.uses > 0 {
            counts.first = phrases.run([EDGE, key]);
            counts.before_value = phrases.run([end_key, HOLE]);
            counts.before_last_value = phrases.run([end_key, HOLE, EDGE]);
            counts.after_value = phrases.run([HOLE, key]);
        }
        let is_word = sort == Sort::Word;
        if is_word {
            counts.programs = phrases.of(Phrase::InPrograms(key));
            let programs = |part| phrases.of(Phrase::InPrograms(phrases::key(part)));
            counts.parts = parts(text).map(programs).min().unwrap_or(0);
            counts.spelled = phrases.of(Phrase::Spelled(text));
            counts.as_value = phrases.of(Phrase::AsValue(key));
            counts.as_twin = phrases.of(Phrase::Twin(key));
        }
        Self {
            text,
            sort,
            class,
            key,
            end_key,
            cue: if is_word { cue(text) } else { 0 },
            is_failure: is_word && cues::is(text, cues::FAILURE),
            counts,
            in_groups: 0,
            given_up: 0,
        }
    }

    pub fn is_word(&self) -> bool {
        self.sort == Sort::Word
    }

    /// Whether it or a part of it tells one event from another: `stop`, `LINK_DOWN`.
    pub fn tells_event(&self) -> bool {
        matches!(self.cue, EVENT | EVENT_PART)
    }

    pub fn is_key(&self) -> bool {
        self.sort == Sort::Key
    }

    pub fn is_sign(&self, sign: &[u8]) -> bool {
        self.sort == Sort::Sign && self.text == sign
    }
}

pub(super) struct Vocabulary<'a> {
    pub phrases: PhraseCounts<'a>,
    symbols: Vec<Symbol<'a>>,
    ids: HashMap<(Sort, &'a [u8], u64), SymbolId>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(phrases: PhraseCounts<'a>) -> Self {
        let symbol = |sort| Symbol::new(sort, b"", false, phrases);
        Self {
            phrases,
            symbols: [Sort::Edge, Sort::Value].map(symbol).into(),
            ids: HashMap::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.symbols.len()
    }

    /// The symbol of `text`. A whole group has a `mark` above zero, which tells it from others.
    pub fn id(&mut self, sort: Sort, text: &'a [u8], mark: u64) -> SymbolId {
        *self.ids.entry((sort, text, mark)).or_insert_with(|| {
            let symbol = Symbol::new(sort, text, mark > 0, self.phrases);
            self.symbols.push(symbol);
            self.symbols.len() as SymbolId - 1
        })
    }
}

impl<'a> std::ops::Index<SymbolId> for Vocabulary<'a> {
    type Output = Symbol<'a>;

    #[inline]
    fn index(&self, id: SymbolId) -> &Symbol<'a> {
        &self.symbols[id as usize]
    }
}

impl std::ops::IndexMut<SymbolId> for Vocabulary<'_> {
    fn index_mut(&mut self, id: SymbolId) -> &mut Self::Output {
        &mut self.symbols[id as usize]
    }
}
