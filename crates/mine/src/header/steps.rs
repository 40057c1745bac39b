//! The search for the end of a header: step by step, while the score says that one is still in it.

use std::ops::Range;

use tellset_text::lex::form::Tag;

use super::discover::AnchoredLine;
use super::features::{Extension, commonest};
use super::layout::Step;
use super::segments::{Class, Segment};
use crate::score::{Candidates, Judge, NAT, Odds, Question, Subject};

const MOST_STEPS: usize = 16;
/// Text that is wrongly taken for the header is lost to its template, while a part of the header
/// that is left in the message only lengthens that. So a step that only some lines have needs better odds.
const ODDS_FOR_OPTIONAL: Odds = NAT;
/// The features of a step are those of about this many lines.
const SAMPLE: usize = 96;

/// The steps that could be next. Of those that do as well, the first names its field best.
fn candidates(lines: &[AnchoredLine<'_>], steps: &[Step]) -> Vec<Step> {
    let first = &lines[0].anchored;
    let fitting = |step| {
        lines
            .iter()
            .filter(|line| line.reach_of(step).is_some())
            .count()
    };
    let mut found = Vec::new();
    if !first.has_level && !steps.contains(&Step::LevelColumn) {
        found.push(Step::Level);
        found.extend((3 * fitting(Step::Level) > lines.len()).then_some(Step::LevelColumn));
    }
    if first.segments[first.taken - 1].class == Class::Pipe {
        found.push(Step::Column);
    }
    let is_before_label = |line: &&AnchoredLine<'_>| {
        let rest = line.anchored.rest();
        line.reach_of(Step::Label) == Some(2)
            && rest[1].class != Class::Separator
            && rest[0].class != Class::Group
    };
    if steps.is_empty()
        && !first.has_level
        && is_nearly_all(lines.iter().filter(is_before_label).count(), lines.len())
    {
        found.push(Step::Host);
    }
    found.push(Step::Process);
    let classes = [
        Class::Time,
        Class::Pipe,
        Class::Separator,
        Class::Group,
        Class::Value,
        Class::Pair,
    ];
    found.extend(classes.map(Step::Segment));
    found.push(Step::Label);
    found.extend([Class::Dotted, Class::Capitals].map(Step::Segment));
    let mut outlines: Vec<_> = lines.iter().filter_map(|line| line.outline(0)).collect();
    for _ in 0..3 {
        let usual = commonest(outlines.iter().copied()).map(|usual| usual.0);
        found.extend(usual.map(Step::Outline));
        outlines.retain(|&outline| Some(outline) != usual);
    }
    let ends = lines
        .iter()
        .flat_map(|line| (1..Step::THROUGH).filter_map(|ahead| line.outline(ahead)));
    let ends = ends.filter(|outline| {
        outline
            .text()
            .last()
            .is_some_and(|last| b":])-|>".contains(last))
    });
    found.extend(commonest(ends).map(|usual| Step::Through(usual.0)));
    found.push(Step::Any);
    found
}

fn is_nearly_all(part: usize, whole: usize) -> bool {
    10 * part > 9 * whole
}

/// Whether `step` could take other segments of the records than of their folded forms.
fn needs_spelling(step: Step, lines: &[AnchoredLine<'_>]) -> bool {
    let is_folded = |line: &AnchoredLine<'_>| {
        line.place(line.anchored.taken)
            .1
            .first()
            .is_some_and(|atom| atom.tag == Tag::FoldedWord)
    };
    matches!(step, Step::Segment(Class::Dotted | Class::Capitals)) && lines.iter().any(is_folded)
}

