//! Matches a template by its text, for when another lexer has cut it into other atoms.
//!
//! Constants match letters and signs wherever today's atoms begin and end. So a template that has
//! `<*>,<*>` matches `1,234` whether that is one number or two.

use tellset_text::grammar::Kind;
use tellset_text::lex::form::{Atom, Tag};
use tellset_text::lex::{Token, kind_of};
use tellset_text::scan::Span;

use super::atoms::{Fit, accepts};
use super::capture::Capture;
use crate::template::{Element, Piece, Template, Width};

/// The search backtracks. Real templates take a few steps an element.
const MOST_STEPS: usize = 1 << 14;

/// No longer part of a value is tried.
const LONGEST_PART: usize = 64;

/// An atom, and how many of its bytes have been matched.
type Position = (usize, usize);

struct Search<'a> {
    template: &'a Template,
    shape: &'a [u8],
    atoms: &'a [Atom<'a>],
    tokens: &'a [Token],
    fit: Fit,
    captures: Vec<Capture>,
    steps: usize,
}

/// What each fixed token and variable of `template` holds, if its text matches the message.
pub(super) fn matches(
    template: &Template,
    shape: &[u8],
    atoms: &[Atom<'_>],
    tokens: &[Token],
    fit: Fit,
) -> Option<Vec<Capture>> {
    let mut search = Search {
        template,
        shape,
        atoms,
        tokens,
        fit,
        captures: Vec::new(),
        steps: 0,
    };
    search
        .matches(&template.elements, (0, 0))
        .then_some(search.captures)
}

impl Search<'_> {
    fn text(&self, atom: usize) -> &[u8] {
        match self.atoms[atom].tag.is_slot() {
            true => self.tokens[atom].shape(self.shape),
            false => self.atoms[atom].text,
        }
    }

    /// The place `length` bytes on, past any spaces within the atom.
    fn advance(&self, (atom, done): Position, length: usize) -> Position {
        let text = self.text(atom);
        match text[done + length..].trim_ascii_start().len() {
            0 => (atom + 1, 0),
            left => (atom, text.len() - left),
        }
    }

    fn matches(&mut self, mut elements: &[Element], mut at: Position) -> bool {
        while let [
            Element {
                piece: Piece::Constant(tag, text),
                ..
            },
            rest @ ..,
        ] = elements
        {
            let Some(next) = self.constant(*tag, text, at) else {
                return false;
            };
            (elements, at) = (rest, next);
        }
        let [element, rest @ ..] = elements else {
            return at.0 == self.atoms.len();
        };
        for (capture, next) in self.values(element, at) {
            self.steps += 1;
            self.captures.push(capture);
            if self.steps < MOST_STEPS && self.matches(rest, next) {
                return true;
            }
            self.captures.pop();
        }
        false
    }

    fn constant(&self, tag: Tag, mut wanted: &[u8], mut at: Position) -> Option<Position> {
        let first = at;
        loop {
            let (atom, text) = (self.atoms.get(at.0)?, &self.text(at.0)[at.1..]);
            if tag == Tag::Key || atom.tag == Tag::Key {
                return (tag == atom.tag && text == wanted).then_some((at.0 + 1, 0));
            }
            if at != first && atom.spaced {
                return None;
            }
            if let Some(after) = text.strip_prefix(wanted) {
                let is_letter = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphabetic);
                let splits_word = is_letter(wanted.last()) && is_letter(after.first());
                return (!splits_word).then(|| self.advance(at, wanted.len()));
            }
            (wanted, at) = (wanted.strip_prefix(text)?, (at.0 + 1, 0));
        }
    }

    /// What `element` could hold from `at` on, the shortest first, and the place after each.
    fn values(&mut self, element: &Element, at: Position) -> Vec<(Capture, Position)> {
        let mut values = Vec::new();
        let stretches = element.piece == Piece::Variable(Width::Any)
            || self.fit == Fit::Loose && element.field.is_some();
        if stretches {
            values.push((Capture::of(&[], &[]), at));
        }
        let Some(first) = self.atoms.get(at.0) else {
            return values;
        };
        if first.tag.is_slot() {
            values.extend(self.parts(element, at));
        }
        let whole = |end: usize| {
            (
                Capture::of(&self.atoms[at.0..end], &self.tokens[at.0..end]),
                (end, 0),
            )
        };
        if at.1 == 0 && stretches {
            let depth = |atom: &Atom<'_>| atom.depth + u8::from(atom.tag == Tag::Open);
            let outside = first.depth + u8::from(first.tag == Tag::Close);
            let inside =
                (at.0..self.atoms.len()).take_while(|&last| depth(&self.atoms[last]) >= outside);
            values.extend(
                inside
                    .filter(|&last| depth(&self.atoms[last]) == outside)
                    .map(|last| whole(last + 1)),
            );
        } else if at.1 == 0
            && accepts(
                element,
                &Atom {
                    depth: element.depth,
                    ..*first
                },
                self.fit,
            )
        {
            values.push(whole(at.0 + 1));
        }
        self.steps += values.len();
        values
    }

    /// The parts of a value that `element` could hold. Unless the fit is loose, a part is a number
    /// or has the field's own type, or else `<*>:<*>` would take a URL apart.
    fn parts(&self, element: &Element, at: Position) -> impl Iterator<Item = (Capture, Position)> {
        let (text, token) = (&self.text(at.0)[at.1..], self.tokens[at.0]);
        let expected = element
            .field
            .map_or(Kind::Text, |field| self.template.fields[field].kind);
        let is_word_at = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphabetic);
        let lengths = (1..text.len().min(LONGEST_PART) + usize::from(at.1 > 0))
            .filter(move |&length| !(is_word_at(length - 1) && is_word_at(length)));
        let is_fixed = element.field.is_none();
        lengths.filter_map(move |length| {
            let kind = kind_of(&text[..length]);
            let fits = match kind {
                _ if self.fit == Fit::Loose => true,
                None => is_fixed || matches!(expected, Kind::Duration | Kind::Size | Kind::Uuid),
                Some(kind) => {
                    expected.admits(kind) && (expected != Kind::Text || Kind::Float.admits(kind))
                }
            };
            let start = token.span.start as usize + at.1;
            let span = Span::from(start..start + length);
            fits.then(|| {
                (
                    Capture {
                        span,
                        kind,
                        escaped: token.escaped,
                        initial_only: false,
                    },
                    self.advance(at, length),
                )
            })
        })
    }
}
