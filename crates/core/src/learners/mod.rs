//! The learners.

mod lange_wiehagen;

pub use lange_wiehagen::LangeWiehagen;
