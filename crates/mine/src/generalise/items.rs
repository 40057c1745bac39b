//! A message as the score sees it: words, signs and groups, with one item for each run of values.

use tellset_text::grammar::cues;
use tellset_text::lex::form::{self, Atom, Tag};

use super::vocabulary::{EDGE_SYMBOL, Sort, SymbolId, VALUE_SYMBOL, Vocabulary};
use crate::score::phrases::{key, mix};
use crate::score::{NAT, Odds};

/// What a value or a group has held, as a set of these flags.
pub(super) mod held {
    pub const NUMBER: u8 = 1;
    pub const TEXT: u8 = 1 << 1;
    pub const QUOTE: u8 = 1 << 2;
    pub const LIST: u8 = 1 << 3;
    pub const NOTHING: u8 = 1 << 4;
    pub const WORD: u8 = 1 << 5;
    pub const WORDS: u8 = 1 << 6;
    /// So many different things that the summary has folded them.
    pub const FOLDED: u8 = 1 << 7;
}

/// [`Odds`] in one byte.
pub(super) type Grade = u8;
pub(super) const EVEN: Grade = 128;
/// The grade of what the score was not asked about.
pub(super) const UNGRADED: Grade = 0;
/// The grade of a keyword, which is constant text by its format.
pub(super) const KEYWORD: Grade = 1;

pub(super) fn grade(odds: Odds) -> Grade {
    (Odds::from(EVEN) + odds * 10 / NAT).clamp(Odds::from(KEYWORD) + 1, 255) as Grade
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub symbol: SymbolId,
    /// Its first atom, in the message that it was read from.
    pub start: u16,
    pub spaced: bool,
    pub depth: u8,
    /// See [`held`].
    pub held: u8,
    /// A hash of a group's first word.
    pub first_word: u8,
    /// How likely it is part of a value.
    pub grade: Grade,
    /// How many symbols follow all that precedes it, precede all that follows it, and do both.
    pub alternatives: [u8; 3],
    /// For a value, how many frames have had words in its place.
    pub fillers: u16,
}

impl Item {
    pub const EDGE: Self = Self {
        symbol: EDGE_SYMBOL,
        start: 0,
        spaced: true,
        depth: 0,
        held: 0,
        first_word: 0,
        grade: UNGRADED,
        alternatives: [0; 3],
        fillers: 0,
    };

    pub fn is_value(&self) -> bool {
        self.symbol == VALUE_SYMBOL
    }

    /// Whether it is constant text beyond doubt, as most words are. The score is not asked again.
    pub fn is_plain(&self) -> bool {
        self.grade != UNGRADED && self.grade < grade(-4 * NAT)
    }

    /// The item at `at`, or an edge if there is none.
    #[inline]
    pub fn at(items: &[Self], at: usize) -> &Self {
        items.get(at).unwrap_or(&Self::EDGE)
    }
}

/// Whether the item at `at` is a word, and no key.
pub(super) fn is_text(items: &[Item], at: usize, vocabulary: &Vocabulary<'_>) -> bool {
    let next = Item::at(items, at + 1);
    vocabulary[items[at].symbol].is_word()
        && (next.spaced || !vocabulary[next.symbol].is_sign(b"="))
}

