//! Gives the values and causes of each side to the statements, and marks those that have new ones.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;

use super::account::Account;
use super::causes::Causes;
use super::samples::Evidence;
use super::values::{Trial, Values};
use super::{Router, Statement, Status, Thresholds};
use crate::Model;
use crate::form::{self, Atom};
use crate::header::Split;
use crate::matcher::{self, Captures, Fit, Matcher};

/// What one side has of one statement. A field with many values, or unknown ones, has `None`.
#[derive(Clone, Default)]
struct Details {
    fields: Vec<Option<Values>>,
    header: BTreeMap<String, Option<Values>>,
    causes: Causes,
}

/// What one side has of one form: how many records, and their account if that is known.
type Records<'a> = (u64, Option<&'a Account>);

/// For each statement, the details of both sides.
fn gather(
    statements: &[Statement],
    sides: &[Evidence<'_>; 2],
    reader: &Model,
) -> Vec<[Details; 2]> {
    let mut forms = HashMap::<&[u8], [Option<Records<'_>>; 2]>::default();
    for (side, evidence) in sides.iter().enumerate() {
        for (form, records, account) in evidence.accounts() {
            forms.entry(form).or_default()[side] = Some((records, account));
        }
    }
    let matcher = Matcher::new(statements.len(), |at| &statements[at].template.elements);
    let router = Router::new(statements);
    let mut all = vec![<[Details; 2]>::default(); statements.len()];
    let (mut atoms, mut captures) = (Vec::new(), Captures::new());
    for (form, sides) in forms {
        atoms.clear();
        atoms.extend(form::atoms(form));
        let split = reader.header.split(reader.rules.header.as_ref(), &atoms);
        let message = &atoms[split.message..];
        let mut candidates = matcher.candidates(message, Fit::Exact).into_iter();
        let found = candidates.find(|&at| {
            let elements = &statements[at].template.elements;
            matcher::matches(elements, message, Fit::Exact, &mut captures)
        });
        let Some(at) = found.and_then(|at| router.route(at, split.level(&atoms))) else {
            continue;
        };
        for (details, records) in all[at].iter_mut().zip(sides) {
            if let Some(records) = records {
                details.add(&statements[at], &atoms, &split, &captures, records);
            }
        }
    }
    all
}

impl Details {
    /// Takes in the `records` with these `atoms`, whose message has matched `statement`.
    fn add(
        &mut self,
        statement: &Statement,
        atoms: &[Atom<'_>],
        split: &Split,
        captures: &Captures,
        records: Records<'_>,
    ) {
        if let Some(account) = records.1 {
            self.causes.join(&account.causes);
        }
        if matches!(statement.status, Status::New | Status::Gone) {
            return;
        }
        let (template, fresh) = (&statement.template, || Some(Values::default()));
        self.fields.resize_with(template.fields.len(), fresh);
        let mut next_field = 0;
        for (element, range) in template.elements.iter().zip(captures) {
            // Only a field's first variable counts, so that no record counts twice.
            if element.field == Some(next_field) {
                let range = split.message + range.start..split.message + range.end;
                add(&mut self.fields[next_field], atoms, range, records);
                next_field += 1;
            }
        }
        for (name, range) in &split.fields {
            let values = match self.header.get_mut(name) {
                Some(values) => values,
                None => self.header.entry(name.clone()).or_insert_with(fresh),
            };
            add(values, atoms, range.clone(), records);
        }
    }
}

/// Fills in the new values and causes of `statements`, whose header `reader` knows.
pub(super) fn mark_news(
    statements: &mut [Statement],
    sides: &[Evidence<'_>; 2],
    reader: &Model,
    thresholds: &Thresholds,
) {
    let details = gather(statements, sides, reader);
    let tested = details
        .iter()
        .flat_map(|[_, after]| &after.fields)
        .flatten();
    let tests = tested.map(Values::len).sum::<usize>().max(1);
    for (statement, [before, after]) in statements.iter_mut().zip(&details) {
        if statement.before == 0 || sides[0].has_census() {
            statement.new_causes = after.causes.beyond(&before.causes);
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
                statement.new_values.extend(later.beyond(earlier, trial));
            }
        }
        let has_news = !statement.new_causes.is_empty() || !statement.new_values.is_empty();
        if has_news && statement.status == Status::Same {
            statement.status = Status::Changed;
        }
    }
}

/// Adds to `field` what `records` have in `range` of their `atoms`.
fn add(
    field: &mut Option<Values>,
    atoms: &[Atom<'_>],
    range: Range<usize>,
    (count, account): Records<'_>,
) {
    let is_slot = |atom: &&Atom<'_>| atom.tag.is_slot();
    field.take_if(|values| match &atoms[range.clone()] {
        [only] if only.tag.is_slot() && !only.tag.is_folded() => {
            let slot = atoms[..range.start].iter().filter(is_slot).count();
            let seen = account
                .and_then(|account| account.slots.iter().find(|s| usize::from(s.number) == slot));
            !seen.is_some_and(|seen| values.join(&seen.values))
        }
        held if held.iter().any(|atom| is_slot(&atom)) => true,
        held => {
            let mut text = Vec::new();
            for atom in held {
                text.extend(atom.spaced.then_some(b' '));
                text.extend_from_slice(atom.text);
            }
            !values.add(text.trim_ascii_start(), count)
        }
    });
}
