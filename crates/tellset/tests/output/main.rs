//! What leaves the engine: times, rows and exported expressions.

mod export;
mod time;
