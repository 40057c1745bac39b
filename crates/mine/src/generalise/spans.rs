//! What each variable spans. A value that never varied in a statement looks like its constant text,
//! so the score is asked about each word, sign and group of a pattern.

use std::ops::Range;

use tellset_core::Term;
use tellset_text::lex::form::{Atom, Tag};

use super::cost::{ODDS_TO_HIDE, is_ominous};
use super::frames::Frame;
use super::gaps::Pattern;
use super::items::{Groups, Item, UNGRADED, items};
use super::measure::is_assigned;
use super::message::{Message, slots_before};
use super::places::Places;
use super::vocabulary::{Sort, Vocabulary};
use super::words::{Position, Surroundings, class, familiarity, positions};
use crate::matcher::{self, Captures, Fit};
use crate::score::{Candidates, Judge, Odds, Question, Row, Subject};
use crate::template::{Element, Piece, Width};

/// A word with a lower grade is constant text beyond doubt, and most words are.
const PLAIN: u8 = 68;
/// So many words taken for values, with values between them, are one text.
const FEWEST_IN_TEXT: usize = 3;

/// A pattern, with its items.
struct Reading {
    items: Vec<Item>,
    /// Where the frame's first message has each element.
    captures: Captures,
}

/// The token that all `messages` have in the slot at their atom, if it reads as a word.
fn fixed_token<'a>(message: &Message<'a>, atom: usize) -> Option<&'a [u8]> {
    let slot = slots_before(&message.atoms, atom);
    let mut tokens = message.uses.iter().map(|used| match &used.entry.slots.values.terms()[used.header_slots + slot] {
        Term::Constant(text) if message.atoms[atom].text.is_empty() => Some(&**text),
        _ => None,
    });
    let first = tokens.next()??;
    tokens.all(|token| token == Some(first)).then_some(first)
}

fn read<'a>(frame: &Frame, pattern: &Pattern, messages: &[Message<'a>], vocabulary: &mut Vocabulary<'a>) -> Reading {
    let (elements, mut captures) = (&pattern.elements, Captures::new());
    let first = &messages[frame.members[0].message];
    matcher::matches(elements, &first.atoms, Fit::Exact, &mut captures);
    let atom = |(at, (element, range)): (usize, (&Element, &Range<usize>))| {
        let own = first.atoms[range.clone()].first();
        let (tag, text) = match element.piece {
            Piece::Variable(Width::Any) => (Tag::Span, &b""[..]),
            Piece::Variable(Width::Token) => (Tag::FoldedWord, &b""[..]),
            Piece::Variable(Width::Value) => match fixed_token(first, range.start) {
                Some(token) if !is_assigned(elements, at) => (Tag::Word, token),
                _ => (Tag::Value, &b""[..]),
            },
            _ => (first.atoms[range.start].tag, first.atoms[range.start].text),
        };
        Atom { tag, text, spaced: own.is_none_or(|own| own.spaced), depth: element.depth }
    };
    let mut atoms: Vec<Atom<'a>> = elements.iter().zip(&captures).enumerate().map(atom).collect();
    let is_token = |at: usize, atom: &Atom<'_>| atom.tag == Tag::Word && elements[at].constant().is_none();
    let mut others = Captures::new();
    for member in &frame.members[1..] {
        if !atoms.iter().enumerate().any(|(at, atom)| is_token(at, atom)) {
            break;
        }
        let message = &messages[member.message];
        matcher::matches(elements, &message.atoms, Fit::Exact, &mut others);
        for (at, atom) in atoms.iter_mut().enumerate() {
            if is_token(at, atom) && fixed_token(message, others[at].start) != Some(atom.text) {
                (atom.tag, atom.text) = (Tag::Value, b"");
            }
        }
    }
    let is_number = |at: usize| first.is_number(captures[at].start);
    let mut items = items(&atoms, Groups::Opened, is_number, vocabulary);
    let mut anchors = pattern.anchors.iter().zip(frame.anchors()).peekable();
    for item in &mut items {
        while anchors.next_if(|anchor| *anchor.0 < item.start.into()).is_some() {}
        if let Some((_, anchor)) = anchors.next_if(|anchor| *anchor.0 == usize::from(item.start)) {
            item.grade = anchor.grade;
        }
    }
    Reading { items, captures }
}

