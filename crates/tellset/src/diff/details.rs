//! Gives the values and causes of each side to the statements, and marks those that have new ones.

use std::collections::BTreeMap;
use std::ops::Range;

use super::account::Account;
use super::causes::Causes;
use super::samples::Evidence;
use super::values::{Trial, Values};
use super::{Router, Statement, Status, Thresholds};
use crate::Model;
use crate::form::{self, Atom};
use crate::matcher::{self, Captures, Fit, Matcher};

/// What one side has of one statement. A field with many values, or unknown ones, has `None`.
#[derive(Clone, Default)]
struct Details {
    fields: Vec<Option<Values>>,
    header: BTreeMap<String, Option<Values>>,
    causes: Causes,
}

/// Fills in the new values and causes of `statements`, whose header `reader` knows.
pub(super) fn mark_news(
    statements: &mut [Statement],
    sides: &[Evidence<'_>; 2],
    reader: &Model,
    thresholds: &Thresholds,
) {
    let matcher = Matcher::new(statements.len(), |at| &statements[at].template.elements);
    let router = Router::new(statements);
    let [before, after] = sides.each_ref().map(|side| {
        let mut all = vec![Details::default(); statements.len()];
        let (mut atoms, mut captures) = (Vec::new(), Captures::new());
        side.each_account(|form, account| {
            atoms.clear();
            atoms.extend(form::atoms(form));
            let split = reader.header.split(reader.rules.header.as_ref(), &atoms);
            let message = &atoms[split.message..];
            let mut candidates = matcher.candidates(message, Fit::Exact).into_iter();
            let found = candidates.find(|&at| {
                let elements = &statements[at].template.elements;
                matcher::matches(elements, message, Fit::Exact, &mut captures)
            });
            let routed = found.and_then(|at| router.route(at, split.level(&atoms)));
            let Some(at) = routed else { return };
            let (details, template) = (&mut all[at], &statements[at].template);
            details.causes.join(&account.causes);
            if matches!(statements[at].status, Status::New | Status::Gone) {
                return;
            }
            let fresh = Some(Values::default());
            details.fields.resize(template.fields.len(), fresh.clone());
            let mut next_field = 0;
            for (element, range) in template.elements.iter().zip(&captures) {
                // Only a field's first variable counts, so that no record counts twice.
                if element.field == Some(next_field) {
                    let range = split.message + range.start..split.message + range.end;
                    add(&mut details.fields[next_field], &atoms, range, account);
                    next_field += 1;
                }
            }
            for (name, range) in split.fields {
                let values = details.header.entry(name).or_insert(fresh.clone());
                add(values, &atoms, range, account);
            }
        });
        all
    });

    let tested = after.iter().flat_map(|details| &details.fields).flatten();
    let tests = tested.map(Values::len).sum::<usize>().max(1);
    for ((statement, before), after) in statements.iter_mut().zip(&before).zip(&after) {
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

/// Adds to `field` what the records of `account` have in `range` of their `atoms`.
fn add(field: &mut Option<Values>, atoms: &[Atom<'_>], range: Range<usize>, account: &Account) {
    let is_slot = |atom: &&Atom<'_>| atom.tag.is_slot();
    field.take_if(|values| match &atoms[range.clone()] {
        [only] if only.tag.is_slot() && !only.tag.is_folded() => {
            let slot = atoms[..range.start].iter().filter(is_slot).count();
            let seen = account.slots.iter().find(|s| usize::from(s.number) == slot);
            !seen.is_some_and(|seen| values.join(&seen.values))
        }
        held if held.iter().any(|atom| is_slot(&atom)) => true,
        held => {
            let mut text = Vec::new();
            for atom in held {
                text.extend(atom.spaced.then_some(b' '));
                text.extend_from_slice(atom.text);
            }
            !values.add(text.trim_ascii_start(), account.records)
        }
    });
}
