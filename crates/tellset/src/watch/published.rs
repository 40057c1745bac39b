//! What a watcher has published. It only ever grows.
//!
//! A record is covered if one of the headers leaves a message that one of the templates matches.
//! No header is taken back, and a template only once another is sure to include it.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::index::Index;
use crate::form::{self, Atom};
use crate::generic;
use crate::header::{Header, Split};
use crate::lex::Lexer;
use crate::matcher::{self, Captures, Fit};
use crate::records::{Records, Sink};
use crate::scan::{Line, Span};
use crate::settings::Rules;
use crate::template::Piece;
use crate::{Model, Template, TemplateId};

/// The templates that a [`Watcher`](super::Watcher) has published: its hypothesis.
///
/// They depend on the order of the records. Their counts and line numbers are those of the time
/// at which they were published.
#[derive(Clone, Debug)]
pub struct Published {
    pub(super) rules: Rules,
    /// The current one is the last.
    pub(super) headers: Vec<Header>,
    pub(super) statements: Vec<Option<Statement>>,
    /// For each id that is no longer current, the one that took its place.
    pub(super) successors: BTreeMap<TemplateId, TemplateId>,
    current: HashMap<TemplateId, u32>,
    pub(super) index: Index,
    bytes: usize,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Statement {
    pub template: Arc<Template>,
    /// The form of the record that it was published for.
    #[serde(with = "serde_bytes")]
    pub witness: Option<Box<[u8]>>,
    /// How many atoms of the witness its header had.
    pub message: usize,
    /// Whether it was replaced by a template that may not cover all that it does.
    pub is_retired: bool,
}

impl Statement {
    fn bytes(&self) -> usize {
        let witness = self.witness.as_ref().map_or(0, |form| form.len());
        let template = &self.template;
        320 + witness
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
    pub(super) fn new(rules: Rules) -> Self {
        Self {
            rules,
            headers: Vec::new(),
            statements: Vec::new(),
            successors: BTreeMap::new(),
            current: HashMap::default(),
            index: Index::default(),
            bytes: 0,
        }
    }

    /// About how many bytes it takes.
    pub(super) fn bytes(&self) -> usize {
        self.bytes + self.index.bytes()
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
        Records::new(self.rules.clone(), 0).read(text.as_ref(), &mut asking);
        asking.1.unwrap_or(true)
    }

    pub(super) fn statement(&self, number: u32) -> &Statement {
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
        header.split(self.rules.header.as_ref(), atoms)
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
            let start = header.split(self.rules.header.as_ref(), &atoms).message;
            (!tried.contains(&start)).then(|| tried.push(start))?;
            let candidates = self.index.candidates(&atoms[start..]);
            let covers = candidates.filter_map(|number| {
                let template = &self.statement(number).template;
                let elements = &template.elements;
                matcher::matches(elements, &atoms[start..], Fit::Exact, &mut captures)
                    .then_some(())?;
                let fixed = elements.iter().zip(&captures).filter_map(|(element, at)| {
                    let Piece::Fixed(text) = &element.piece else {
                        return None;
                    };
                    Some((lexer.tokens[start + at.start].span, text.clone()))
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

    /// Publishes the header and the templates of `model`.
    pub(super) fn adopt(&mut self, model: &Model) {
        self.set_header(model.header.clone());
        for template in model.templates() {
            let statement = Statement {
                template: template.clone().into(),
                witness: None,
                message: 0,
                is_retired: false,
            };
            self.publish(statement, Vec::new());
        }
    }

    /// Publishes `statement` in place of the `replaced` ones, and returns their ids.
    pub(super) fn publish(
        &mut self,
        statement: Statement,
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

    pub(super) fn insert(&mut self, mut statement: Statement) {
        // Only a model's templates are exported.
        Arc::make_mut(&mut statement.template).spelling = Default::default();
        let (number, atoms) = (
            self.statements.len() as u32,
            generic::atoms(&statement.template),
        );
        self.index.push(&atoms);
        if statement.is_retired {
            self.index.retire(number, &atoms);
        } else {
            self.current.insert(statement.template.id, number);
        }
        self.bytes += statement.bytes() + 64;
        self.statements.push(Some(statement));
    }

    fn retire(&mut self, number: u32, successor: &Template) -> TemplateId {
        let place = &mut self.statements[number as usize];
        let mut old = place.take().expect("a current statement is in its place");
        let (id, atoms) = (old.template.id, generic::atoms(&old.template));
        self.current.remove(&id);
        self.successors.insert(id, successor.id);
        self.index.retire(number, &atoms);
        if generic::includes(successor, &old.template) {
            self.index.remove(number, &atoms);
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

/// The end of the chain of successors from `id`, which only damage can make a circle.
pub(super) fn last_successor(
    successors: &BTreeMap<TemplateId, TemplateId>,
    id: TemplateId,
) -> Option<TemplateId> {
    let chain = std::iter::successors(Some(id), |id| successors.get(id).copied());
    chain.take(successors.len() + 1).last()
}
