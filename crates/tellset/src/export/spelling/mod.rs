//! How a template's records were written, beyond its constants.
//!
//! The matcher works on tokens and needs none of this. A regular expression sees only characters,
//! and needs it to cut a line at the same places. It holds punctuation and field names, no values.

mod content;
mod headers;
mod syntaxes;

use serde::{Deserialize, Serialize};

pub(crate) use content::Content;
pub(crate) use headers::{HeaderShape, HeaderShapes, Slot};
pub(crate) use syntaxes::Syntaxes;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Spelling {
    /// One per variable.
    pub variables: Vec<Content>,
    /// The headers of the records. Those are joined of which one has all the other's fields.
    pub headers: Vec<HeaderShape>,
}
