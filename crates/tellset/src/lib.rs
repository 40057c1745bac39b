//! Turns raw logs into templates and typed fields, with no configuration.
//!
//! [`learn`] reads [`Source`]s and returns a [`Model`], whose [`Template`]s are the statements of
//! the log. [`Model::parse`] then reads records into fields, and [`output`] writes them as rows.
//!
//! ```
//! use tellset::{Options, Progress, Source};
//!
//! let log = [Source::from_bytes(
//!     "2027-01-02 10:00:01 INFO api: request 81 took 12 ms\n\
//!      2027-01-02 10:00:02 WARN api: request 82 took 950 ms\n",
//! )];
//! let model = tellset::learn(&log, &Options::default())?;
//! assert_eq!(model.templates()[0].text, "request <*> took <*> ms");
//!
//! let mut slowest = Vec::new();
//! model.parse(&log, &Progress::default(), |record| {
//!     if record.level() == Some(tellset::Level::Warning) {
//!         slowest.extend(record.fields().map(|(field, value)| (field.name.clone(), value.to_vec())));
//!     }
//!     Ok::<(), tellset::Error>(())
//! })?;
//! assert_eq!(slowest[1], ("ms".to_owned(), b"950".to_vec()));
//! # Ok::<(), tellset::Error>(())
//! ```
//!
//! [`Miner`] and [`Parser`] do the same for text that is already in memory.

mod chunks;
mod concern;
mod cues;
pub mod diff;
mod error;
pub mod export;
mod form;
mod generalise;
mod generic;
mod header;
pub mod input;
mod kind;
mod learn;
mod level;
mod lex;
mod line_reader;
mod matcher;
mod miner;
mod model;
mod naming;
pub mod output;
mod parse;
mod parts;
mod pipe;
mod records;
pub mod report;
pub mod sample;
mod scan;
mod settings;
mod store;
mod summary;
pub mod table;
mod template;
pub mod time;
pub mod watch;
pub mod words;
mod work;

pub use concern::Concern;
pub use error::{Error, Result};
pub use input::Source;
pub use kind::Kind;
pub use learn::{Options, Progress, learn};
pub use level::Level;
pub use miner::Miner;
pub use model::Model;
pub use parse::{Parser, Record};
pub use settings::Settings;
pub use store::{ModelFile, Shard};
pub use template::{Field, Part, Template, TemplateId, to_text};