/// Where the group that opens at `at` closes.
fn close_of(items: &[Item], at: usize) -> usize {
    let inside = items[at + 1..].iter().take_while(|item| item.depth > items[at].depth);
    at + 1 + inside.count()
}

fn describe_group(items: &[Item], at: usize, is_open: bool, vocabulary: &Vocabulary<'_>, row: &mut Row) {
    let around = (0..at).rfind(|&open| items[open].depth < items[at].depth);
    let open = if is_open { Some(at) } else { around };
    let inside = open.map_or(&[][..], |open| &items[open + 1..close_of(items, open)]);
    let symbols = || inside.iter().take(32).map(|item| &vocabulary[item.symbol]);
    let words = || symbols().filter(|symbol| symbol.is_word());
    let class_at = |at: Option<usize>| {
        let item = Item::at(items, at.unwrap_or(usize::MAX));
        class(item, &vocabulary[item.symbol])
    };
    let before = open.and_then(|open| open.checked_sub(1));
    row.about("the group");
    row.put("depth", items[at].depth);
    row.put("bracket", class_at(open));
    row.put("follows a space", open.is_some_and(|open| items[open].spaced));
    row.put("what precedes it", class_at(before));
    row.put("how like a value that is", before.map_or(UNGRADED, |before| items[before].grade));
    row.put("what follows it", class_at(open.map(|open| open + inside.len() + 2)));
    row.count("items", inside.len());
    row.count("words", words().count());
    row.mean("how common they are", words().map(|word| usize::from(word.counts.programs)).sum(), words().count());
    row.count("keys", symbols().filter(|symbol| symbol.is_sign(b"=")).count());
    row.count("colons", symbols().filter(|symbol| symbol.is_sign(b":")).count());
    row.count("groups", symbols().filter(|symbol| symbol.sort == Sort::Group).count());
}

/// The elements of each of the `patterns` of `frames`, with variables for all that is a value.
pub(super) fn widen<'a>(
    frames: &[Frame],
    patterns: Vec<Pattern>,
    messages: &[Message<'a>],
    vocabulary: &mut Vocabulary<'a>,
    judge: &dyn Judge,
) -> Vec<Vec<Element>> {
    let readings: Vec<Reading> = frames.iter().zip(&patterns).map(|(frame, pattern)| read(frame, pattern, messages, vocabulary)).collect();
    let (vocabulary, items) = (&*vocabulary, Vec::from_iter(readings.iter().map(|reading| &reading.items[..])));
    let tag = |position: &Position| {
        let element = &patterns[position.message].elements[usize::from(items[position.message][position.at].start)];
        match element.piece {
            Piece::Constant(tag, _) => tag,
            _ => Tag::Value,
        }
    };
    let is_doubtful = |position: &Position| {
        let (items, at) = (items[position.message], position.at);
        let is_equals = |at: usize| vocabulary[Item::at(items, at).symbol].is_sign(b"=");
        // A key names a field, whatever the program made of it.
        let is_key = is_equals(at) || is_equals(at + 1) && !items[at + 1].spaced;
        let is_plain = (UNGRADED + 1..PLAIN).contains(&items[at].grade);
        !items[at].is_value() && !is_key && !is_plain && !matches!(tag(position), Tag::Key | Tag::Close)
    };
    let doubtful: Vec<Position> = positions(&items).filter(is_doubtful).collect();
    let mut places = Places::of(&items, vocabulary);
    places.add_grades(&items);
    let surroundings = Surroundings {
        messages: &items,
        places: &places,
        vocabulary,
        familiarity: familiarity(frames, vocabulary),
    };
    let odds = judge.odds(&Candidates {
        question: Question::Span,
        count: doubtful.len(),
        describe: &|number, row| {
            let position = doubtful[number];
            let frame = &frames[position.message];
            surroundings.describe(position, row);
            describe_group(items[position.message], position.at, tag(&position) == Tag::Open, vocabulary, row);
            row.about("the statement");
            row.count("frames", frame.size);
            row.count("messages", frame.members.len());
            row.put("is a warning or worse", frame.origin.is_severe());
        },
        subject: &|number| {
            let Position { message, at, .. } = doubtful[number];
            let atoms = readings[message].captures[usize::from(items[message][at].start)].clone();
            Subject::Atoms(vec![messages[frames[message].members[0].message].in_entry(atoms)])
        },
    });
    let mut all_odds: Vec<Vec<Odds>> = items.iter().map(|items| vec![Odds::MIN; items.len()]).collect();
    for (position, odds) in doubtful.iter().zip(odds) {
        all_odds[position.message][position.at] = odds;
    }
    let widened = patterns.into_iter().zip(&items).zip(frames).zip(all_odds);
    widened
        .map(|(((pattern, items), frame), odds)| {
            let values = choose(items, &odds, frame.origin.is_severe(), vocabulary);
            rewrite(pattern.elements, items, &values, vocabulary)
        })
        .collect()
}

