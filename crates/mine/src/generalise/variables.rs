//! Makes variables of the items that the score takes for values.

use std::ops::Range;

use tellset_text::grammar::cues;

use super::cost::{ODDS_TO_HIDE, is_ominous};
use super::items::{Item, close_of, grade, held, is_text};
use super::vocabulary::{Sort, Vocabulary};
use crate::score::{NAT, Odds};
use crate::template::{Element, Piece, Width};

/// A template that lacks one of its words is harder to know than one that spells out a value.
const ODDS_FOR_VALUE: Odds = NAT;
/// A list that loses its brackets also loses its typed fields.
const ODDS_FOR_LIST: Odds = 2 * NAT;
/// A text in pieces, as in `<*> to <*> file`, is of use to nobody.
const ODDS_WITHIN_TEXT: Odds = -3 * NAT / 2;
/// So many words taken for values, with values between them, are one text.
const FEWEST_IN_TEXT: usize = 3;

/// `elements`, whose graded items are `items`, with variables for all that is a value.
pub(super) fn with_variables(
    elements: Vec<Element>,
    items: &[Item],
    is_severe: bool,
    vocabulary: &Vocabulary<'_>,
) -> Vec<Element> {
    let symbol = |at: usize| &vocabulary[items[at].symbol];
    let mut values = values(items, vocabulary);
    let keeps = |values: &[bool], is: &dyn Fn(usize) -> bool| {
        (0..items.len()).any(|at| !values[at] && is(at))
    };
    // A template keeps a word, and the text that alone tells of its failure.
    if !is_severe && !keeps(&values, &|at| symbol(at).is_failure) {
        let tells = |at: usize| {
            symbol(at).is_failure
                || items[at].grade <= grade(ODDS_TO_HIDE)
                    && is_ominous(symbol(at), vocabulary.phrases)
        };
        for run in runs(items, &values)
            .into_iter()
            .filter(|run| run.clone().any(tells))
        {
            values[run].fill(false);
        }
    }
    if !values.contains(&true) || !keeps(&values, &|at| is_text(items, at, vocabulary)) {
        return elements;
    }
    rewrite(elements, items, &values, vocabulary)
}

/// Which of `items` are values. A group goes whole, or keeps its brackets.
fn values(items: &[Item], vocabulary: &Vocabulary<'_>) -> Vec<bool> {
    let (mut values, mut at) = (vec![false; items.len()], 0);
    let (likely, sure) = (grade(ODDS_FOR_VALUE), grade(ODDS_FOR_LIST));
    while let Some(item) = items.get(at) {
        let symbol = &vocabulary[item.symbol];
        // `Service[mailer]` is one name.
        let ends_name = symbol.text == b"[" && !item.spaced && at > 0 && values[at - 1];
        if symbol.sort != Sort::Group || item.grade <= likely && !ends_name {
            values[at] = symbol.sort != Sort::Group && item.grade > likely;
            at += 1;
            continue;
        }
        let follows_value = at > 0 && (values[at - 1] || items[at - 1].is_value() && !item.spaced);
        let follows_name = at > 0 && vocabulary[items[at - 1].symbol].is_word() && !item.spaced;
        let close = close_of(items, at);
        // Brackets around one thing are the statement's own.
        let is_list = close > at + 2 || items[at + 1].held & held::LIST != 0;
        let is_object = symbol.text == b"{" || is_list && item.grade > sure;
        let end = if follows_value || !follows_name && is_object {
            close + 1
        } else {
            at
        };
        values[at..end].fill(true);
        at = end.max(at + 1);
    }
    join_texts(items, &mut values, vocabulary);
    // A lone word of grammar, or one that tells an event, is worth more as text.
    for run in runs(items, &values) {
        let (item, sure) = (&items[run.start], grade(ODDS_TO_HIDE));
        let symbol = &vocabulary[item.symbol];
        if run.len() == 1
            && (symbol.tells_event() || cues::is(symbol.text, cues::FUNCTION))
            && item.grade <= sure
        {
            values[run.start] = false;
        }
    }
    values
}

