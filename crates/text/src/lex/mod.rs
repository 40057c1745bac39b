//! Turns a line's shape into its form.
//!
//! The lexer reads the shape, not the text, so that its result holds for every line of that shape.
//! The few places where it must see the text, such as a key with a digit, become [`Guard`]s.

pub mod form;
pub mod rewrite;
mod role;
mod secrets;
mod structured;
mod text;
mod values;
mod wildcard;

use std::ops::Range;

use form::{LONGEST_ATOM, Tag};

use crate::grammar::Kind;
use crate::grammar::colours::ESCAPE;
use crate::grammar::secrets::may_bear_on_secrets;
use crate::input::BYTE_ORDER_MARK;
use crate::scan::{Line, Span};

pub use rewrite::Rewrite;
pub use role::Role;
pub use secrets::{SecretHint, secrets_in};
pub use text::tag_of_word;
pub use values::kind_of;
pub use wildcard::Wildcard;

/// Changes whenever text could be cut into other atoms. A saved model tells by it whether to read
/// its forms anew.
pub const LEXER_VERSION: &str = env!("LEXER_VERSION");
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
pub struct Token {
    pub tag: Tag,
    spaced: bool,
    /// Whether the text has the escapes of a JSON string.
    pub escaped: bool,
    /// A value's type, if the shape tells it.
    pub kind: Option<Kind>,
    pub span: Span,
    label: Label,
    /// What else could stand here and be this one value too.
    wildcard: Option<Wildcard>,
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
            wildcard: None,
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

    pub fn shape<'a>(&self, shape: &'a [u8]) -> &'a [u8] {
        &shape[self.span.start as usize..self.span.end as usize]
    }
}

/// What a line must have, beyond its shape, for a form to apply.
#[derive(Clone, Debug)]
pub struct Guard {
    span: Span,
    expected: Expected,
}

#[derive(Clone, Debug)]
enum Expected {
    Text(Box<[u8]>),
    Initial(u8),
    /// Whether the text is the key of a secret.
    SecretKey(bool),
}

impl Guard {
    #[inline]
    pub fn holds(&self, line: &Line<'_>) -> bool {
        let text = line.slice(self.span);
        match &self.expected {
            Expected::Text(expected) => *text == **expected,
            Expected::Initial(expected) => text.first() == Some(expected),
            Expected::SecretKey(expected) => may_bear_on_secrets(text) == *expected,
        }
    }
}

/// The analysis of one line. Its buffers are reused from line to line.
#[derive(Clone, Debug, Default)]
pub struct Lexer {
    pub form: Vec<u8>,
    /// One token per atom of the form.
    pub tokens: Vec<Token>,
    pub guards: Vec<Guard>,
    has_secret_context: bool,
    /// Where the shape has the line's secrets, in order.
    secrets: Vec<Range<usize>>,
    text: Span,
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
        if line.shape.starts_with(BYTE_ORDER_MARK) {
            return Err(Rewrite::ByteOrderMark);
        }
        if memchr::memchr(ESCAPE, line.shape).is_some() {
            return Err(Rewrite::Colours);
        }
        self.find_secrets(line);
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
        self.hide_secret_keys();
        self.pack(line);
        Ok(role)
    }

    /// Where the line has its own text, within what collectors have put around it.
    pub fn text_span(&self) -> Span {
        self.text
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
                let expected = if initial_only {
                    Expected::Initial(text[0])
                } else {
                    Expected::Text(text.into())
                };
                self.guards.push(Guard { span, expected });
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
        let expected = Expected::Initial(line.slice(span)[0]);
        self.guards.push(Guard { span, expected });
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
