//! Templates: the statements of a log, with named and typed fields.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::export::spelling::Spelling;
use crate::form::Tag;
use crate::{Error, Kind, Level};

/// A hash of a template's text, the same on every machine. It prints as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct TemplateId(pub u64);

impl TemplateId {
    /// The id of the template with this text.
    pub fn of(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()))
    }
}

impl fmt::Display for TemplateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for TemplateId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        u64::from_str_radix(text, 16)
            .map(Self)
            .map_err(|_| Error::Setting(format!("{text:?} is no template id")))
    }
}

impl From<TemplateId> for String {
    fn from(id: TemplateId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for TemplateId {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

/// A named, typed value of a template or of the header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// Unique within its template.
    pub name: String,
    /// The least type of all values seen.
    #[serde(rename = "type")]
    pub kind: Kind,
}

/// How much a variable has spanned in the records seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Width {
    /// One value, such as a number, an id or the content of quotes.
    Value,
    /// One value or one word.
    Token,
    /// Any number of atoms, or none.
    Any,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Piece {
    Constant(Tag, #[serde(with = "serde_bytes")] Box<[u8]>),
    /// A token with digits that reads as a word and never varied: `sha256`.
    Fixed(#[serde(with = "serde_bytes")] Box<[u8]>),
    Variable(Width),
}

/// Whether whitespace preceded an element in the records seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Spacing {
    Never,
    Sometimes,
    Always,
}

/// The constant text around a field's value within one token: `/backup` in `/backup<path>`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Affixes {
    #[serde(with = "serde_bytes")]
    pub prefix: Box<[u8]>,
    #[serde(with = "serde_bytes")]
    pub suffix: Box<[u8]>,
}

impl Affixes {
    /// What `token` has between them, if it has both.
    #[inline]
    pub fn strip<'a>(&self, token: &'a [u8]) -> Option<&'a [u8]> {
        token
            .strip_prefix(&*self.prefix)?
            .strip_suffix(&*self.suffix)
    }
}

/// One constant or variable of a template.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Element {
    pub piece: Piece,
    /// How many groups enclose it.
    pub depth: u8,
    pub spacing: Spacing,
    /// A variable's field. Variables that always agree share one.
    pub field: Option<usize>,
    /// What a variable adds to the value of its field. Each field has a variable that adds nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub affixes: Option<Box<Affixes>>,
}

impl Element {
    /// Its text, unless it is a variable.
    pub fn constant(&self) -> Option<&[u8]> {
        match &self.piece {
            Piece::Constant(_, text) | Piece::Fixed(text) => Some(text),
            Piece::Variable(_) => None,
        }
    }

    /// Its field, if it is a variable that holds just the field's value.
    pub fn bare_field(&self) -> Option<usize> {
        self.field.filter(|_| self.affixes.is_none())
    }

    pub fn new(piece: Piece, depth: u8) -> Self {
        Self {
            piece,
            depth,
            spacing: Spacing::Never,
            field: None,
            affixes: None,
        }
    }
}

/// One statement of a log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Template {
    /// The hash of `text`.
    pub id: TemplateId,
    /// The message with `<*>` for each variable. A literal `<*>` is written `<\*>`.
    pub text: String,
    /// The fields, in the order of their first variable.
    pub fields: Vec<Field>,
    /// How many records it holds.
    pub count: u64,
    /// How many of them have each level, the mildest level first.
    pub levels: Vec<(Level, u64)>,
    /// Its first line, from 1, counting on through all inputs.
    pub first_line: u64,
    pub(crate) elements: Vec<Element>,
    #[serde(default)]
    pub(crate) spelling: Spelling,
}

/// A stretch of a template's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    /// Constant text, with one space for each run of whitespace.
    Text(String),
    /// A variable.
    Field(&'a Field),
}

impl Template {
    /// The most severe level among its records.
    pub fn level(&self) -> Option<Level> {
        self.levels.last().map(|level| level.0)
    }

    /// The constant text and the variables, in order.
    pub fn parts(&self) -> Vec<Part<'_>> {
        parts(&self.elements, &self.fields)
    }

    /// The text with field names, as in `user <user> signed in`.
    pub fn named(&self) -> String {
        let show = |part| match part {
            Part::Text(text) => text,
            Part::Field(field) => format!("<{}>", field.name),
        };
        self.parts().into_iter().map(show).collect()
    }
}

fn parts<'a>(elements: &[Element], fields: &'a [Field]) -> Vec<Part<'a>> {
    let (mut parts, mut text) = (Vec::new(), String::with_capacity(8 * elements.len()));
    for (at, element) in elements.iter().enumerate() {
        if at > 0 && element.spacing != Spacing::Never {
            text.push(' ');
        }
        match &element.piece {
            Piece::Constant(Tag::Key, key) => text.extend([&*to_inert_text(key), "="]),
            Piece::Constant(_, constant) | Piece::Fixed(constant) => {
                text.push_str(&to_inert_text(constant))
            }
            Piece::Variable(_) => {
                let affixes = element.affixes.as_deref();
                text.extend(affixes.map(|affixes| to_inert_text(&affixes.prefix)));
                parts.extend((!text.is_empty()).then(|| Part::Text(std::mem::take(&mut text))));
                parts.extend(
                    element
                        .field
                        .and_then(|field| fields.get(field))
                        .map(Part::Field),
                );
                text.extend(affixes.map(|affixes| to_inert_text(&affixes.suffix)));
            }
        }
    }
    parts.extend((!text.is_empty()).then_some(Part::Text(text)));
    parts
}

/// The text of the template with these elements and fields.
pub(crate) fn text_of(elements: &[Element], fields: &[Field]) -> String {
    let show = |part| match part {
        // `<\*>` is escaped too, so that different templates never read the same.
        Part::Text(text) if text.contains("*>") => {
            let mut escaped = String::new();
            for piece in text.split_inclusive("*>") {
                match piece
                    .strip_suffix("*>")
                    .filter(|start| start.trim_end_matches('\\').ends_with('<'))
                {
                    Some(start) => escaped.extend([start, "\\*>"]),
                    None => escaped.push_str(piece),
                }
            }
            escaped
        }
        Part::Text(text) => text,
        Part::Field(_) => "<*>".to_owned(),
    };
    parts(elements, fields).into_iter().map(show).collect()
}

/// `bytes` as text. A byte that is not UTF-8 is written as in `\xE9`, so that none is lost.
pub fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = bytes.to_str() {
        return Cow::Borrowed(text);
    }
    let mut text = String::new();
    for chunk in <[u8]>::utf8_chunks(bytes) {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    Cow::Owned(text)
}

/// Like [`to_text`], with control characters other than tabs and line breaks written out too.
pub(crate) fn to_inert_text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && bytes.iter().all(|byte| matches!(byte, b' '..=b'~'))
    {
        return text.into();
    }
    let acts = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r');
    match to_text(bytes) {
        text if text.contains(acts) => text
            .chars()
            .map(|c| {
                if acts(c) {
                    format!("\\x{:02X}", c as u32)
                } else {
                    c.into()
                }
            })
            .collect(),
        text => text,
    }
}