/// Takes a few doubtful words between two runs of words that are values for part of one text.
fn join_texts(items: &[Item], values: &mut [bool], vocabulary: &Vocabulary<'_>) {
    let doubt = grade(ODDS_WITHIN_TEXT);
    for pair in runs(items, values).windows(2) {
        let between = pair[0].end..pair[1].start;
        let is_doubtful =
            |at: usize| vocabulary[items[at].symbol].is_word() && items[at].grade > doubt;
        let holds_words = |run: &Range<usize>| {
            run.clone()
                .any(|at| values[at] || items[at].held & held::WORD != 0)
        };
        if between.len() <= FEWEST_IN_TEXT
            && between.clone().all(is_doubtful)
            && pair.iter().all(holds_words)
        {
            values[between].fill(true);
        }
    }
}

/// The runs of `items` that are variables already or `values`.
fn runs(items: &[Item], values: &[bool]) -> Vec<Range<usize>> {
    let (mut runs, mut at) = (Vec::new(), 0);
    while at < items.len() {
        let length = (at..items.len())
            .take_while(|&at| values[at] || items[at].is_value())
            .count();
        runs.extend((length > 0).then_some(at..at + length));
        at += length + 1;
    }
    runs
}

/// `elements` with a variable for each run of the `items` that are `values`. Variables that the
/// lexer has found, and the signs beside them, stay as they are unless they lie within a text.
fn rewrite(
    elements: Vec<Element>,
    items: &[Item],
    values: &[bool],
    vocabulary: &Vocabulary<'_>,
) -> Vec<Element> {
    let range = |items_range: Range<usize>| {
        let end = items.get(items_range.end).map(|next| next.start.into());
        usize::from(items[items_range.start].start)..end.unwrap_or(elements.len())
    };
    let is_sign = |at: usize| vocabulary[items[at].symbol].sort == Sort::Sign;
    let holds_words = |at: usize| {
        matches!(
            &elements[range(at..at + 1)],
            [Element {
                piece: Piece::Variable(Width::Token | Width::Any),
                ..
            }]
        )
    };
    // Two variables with nothing between them would cut a value at random.
    let touches_value = |at: usize| {
        let is_taken = |at: usize| values.get(at) == Some(&true) && !is_sign(at);
        !items[at].spaced && is_taken(at.wrapping_sub(1))
            || is_taken(at + 1) && !items[at + 1].spaced
    };
    let is_loose = |at: usize| match items[at].is_value() {
        true => holds_words(at) || touches_value(at),
        false => values[at] && !is_sign(at),
    };
    let is_typed = |at: usize| items[at].is_value() && !is_loose(at);
    let (mut result, mut done) = (Vec::new(), 0);
    for run in runs(items, values) {
        let words = run.clone().filter(|&at| values[at] && !is_sign(at)).count();
        let mut rest = run.clone();
        while let Some(mut first) = rest.clone().find(|&at| is_loose(at)) {
            let reach = (first..run.end).take_while(|&at| words >= FEWEST_IN_TEXT || !is_typed(at));
            let mut last = reach.filter(|&at| is_loose(at)).last().unwrap_or(first);
            if (run.start..first).all(|at| values[at]) {
                first = run.start;
            }
            if (last + 1..run.end).all(|at| values[at]) {
                last = run.end - 1;
            }
            let replaced = range(first..last + 1);
            if values[first..=last].contains(&true) {
                let width = if replaced.len() == 1 {
                    Width::Token
                } else {
                    Width::Any
                };
                result.extend_from_slice(&elements[done..replaced.start]);
                result.push(Element::new(Piece::Variable(width), items[first].depth));
                done = replaced.end;
            }
            rest.start = last + 1;
        }
    }
    result.extend_from_slice(&elements[done..]);
    result
}
