//! Picks a few records of a template to show.

use serde::Serialize;
use tellset_text::grammar::secrets::Secrets;
use tellset_text::grammar::{Level, to_inert_text, without_colours};

use crate::parse::Record;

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
    pub fn offer(
        &mut self,
        record: &Record<'_>,
        index: u64,
        total: u64,
        most_bytes: usize,
        secrets: Secrets,
    ) {
        let level = record.level();
        let is_worse = level >= Some(Level::Warning) && self.0.iter().all(|e| e.level < level);
        if index == 0 || index == total / 2 || index + 1 == total || is_worse {
            let plain = without_colours(record.raw);
            let text = secrets.shown(&plain);
            self.0.push(Example {
                source: record.source,
                line: record.line,
                level,
                text: excerpt(&text, text.len(), most_bytes),
            });
        }
    }
}

/// About `most_bytes` of a text that starts so and has `length` bytes, saying how much is left out.
pub(super) fn excerpt(start: &[u8], length: usize, most_bytes: usize) -> String {
    let starts_character = |at: &usize| start[*at] & 0xc0 != 0x80;
    let cut = match (most_bytes..start.len()).take(4).find(starts_character) {
        None if start.len() < most_bytes + 4 => start.len(),
        cut => cut.unwrap_or(most_bytes),
    };
    match length.saturating_sub(cut) {
        0 => to_inert_text(start).into_owned(),
        rest => format!("{}… [{rest} more bytes]", to_inert_text(&start[..cut])),
    }
}
