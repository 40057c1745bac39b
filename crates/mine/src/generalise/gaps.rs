//! Joins what stands between a frame's anchors, over all its messages.

use tellset_text::lex::form;
use tellset_text::lex::form::{Atom, Tag};

use super::frames::Frame;
use super::items::is_unit;
use super::message::Message;
use crate::template::{Element, Piece, Width};

/// Some atoms of one message: a whole gap, or one item of it.
type Stretch<'s, 'a> = &'s [Atom<'a>];

pub(super) struct Pattern {
    pub elements: Vec<Element>,
    /// Which element each anchor of the frame begins at.
    pub anchors: Vec<usize>,
}

/// The least pattern, of those that this module builds, that matches all messages of `frame`.
pub(super) fn pattern(frame: &Frame, messages: &[Message<'_>]) -> Pattern {
    let (mut elements, mut anchors) = (Vec::new(), Vec::new());
    let (members, mut stretches) = (&frame.members, Vec::with_capacity(frame.members.len()));
    for place in 0..=members[0].anchors.len() {
        stretches.clear();
        stretches.extend(members.iter().map(|member| member.gap(place, messages)));
        stretches.dedup();
        join(&stretches, 0, &mut elements);
        if place == members[0].anchors.len() {
            break;
        }
        anchors.push(elements.len());
        match members[0].anchor(place, messages) {
            [only] => elements.push(constant(only)),
            _ => {
                stretches.clear();
                stretches.extend(members.iter().map(|member| member.anchor(place, messages)));
                join_items(&stretches, &mut elements);
            }
        }
    }
    Pattern { elements, anchors }
}

fn constant(atom: &Atom<'_>) -> Element {
    Element::new(Piece::Constant(atom.tag, atom.text.into()), atom.depth)
}

/// Whether two items can stand for one element, or for one group.
fn alike(a: Stretch<'_, '_>, b: Stretch<'_, '_>) -> bool {
    let is_token =
        |atom: &Atom<'_>| atom.tag.is_word() || atom.tag.is_slot() && !atom.tag.is_span();
    match (&a[0], &b[0]) {
        (a, b) if a.tag.is_span() || b.tag.is_span() => false,
        (a, b) => is_token(a) && is_token(b) || (a.tag, a.text) == (b.tag, b.text),
    }
}

/// Where the stretches differ in structure, they keep their common start and end around one variable.
fn join(stretches: &[Stretch<'_, '_>], depth: u8, pattern: &mut Vec<Element>) {
    if stretches.iter().all(|stretch| stretch.is_empty()) {
        return;
    }
    let rows: Vec<Vec<Stretch<'_, '_>>> = stretches
        .iter()
        .map(|stretch| form::items(stretch).collect())
        .collect();
    let first = &rows[0];
    let shortest = rows.iter().map(Vec::len).min().unwrap_or(0);
    let column = |at: usize| rows.iter().map(|row| row[at]).collect::<Vec<_>>();
    let from_end = |back: usize| {
        rows.iter()
            .map(|row| row[row.len() - 1 - back])
            .collect::<Vec<_>>()
    };
    let agree = |items: Vec<Stretch<'_, '_>>| items.iter().all(|item| alike(item, items[0]));
    let mut start = (0..shortest).take_while(|&at| agree(column(at))).count();
    if rows.iter().all(|row| row.len() == start) {
        return (0..start).for_each(|at| join_items(&column(at), pattern));
    }
    let mut end = (0..shortest - start)
        .take_while(|&back| agree(from_end(back)))
        .count();

    // A value next to the variable, as in a list or a path with spaces, is part of it.
    let varies = |items: Vec<Stretch<'_, '_>>| {
        items
            .iter()
            .any(|item| item[0].tag.is_slot() || item[0].text != items[0][0].text)
    };
    let is_link = |item: Stretch<'_, '_>, next: Option<&Stretch<'_, '_>>| {
        item[0].is_punct(b",")
            || item[0].tag == Tag::Punct
                && !item[0].is_punct(b"=")
                && !item[0].spaced
                && next.is_some_and(|next| !next[0].spaced)
    };
    while start > 0 {
        let is_linked =
            start > 1 && is_link(first[start - 1], first.get(start)) && varies(column(start - 2));
        if !is_linked && !varies(column(start - 1)) {
            break;
        }
        start -= 1;
    }
    while end > 0 {
        let at = first.len() - end;
        let is_linked =
            end > 1 && is_link(first[at], first.get(at + 1)) && varies(from_end(end - 2));
        if !is_linked && !varies(from_end(end - 1)) {
            break;
        }
        end -= 1;
    }
    (0..start).for_each(|at| join_items(&column(at), pattern));
    pattern.push(Element::new(Piece::Variable(Width::Any), depth));
    (0..end)
        .rev()
        .for_each(|back| join_items(&from_end(back), pattern));
}

/// Whether `atom`, which follows `pattern` in a gap, is a word that was taken for a value.
fn is_given_up(atom: &Atom<'_>, pattern: &[Element]) -> bool {
    let is_type = atom.text[0].is_ascii_uppercase()
        && atom.tag == Tag::Word
        && pattern.last().is_some_and(
            |last| matches!(&last.piece, Piece::Constant(Tag::Punct, sign) if **sign == *b"="),
        );
    atom.tag.is_word() && atom.depth == 0 && !is_unit(atom) && !is_type
}

/// Joins items that are [`alike`].
fn join_items(items: &[Stretch<'_, '_>], pattern: &mut Vec<Element>) {
    let first = &items[0][0];
    if first.tag == Tag::Open {
        pattern.push(constant(first));
        let mut insides: Vec<_> = items
            .iter()
            .map(|group| &group[1..group.len() - 1])
            .collect();
        insides.dedup();
        join(&insides, first.depth + 1, pattern);
        return pattern.push(constant(&items[0][items[0].len() - 1]));
    }
    let is_same = |item: &Stretch<'_, '_>| {
        !first.tag.is_slot() && (item[0].tag, item[0].text) == (first.tag, first.text)
    };
    if items.iter().all(is_same) && !is_given_up(first, pattern) {
        return pattern.push(constant(first));
    }
    let is_value = |item: &Stretch<'_, '_>| matches!(item[0].tag, Tag::Value | Tag::Time);
    match pattern.last_mut() {
        // A unit that varies is part of the number before it.
        Some(Element {
            piece: Piece::Variable(width),
            ..
        }) if items.iter().all(|item| is_unit(&item[0])) => *width = Width::Any,
        // So are the words of one name.
        Some(Element {
            piece: Piece::Variable(width @ (Width::Token | Width::Any)),
            depth: 0,
            ..
        }) if !items.iter().all(is_value) => *width = Width::Any,
        _ => pattern.push(Element::new(
            Piece::Variable(if items.iter().all(is_value) {
                Width::Value
            } else {
                Width::Token
            }),
            first.depth,
        )),
    }
}
