//! Gives the values and causes of each side to the statements, and marks those that have new ones.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;
use tellset_mine::header::Split;
use tellset_mine::hypothesis::Hypothesis;
use tellset_mine::matcher;
use tellset_mine::matcher::{Captures, Fit, Matcher};
use tellset_mine::summary::Entry;
use tellset_mine::summary::causes::Causes;
use tellset_mine::summary::choices::{self, MOST_VALUES};
use tellset_mine::summary::sketch::Sketch;
use tellset_text::grammar::secrets::Secrets;
use tellset_text::grammar::to_text;
use tellset_text::lex::form;
use tellset_text::lex::form::Atom;

use super::samples::Evidence;
use super::values::{self, Trial};
use super::{NewCause, Router, Statement, Status, Thresholds};

/// What one side has of one statement. A field with many values, or unknown ones, has `None`.
#[derive(Clone, Default)]
struct Holdings {
    fields: Vec<Option<Sketch>>,
    header: BTreeMap<String, Option<Sketch>>,
    causes: Causes,
}

/// For each statement, the details of both sides.
fn gather(
    statements: &[Statement],
    sides: &[Evidence<'_>; 2],
    reader: &Hypothesis,
) -> Vec<[Holdings; 2]> {
    let mut forms = HashMap::<&[u8], [Option<&Entry>; 2]>::default();
    for (side, evidence) in sides.iter().enumerate() {
        for entry in evidence.summary.entries() {
            forms.entry(&entry.form).or_default()[side] = Some(entry);
        }
    }
    let matcher = Matcher::new(statements.len(), |at| &statements[at].template.elements);
    let router = Router::new(statements);
    let mut all = vec![<[Holdings; 2]>::default(); statements.len()];
    let (mut atoms, mut captures) = (Vec::new(), Captures::new());
    for (form, sides) in forms {
        atoms.clear();
        atoms.extend(form::atoms(form));
        let split = reader.split(&atoms);
        let message = &atoms[split.message..];
        let mut candidates = matcher.candidates(message, Fit::Exact).into_iter();
        let found = candidates.find(|&at| {
            let elements = &statements[at].template.elements;
            matcher::matches(elements, message, Fit::Exact, &mut captures)
        });
        let Some(at) = found.and_then(|at| router.route(at, split.level(&atoms))) else {
            continue;
        };
        for (details, entry) in all[at].iter_mut().zip(sides) {
            if let Some(entry) = entry {
                details.add(&statements[at], &atoms, &split, &captures, entry);
            }
        }
    }
    all
}

impl Holdings {
    /// Takes in `entry`, with these `atoms`, whose message has matched `statement`.
    fn add(
        &mut self,
        statement: &Statement,
        atoms: &[Atom<'_>],
        split: &Split,
        captures: &Captures,
        entry: &Entry,
    ) {
        if let Some(details) = &entry.details {
            self.causes.join(&details.causes);
        }
        if matches!(statement.status, Status::New | Status::Gone) {
            return;
        }
        let (template, fresh) = (&statement.template, || Some(Sketch::default()));
        self.fields.resize_with(template.fields.len(), fresh);
        let mut next_field = 0;
        for (element, range) in template.elements.iter().zip(captures) {
            // Only a field's first variable counts, so that no record counts twice.
            if element.field == Some(next_field) {
                let range = split.message + range.start..split.message + range.end;
                add(&mut self.fields[next_field], atoms, range, entry);
                next_field += 1;
            }
        }
        for (name, range) in &split.fields {
            let values = match self.header.get_mut(name) {
                Some(values) => values,
                None => self.header.entry(name.clone()).or_insert_with(fresh),
            };
            add(values, atoms, range.clone(), entry);
        }
    }
}

/// Fills in the new values and causes of `statements`, whose header `reader` knows.
pub(super) fn mark_news(
    statements: &mut [Statement],
    sides: &[Evidence<'_>; 2],
    reader: &Hypothesis,
    thresholds: &Thresholds,
    secrets: Secrets,
) {
    let details = gather(statements, sides, reader);
    let tested = details
        .iter()
        .flat_map(|[_, after]| &after.fields)
        .flatten();
    let tests = tested
        .map(|values| values.counters().len())
        .sum::<usize>()
        .max(1);
    for (statement, [before, after]) in statements.iter_mut().zip(&details) {
        if statement.before == 0 || sides[0].summary.has_details {
            let unseen = after.causes.beyond(&before.causes).into_iter();
            statement.new_causes = unseen
                .map(|seen| NewCause {
                    cause: to_text(&secrets.shown(&seen.example)).into_owned(),
                    records: seen.count,
                })
                .collect();
        }
        let names = statement.template.fields.iter().map(|field| &field.name);
        let fields = names.zip(before.fields.iter().zip(&after.fields));
        let header = (before.header.iter())
            .filter_map(|(name, earlier)| Some((name, (earlier, after.header.get(name)?))));
        let all = fields.map(|f| (false, f)).chain(header.map(|f| (true, f)));
        for (is_in_header, (field, values)) in all {
            if let (Some(earlier), Some(later)) = values {
                let trial = Trial {
                    field,
                    is_in_header,
                    significance: thresholds.significance / tests as f64,
                };
                statement
                    .new_values
                    .extend(values::news(earlier, later, trial));
            }
        }
        let has_news = !statement.new_causes.is_empty() || !statement.new_values.is_empty();
        if has_news && statement.status == Status::Same {
            statement.status = Status::Changed;
        }
    }
}

/// Adds to `field` what `entry` has in `range` of its `atoms`.
fn add(field: &mut Option<Sketch>, atoms: &[Atom<'_>], range: Range<usize>, entry: &Entry) {
    let is_slot = |atom: &&Atom<'_>| atom.tag.is_slot();
    field.take_if(|values| match &atoms[range.clone()] {
        [only] if only.tag.is_slot() && !only.tag.is_folded() => {
            let slot = atoms[..range.start].iter().filter(is_slot).count();
            let seen = entry
                .details
                .as_ref()
                .and_then(|details| details.choices.get(slot));
            seen.inspect(|seen| values.join(&seen.values)).is_none()
        }
        held if held.iter().any(|atom| is_slot(&atom)) => true,
        held => {
            let mut text = Vec::new();
            for atom in held {
                text.extend(atom.spaced.then_some(b' '));
                text.extend_from_slice(atom.text);
            }
            values.add(text.trim_ascii_start(), entry.tally.count);
            !choices::is_short(text.trim_ascii_start())
        }
    });
    field.take_if(|values| values.counters().len() > MOST_VALUES);
}
