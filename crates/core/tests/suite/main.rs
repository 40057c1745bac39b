//! The worked examples of the theory, and comparisons with plain references.

mod bounds;
mod conjunctions;
mod descriptive;
mod lange_wiehagen;
mod patterns;
mod reference;
mod simulations;
mod unions;
