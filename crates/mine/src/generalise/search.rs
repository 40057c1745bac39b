//! From messages to the pattern of each statement.

use super::frames::{self, Origin};
use super::message::Message;
use super::vocabulary::Vocabulary;
use super::{columns, cost, free_text, gaps, merge, spans, words};
use crate::matcher::{self, Captures, Fit};
use crate::score::Judge;
use crate::template::Element;

/// Of more messages, most are often one statement with very many values.
const MANY: usize = 8192;
/// About so many messages are enough to find such a statement.
const SAMPLE: usize = 1024;
/// It has at least so many of them.
const CROWD: usize = SAMPLE / 8;

/// Each pattern, with the number of its messages.
fn search(
    messages: &[Message<'_>],
    judge: &dyn Judge,
) -> impl Iterator<Item = (Vec<Element>, usize)> + use<> {
    let mut vocabulary = Vocabulary::new(judge.phrases());
    let mut frames = frames::frames(messages, &mut vocabulary);
    columns::fold(&mut frames, &mut vocabulary);
    free_text::fold(&mut frames, &mut vocabulary);
    let contests = words::grade_words(&mut frames, messages, &vocabulary, judge).contests();
    merge::merge(&mut frames, messages, &contests, &mut vocabulary, judge);
    let patterns = frames.iter().map(|frame| gaps::pattern(frame, messages));
    let patterns = spans::widen(
        &frames,
        patterns.collect(),
        messages,
        &mut vocabulary,
        judge,
    );
    patterns
        .into_iter()
        .zip(frames.into_iter().map(|frame| frame.members.len()))
}

/// A pattern for each of `messages`. Where a sample shows a crowd, the search passes over the rest
/// of it, except for what tells of a failure.
pub(super) fn patterns(messages: &[Message<'_>], judge: &dyn Judge) -> Vec<Vec<Element>> {
    let (stride, mut crowds) = (messages.len() / SAMPLE, Vec::new());
    if messages.len() > MANY {
        let sample: Vec<_> = messages.iter().step_by(stride).cloned().collect();
        crowds.extend(
            search(&sample, judge)
                .filter(|found| found.1 >= CROWD)
                .map(|found| found.0),
        );
    }
    if crowds.is_empty() {
        return search(messages, judge).map(|found| found.0).collect();
    }
    let mut captures = Captures::new();
    let mut is_in = |crowd: &[Element], message: &Message<'_>| {
        matcher::matches(crowd, &message.atoms, Fit::Exact, &mut captures)
            && (cost::has_failure(crowd.iter().filter_map(Element::constant))
                || !Origin::of(message).is_severe()
                    && !cost::has_failure(message.atoms.iter().map(|atom| atom.text)))
    };
    let numbered = messages.iter().enumerate();
    let rest = numbered.filter(|&(number, message)| {
        number % stride == 0 || !crowds.iter().any(|crowd| is_in(crowd, message))
    });
    let rest: Vec<_> = rest.map(|(_, message)| message.clone()).collect();
    search(&rest, judge)
        .map(|found| found.0)
        .chain(crowds)
        .collect()
}
