//! Picks a few records of a template to show.

use serde::Serialize;

use crate::lex::rewrite::without_colours;
use crate::template::to_inert_text;
use crate::{Level, Record};

/// A record as it was written.
#[derive(Serialize)]
pub(super) struct Example {
    source: usize,
    line: u64,
    level: Option<Level>,
    text: String,
}

/// The first, the middle and the last record, and the first of each worse level from warning on.
#[derive(Default, Serialize)]
pub(super) struct Examples(Vec<Example>);

impl Examples {
    /// Considers the record that has `index` records before it, of `total`.
    pub fn offer(&mut self, record: &Record<'_>, index: u64, total: u64, most_bytes: usize) {
        let level = record.level();
        let is_worse = level >= Some(Level::Warning) && self.0.iter().all(|e| e.level < level);
        if index == 0 || index == total / 2 || index + 1 == total || is_worse {
            self.0.push(Example {
                source: record.source,
                line: record.line,
                level,
                text: excerpt(&without_colours(record.raw), most_bytes),
            });
        }
    }
}

/// About `most_bytes` of `text`, saying how much is left out.
pub(super) fn excerpt(text: &[u8], most_bytes: usize) -> String {
    let starts_character = |at: &usize| text[*at] & 0xc0 != 0x80;
    match (most_bytes..text.len()).take(4).find(starts_character) {
        None if text.len() < most_bytes + 4 => to_inert_text(text).into_owned(),
        cut => {
            let (kept, rest) = text.split_at(cut.unwrap_or(most_bytes));
            format!("{}… [{} more bytes]", to_inert_text(kept), rest.len())
        }
    }
}
