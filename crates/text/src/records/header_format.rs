//! A header that the user spells out, such as `<time> [<level>] <component>:`.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::error::OverrideError;
use crate::grammar::names;
use crate::lex::form::{self, Atom, Tag};
use crate::lex::{Lexer, rewrite};
use crate::scan::Scanner;

/// A last field with one of these names is the message.
const MESSAGE_NAMES: [&str; 3] = ["message", "msg", "content"];

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<[A-Za-z_][A-Za-z0-9_]*>").expect("a valid literal"));

/// The format as a form whose values carry the fields' names.
#[derive(Clone, Debug, Default)]
pub struct HeaderFormat(Vec<u8>);

impl HeaderFormat {
    pub fn parse(format: &str) -> Result<Self, OverrideError> {
        let invalid = || OverrideError::Header(format.to_owned());
        if format.contains(['\n', '\x1b']) {
            return Err(invalid());
        }
        let marked =
            PLACEHOLDER.replace_all(format.as_bytes(), |found: &regex::bytes::Captures<'_>| {
                rewrite::marked_value(names::identifier(&found[0]).as_bytes(), b"x")
            });
        let (mut scanner, mut lexer) = (Scanner::default(), Lexer::default());
        lexer
            .lex(&scanner.line(&marked), None)
            .map_err(|_| invalid())?;
        let mut form = lexer.form;
        let is_message = |atom: &Atom<'_>| {
            atom.tag == Tag::Value
                && MESSAGE_NAMES
                    .iter()
                    .any(|name| name.as_bytes() == atom.text)
        };
        let message = form::atoms(&form)
            .last()
            .filter(is_message)
            .map_or(0, |atom| atom.packed_len());
        form.truncate(form.len() - message);
        Ok(Self(form))
    }

    /// Whether the format says that records have no header.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom<'_>> {
        form::atoms(&self.0)
    }
}
