//! What a watcher needs, beside a model, to go on where it stopped.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use tellset_mine::header::Header;
use tellset_mine::hypothesis::Hypothesis;
use tellset_mine::matcher::{Captures, Fit, widest};
use tellset_mine::summary::Summary;
use tellset_mine::template::{Template, TemplateId};
use tellset_text::lex::form;
use tellset_text::records::Within;

/// The published templates, and how far each file has been read.
#[derive(Clone, Debug)]
pub(crate) struct Checkpoint {
    /// How many lines the model had. If it has more, a merge or an update has added them.
    pub lines: u64,
    pub headers: Vec<Header>,
    pub templates: Vec<PublishedTemplate>,
    /// For each id that is no longer current, the one that took its place.
    pub successors: BTreeMap<TemplateId, TemplateId>,
    pub bookmarks: Vec<Bookmark>,
}

#[derive(Clone, Debug)]
pub(crate) struct PublishedTemplate {
    pub template: Arc<Template>,
    /// The form of the record that it was published for.
    pub first_form: Option<Box<[u8]>>,
    /// How many atoms of that form its header had.
    pub message: usize,
    /// Whether it was replaced by a template that may not cover all that it does.
    pub is_retired: bool,
}

/// A place in a log: its offset, and hashes of the text at the start and before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub offset: u64,
    pub head: u64,
    pub tail: u64,
}

impl Place {
    /// How many bytes at the start of a log, and before a place in it, identify that place.
    pub const WINDOW: usize = 1024;

    /// How many bytes each hash covers.
    pub fn window(&self) -> u64 {
        self.offset.min(Self::WINDOW as u64)
    }
}

/// Where to go on in a followed file.
#[derive(Clone, Debug)]
pub(crate) struct Bookmark {
    /// The hash of the file's absolute path.
    pub file: u64,
    pub place: Place,
    /// How many lines precede the place.
    pub lines: u64,
    pub within: Within,
    /// When the file was last written. Rotated files that are younger have not been read.
    pub modified: SystemTime,
}

impl Bookmark {
    pub fn is_sound(&self) -> bool {
        self.lines <= self.place.offset && self.place.offset < 1 << 60
    }
}

impl Checkpoint {
    /// Drops the words that the settled `summary` has forgotten.
    pub fn forget_beyond(&mut self, summary: &Summary) {
        for published in &mut self.templates {
            published
                .first_form
                .take_if(|form| summary.position(form).is_none());
        }
    }

    /// Takes in the bookmarks that `other` has for further files.
    pub fn take_in(&mut self, mut other: Self) {
        let is_known = |mark: &Bookmark| self.bookmarks.iter().any(|own| own.file == mark.file);
        other.bookmarks.retain(|mark| !is_known(mark));
        self.bookmarks.extend(other.bookmarks);
    }

    /// Every id that was ever published.
    pub fn ids(&self) -> impl Iterator<Item = TemplateId> {
        let kept = self.templates.iter().map(|kept| kept.template.id);
        kept.chain(self.successors.keys().copied())
    }

    /// The template of `hypothesis` that holds the records of the published template `id`.
    pub fn holder<'h>(&self, id: TemplateId, hypothesis: &'h Hypothesis) -> Option<&'h Template> {
        let id = last_successor(&self.successors, id)?;
        let published = self
            .templates
            .iter()
            .rfind(|published| published.template.id == id)?;
        let of_first_form = || {
            let atoms = Vec::from_iter(form::atoms(published.first_form.as_ref()?));
            let message = &atoms[hypothesis.split(&atoms).message..];
            hypothesis.covering(message, &[Fit::Exact], &mut Captures::new())
        };
        let templates = hypothesis.templates();
        (templates.iter().find(|template| template.id == id))
            .or_else(|| Some(&templates[of_first_form()?]))
            .or_else(|| {
                hypothesis
                    .by_specificity()
                    .find(|wide| widest::includes(wide, &published.template))
            })
    }
}

/// The end of the chain of successors from `id`, which only damage can make a circle.
pub(crate) fn last_successor(
    successors: &BTreeMap<TemplateId, TemplateId>,
    id: TemplateId,
) -> Option<TemplateId> {
    let chain = std::iter::successors(Some(id), |id| successors.get(id).copied());
    chain.take(successors.len() + 1).last()
}
