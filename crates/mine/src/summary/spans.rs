//! Where a line has the values of its slots.

use tellset_text::grammar::Kind;
use tellset_text::grammar::secrets::overlap;
use tellset_text::lex::{Lexer, secrets_in};
use tellset_text::scan::{Line, Span};

/// Where a line has a slot's value, and its type if the shape tells it.
#[derive(Clone, Copy, Debug)]
pub struct SlotSpan {
    pub span: Span,
    pub kind: Option<Kind>,
    /// Whether the shape tells that it is a path, written without escapes.
    pub is_path: bool,
    /// How many slots precede it in the line, before any are folded.
    pub place: u16,
}

impl SlotSpan {
    /// That of a slot about which nothing is remembered.
    pub const FOLDED: Self = Self {
        span: Span { start: 0, end: 0 },
        kind: Some(Kind::Text),
        is_path: false,
        place: 0,
    };

    /// The spans of the line that `lexer` has analysed.
    pub fn all(line: &Line<'_>, lexer: &Lexer) -> impl Iterator<Item = Self> {
        lexer.slots().enumerate().map(|(place, token)| Self {
            span: token.span,
            kind: token.kind,
            is_path: token.kind == Some(Kind::Path)
                && !(token.escaped && line.slice(token.span).contains(&b'\\')),
            place: place as u16,
        })
    }
}

/// Whether the value at `span` of `line` is or holds a secret, and so must not be kept.
pub fn is_secret(line: &Line<'_>, span: Span) -> bool {
    let value = line.offset(span.start)..line.offset(span.end);
    secrets_in(line)
        .iter()
        .any(|secret| overlap(secret, &value))
}