/// Where the opened group that begins at `at` ends.
pub(super) fn close_of(items: &[Item], at: usize) -> usize {
    let inside = items[at + 1..]
        .iter()
        .take_while(|item| item.depth > items[at].depth);
    at + 1 + inside.count()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Groups {
    /// A group in brackets is one item.
    Whole,
    Opened,
}

pub(super) fn is_unit(atom: &Atom<'_>) -> bool {
    atom.tag.is_word() && cues::is(atom.text, cues::UNIT)
}

/// Whether `word` is a host under a well-known top-level domain, as `db.example.org` is.
fn is_host(word: &[u8]) -> bool {
    let mut labels = word.rsplitn(3, |&byte| byte == b'.');
    matches!((labels.next(), labels.nth(1)), (Some(last), Some(_)) if cues::is(last, cues::DOMAIN))
}

/// The length of the value that begins at `at`, if one does.
fn value_len(atoms: &[Atom<'_>], at: usize) -> Option<usize> {
    let is_key = |at: usize| atoms.get(at + 1).is_some_and(|next| next.is_punct(b"="));
    let is_call = |at: usize| matches!(atoms.get(at + 1), Some(next) if next.tag == Tag::Open && !next.spaced);
    let is_assigned = at > 0 && atoms[at - 1].is_punct(b"=") && (is_call(at) || !atoms[at].spaced);
    match &atoms[at..] {
        [value, unit, ..] if value.tag == Tag::Value && is_unit(unit) && !is_key(at + 1) => Some(2),
        [value, ..] if value.tag.is_slot() => Some(1),
        [open, value, _, ..] if open.is_quote() && value.tag.is_slot() => {
            Some(3).filter(|&len| form::item_len(&atoms[at..]) == len)
        }
        [word, ..] if word.tag.is_word() && is_assigned && !is_key(at) => Some(1),
        [word, ..] if word.tag == Tag::Word && is_host(word.text) && !is_key(at) => Some(1),
        // The file of a leading position, as in `main.c:12:`.
        [file, first, line, second, ..]
            if at == 0
                && file.text.contains(&b'.')
                && file.tag == Tag::Word
                && line.tag == Tag::Value
                && first.is_punct(b":")
                && second.is_punct(b":") =>
        {
            Some(1)
        }
        // Typographic quotes are plain signs to the lexer.
        [open, rest @ ..] if open.is_punct("‘".as_bytes()) || open.is_punct("“".as_bytes()) => {
            let closes = |atom: &Atom<'_>| {
                atom.depth == open.depth
                    && ["’", "”"].iter().any(|sign| atom.is_punct(sign.as_bytes()))
            };
            let mut within = rest.iter().take_while(|atom| atom.depth >= open.depth);
            within.position(closes).map(|close| close + 2)
        }
        _ => None,
    }
}

fn held_by(atoms: &[Atom<'_>], first: usize, is_number: &impl Fn(usize) -> bool) -> u8 {
    let mut flags = 0;
    for (at, atom) in (first..).zip(atoms) {
        flags |= match atom.tag {
            Tag::FoldedWord => held::WORD | held::FOLDED,
            Tag::Span | Tag::FoldedSpan => held::WORD | held::WORDS | held::FOLDED,
            Tag::Value | Tag::Time if is_number(at) => held::NUMBER,
            Tag::Value | Tag::Time => held::TEXT,
            Tag::Open if atom.is_quote() => held::QUOTE,
            Tag::Word | Tag::Signal if is_unit(atom) => 0,
            Tag::Word | Tag::Signal if flags & held::WORD != 0 => held::WORDS,
            Tag::Word | Tag::Signal => held::WORD,
            _ => 0,
        };
    }
    flags
}

/// The symbol of a whole `group`. An outcome, as in `job 5 [FAILED]`, tells it from others. So do
/// its first words in a message that has no others.
fn group_symbol<'a>(
    group: &[Atom<'a>],
    has_words: bool,
    vocabulary: &mut Vocabulary<'a>,
) -> SymbolId {
    let mut mark = 1;
    let mut is_failure = false;
    let words = group
        .iter()
        .filter(|atom| atom.tag.is_word() && !is_unit(atom));
    for (count, word) in words.enumerate() {
        let id = vocabulary.id(Sort::Word, word.text, 0);
        vocabulary[id].in_groups += 1;
        is_failure = group.len() == 3 && vocabulary[id].is_failure;
        if is_failure || !has_words && count < 4 && word.depth == 1 {
            mark = mix(mark, id.into()) | 1;
        }
    }
    let id = vocabulary.id(Sort::Group, group[0].text, mark);
    vocabulary[id].is_failure |= is_failure;
    id
}

/// Whether `sign` stands within one value or list, between two values.
fn links(sign: &Item, next: &Atom<'_>, vocabulary: &Vocabulary<'_>) -> bool {
    let symbol = &vocabulary[sign.symbol];
    symbol.is_sign(b",")
        || symbol.sort == Sort::Sign && symbol.text != b"=" && !sign.spaced && !next.spaced
}

/// The items of `atoms`. `is_number` tells of the slot at an atom.
pub(super) fn items<'a>(
    atoms: &[Atom<'a>],
    groups: Groups,
    is_number: impl Fn(usize) -> bool,
    vocabulary: &mut Vocabulary<'a>,
) -> Vec<Item> {
    let has_words = atoms
        .iter()
        .any(|atom| atom.depth == 0 && atom.tag.is_word());
    let (mut items, mut at) = (Vec::<Item>::with_capacity(atoms.len()), 0);
    while let Some(atom) = atoms.get(at) {
        let mut item = Item {
            start: at as u16,
            spaced: atom.spaced || at == 0,
            depth: atom.depth,
            ..Item::EDGE
        };
        if let Some(len) = value_len(atoms, at) {
            (item.symbol, item.held) =
                (VALUE_SYMBOL, held_by(&atoms[at..at + len], at, &is_number));
            at += len;
            if matches!(&items[..], [.., value, sign] if value.is_value() && links(sign, atom, vocabulary))
            {
                items.pop();
            }
            match items.last_mut().filter(|last| last.is_value()) {
                Some(last) => last.held |= item.held | held::LIST,
                None => items.push(item),
            }
            continue;
        }
        let mut len = 1;
        item.symbol = match atom.tag {
            Tag::Open if groups == Groups::Whole => {
                len = form::item_len(&atoms[at..]);
                let group = &atoms[at..at + len];
                let first_word = group.iter().find(|atom| atom.tag.is_word());
                item.first_word = first_word.map_or(0, |word| mix(0, key(word.text)) as u8 | 1);
                item.held = held_by(group, at, &is_number);
                group_symbol(group, has_words, vocabulary)
            }
            Tag::Open | Tag::Close => vocabulary.id(Sort::Group, atom.text, 0),
            Tag::Word | Tag::Signal => vocabulary.id(Sort::Word, atom.text, 0),
            Tag::Key | Tag::HeaderKey => vocabulary.id(Sort::Key, atom.text, 0),
            _ => vocabulary.id(Sort::Sign, atom.text, 0),
        };
        items.push(item);
        at += len;
    }
    items
}