/// Which `items` become values. A template keeps a word, and its last sign of a failure.
fn choose(items: &[Item], odds: &[Odds], is_severe: bool, vocabulary: &Vocabulary<'_>) -> Vec<bool> {
    let symbol = |at: usize| &vocabulary[items[at].symbol];
    let with_groups = |may_go: &dyn Fn(usize) -> bool| {
        let (mut values, mut at) = (vec![false; items.len()], 0);
        while at < items.len() {
            let is_group = symbol(at).sort == Sort::Group && odds[at] > 0;
            let end = if is_group { close_of(items, at) } else { at };
            let is_value = odds[at] > 0 && (at..=end).all(may_go);
            values[at..=end].fill(is_value);
            at = if is_value { end + 1 } else { at + 1 };
        }
        values
    };
    let keeps = |values: &[bool], is: &dyn Fn(usize) -> bool| (0..items.len()).any(|at| !values[at] && is(at));
    let mut values = with_groups(&|_| true);
    if !is_severe && !keeps(&values, &|at| symbol(at).is_failure) {
        let is_harmless = |at: usize| odds[at] > ODDS_TO_HIDE || !is_ominous(symbol(at), vocabulary.phrases);
        values = with_groups(&|at| !symbol(at).is_failure && is_harmless(at));
    }
    if !keeps(&values, &|at| symbol(at).sort >= Sort::Key) {
        values.fill(false);
    }
    values
}

/// `elements` with a variable for each run of the `items` that are `values`. Variables that the
/// lexer has found, and the signs beside them, stay as they are unless they lie within a text.
fn rewrite(elements: Vec<Element>, items: &[Item], values: &[bool], vocabulary: &Vocabulary<'_>) -> Vec<Element> {
    if !values.contains(&true) {
        return elements;
    }
    let range = |items_range: Range<usize>| {
        let end = items.get(items_range.end).map(|next| next.start.into());
        usize::from(items[items_range.start].start)..end.unwrap_or(elements.len())
    };
    let is_sign = |at: usize| vocabulary[items[at].symbol].sort == Sort::Sign;
    let holds_words = |at: usize| matches!(&elements[range(at..at + 1)], [Element { piece: Piece::Variable(Width::Token | Width::Any), .. }]);
    let is_loose = |at: usize| values[at] && !is_sign(at) || items[at].is_value() && holds_words(at);
    let is_typed = |at: usize| items[at].is_value() && !is_loose(at);
    let (mut result, mut done, mut at) = (Vec::new(), 0, 0);
    while at < items.len() {
        let in_run = |at: &usize| values[*at] || items[*at].is_value();
        let run = at..at + (at..items.len()).take_while(in_run).count();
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
                let width = if replaced.len() == 1 { Width::Token } else { Width::Any };
                result.extend_from_slice(&elements[done..replaced.start]);
                result.push(Element::new(Piece::Variable(width), items[first].depth));
                done = replaced.end;
            }
            rest.start = last + 1;
        }
        at = run.end + 1;
    }
    result.extend_from_slice(&elements[done..]);
    result
}
