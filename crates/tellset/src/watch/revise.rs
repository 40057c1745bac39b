//! The mind change. It generalises a record together with the published templates that are most
//! like it, and so takes no longer as the summary grows.

use foldhash::HashMap;
use tellset_mine::generalise::{Sample, generalise, measure_samples};
use tellset_mine::header::Header;
use tellset_mine::matcher::widest;
use tellset_mine::score::FITTED;
use tellset_mine::summary::slots::Slots;
use tellset_mine::summary::spans::SlotSpan;
use tellset_mine::summary::{Entry, Summary, Tally};
use tellset_mine::template::{Template, TemplateId};
use tellset_text::lex::form::Atom;
use tellset_text::lex::{Lexer, form};
use tellset_text::records::HeaderFormat;
use tellset_text::scan::Line;
use xxhash_rust::xxh3::xxh3_64;

use super::published::{Cover, Published, atoms_of};
use crate::model::Model;
use crate::model::checkpoint::PublishedTemplate;

/// How many templates a record is generalised with.
const NEIGHBOURS: usize = 24;
/// A header is discovered from about this many forms at most.
const HEADER_SAMPLE: usize = 2048;
/// How many forms are remembered as covered.
const REMEMBERED: usize = 1 << 15;

#[derive(Clone, Debug)]
pub(super) struct Reviser {
    /// How many bytes the published templates may take.
    budget: usize,
    /// How many entries the summary had when the header was last discovered.
    header_entries: usize,
    /// How many records have caused a mind change and had no header.
    headless: u64,
    /// By the hash of a form, since many shapes have one.
    covered: HashMap<u64, TemplateId>,
}

impl Reviser {
    pub fn new(budget: usize) -> Self {
        Self {
            budget,
            header_entries: 0,
            headless: 0,
            covered: HashMap::default(),
        }
    }

    pub fn start_from(&mut self, model: &Model, published: &Published) {
        self.header_entries = model
            .summary
            .as_ref()
            .map_or(HEADER_SAMPLE, |summary| summary.entries().len());
        // A large baseline leaves room for news all the same, but not more with each restart.
        let count = published.templates().count().max(1);
        let baseline = published.bytes() / count * count.min(model.templates().len());
        self.budget = self.budget.max(baseline + self.budget / 2);
    }

    pub fn is_full(&self, published: &Published) -> bool {
        published.bytes() > self.budget
    }

    /// What covers the record that `lexer` has analysed.
    pub fn cover(
        &mut self,
        published: &Published,
        line: &Line<'_>,
        lexer: &Lexer,
    ) -> Option<Cover> {
        let form = xxh3_64(&lexer.form);
        if let Some(&id) = self.covered.get(&form) {
            let fixed = Vec::new();
            return Some(Cover { id, fixed });
        }
        let cover = published.cover(line, lexer)?;
        if cover.fixed.is_empty() {
            if self.covered.len() == REMEMBERED {
                self.covered.clear();
            }
            self.covered.insert(form, cover.id);
        }
        Some(cover)
    }

    /// Publishes a template for the record on line `number`. Returns it, and what it replaces.
    pub fn revise(
        &mut self,
        published: &mut Published,
        summary: &Summary,
        line: &Line<'_>,
        lexer: &Lexer,
        number: u64,
    ) -> (Template, Vec<TemplateId>) {
        let atoms = atoms_of(lexer);
        let is_full = self.is_full(published);
        if !is_full {
            self.revise_header(published, summary, &atoms);
        }
        let split = published.split(&atoms);
        let (head, message) = atoms.split_at(split.message);
        let header_slots = head.iter().filter(|atom| atom.tag.is_slot()).count();
        let spans: Vec<SlotSpan> = SlotSpan::all(line, lexer).skip(header_slots).collect();
        let record = Entry::new(packed(message), Slots::of(line, &spans), Tally::of(number));
        let level = split.level(&atoms);
        if is_full {
            let pattern: Vec<_> = message.iter().map(widest::element).collect();
            let sample = Sample {
                message: message.to_vec(),
                entry: &record,
                header_slots: 0,
                level,
            };
            return (measure_samples(&pattern, &[sample]), Vec::new());
        }
        let neighbours = published.neighbours.of(message, NEIGHBOURS);
        let (mut template, replaced) = join(published, record, neighbours);
        (template.count, template.first_line) = (1, number);
        template.levels = Vec::from_iter(level.map(|level| (level, 1)));
        let statement = PublishedTemplate {
            template: template.clone().into(),
            first_form: Some(lexer.form[..].into()),
            message: split.message,
            is_retired: false,
        };
        (template, published.publish(statement, replaced))
    }

    /// Discovers the header anew when much has been seen since, or when it keeps failing.
    fn revise_header(&mut self, published: &mut Published, summary: &Summary, atoms: &[Atom<'_>]) {
        if published.overrides.header.is_some() {
            return published.set_header(Header::default());
        }
        let entries = summary.entries();
        let is_headless = published.split(atoms).message == 0;
        self.headless += u64::from(is_headless);
        if entries.len() > self.header_entries + self.header_entries / 4
            || is_headless && self.headless.is_power_of_two()
            || published.headers.is_empty()
        {
            self.header_entries = self.header_entries.max(entries.len());
            let sample = entries
                .iter()
                .rev()
                .step_by(1 + entries.len() / HEADER_SAMPLE);
            published.set_header(Header::discover(sample, &FITTED));
        }
    }
}

fn packed(atoms: &[Atom<'_>]) -> Box<[u8]> {
    let mut form = Vec::with_capacity(atoms.iter().map(Atom::packed_len).sum());
    for atom in atoms {
        form::pack(&mut form, atom.tag, atom.spaced, atom.text);
    }
    form.into()
}

/// The entry that stands for `statement` under the current header.
fn surrogate(published: &Published, statement: &PublishedTemplate) -> Entry {
    let widest_entry = widest::entry(&statement.template);
    let Some(first_form) = &statement.first_form else {
        return widest_entry;
    };
    let atoms: Vec<Atom<'_>> = form::atoms(first_form).collect();
    let start = published.split(&atoms).message;
    if start == statement.message {
        return widest_entry;
    }
    let slots = atoms[start..].iter().filter(|atom| atom.tag.is_slot());
    Entry {
        form: packed(&atoms[start..]),
        slots: widest_entry.slots.select(&vec![None; slots.count()]),
        ..widest_entry
    }
}

/// The template of `record` among its `neighbours`, and those of them that it stands for too.
fn join(published: &Published, record: Entry, neighbours: Vec<u32>) -> (Template, Vec<u32>) {
    let mut context = Summary::default();
    let own = context.absorb(record);
    let add = |number: u32| {
        let entry = surrogate(published, published.statement(number));
        (number, context.absorb(entry))
    };
    let neighbours: Vec<(u32, u32)> = neighbours.into_iter().map(add).collect();
    let found = generalise(context.entries(), Some(&HeaderFormat::default()));
    let id = found.assignments[own as usize];
    let joined = neighbours
        .iter()
        .filter(|(_, entry)| found.assignments[*entry as usize] == id);
    let template = found.templates.into_iter().find(|found| found.id == id);
    (
        template.expect("every entry is assigned to a template"),
        joined.map(|(number, _)| *number).collect(),
    )
}
