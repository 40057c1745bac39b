//! The commands that work on logs, and what they share.

pub mod learn;
mod listing;
pub mod parse;
mod progress;
mod reading;