/// Whether the score takes each of `extensions` for part of the header.
fn judged(
    extensions: &[Extension<'_, '_>],
    lines: &[AnchoredLine<'_>],
    steps: &[Step],
    judge: &dyn Judge,
) -> Vec<bool> {
    let odds = judge.odds(&Candidates {
        question: Question::Header,
        count: extensions.len(),
        describe: &|number, row| extensions[number].describe(lines, steps, judge.phrases(), row),
        subject: &|number| {
            let taken = extensions[number].taken.iter();
            Subject::Atoms(
                taken
                    .map(|(line, taken)| line.in_entry(taken.clone()))
                    .collect(),
            )
        },
    });
    let needed = |extension: &Extension<'_, '_>| {
        let mostly = |is: fn(&[Segment]) -> bool| {
            let taken = extension.taken.iter();
            2 * taken
                .filter(|(line, taken)| is(&line.anchored.segments[taken.end - 1..]))
                .count()
                > extension.taken.len()
        };
        let is_column = matches!(extension.step, Step::Host | Step::Level | Step::LevelColumn);
        let is_key = |last: &[Segment]| {
            last[0].ends_label
                && last[0].atoms.len() == 2
                && last[0].class == Class::Other
                && last[1].class == Class::Value
        };
        // A plain word may be the message's verb, and a label before a value that value's key.
        if !is_column && mostly(|last| last[0].class == Class::Lower) || mostly(is_key) {
            Odds::MAX
        } else if is_nearly_all(extension.taken.len(), lines.len()) {
            0
        } else {
            ODDS_FOR_OPTIONAL
        }
    };
    odds.into_iter()
        .zip(extensions)
        .map(|(odds, extension)| odds > needed(extension))
        .collect()
}

/// At most about [`SAMPLE`] of `lines`, evenly spread.
fn sample<'a>(lines: &[AnchoredLine<'a>]) -> Vec<AnchoredLine<'a>> {
    lines
        .iter()
        .step_by(1 + lines.len() / SAMPLE)
        .cloned()
        .collect()
}

/// The step that fits the most `lines` of those within the header, and whether it is optional.
fn next_step(
    all: &[AnchoredLine<'_>],
    lines: &[AnchoredLine<'_>],
    steps: &[Step],
    judge: &dyn Judge,
) -> Option<(Step, bool)> {
    lines.first()?;
    let mut extensions: Vec<Extension<'_, '_>> = Vec::new();
    for step in candidates(lines, steps) {
        let segments = |line: &AnchoredLine<'_>| {
            Some(line.anchored.taken..line.anchored.taken + line.reach_of(step)?)
        };
        let taken: Vec<_> = lines
            .iter()
            .filter_map(|line| Some((line, segments(line)?)))
            .collect();
        let is_known = |known: &Extension<'_, '_>| {
            let pairs = known.taken.iter().zip(&taken);
            known.taken.len() == taken.len()
                && pairs
                    .into_iter()
                    .all(|(a, b)| std::ptr::eq(a.0, b.0) && a.1 == b.1)
        };
        // Steps that take nearly anything need nearly all lines.
        let is_vague = matches!(
            step,
            Step::Any | Step::Host | Step::Column | Step::LevelColumn
        );
        let is_enough = if is_vague {
            is_nearly_all(taken.len(), lines.len())
        } else {
            !taken.is_empty()
        };
        if is_enough && !extensions.iter().any(is_known) && !needs_spelling(step, all) {
            extensions.push(Extension { step, taken });
        }
    }
    let within = extensions
        .iter()
        .zip(judged(&extensions, lines, steps, judge))
        .filter(|judged| judged.1);
    let (best, _) = within.min_by_key(|(extension, _)| {
        let left_out = lines.len() - extension.taken.len();
        // A few odd lines are no reason to prefer a step that says less.
        let fits_all = extension.step != Step::Any && 50 * left_out < lines.len();
        // A part that all lines have is the surest way past one before it that only some have.
        let reach = |taken: &(&AnchoredLine<'_>, Range<usize>)| taken.1.len();
        let passes_optional = matches!(extension.step, Step::Through(_))
            && extension.taken.iter().map(reach).min() != extension.taken.iter().map(reach).max();
        (if fits_all { 0 } else { 1 + left_out }, !passes_optional)
    })?;
    Some((best.step, best.taken.len() < lines.len()))
}

pub(super) fn steps(all: &[AnchoredLine<'_>], judge: &dyn Judge) -> Vec<Step> {
    let (mut lines, mut steps) = (sample(all), Vec::new());
    let is_folded =
        |line: &&AnchoredLine<'_>| line.atoms.iter().any(|atom| atom.tag == Tag::FoldedWord);
    let mut folded: Vec<AnchoredLine<'_>> = all.iter().filter(is_folded).cloned().collect();
    while steps.len() < MOST_STEPS
        && let Some((step, is_optional)) = next_step(&folded, &lines, &steps, judge)
    {
        let from = steps.len();
        steps.extend(is_optional.then_some(Step::Maybe));
        steps.push(step);
        for lines in [&mut lines, &mut folded] {
            lines.retain_mut(|line| line.anchored.follow(&steps[from..], &line.atoms));
        }
    }
    steps
}
