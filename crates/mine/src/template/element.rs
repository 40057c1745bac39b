//! The constants and variables that a template is made of.

use tellset_text::lex::form::Tag;

use crate::summary::embeddings::Affixes;

/// How much a variable has spanned in the records seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    /// One value, such as a number, an id or the content of quotes.
    Value,
    /// One value or one word.
    Token,
    /// Any number of atoms, or none.
    Any,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    Constant(Tag, Box<[u8]>),
    /// A token with digits that reads as a word and never varied: `sha256`.
    Fixed(Box<[u8]>),
    Variable(Width),
}

/// Whether whitespace preceded an element in the records seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spacing {
    Never,
    Sometimes,
    Always,
}

/// One constant or variable of a template.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element {
    pub piece: Piece,
    /// How many groups enclose it.
    pub depth: u8,
    pub spacing: Spacing,
    /// A variable's field. Variables that always agree share one.
    pub field: Option<usize>,
    /// What a variable adds to the value of its field. Each field has a variable that adds nothing.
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
