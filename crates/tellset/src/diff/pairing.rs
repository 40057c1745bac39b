//! Finds which records of the two sides are one statement.

use foldhash::HashMap;

use super::samples::{Evidence, sample};
use crate::generalise::Sample;
use crate::matcher::{self, Captures, Fit};
use crate::{Model, Template, TemplateId};

/// A template, with the records that the earlier and the later side have of it.
pub(super) struct Pair<'a> {
    pub template: Template,
    pub sides: [Vec<Sample<'a>>; 2],
}

fn empty_pairs<'a>(model: &Model) -> Vec<Pair<'a>> {
    let empty = |template: &Template| Pair {
        template: template.clone(),
        sides: Default::default(),
    };
    model.templates.iter().map(empty).collect()
}

fn numbers(model: &Model) -> HashMap<TemplateId, usize> {
    let ids = model.templates.iter().map(|template| template.id);
    ids.zip(0..).collect()
}

/// The most specific template of `model` that matches `sample`, by the first of `fits` that has one.
fn covering(model: &Model, sample: &Sample<'_>, fits: &[Fit]) -> Option<usize> {
    let mut captures = Captures::new();
    fits.iter().find_map(|&fit| {
        let candidates = model.matcher.candidates(&sample.message, fit);
        candidates.into_iter().find(|&number| {
            let elements = &model.templates[number].elements;
            fit.suits(elements) && matcher::matches(elements, &sample.message, fit, &mut captures)
        })
    })
}

/// Gives each entry of both sides to its template in the model of both.
pub(super) fn by_joint_model<'a>(sides: &'a [Evidence<'_>; 2], joint: &Model) -> Vec<Pair<'a>> {
    let (mut pairs, numbers) = (empty_pairs(joint), numbers(joint));
    let entries = joint.summary.entries();
    // Most forms are on both sides, and cutting off a header is slow.
    let mut earlier = HashMap::<&[u8], (usize, usize)>::default();
    for (side, evidence) in sides.iter().enumerate() {
        for entry in evidence.summary.entries() {
            if let Some(&(number, at)) = earlier.get(&*entry.form) {
                let twin = pairs[number].sides[0][at].clone();
                pairs[number].sides[side].push(Sample { entry, ..twin });
                continue;
            }
            let sample = sample(entry, joint);
            let number = match entries.binary_search_by(|known| known.form.cmp(&entry.form)) {
                Ok(found) => numbers.get(&joint.assignments[found]).copied(),
                // Joining the sides has folded this entry into a wider one.
                Err(_) => covering(joint, &sample, &[Fit::Exact, Fit::Words, Fit::Loose]),
            };
            debug_assert!(number.is_some(), "a model covers what it was learned from");
            if let Some(number) = number {
                if side == 0 {
                    earlier.insert(&entry.form, (number, pairs[number].sides[0].len()));
                }
                pairs[number].sides[side].push(sample);
            }
        }
    }
    pairs
}

/// Pairs the templates of the redacted side `base`, which cannot be learned anew, with the records
/// that they cover and with the templates that cover them.
pub(super) fn by_inclusion<'a>(
    sides: &'a [Evidence<'_>; 2],
    models: [&Model; 2],
    base: usize,
) -> Vec<Pair<'a>> {
    const FITS: &[Fit] = &[Fit::Exact, Fit::Words];
    let other = 1 - base;
    let (mut known, mut uncovered) = (empty_pairs(models[base]), empty_pairs(models[other]));
    for stand_in in &sides[base].stand_ins {
        known[stand_in.template].sides[base].push(stand_in.sample());
    }

    let (base_numbers, own_numbers) = (numbers(models[base]), numbers(models[other]));
    let mut place = |own: usize, as_base: Option<Sample<'a>>, as_own: Sample<'a>| {
        let twin = base_numbers.get(&models[other].templates[own].id).copied();
        // A small log may not show its header, so the other side's idea of it comes first.
        let covered = as_base.and_then(|s| Some((covering(models[base], &s, FITS)?, s)));
        match (covered, twin) {
            (Some((number, sample)), None) => known[number].sides[other].push(sample),
            (_, twin) => match twin.or_else(|| covering(models[base], &as_own, FITS)) {
                Some(number) => known[number].sides[other].push(as_own),
                None => uncovered[own].sides[other].push(as_own),
            },
        }
    };
    for stand_in in &sides[other].stand_ins {
        place(stand_in.template, None, stand_in.sample());
    }
    let entries = sides[other].summary.entries();
    for (entry, id) in entries.iter().zip(&models[other].assignments) {
        if let Some(&own) = own_numbers.get(id) {
            let as_base = sample(entry, models[base]);
            place(own, Some(as_base), sample(entry, models[other]));
        }
    }

    // A template that its few records left too narrow joins the wider one of the other side.
    for narrow in &mut known {
        let witness = narrow.sides[base].first();
        if let Some(wide) = witness.and_then(|sample| covering(models[other], sample, FITS))
            && !uncovered[wide].sides[other].is_empty()
        {
            for (wide, narrow) in uncovered[wide].sides.iter_mut().zip(&mut narrow.sides) {
                wide.append(narrow);
            }
        }
    }
    known.append(&mut uncovered);
    known
}
