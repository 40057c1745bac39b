//! Works out, once per shape, which template reads a record and where its values are.

use std::ops::Range;

use crate::form::{self, Atom, Tag};
use crate::generalise::kind_of_atoms;
use crate::lex::Lexer;
use crate::matcher::{self, Captures, Fit};
use crate::scan::Span;
use crate::template::{Affixes, Piece};
use crate::{Kind, Level, Model, Template};

/// Where a line has a value.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub(super) span: Span,
    pub(super) escaped: bool,
    /// A level that is the first letter of a token.
    pub(super) initial_only: bool,
}

/// Something that the records of a template have kept to, and that a shape does not guarantee.
#[derive(Clone, Debug)]
pub(super) enum Expectation {
    Kind(Span, Kind),
    Agreement(Span, Span),
    /// The whole, then the part.
    Embedding(Span, Span, Box<Affixes>),
}

/// How a record of one shape matches one template.
#[derive(Clone, Debug, Default)]
pub(super) struct Reading {
    pub(super) template: usize,
    /// Tokens that must be as in the template.
    pub(super) fixed: Vec<(Span, Box<[u8]>)>,
    /// One per variable.
    pub(super) values: Vec<Place>,
    /// For each field, which of `values` is its own: that of its first variable without affixes.
    pub(super) origins: Vec<usize>,
    pub(super) expectations: Vec<Expectation>,
    /// Whether the shape alone departs from what the template has held.
    pub(super) departs: bool,
}

/// How to read the records of one shape.
#[derive(Debug)]
pub(crate) struct Plan {
    pub(super) header: Vec<(String, Place)>,
    pub(super) level: Option<Level>,
    pub(super) message: Place,
    /// The first whose fixed tokens fit applies.
    pub(super) readings: Vec<Reading>,
    /// How many atoms the header has.
    pub(super) header_len: usize,
}

fn place(lexer: &Lexer, atoms: Range<usize>) -> Place {
    match &lexer.tokens[atoms] {
        [] => Place::default(),
        [only] => Place {
            span: only.span,
            escaped: only.escaped,
            initial_only: only.is_initial(),
        },
        // The keys of a structured record are sorted, so the first token need not come first.
        tokens => {
            let (start, end) = tokens.iter().fold((u32::MAX, 0), |(start, end), token| {
                (start.min(token.span.start), end.max(token.span.end))
            });
            Place {
                span: Span { start, end },
                ..Place::default()
            }
        }
    }
}

impl Plan {
    pub(super) fn new(model: &Model, lexer: &Lexer) -> Self {
        let atoms: Vec<Atom<'_>> = form::atoms(&lexer.form).collect();
        let split = model.header.split(model.rules.header.as_ref(), &atoms);
        let message = &atoms[split.message..];
        let text_end = split.message
            + message
                .iter()
                .take_while(|atom| atom.tag != Tag::Key)
                .count();

        let (mut readings, mut captures) = (Vec::<Reading>::new(), Captures::new());
        'search: for fit in [Fit::Exact, Fit::Words, Fit::Loose] {
            let candidates = model.matcher.candidates(message, fit).into_iter();
            for number in candidates.filter(|&number| fit.suits(&model.templates[number].elements))
            {
                if matcher::matches(
                    &model.templates[number].elements,
                    message,
                    fit,
                    &mut captures,
                ) {
                    captures.iter_mut().for_each(|range| {
                        *range = range.start + split.message..range.end + split.message
                    });
                    let reading = Reading::new(&model.templates[number], &captures, &atoms, lexer);
                    let is_final = reading.fixed.is_empty();
                    readings.push(Reading {
                        template: number,
                        departs: reading.departs || fit != Fit::Exact,
                        ..reading
                    });
                    if is_final {
                        break 'search;
                    }
                }
            }
        }
        Self {
            level: split.level(&atoms),
            header_len: split.message,
            message: place(lexer, split.message..text_end),
            header: split
                .fields
                .into_iter()
                .map(|(name, atoms)| (name, place(lexer, atoms)))
                .collect(),
            readings,
        }
    }
}

impl Reading {
    fn new(template: &Template, captures: &Captures, atoms: &[Atom<'_>], lexer: &Lexer) -> Self {
        let mut reading = Self::default();
        for (element, range) in template.elements.iter().zip(captures) {
            if let Piece::Fixed(text) = &element.piece {
                reading
                    .fixed
                    .push((lexer.tokens[range.start].span, text.clone()));
            }
            let Some(field) = element.field else { continue };
            reading.values.push(place(lexer, range.clone()));
            let expected = template.fields[field].kind;
            match &lexer.tokens[range.clone()] {
                // A field that has never had a value expects nothing.
                _ if matches!(expected, Kind::Text | Kind::Empty) => {}
                [only] if only.kind.is_none() => reading
                    .expectations
                    .push(Expectation::Kind(only.span, expected)),
                tokens => {
                    reading.departs |= !expected
                        .admits(kind_of_atoms(&atoms[range.clone()], || {
                            tokens[0].kind.unwrap_or(Kind::Text)
                        }))
                }
            }
        }
        reading.expect_agreements(template);
        reading
    }

    /// Finds each field's own value, and expects the field's other variables to repeat it.
    fn expect_agreements(&mut self, template: &Template) {
        let variables = || {
            template
                .elements
                .iter()
                .filter(|element| element.field.is_some())
        };
        let mut origins = vec![None; template.fields.len()];
        for (index, element) in variables().enumerate() {
            if let Some(field) = element.bare_field() {
                origins[field].get_or_insert(index);
            }
        }
        self.origins = origins.into_iter().flatten().collect();
        for (index, element) in variables().enumerate() {
            let origin = element.field.map_or(index, |field| self.origins[field]);
            let (own, repeated) = (self.values[index].span, self.values[origin].span);
            self.expectations.extend(match &element.affixes {
                Some(affixes) => Some(Expectation::Embedding(own, repeated, affixes.clone())),
                None => (origin != index).then_some(Expectation::Agreement(repeated, own)),
            });
        }
    }
}
