//! What the summary remembers about the values of one form.

use foldhash::HashMap;
use tellset_core::{Pattern, Term};
use tellset_text::grammar::Kind;
use tellset_text::scan::{Line, Span};

use super::embeddings::{self, Embedding, Embeddings};
use super::spans::{SlotSpan, is_secret};
use super::variety::Variety;

/// The slots of a form, joined over its records.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slots {
    /// One term per slot. Only a value that reads as a word, such as `sha256`, is ever a constant.
    /// Slots that have always agreed share a variable.
    pub values: Pattern<Box<[u8]>>,
    pub kinds: Box<[Kind]>,
    /// Empty for a slot that agrees with no other.
    pub varieties: Box<[Variety]>,
    pub embeddings: Embeddings,
}

/// Something that has held for all records of a form, and that the shape does not guarantee.
#[derive(Clone, Debug)]
pub enum Check {
    Constant(Span, Box<[u8]>),
    Kind(Span, Kind),
    Agree(Span, Span, Variety),
    /// The whole, then the part.
    Embed(Span, Span, Box<Embedding>),
}

impl Check {
    #[inline]
    pub fn holds(&self, line: &Line<'_>) -> bool {
        match self {
            Self::Constant(span, text) => *line.slice(*span) == **text,
            Self::Kind(span, kind) => kind.admits(Kind::of_mixed(line.slice(*span))),
            Self::Agree(first, second, variety) => {
                let value = line.slice(*first);
                value == line.slice(*second) && variety.has(value)
            }
            Self::Embed(whole, part, embedding) => {
                let value = line.slice(*part);
                embedding.affixes.strip(line.slice(*whole)) == Some(value)
                    && embedding.variety.has(value)
            }
        }
    }
}

/// Whether a token with digits is likelier a name than a value: `ssh2`, `IPv4`, `jk2_init`.
fn reads_as_word(token: &[u8]) -> bool {
    let digits = token.iter().filter(|byte| byte.is_ascii_digit()).count();
    let after_sign = token
        .windows(2)
        .any(|pair| matches!(pair[0], b'_' | b'-' | b'.') && pair[1].is_ascii_digit());
    token.first().is_some_and(u8::is_ascii_alphabetic)
        && token.len() <= 80
        && digits <= 3
        && !after_sign
}

impl Slots {
    /// The slots of one record.
    pub fn of(line: &Line<'_>, spans: &[SlotSpan]) -> Self {
        let mut firsts = HashMap::default();
        let terms = spans
            .iter()
            .enumerate()
            .map(|(slot, found)| match line.slice(found.span) {
                b"" => Term::Variable(slot),
                value
                    if found.kind.is_none()
                        && reads_as_word(value)
                        && !is_secret(line, found.span) =>
                {
                    Term::Constant(value.into())
                }
                value => {
                    Term::Variable(*firsts.entry((value, found.kind.is_none())).or_insert(slot))
                }
            });
        let mut slots = Self {
            values: Pattern::new(terms),
            kinds: spans
                .iter()
                .map(|found| {
                    found
                        .kind
                        .unwrap_or_else(|| Kind::of_mixed(line.slice(found.span)))
                })
                .collect(),
            varieties: spans
                .iter()
                .map(|found| Variety::of(line.slice(found.span)))
                .collect(),
            embeddings: Embeddings::of(line, spans),
        };
        slots.forget_lone_varieties();
        slots
    }

    /// Takes in the records of `other`, which has as many slots.
    pub fn join(&mut self, other: &Self) {
        if self.values.union_with(&other.values).is_ok() {
            for slot in 0..self.kinds.len() {
                self.kinds[slot] = self.kinds[slot].join(other.kinds[slot]);
                self.varieties[slot] = self.varieties[slot].join(other.varieties[slot]);
            }
            self.embeddings.join(&other.embeddings);
            self.forget_lone_varieties();
        }
    }

    /// The slots that `sources` name, with a slot of unknown text for each `None`.
    pub fn select(&self, sources: &[Option<usize>]) -> Self {
        let fresh = |index: usize| Term::Variable(self.kinds.len() + index);
        let terms = sources.iter().enumerate().map(|(index, source)| {
            source.map_or(fresh(index), |slot| self.values.terms()[slot].clone())
        });
        let mut slots = Self {
            values: Pattern::new(terms),
            kinds: sources
                .iter()
                .map(|source| source.map_or(Kind::Text, |slot| self.kinds[slot]))
                .collect(),
            varieties: sources
                .iter()
                .map(|source| source.map_or(Variety::default(), |slot| self.varieties[slot]))
                .collect(),
            embeddings: self
                .embeddings
                .renumbered(|slot| sources.iter().position(|&source| source == Some(slot))),
        };
        slots.forget_lone_varieties();
        slots
    }

    /// The earlier slot that `slot` has always agreed with.
    pub fn twin(&self, slot: usize) -> Option<usize> {
        let Term::Variable(variable) = self.values.terms()[slot] else {
            return None;
        };
        Some(self.values.first_occurrences()[variable]).filter(|&first| first != slot)
    }

    /// Whether no value of `slot` can change what is known. The slots of an embedding are paths.
    pub fn is_free(&self, slot: usize) -> bool {
        self.kinds[slot] == Kind::Text && self.varieties[slot] == Variety::default()
    }

    fn forget_lone_varieties(&mut self) {
        let mut kept = vec![Variety::default(); self.varieties.len()];
        for slot in 0..kept.len() {
            let terms = self.values.terms();
            if let Term::Constant(text) = &terms[slot] {
                // Two equal constants agree, and go on agreeing if both change together.
                kept[slot] = Variety::of(text);
            } else if let Some(first) = self.twin(slot) {
                (kept[first], kept[slot]) = (self.varieties[first], self.varieties[first]);
            }
        }
        self.varieties = kept.into();
    }

    /// What a line with these `spans` must pass to leave the slots as they are, or `None` if
    /// its shape alone changes them.
    pub fn checks(&self, spans: &[SlotSpan]) -> Option<Box<[Check]>> {
        let mut checks = Vec::new();
        for (slot, (found, &kind)) in spans.iter().zip(&self.kinds).enumerate() {
            match found.kind {
                Some(seen) if !kind.admits(seen) => return None,
                None if kind != Kind::Text => checks.push(Check::Kind(found.span, kind)),
                _ => {}
            }
            if let Term::Constant(text) = &self.values.terms()[slot] {
                found.kind.is_none().then_some(())?;
                checks.push(Check::Constant(found.span, text.clone()));
            } else if let Some(first) = self.twin(slot) {
                let (a, b) = (&spans[first], found);
                (a.span.start < a.span.end && a.kind.is_none() == b.kind.is_none()).then_some(())?;
                checks.push(Check::Agree(a.span, b.span, self.varieties[slot]));
            }
        }
        for embedding in self.embeddings.iter() {
            let (whole, part) = (&spans[embedding.whole], &spans[embedding.part]);
            embeddings::are_compared(whole, part).then_some(())?;
            checks.push(Check::Embed(
                whole.span,
                part.span,
                embedding.clone().into(),
            ));
        }
        Some(checks.into())
    }

    /// About how many bytes the slots take.
    pub fn bytes(&self) -> usize {
        let constants = self
            .values
            .terms()
            .iter()
            .filter_map(Term::constant)
            .map(|text| text.len() + 16);
        self.kinds.len() * 32 + constants.sum::<usize>() + self.embeddings.bytes()
    }
}
