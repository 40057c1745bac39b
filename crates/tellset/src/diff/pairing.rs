//! Finds which records of the two sides are one statement.

use foldhash::HashMap;
use tellset_mine::generalise::Sample;
use tellset_mine::hypothesis::Hypothesis;
use tellset_mine::matcher::{Captures, Fit};
use tellset_mine::template::{Template, TemplateId};

use super::samples::{Evidence, sample};

/// A template, with the records that the earlier and the later side have of it.
pub(super) struct Pair<'a> {
    pub template: Template,
    pub sides: [Vec<Sample<'a>>; 2],
}

fn empty_pairs<'a>(hypothesis: &Hypothesis) -> Vec<Pair<'a>> {
    let empty = |template: &Template| Pair {
        template: template.clone(),
        sides: Default::default(),
    };
    hypothesis.templates().iter().map(empty).collect()
}

fn numbers(hypothesis: &Hypothesis) -> HashMap<TemplateId, usize> {
    let ids = hypothesis.templates().iter().map(|template| template.id);
    ids.zip(0..).collect()
}

const ALL_FITS: &[Fit] = &[Fit::Exact, Fit::Words, Fit::Loose];

fn covering(hypothesis: &Hypothesis, sample: &Sample<'_>, fits: &[Fit]) -> Option<usize> {
    hypothesis.covering(&sample.message, fits, &mut Captures::new())
}

/// Gives each entry of both sides to its template in the hypothesis of both. `holder` knows that of
/// each form of the joint summary.
pub(super) fn by_joint_model<'a>(
    sides: &'a [Evidence<'_>; 2],
    joint: &Hypothesis,
    holder: impl Fn(&[u8]) -> Option<TemplateId>,
) -> Vec<Pair<'a>> {
    let (mut pairs, numbers) = (empty_pairs(joint), numbers(joint));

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
            let number = match holder(&entry.form) {
                Some(id) => numbers.get(&id).copied(),
                // Joining the sides has folded this entry into a wider one.
                None => covering(joint, &sample, ALL_FITS),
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
    hypotheses: [&Hypothesis; 2],
    base: usize,
) -> Vec<Pair<'a>> {
    const FITS: &[Fit] = &[Fit::Exact, Fit::Words];
    let other = 1 - base;
    let (mut known, mut uncovered) = (
        empty_pairs(hypotheses[base]),
        empty_pairs(hypotheses[other]),
    );
    for surrogate in &sides[base].surrogates {
        known[surrogate.template].sides[base].push(surrogate.sample());
    }

    let base_numbers = numbers(hypotheses[base]);
    let mut place = |own: usize, as_base: Option<Sample<'a>>, as_own: Sample<'a>| {
        let twin = base_numbers
            .get(&hypotheses[other].templates()[own].id)
            .copied();
        // A small log may not show its header, so the other side's idea of it comes first.
        let covered = as_base.and_then(|s| Some((covering(hypotheses[base], &s, FITS)?, s)));
        match (covered, twin) {
            (Some((number, sample)), None) => known[number].sides[other].push(sample),
            (_, twin) => match twin.or_else(|| covering(hypotheses[base], &as_own, FITS)) {
                Some(number) => known[number].sides[other].push(as_own),
                None => uncovered[own].sides[other].push(as_own),
            },
        }
    };
    for surrogate in &sides[other].surrogates {
        place(surrogate.template, None, surrogate.sample());
    }
    for entry in sides[other].summary.entries() {
        let as_own = sample(entry, hypotheses[other]);
        if let Some(own) = covering(hypotheses[other], &as_own, ALL_FITS) {
            place(own, Some(sample(entry, hypotheses[base])), as_own);
        }
    }

    // A template that its few records left too narrow joins the wider one of the other side.
    for narrow in &mut known {
        let first = narrow.sides[base].first();
        if let Some(wide) = first.and_then(|sample| covering(hypotheses[other], sample, FITS))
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
