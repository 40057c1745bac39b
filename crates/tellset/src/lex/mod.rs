//! Turns a line's shape into its form.
//!
//! The lexer reads the shape, not the text, so that its result holds for every line of that shape.
//! The few places where it must see the text, such as a key with a digit, become [`Guard`]s.

mod opening;
pub(crate) mod rewrite;
mod role;
mod structured;
mod text;
mod values;

use crate::Kind;
use crate::form::{self, LONGEST_ATOM, Tag};
use crate::scan::{Line, Span};
pub(crate) use opening::Opening;
pub(crate) use rewrite::Rewrite;
pub(crate) use role::Role;

/// A form has at most about this many atoms. The rest of the message is one value.
pub const MOST_ATOMS: usize = 400;

/// Where an atom's text comes from.
#[derive(Clone, Copy, Debug)]
enum Label {
    /// The atom's own span of the shape.
    Shape,
    /// This span of the line's text, which needs a guard.
    Text(Span),
    /// The first byte of the atom's text, which needs a guard.
    Initial,
    Fixed(&'static [u8]),
}

/// An atom with its place in the line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub tag: Tag,
    spaced: bool,
    /// Whether the text has the escapes of a JSON string.
    pub escaped: bool,
    /// A value's type, if the shape tells it.
    pub kind: Option<Kind>,
    pub span: Span,
    label: Label,
    /// What else could stand here and be this one value too.
    opening: Option<Opening>,
}

impl Token {
    fn new(tag: Tag, span: impl Into<Span>) -> Self {
        let label = if tag.is_slot() {
            Label::Fixed(b"")
        } else {
            Label::Shape
        };
        Self {
            tag,
            spaced: false,
            escaped: false,
            kind: Some(Kind::Text),
            span: span.into(),
            label,
            opening: None,
        }
    }

    fn value(span: impl Into<Span>, kind: Option<Kind>) -> Self {
        Self {
            kind,
            ..Self::new(Tag::Value, span)
        }
    }

    /// Whether the atom is only the first byte of its span.
    pub fn is_initial(&self) -> bool {
        matches!(self.label, Label::Initial)
    }

    fn shape<'a>(&self, shape: &'a [u8]) -> &'a [u8] {
        &shape[self.span.start as usize..self.span.end as usize]
    }
}

/// Text that a line must have, beyond its shape, for a form to apply.
#[derive(Clone, Debug)]
pub(crate) struct Guard {
    span: Span,
    initial_only: bool,
    expected: Box<[u8]>,
}

impl Guard {
    #[inline]
    pub fn holds(&self, line: &Line<'_>) -> bool {
        let text = line.slice(self.span);
        if self.initial_only {
            text.first() == self.expected.first()
        } else {
            *text == *self.expected
        }
    }
}

/// The analysis of one line. Its buffers are reused from line to line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lexer {
    pub form: Vec<u8>,
    /// One token per atom of the form.
    pub tokens: Vec<Token>,
    pub guards: Vec<Guard>,
    body: Vec<Token>,
    keys: Vec<Token>,
    open_groups: Vec<usize>,
    members: Vec<structured::Member>,
}

/// One run of the lexer. Header keys go to `lexer.tokens`, the message to `lexer.body` and other
/// keys to `lexer.keys`.
struct Pass<'a> {
    lexer: &'a mut Lexer,
    line: &'a Line<'a>,
    message_key: Option<&'a [u8]>,
    /// What the record is, once that is known.
    structure: Option<structured::Structure>,
    rewrite: Option<Rewrite>,
    /// Whether text that began like a structured record was none. Other quotes could make it one.
    is_near_structure: bool,
}

impl Lexer {
    /// Analyses `line`, or asks for it to be rewritten and scanned again first.
    pub fn lex(&mut self, line: &Line<'_>, message_key: Option<&str>) -> Result<Role, Rewrite> {
        self.form.clear();
        self.guards.clear();
        for tokens in [&mut self.tokens, &mut self.body, &mut self.keys] {
            tokens.clear();
        }
        if line.shape.starts_with(rewrite::BYTE_ORDER_MARK) {
            return Err(Rewrite::ByteOrderMark);
        }
        if memchr::memchr(rewrite::ESCAPE, line.shape).is_some() {
            return Err(Rewrite::Colours);
        }
        let message_key = message_key.map(str::as_bytes);
        let mut pass = Pass {
            lexer: self,
            line,
            message_key,
            structure: None,
            rewrite: None,
            is_near_structure: false,
        };
        pass.record(0..line.shape.len(), 0);
        let (structure, rewrite) = (pass.structure, pass.rewrite);
        if let Some(rewrite) = rewrite {
            return Err(rewrite);
        }
        let role = Role::of(&self.body, line.shape, structure);
        self.cut_long_message();
        if let Some(first) = self.body.first_mut() {
            first.spaced = false;
        }
        self.tokens.extend(self.body.iter().chain(&self.keys));
        self.pack(line);
        Ok(role)
    }

    /// The tokens that are values, in the order of the summary's slots.
    pub fn slots(&self) -> impl Iterator<Item = &Token> {
        self.tokens.iter().filter(|token| token.tag.is_slot())
    }

    fn cut_long_message(&mut self) {
        if self.body.len() <= MOST_ATOMS {
            return;
        }
        let (mut depth, mut cut) = (0, 0);
        for (at, token) in self.body[..MOST_ATOMS].iter().enumerate() {
            if depth == 0 {
                cut = at;
            }
            depth += i32::from(token.tag == Tag::Open) - i32::from(token.tag == Tag::Close);
        }
        join_into_span(&mut self.body, cut);
    }

    fn pack(&mut self, line: &Line<'_>) {
        for token in &self.tokens {
            let mut reveal = |span, initial_only| {
                let text = line.slice(span);
                self.guards.push(Guard {
                    span,
                    initial_only,
                    expected: text.into(),
                });
                &text[..text.len().min(if initial_only { 1 } else { LONGEST_ATOM })]
            };
            let text = match token.label {
                Label::Shape => token.shape(line.shape),
                Label::Text(span) => reveal(span, false),
                Label::Initial => reveal(token.span, true),
                Label::Fixed(text) => text,
            };
            form::pack(&mut self.form, token.tag, token.spaced, text);
        }
    }

    /// Records that the form depends on whether the first byte of `span` is as in `line`.
    fn guard_initial(&mut self, line: &Line<'_>, span: Span) {
        self.guards.push(Guard {
            span,
            initial_only: true,
            expected: line.slice(span).into(),
        });
    }
}

/// Replaces the tokens from `first` on by one value.
fn join_into_span(tokens: &mut Vec<Token>, first: usize) {
    let (start, end) = (tokens[first], tokens[tokens.len() - 1]);
    tokens.truncate(first);
    let span = Span {
        start: start.span.start,
        end: end.span.end.max(start.span.end),
    };
    tokens.push(Token {
        spaced: start.spaced,
        ..Token::new(Tag::Span, span)
    });
}

/// Whitespace, and the NUL bytes that a crash leaves in a log.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | 0x0b | 0x0c | 0)
}

fn skip_space(shape: &[u8], mut at: usize) -> usize {
    while shape.get(at).copied().is_some_and(is_space) {
        at += 1;
    }
    at
}
