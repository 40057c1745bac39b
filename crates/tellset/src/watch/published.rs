//! What a watcher has published. It only ever grows.
//!
//! A record is covered if one of the headers leaves a message that one of the templates matches.
//! No header is taken back, and a template only once another is sure to include it.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use tellset_mine::header::{Header, Split};
use tellset_mine::matcher;
use tellset_mine::matcher::{Captures, Fit, LineMessage, TemplateIndex, widest};
use tellset_mine::template::{Piece, Template, TemplateId};
use tellset_text::lex::form::Atom;
use tellset_text::lex::{Lexer, form};
use tellset_text::records::{Overrides, RecordReader, Sink};
use tellset_text::scan::{Line, Span};

use super::neighbours::Neighbours;
use crate::model::Model;
use crate::model::checkpoint::{Bookmark, Checkpoint, PublishedTemplate, last_successor};

/// The templates that a [`Watcher`](super::Watcher) has published: its hypothesis.
///
/// They depend on the order of the records. Their counts and line numbers are those of the time
/// at which they were published.
#[derive(Clone, Debug)]
pub struct Published {
    pub(super) overrides: Overrides,
    /// The current one is the last.
    pub(super) headers: Vec<Header>,
    pub(super) statements: Vec<Option<PublishedTemplate>>,
    /// For each id that is no longer current, the one that took its place.
    pub(super) successors: BTreeMap<TemplateId, TemplateId>,
    current: HashMap<TemplateId, u32>,
    pub(super) index: TemplateIndex,
    pub(super) neighbours: Neighbours,
    bytes: usize,
}

impl PublishedTemplate {
    fn bytes(&self) -> usize {
        let first_form = self.first_form.as_ref().map_or(0, |form| form.len());
        let template = &self.template;
        320 + first_form
            + 2 * template.text.len()
            + 80 * (template.elements.len() + template.fields.len())
    }
}

/// Why records of one shape are covered.
#[derive(Clone, Debug)]
pub(super) struct Cover {
    pub id: TemplateId,
    /// Tokens that must be as in the template.
    pub fixed: Vec<(Span, Box<[u8]>)>,
}

impl Cover {
    #[inline]
    pub fn holds(&self, line: &Line<'_>) -> bool {
        let is_there = |(span, text): &(Span, Box<[u8]>)| *line.slice(*span) == **text;
        self.fixed.iter().all(is_there)
    }
}

impl Published {
    pub(super) fn new(overrides: Overrides) -> Self {
        Self {
            overrides,
            headers: Vec::new(),
            statements: Vec::new(),
            successors: BTreeMap::new(),
            current: HashMap::default(),
            index: TemplateIndex::default(),
            neighbours: Neighbours::default(),
            bytes: 0,
        }
    }

    /// About how many bytes it takes.
    pub(super) fn bytes(&self) -> usize {
        self.bytes + self.index.bytes() + self.neighbours.bytes()
    }

