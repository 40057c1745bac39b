//! Where a line has a value, and of what type.

use tellset_text::grammar::Kind;
use tellset_text::lex::Token;
use tellset_text::lex::form::{Atom, Tag};
use tellset_text::scan::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capture {
    pub span: Span,
    /// Its type, if the shape tells it.
    pub kind: Option<Kind>,
    /// Whether the text has the escapes of a JSON string.
    pub escaped: bool,
    /// A level that is the first letter of a token.
    pub initial_only: bool,
}

impl Capture {
    /// The value that spans `atoms`, which have these `tokens`.
    #[inline]
    pub fn of(atoms: &[Atom<'_>], tokens: &[Token]) -> Self {
        let kind = || {
            Some(kind_of_atoms(atoms, || {
                tokens[0].kind.unwrap_or(Kind::Text)
            }))
        };
        match tokens {
            [] => Self {
                kind: kind(),
                ..Self::default()
            },
            [only] => Self {
                span: only.span,
                kind: only.kind.and_then(|_| kind()),
                escaped: only.escaped,
                initial_only: only.is_initial(),
            },
            // The keys of a structured record are sorted, so the first token need not come first.
            _ => {
                let (start, end) = tokens.iter().fold((u32::MAX, 0), |(start, end), token| {
                    (start.min(token.span.start), end.max(token.span.end))
                });
                Self {
                    span: Span { start, end },
                    kind: kind(),
                    ..Self::default()
                }
            }
        }
    }
}

/// The type of a value that spans `atoms`, given that of the first slot among them.
pub fn kind_of_atoms(atoms: &[Atom<'_>], slot_kind: impl FnOnce() -> Kind) -> Kind {
    match atoms {
        [] => Kind::Empty,
        [only] if only.tag.is_slot() => slot_kind(),
        [number, unit]
            if number.tag == Tag::Value
                && unit.tag.is_word()
                && Kind::Float.admits(slot_kind()) =>
        {
            Kind::of_unit(unit.text)
        }
        _ => Kind::Text,
    }
}
