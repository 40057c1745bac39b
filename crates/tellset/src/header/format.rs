//! A header that the user spells out, such as `<time> [<level>] <component>:`.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Fields;
use crate::form::{self, Atom, Tag};
use crate::lex::{Lexer, rewrite};
use crate::scan::Scanner;
use crate::{Error, Result, naming};

/// Fields with these names continue a time that an earlier field began.
const TIME_PARTS: [&str; 10] = [
    "date", "time", "year", "month", "day", "weekday", "ms", "millis", "zone", "tz",
];
/// A last field with one of these names is the message.
const MESSAGE_NAMES: [&str; 3] = ["message", "msg", "content"];

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<[A-Za-z_][A-Za-z0-9_]*>").expect("a valid literal"));

/// The format as a form whose values carry the fields' names.
#[derive(Clone, Debug)]
pub(crate) struct HeaderFormat(Vec<u8>);

impl HeaderFormat {
    pub fn parse(format: &str) -> Result<Self> {
        let invalid = |cause| Error::Setting(format!("the header {format:?} {cause}"));
        if format.contains(['\n', '\x1b']) {
            return Err(invalid("has a line break or an escape code"));
        }
        let marked =
            PLACEHOLDER.replace_all(format.as_bytes(), |found: &regex::bytes::Captures<'_>| {
                rewrite::marked_value(naming::from_word(&found[0]).as_bytes(), b"x")
            });
        let (mut scanner, mut lexer) = (Scanner::default(), Lexer::default());
        lexer
            .lex(&scanner.line(&marked), None)
            .map_err(|_| invalid("is not plain text"))?;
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

    /// The fields at the start of `atoms`, and how many atoms the header has. A field runs to the
    /// text that follows it in the format or, if another field or nothing follows, to a space.
    pub(super) fn split(&self, atoms: &[Atom<'_>]) -> Option<(Fields, usize)> {
        let parts: Vec<Atom<'_>> = form::atoms(&self.0).collect();
        let is_time_part = |part: &Atom<'_>| {
            part.tag == Tag::Value && TIME_PARTS.iter().any(|name| name.as_bytes() == part.text)
        };
        let (mut fields, mut at, mut index) = (Vec::new(), 0, 0);
        while let Some(part) = parts.get(index) {
            index += 1;
            let first = atoms.get(at)?;
            if !part.tag.is_slot() {
                (first.text == part.text && !first.tag.is_slot()).then_some(())?;
                at += 1;
                continue;
            }
            let mut name = String::from_utf8_lossy(part.text).into_owned();
            while first.tag == Tag::Time
                && let Some(next) = parts[index..].iter().take(2).position(is_time_part)
                && parts[index..index + next]
                    .iter()
                    .all(|between| between.tag == Tag::Punct)
            {
                (index, name) = (index + next + 1, "time".to_owned());
            }
            let end = match parts.get(index).filter(|next| !next.tag.is_slot()) {
                Some(next) => (at..atoms.len()).find(|&end| {
                    let atom = &atoms[end];
                    atom.text == next.text
                        && !atom.tag.is_slot()
                        && atom.depth <= first.depth
                        && (atom.spaced || !next.spaced)
                })?,
                None => (at + 1..atoms.len())
                    .find(|&end| {
                        atoms[end].depth < first.depth
                            || atoms[end].spaced && atoms[end].depth == first.depth
                    })
                    .unwrap_or(atoms.len()),
            };
            fields.extend((!name.is_empty()).then_some((name, at..end)));
            at = end;
        }
        atoms
            .get(at)
            .is_none_or(|next| next.depth == 0 && next.tag != Tag::Close)
            .then_some((fields, at))
    }
}
