//! Reading records with a model.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::chunks::{Chunk, Feed, Origin};
use crate::form::{self, Atom, Tag};
use crate::generalise::kind_of_atoms;
use crate::lex::{Lexer, Token, rewrite};
use crate::matcher::{self, Captures, Fit};
use crate::miner::Shares;
use crate::records::{Records, Sink};
use crate::scan::{Line, Span};
use crate::template::Piece;
use crate::{Field, Kind, Level, Model, Options, Progress, Result, Source, Template};

/// Where a line has a value.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    span: Span,
    escaped: bool,
    /// A level that is the first letter of a token.
    initial_only: bool,
}

/// Something that the records of a template have kept to, and that a shape does not guarantee.
#[derive(Clone, Debug)]
enum Expectation {
    Kind(Span, Kind),
    Agreement(Span, Span),
}

/// How a record of one shape matches one template.
#[derive(Clone, Debug, Default)]
struct Reading {
    template: usize,
    /// Tokens that must be as in the template.
    fixed: Vec<(Span, Box<[u8]>)>,
    /// One per variable.
    values: Vec<Place>,
    expectations: Vec<Expectation>,
    /// Whether the shape alone departs from what the template has held.
    departs: bool,
}

/// How to read the records of one shape.
#[derive(Debug)]
pub(crate) struct Plan {
    header: Vec<(String, Place)>,
    level: Option<Level>,
    message: Place,
    /// The first whose fixed tokens fit applies.
    readings: Vec<Reading>,
}

/// One record, read with a model.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    model: &'a Model,
    plan: &'a Plan,
    reading: Option<&'a Reading>,
    /// The header's values, the message, then the variables' values.
    values: &'a Values,
    /// The record as written, with its continuation lines and without its last line break.
    pub raw: &'a [u8],
    /// Its first line, from 1, within its source.
    pub line: u64,
    /// Its first line, counting on through all sources.
    pub overall_line: u64,
    /// How many lines it has.
    pub lines: u64,
    /// Which of the sources it is from.
    pub source: usize,
    /// Whether it matches its template only by breaking a field's type, width or agreement.
    pub flagged: bool,
}

#[derive(Default)]
struct Values {
    /// The line, then those values that are not as the line has them.
    bytes: Vec<u8>,
    ranges: Vec<Range<usize>>,
}

impl Values {
    #[inline]
    fn get(&self, index: usize) -> &[u8] {
        &self.bytes[self.ranges[index].clone()]
    }

    #[inline]
    fn push(&mut self, place: &Place, line: &Line<'_>, is_rewritten: bool) {
        if is_rewritten || place.escaped || place.initial_only {
            return self.push_changed(place, line, is_rewritten);
        }
        self.ranges
            .push(line.offset(place.span.start)..line.offset(place.span.end));
    }

    #[inline(never)]
    fn push_changed(&mut self, place: &Place, line: &Line<'_>, is_rewritten: bool) {
        let (start, mut value) = (self.bytes.len(), Cow::Borrowed(line.slice(place.span)));
        if is_rewritten && let Cow::Owned(plain) = rewrite::unmarked(&value) {
            value = Cow::Owned(plain);
        }
        match place {
            Place {
                initial_only: true, ..
            } => self.bytes.extend(value.first()),
            Place { escaped: true, .. } => self.bytes.extend_from_slice(&rewrite::unescape(&value)),
            _ => self.bytes.extend_from_slice(&value),
        }
        self.ranges.push(start..self.bytes.len());
    }
}

