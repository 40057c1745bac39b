//! The worked examples of the theory, and comparisons with plain references.

mod patterns;
mod reference;
