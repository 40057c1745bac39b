//! One row per record, one column per field name.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::jsonl::push_string;
use super::{Rows, is_number};
use crate::template::to_inert_text;
use crate::{Model, Record, Template, TemplateId, naming};

/// Rarer field names share the column `other`, so that rows stay short however many there are.
const MOST_FIELD_COLUMNS: usize = 256;

pub(super) struct Csv<'a> {
    model: &'a Model,
    files: Vec<String>,
    names: Vec<String>,
    header_columns: HashMap<&'a str, usize>,
    field_columns: HashMap<&'a str, usize>,
    other: Vec<u8>,
    quoter: csv_core::Writer,
}

/// The field names of `templates` that get a column, those of the most records first.
fn common_names<'a>(templates: impl Iterator<Item = &'a Template>) -> Vec<&'a str> {
    let mut uses = HashMap::<&str, (u64, usize)>::default();
    for template in templates {
        for field in &template.fields {
            let first = uses.len();
            let used = uses.entry(&field.name).or_insert((0, first));
            used.0 = used.0.saturating_add(template.count);
        }
    }
    let mut names: Vec<&str> = uses.keys().copied().collect();
    names.sort_by_key(|name| (Reverse(uses[name].0), uses[name].1));
    names.truncate(MOST_FIELD_COLUMNS);
    names
}

impl<'a> Csv<'a> {
    pub fn new(model: &'a Model, only: &[TemplateId], files: Vec<String>) -> Self {
        let header: Vec<&str> = model
            .header_fields()
            .iter()
            .map(|field| &*field.name)
            .collect();
        let fields = common_names(
            model
                .templates()
                .iter()
                .filter(|template| only.is_empty() || only.contains(&template.id)),
        );
        let leading = ["file", "line", "id", "template"]
            .into_iter()
            .skip(usize::from(files.is_empty()));
        let trailing = ["other", "continuation", "flagged", "raw"];
        // The fixed names come first here, so that it is the fields that give way.
        let mut names: Vec<String> = trailing
            .into_iter()
            .chain(leading)
            .chain(header.iter().chain(&fields).copied())
            .map(str::to_owned)
            .collect();
        naming::make_unique(names.iter_mut());
        names.rotate_left(trailing.len());
        let header_columns = header.iter().copied().zip(0..).collect();
        let field_columns = fields.into_iter().zip(header.len()..).collect();
        Self {
            model,
            files,
            names,
            header_columns,
            field_columns,
            other: Vec::new(),
            quoter: csv_core::Writer::new(),
        }
    }

    /// Writes a cell and a comma. A cell that a spreadsheet would run gets a leading apostrophe.
    fn cell(&self, text: &[u8], out: &mut Vec<u8>) {
        if !text.is_empty() {
            let is_formula = matches!(text[0], b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r')
                && text.len() > 1
                && !is_number(text);
            let text = to_inert_text(text);
            let quote = self.quoter.should_quote(text.as_bytes()).then_some(b'"');
            out.extend(quote.into_iter().chain(is_formula.then_some(b'\'')));
            for piece in text.split_inclusive('"') {
                out.extend_from_slice(piece.as_bytes());
                out.extend(piece.ends_with('"').then_some(b'"'));
            }
            out.extend(quote);
        }
        out.push(b',');
    }
}

fn end_row(out: &mut Vec<u8>) {
    out.pop();
    out.push(b'\n');
}

impl Rows for Csv<'_> {
    fn start(&mut self, out: &mut Vec<u8>) {
        self.names
            .iter()
            .for_each(|name| self.cell(name.as_bytes(), out));
        end_row(out);
    }

    fn row(&mut self, record: &Record<'_>, out: &mut Vec<u8>) {
        let header = record
            .header()
            .map(|(name, value)| (self.header_columns.get(name), name, value));
        let fields = record
            .fields()
            .map(|(field, value)| (self.field_columns.get(&*field.name), &*field.name, value));
        let mut cells = Vec::with_capacity(16);
        self.other.clear();
        for (column, name, value) in header.chain(fields) {
            if let Some(&column) = column {
                cells.push((column, value));
                continue;
            }
            self.other
                .push(if self.other.is_empty() { b'{' } else { b',' });
            push_string(name.as_bytes(), &mut self.other);
            self.other.push(b':');
            push_string(value, &mut self.other);
        }
        self.other.extend((!self.other.is_empty()).then_some(b'}'));
        cells.sort_unstable_by_key(|cell| cell.0);

        self.files
            .get(record.source)
            .into_iter()
            .for_each(|file| self.cell(file.as_bytes(), out));
        self.cell(itoa::Buffer::new().format(record.line).as_bytes(), out);
        let template = record
            .template_number()
            .map(|number| &self.model.templates()[number]);
        self.cell(
            template
                .map(|template| template.id.to_string())
                .unwrap_or_default()
                .as_bytes(),
            out,
        );
        self.cell(
            template.map_or("", |template| &template.text).as_bytes(),
            out,
        );
        let mut next = 0;
        for (column, value) in cells {
            out.resize(out.len() + column - next, b',');
            self.cell(value, out);
            next = column + 1;
        }
        out.resize(
            out.len() + self.header_columns.len() + self.field_columns.len() - next,
            b',',
        );
        self.cell(&self.other, out);
        self.cell(record.continuation().unwrap_or_default(), out);
        self.cell(if record.flagged { b"true" } else { b"" }, out);
        self.cell(
            if record.flagged || template.is_none() {
                record.raw
            } else {
                b""
            },
            out,
        );
        end_row(out);
    }
}