impl<'a> Record<'a> {
    /// The template that covers the record, if any does.
    pub fn template(&self) -> Option<&'a Template> {
        self.template_number()
            .map(|number| &self.model.templates[number])
    }

    /// Where [`Model::templates`] has the record's template.
    pub fn template_number(&self) -> Option<usize> {
        self.reading.map(|reading| reading.template)
    }

    /// The record's level.
    pub fn level(&self) -> Option<Level> {
        self.plan.level
    }

    /// The header's fields, by name.
    pub fn header(&self) -> impl Iterator<Item = (&'a str, &'a [u8])> + use<'a> {
        let values = self.values;
        self.plan
            .header
            .iter()
            .enumerate()
            .map(|(index, (name, _))| (name.as_str(), values.get(index)))
    }

    /// The first line without its header.
    pub fn message(&self) -> &'a [u8] {
        self.values.get(self.plan.header.len())
    }

    /// The lines after the first, such as a stack trace.
    pub fn continuation(&self) -> Option<&'a [u8]> {
        (self.lines > 1)
            .then(|| memchr::memchr(b'\n', self.raw).map(|feed| &self.raw[feed + 1..]))
            .flatten()
    }

    /// Each variable's field and exact text, in the template's order. The field of a repeated
    /// variable comes up each time.
    pub fn variables(&self) -> impl Iterator<Item = (usize, &'a [u8])> + use<'a> {
        let (values, first) = (self.values, self.plan.header.len() + 1);
        let fields = self
            .template()
            .into_iter()
            .flat_map(|template| template.elements.iter().filter_map(|element| element.field));
        fields
            .enumerate()
            .map(move |(index, field)| (field, values.get(first + index)))
    }

    /// Each of the template's fields, once, with its exact text.
    pub fn fields(&self) -> impl Iterator<Item = (&'a Field, &'a [u8])> + use<'a> {
        let fields = self.template().map_or(&[][..], |template| &template.fields);
        let mut next = 0;
        self.variables().filter_map(move |(field, value)| {
            (field == next).then(|| {
                next += 1;
                (&fields[field], value)
            })
        })
    }
}

/// Reads records with a model. It caches what it works out, so keep it for the next text.
pub struct Parser {
    records: Records<Arc<Plan>>,
    values: Values,
}

/// The record that is being read.
struct Open {
    plan: Arc<Plan>,
    reading: Option<usize>,
    flagged: bool,
    raw: Range<usize>,
    lines: Range<u64>,
}

struct Emitting<'a, F> {
    model: &'a Model,
    text: &'a [u8],
    origin: Origin,
    values: &'a mut Values,
    /// The current line: its place in the text, and its number.
    raw: Range<usize>,
    line: u64,
    next_start: usize,
    open: Option<Open>,
    visit: F,
}

