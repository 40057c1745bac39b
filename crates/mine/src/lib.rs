//! From forms to templates, and back. This is a layer of `tellset`, which is the public API.
//!
//! A [`summary`] remembers the forms of a log. [`generalise`] finds its [`header`] and its
//! [`template`]s, which make a [`hypothesis`], and the [`matcher`] finds the template of a message.
#![expect(missing_docs, reason = "only what `tellset` exports is for users")]

pub mod few_values;
pub mod generalise;
pub mod header;
pub mod hypothesis;
pub mod matcher;
pub mod score;
pub mod summary;
pub mod template;
pub mod why;