    /// The current templates, the oldest first.
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        let statements = self.statements.iter().flatten();
        statements.filter_map(|statement| (!statement.is_retired).then_some(&*statement.template))
    }

    /// The current template that has, or has taken the place of, any id that was ever published.
    pub fn resolve(&self, id: TemplateId) -> Option<&Template> {
        let number = self.current.get(&last_successor(&self.successors, id)?)?;
        Some(&self.statement(*number).template)
    }

    /// Whether the record `text` would cause no mind change.
    pub fn covers(&self, text: impl AsRef<[u8]>) -> bool {
        struct Asking<'a>(&'a Published, Option<bool>);
        impl Sink for Asking<'_> {
            type Plan = ();

            fn first_of_shape(&mut self, line: &Line<'_>, lexer: &Lexer) {
                self.1 = self.1.or_else(|| Some(self.0.cover(line, lexer).is_some()));
            }

            fn record(&mut self, (): &mut (), _: &Line<'_>) {}
        }
        let mut asking = Asking(self, None);
        RecordReader::new(self.overrides.clone(), 0).read(text.as_ref(), &mut asking);
        asking.1.unwrap_or(true)
    }

    pub(super) fn statement(&self, number: u32) -> &PublishedTemplate {
        let statement = self.statements[number as usize].as_ref();
        statement.expect("a statement leaves the index before it is dropped")
    }

    pub(super) fn is_current(&self, id: TemplateId) -> bool {
        self.current.contains_key(&id)
    }

    /// Splits a record by the current header.
    pub(super) fn split(&self, atoms: &[Atom<'_>]) -> Split {
        let none = Header::default();
        let header = self.headers.last().unwrap_or(&none);
        header.split(self.overrides.header.as_ref(), atoms)
    }

    pub(super) fn set_header(&mut self, header: Header) {
        self.headers.retain(|known| *known != header);
        self.headers.push(header);
    }

    /// What covers the record that `lexer` has analysed.
    pub(super) fn cover(&self, line: &Line<'_>, lexer: &Lexer) -> Option<Cover> {
        let atoms = atoms_of(lexer);
        let (mut tried, mut captures) = (Vec::new(), Captures::new());
        self.headers.iter().rev().find_map(|header| {
            let start = header.split(self.overrides.header.as_ref(), &atoms).message;
            (!tried.contains(&start)).then(|| tried.push(start))?;
            let message = LineMessage {
                shape: line.shape,
                atoms: &atoms[start..],
                tokens: &lexer.tokens[start..],
            };
            let candidates = self.index.candidates(message.atoms, line.shape, Fit::Exact);
            let covers = candidates.into_iter().filter_map(|number| {
                let template = &self.statement(number as u32).template;
                let elements = &template.elements;
                matcher::vouches_for(elements, message.atoms).then_some(())?;
                let holes = elements
                    .iter()
                    .filter(|element| !matches!(element.piece, Piece::Constant(..)));
                let held = holes.zip(message.capture(template, Fit::Exact, &mut captures)?);
                let fixed = held.filter_map(|(element, capture)| {
                    Some((capture.span, element.constant()?.into()))
                });
                let cover = Cover {
                    id: template.id,
                    fixed: fixed.collect(),
                };
                cover.holds(line).then_some((elements, cover))
            });
            let best =
                covers.min_by(|a, b| matcher::specificity(a.0).cmp(&matcher::specificity(b.0)));
            best.map(|best| best.1)
        })
    }

    /// All that a later watcher needs to go on after so many `lines`.
    pub(super) fn checkpoint(&self, bookmarks: &[Bookmark], lines: u64) -> Checkpoint {
        Checkpoint {
            lines,
            headers: self.headers.clone(),
            templates: self.statements.iter().flatten().cloned().collect(),
            successors: self.successors.clone(),
            bookmarks: bookmarks.to_vec(),
        }
    }

    pub(super) fn restore(&mut self, checkpoint: Checkpoint) -> Vec<Bookmark> {
        (self.headers, self.successors) = (checkpoint.headers, checkpoint.successors);
        checkpoint
            .templates
            .into_iter()
            .for_each(|published| self.insert(published));
        checkpoint.bookmarks
    }

    /// Publishes the header and the templates of `model`.
    pub(super) fn adopt(&mut self, model: &Model) {
        self.set_header(model.hypothesis.header.clone());
        for template in model.templates() {
            let statement = PublishedTemplate {
                template: template.clone().into(),
                first_form: None,
                message: 0,
                is_retired: false,
            };
            self.publish(statement, Vec::new());
        }
    }

    /// Publishes `statement` in place of the `replaced` ones, and returns their ids.
    pub(super) fn publish(
        &mut self,
        statement: PublishedTemplate,
        mut replaced: Vec<u32>,
    ) -> Vec<TemplateId> {
        let id = statement.template.id;
        replaced.extend(self.current.get(&id));
        replaced.sort_unstable();
        replaced.dedup();
        let retire = |number| self.retire(number, &statement.template);
        let mut ids: Vec<TemplateId> = replaced.into_iter().map(retire).collect();
        // An id that comes back is no news either.
        ids.extend(
            self.successors
                .remove(&id)
                .filter(|_| ids.is_empty())
                .map(|_| id),
        );
        self.insert(statement);
        ids
    }

    pub(super) fn insert(&mut self, mut statement: PublishedTemplate) {
        // Only a model's templates are exported.
        Arc::make_mut(&mut statement.template).spelling = Default::default();
        let (number, atoms) = (
            self.statements.len() as u32,
            widest::atoms(&statement.template),
        );
        let (elements, earlier) = (&statement.template.elements, &self.statements);
        self.index.push(elements, |number| {
            earlier[number as usize]
                .as_ref()
                .map_or(&[], |kept| &kept.template.elements)
        });
        if statement.template.is_foreign {
            self.index.insert_foreign(number, elements);
        }
        self.neighbours.push(&atoms);
        if statement.is_retired {
            self.neighbours.retire(number, &atoms);
        } else {
            self.current.insert(statement.template.id, number);
        }
        self.bytes += statement.bytes() + 64;
        self.statements.push(Some(statement));
    }

    fn retire(&mut self, number: u32, successor: &Template) -> TemplateId {
        let place = &mut self.statements[number as usize];
        let mut old = place.take().expect("a current statement is in its place");
        let (id, atoms) = (old.template.id, widest::atoms(&old.template));
        self.current.remove(&id);
        self.successors.insert(id, successor.id);
        self.neighbours.retire(number, &atoms);
        if widest::includes(successor, &old.template) {
            self.index.remove(number, &old.template.elements);
            self.bytes -= old.bytes();
        } else {
            old.is_retired = true;
            *place = Some(old);
        }
        id
    }
}

/// The atoms of the record that `lexer` has analysed.
pub(super) fn atoms_of(lexer: &Lexer) -> Vec<Atom<'_>> {
    let mut atoms = Vec::with_capacity(lexer.tokens.len());
    atoms.extend(form::atoms(&lexer.form));
    atoms
}
