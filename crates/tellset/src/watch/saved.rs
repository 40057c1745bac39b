//! What a checkpoint holds beside the model.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::published::{Published, Statement, last_successor};
use super::trail::Bookmark;
use crate::generic;
use crate::header::Header;
use crate::store::soundness::{is_sound_form, is_sound_template};
use crate::summary::Summary;
use crate::{Model, Template, TemplateId};

/// The published templates, and how far each file has been read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Watched {
    /// How many lines the model had. If it has more, a merge or an update has added them.
    pub(super) lines: u64,
    headers: Vec<Header>,
    statements: Vec<Statement>,
    successors: BTreeMap<TemplateId, TemplateId>,
    bookmarks: Vec<Bookmark>,
}

/// Where a settled summary has `form`.
fn find(summary: &Summary, form: &[u8]) -> Option<usize> {
    let entries = summary.entries();
    entries
        .binary_search_by(|entry| (*entry.form).cmp(form))
        .ok()
}

impl Watched {
    pub(super) fn new(published: &Published, bookmarks: &[Bookmark], lines: u64) -> Self {
        Self {
            lines,
            headers: published.headers.clone(),
            statements: published.statements.iter().flatten().cloned().collect(),
            successors: published.successors.clone(),
            bookmarks: bookmarks.to_vec(),
        }
    }

    /// Drops the words that the settled `summary` has forgotten.
    pub(super) fn forget_beyond(&mut self, summary: &Summary) {
        for statement in &mut self.statements {
            (statement.witness).take_if(|form| find(summary, form).is_none());
        }
    }

    pub(super) fn restore(self, published: &mut Published) -> Vec<Bookmark> {
        (published.headers, published.successors) = (self.headers, self.successors);
        for statement in self.statements {
            published.insert(statement);
        }
        self.bookmarks
    }

    /// Takes in the bookmarks that `other` has for further files.
    pub(crate) fn take_in(&mut self, mut other: Self) {
        let is_known = |mark: &Bookmark| self.bookmarks.iter().any(|own| own.file == mark.file);
        other.bookmarks.retain(|mark| !is_known(mark));
        self.bookmarks.extend(other.bookmarks);
    }

    pub(crate) fn is_sound(&self) -> bool {
        let is_sound = |statement: &Statement| {
            is_sound_template(&statement.template)
                && statement.witness.as_deref().is_none_or(is_sound_form)
        };
        self.statements.iter().all(is_sound) && self.bookmarks.iter().all(Bookmark::is_sound)
    }

    /// Every id that was ever published.
    pub(crate) fn ids(&self) -> impl Iterator<Item = TemplateId> {
        let kept = self.statements.iter().map(|kept| kept.template.id);
        kept.chain(self.successors.keys().copied())
    }

    /// The template of `model` that holds the records of the published template `id`.
    pub(crate) fn home<'m>(&self, id: TemplateId, model: &'m Model) -> Option<&'m Template> {
        let id = last_successor(&self.successors, id)?;
        let with_id = |id| model.templates().iter().find(|template| template.id == id);
        let mut statements = self.statements.iter();
        let statement = statements.rfind(|statement| statement.template.id == id)?;
        let of_witness = || {
            let entry = find(&model.summary, statement.witness.as_ref()?)?;
            with_id(*model.assignments.get(entry)?)
        };
        let includes = |wide: &&Template| generic::includes(wide, &statement.template);
        with_id(id)
            .or_else(of_witness)
            .or_else(|| model.by_specificity().find(includes))
    }
}