impl Model {
    /// Calls `visit` with each record of `sources`, in order, until it fails.
    pub fn parse<E: From<crate::Error>>(
        &self,
        sources: &[Source],
        progress: &Progress,
        mut visit: impl FnMut(&Record<'_>) -> Result<(), E>,
    ) -> Result<u64, E> {
        self.parse_with_pauses(sources, progress, |record| {
            record.map_or(Ok(()), &mut visit)
        })
    }

    /// As [`parse`](Self::parse), and calls `visit` with `None` before it may wait for input.
    pub(crate) fn parse_with_pauses<E: From<crate::Error>>(
        &self,
        sources: &[Source],
        progress: &Progress,
        mut visit: impl FnMut(Option<&Record<'_>>) -> Result<(), E>,
    ) -> Result<u64, E> {
        let (mut feed, mut chunk, mut parser) = (
            Feed::new(sources, &self.rules, progress),
            Chunk::default(),
            Parser::new(self),
        );
        feed.is_live = true;
        while feed.next(&mut chunk)? {
            let mut outcome = Ok(());
            parser.read_at(self, chunk.text(), chunk.origin, |record| {
                if outcome.is_ok() {
                    outcome = visit(Some(record));
                }
            });
            outcome?;
            visit(None)?;
        }
        Ok(feed.lines())
    }

    /// The template that covers the record `text`, if any does.
    pub fn matching(&self, text: impl AsRef<[u8]>) -> Option<&Template> {
        let mut found = None;
        Parser::new(self).read(self, text.as_ref(), |record| {
            found = found.or(record.template_number())
        });
        found.map(|number| &self.templates[number])
    }

    /// Whether a template covers the record `text`.
    pub fn covers(&self, text: impl AsRef<[u8]>) -> bool {
        self.matching(text).is_some()
    }
}

impl Parser {
    /// A parser for `model`, and for no other.
    pub fn new(model: &Model) -> Self {
        Self {
            records: Records::new(
                model.rules.clone(),
                Shares::of(Options::DEFAULT_MEMORY, 1).cache,
            ),
            values: Values::default(),
        }
    }

    /// Calls `visit` with each record of `text`, which holds whole records.
    pub fn read(&mut self, model: &Model, text: &[u8], visit: impl FnMut(&Record<'_>)) {
        self.read_at(model, text, Origin::default(), visit);
    }

    pub(crate) fn read_at(
        &mut self,
        model: &Model,
        text: &[u8],
        origin: Origin,
        visit: impl FnMut(&Record<'_>),
    ) {
        let mut sink = Emitting {
            model,
            text,
            origin,
            values: &mut self.values,
            raw: 0..0,
            line: 0,
            next_start: 0,
            open: None,
            visit,
        };
        self.records.end_record();
        self.records.read(text, &mut sink);
        sink.emit();
    }
}

impl<F: FnMut(&Record<'_>)> Emitting<'_, F> {
    #[inline]
    fn emit(&mut self) {
        let Some(open) = self.open.take() else { return };
        let raw = &self.text[open.raw];
        (self.visit)(&Record {
            model: self.model,
            plan: &open.plan,
            reading: open.reading.map(|reading| &open.plan.readings[reading]),
            values: self.values,
            raw: raw.strip_suffix(b"\r").unwrap_or(raw),
            line: self.origin.lines_in_source + open.lines.start,
            overall_line: self.origin.lines_overall + open.lines.start,
            lines: open.lines.end - open.lines.start,
            source: self.origin.source,
            flagged: open.flagged,
        });
    }
}

impl<F: FnMut(&Record<'_>)> Sink for Emitting<'_, F> {
    type Plan = Arc<Plan>;

    #[inline]
    fn next_line(&mut self, raw: &[u8]) {
        self.raw = self.next_start..self.next_start + raw.len();
        (self.next_start, self.line) = (self.raw.end + 1, self.line + 1);
    }

    fn first_of_shape(&mut self, line: &Line<'_>, lexer: &Lexer) -> Arc<Plan> {
        let mut plan = Arc::new(Plan::new(self.model, lexer));
        self.record(&mut plan, line);
        plan
    }

    #[inline]
    fn record(&mut self, plan: &mut Arc<Plan>, line: &Line<'_>) {
        self.emit();
        let fits = |reading: &Reading| {
            reading
                .fixed
                .iter()
                .all(|(span, text)| *line.slice(*span) == **text)
        };
        let index = plan.readings.iter().position(fits);
        let reading = index.map(|index| &plan.readings[index]);
        let is_met = |expectation: &Expectation| match *expectation {
            Expectation::Kind(span, kind) => kind.admits(Kind::of_mixed(line.slice(span))),
            Expectation::Agreement(first, second) => line.slice(first) == line.slice(second),
        };
        let flagged = reading
            .is_some_and(|reading| reading.departs || !reading.expectations.iter().all(is_met));

        self.values.bytes.clear();
        self.values.bytes.extend_from_slice(line.text);
        self.values.ranges.clear();
        let is_rewritten = line.text.as_ptr() != self.text[self.raw.start..].as_ptr();
        let header = plan.header.iter().map(|field| &field.1);
        for place in header
            .chain([&plan.message])
            .chain(reading.into_iter().flat_map(|reading| &reading.values))
        {
            self.values.push(place, line, is_rewritten);
        }
        self.open = Some(Open {
            plan: plan.clone(),
            reading: index,
            flagged,
            raw: self.raw.clone(),
            lines: self.line..self.line + 1,
        });
    }

    fn free_tokens(&self, plan: &Arc<Plan>, lexer: &Lexer, found: impl FnMut(&Token)) {
        // Where text departs from nothing, no other value can.
        let is_text = |token: &&Token| token.kind == Some(Kind::Text);
        if plan.readings.iter().all(|reading| !reading.departs) {
            lexer.slots().filter(is_text).for_each(found);
        }
    }

    fn continuation(&mut self) {
        if let Some(open) = &mut self.open {
            (open.raw.end, open.lines.end) = (self.raw.end, self.line + 1);
        }
    }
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
    fn new(model: &Model, lexer: &Lexer) -> Self {
        let atoms: Vec<Atom<'_>> = form::atoms(&lexer.form).collect();
        let split = model.header.split(model.rules.header.as_ref(), &atoms);
        let message = &atoms[split.message..];
        let text_end = split.message
            + message
                .iter()
                .take_while(|atom| atom.tag != Tag::Key)
                .count();
        let candidates = model.matcher.candidates(message);
        let (mut readings, mut captures) = (Vec::<Reading>::new(), Captures::new());
        'search: for fit in [Fit::Exact, Fit::Words, Fit::Loose] {
            for &number in &candidates {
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
        let mut first_spans = Vec::with_capacity(template.fields.len());
        for (element, range) in template.elements.iter().zip(captures) {
            if let Piece::Fixed(text) = &element.piece {
                reading
                    .fixed
                    .push((lexer.tokens[range.start].span, text.clone()));
            }
            let Some(field) = element.field else { continue };
            let value = place(lexer, range.clone());
            reading.values.push(value);
            match first_spans.get(field) {
                Some(&first) => reading
                    .expectations
                    .push(Expectation::Agreement(first, value.span)),
                None => first_spans.push(value.span),
            }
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
        reading
    }
}
