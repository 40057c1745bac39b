//! From bytes to records to atoms. This is a layer of `tellset`, which is the public API.
//!
//! [`input`] decodes sources, [`scan`] turns each line into its shape, [`lex`] turns a shape into
//! a form, and [`records`] drives both over a stream. [`grammar`] says what times, numbers,
//! levels, stack traces and secrets look like.
#![expect(missing_docs, reason = "only what `tellset` exports is for users")]

pub mod error;
pub mod grammar;
pub mod input;
pub mod lex;
pub mod records;
pub mod scan;
