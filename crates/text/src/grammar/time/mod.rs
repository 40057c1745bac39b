//! Timestamps as logs write them.
//!
//! One grammar, in `notations`, finds a time in a shape, reads its text and spells it as a regular
//! expression. Many logs leave out the year or the zone, so a [`Time`] holds only what the text says.

mod meaning;
mod notations;
mod rule;
mod value;

pub use notations::{Notation, end_in_shape};
pub use value::{DateOrder, LEAP_YEAR, Time};
