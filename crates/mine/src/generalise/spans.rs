//! What each variable spans. A value that never varied in a statement looks like its constant text,
//! so the score is asked about each word, sign and group of a pattern.

use std::ops::Range;

use tellset_core::Term;
use tellset_text::lex::form::{Atom, Tag};

use super::frames::Frame;
use super::gaps::Pattern;
use super::items::{Groups, Item, UNGRADED, close_of, grade, items};
use super::measure::is_assigned;
use super::message::{Message, slots_before};
use super::places::Places;
use super::variables::with_variables;
use super::vocabulary::Vocabulary;
use super::words::{Position, Surroundings, class, familiarity, positions};
use crate::matcher::{self, Captures, Fit};
use crate::score::{Candidates, Features, Judge, Question, Subject};
use crate::template::{Element, Piece, Width};

/// A pattern, with its items.
struct Reading {
    items: Vec<Item>,
    /// Where the frame's first message has each element.
    captures: Captures,
}

/// The token that all `messages` have in the slot at their atom, if it reads as a word.
fn fixed_token<'a>(message: &Message<'a>, atom: usize) -> Option<&'a [u8]> {
    let slot = slots_before(&message.atoms, atom);
    let mut tokens = message.uses.iter().map(|used| {
        match &used.entry.slots.values.terms()[used.header_slots + slot] {
            Term::Constant(text) if message.atoms[atom].text.is_empty() => Some(&**text),
            _ => None,
        }
    });
    let first = tokens.next()??;
    tokens.all(|token| token == Some(first)).then_some(first)
}

fn read<'a>(
    frame: &Frame,
    pattern: &Pattern,
    messages: &[Message<'a>],
    vocabulary: &mut Vocabulary<'a>,
) -> Reading {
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
        Atom {
            tag,
            text,
            spaced: own.is_none_or(|own| own.spaced),
            depth: element.depth,
        }
    };
    let mut atoms: Vec<Atom<'a>> = elements
        .iter()
        .zip(&captures)
        .enumerate()
        .map(atom)
        .collect();
    let is_token =
        |at: usize, atom: &Atom<'_>| atom.tag == Tag::Word && elements[at].constant().is_none();
    let mut others = Captures::new();
    for member in &frame.members[1..] {
        if !atoms
            .iter()
            .enumerate()
            .any(|(at, atom)| is_token(at, atom))
        {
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
        while anchors
            .next_if(|anchor| *anchor.0 < item.start.into())
            .is_some()
        {}
        if let Some((_, anchor)) = anchors.next_if(|anchor| *anchor.0 == usize::from(item.start)) {
            item.grade = anchor.grade;
        }
    }
    Reading { items, captures }
}

fn describe_group(
    items: &[Item],
    at: usize,
    is_open: bool,
    vocabulary: &Vocabulary<'_>,
    row: &mut Features,
) {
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
    row.put(
        "follows a space",
        open.is_some_and(|open| items[open].spaced),
    );
    row.put(
        "how like a value",
        open.map_or(UNGRADED, |open| items[open].grade),
    );
    row.put("what precedes it", class_at(before));
    row.put(
        "how like a value that is",
        before.map_or(UNGRADED, |before| items[before].grade),
    );
    row.put(
        "what follows it",
        class_at(open.map(|open| open + inside.len() + 2)),
    );
    row.count("items", inside.len());
    row.count("words", words().count());
    row.mean(
        "how common they are",
        words().map(|word| usize::from(word.counts.programs)).sum(),
        words().count(),
    );
}

/// The elements of each of the `patterns` of `frames`, with variables for all that is a value.
pub(super) fn widen<'a>(
    frames: &[Frame],
    patterns: Vec<Pattern>,
    messages: &[Message<'a>],
    vocabulary: &mut Vocabulary<'a>,
    judge: &dyn Judge,
) -> Vec<Vec<Element>> {
    let read = |(frame, pattern)| read(frame, pattern, messages, vocabulary);
    let mut readings: Vec<Reading> = frames.iter().zip(&patterns).map(read).collect();
    let (vocabulary, familiarity) = (&*vocabulary, familiarity(frames, vocabulary));
    let tag = |pattern: usize, item: &Item| match patterns[pattern].elements
        [usize::from(item.start)]
    .piece
    {
        Piece::Constant(tag, _) => tag,
        _ => Tag::Value,
    };
    let is_doubtful = |&Position { message, at, .. }: &Position| {
        let items = &readings[message].items;
        let is_equals = |at: usize| vocabulary[Item::at(items, at).symbol].is_sign(b"=");
        // A key names a field, whatever the program made of it.
        let is_key = is_equals(at) || is_equals(at + 1) && !items[at + 1].spaced;
        let is_contraction =
            vocabulary[Item::at(items, at + 1).symbol].is_sign(b"'") && !items[at + 1].spaced;
        !items[at].is_value()
            && !is_contraction
            && !is_key
            && !matches!(tag(message, &items[at]), Tag::Key | Tag::Close)
    };
    let mut doubtful: Vec<Position> = positions(&items_of(&readings))
        .filter(is_doubtful)
        .collect();
    let mut places = Places::of(&items_of(&readings), vocabulary);
    for question in [Question::Span, Question::SpanAgain] {
        let items = items_of(&readings);
        doubtful.retain(|position| !items[position.message][position.at].is_plain());
        places.set_grades(&items);
        let surroundings = Surroundings {
            messages: &items,
            places: &places,
            vocabulary,
            familiarity,
        };
        let odds = judge.odds(&Candidates {
            question,
            count: doubtful.len(),
            describe: &|number, row| {
                let position @ Position { message, at, .. } = doubtful[number];
                surroundings.describe(position, row);
                describe_group(
                    items[message],
                    at,
                    tag(message, &items[message][at]) == Tag::Open,
                    vocabulary,
                    row,
                );
                row.about("the statement");
                row.count("frames", frames[message].size);
                row.count("messages", frames[message].members.len());
                row.put("is a warning or worse", frames[message].origin.is_severe());
            },
            subject: &|number| {
                let Position { message, at, .. } = doubtful[number];
                let atoms =
                    readings[message].captures[usize::from(items[message][at].start)].clone();
                Subject::Atoms(vec![
                    messages[frames[message].members[0].message].in_entry(atoms),
                ])
            },
        });
        for (position, odds) in doubtful.iter().zip(odds) {
            readings[position.message].items[position.at].grade = grade(odds);
        }
    }
    let widened = patterns.into_iter().zip(&readings).zip(frames);
    widened
        .map(|((pattern, reading), frame)| {
            with_variables(
                pattern.elements,
                &reading.items,
                frame.origin.is_severe(),
                vocabulary,
            )
        })
        .collect()
}

fn items_of(readings: &[Reading]) -> Vec<&[Item]> {
    readings.iter().map(|reading| &reading.items[..]).collect()
}
