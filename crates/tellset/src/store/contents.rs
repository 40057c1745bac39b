//! What a model file holds.

use std::borrow::Cow;
use std::io::Read;

use serde::{Deserialize, Serialize};

use super::envelope::{self, damaged};
use super::{Readers, Shard, fault, soundness};
use crate::export::spelling::Syntaxes;
use crate::header::Header;
use crate::matcher::Matcher;
use crate::settings::Rules;
use crate::summary::{Entry, Summary};
use crate::watch::Watched;
use crate::{Field, Model, Result, Settings, Template, TemplateId};

/// No sound file nests deeper.
const DEEPEST: usize = 32;

#[derive(Serialize, Deserialize)]
pub(super) struct Contents<'a> {
    pub settings: Cow<'a, Settings>,
    pub lines: u64,
    pub budget_reached: bool,
    #[serde(default)]
    pub syntaxes: Syntaxes,
    /// A shard has none.
    pub learned: Option<Learned<'a>>,
    /// A redacted model has none.
    pub summary: Option<Cow<'a, [Entry]>>,
    /// Only a checkpoint has this.
    pub watched: Cow<'a, Option<Watched>>,
}

/// The result of generalising. It is saved, and not worked out anew, so that a model keeps its
/// templates and ids in releases that would generalise differently.
#[derive(Serialize, Deserialize)]
pub(super) struct Learned<'a> {
    pub header: Cow<'a, Header>,
    pub header_fields: Cow<'a, [Field]>,
    pub templates: Cow<'a, [Template]>,
    pub assignments: Cow<'a, [TemplateId]>,
}

impl<'a> Contents<'a> {
    pub fn of_model(model: &'a Model) -> Self {
        Self {
            settings: Cow::Borrowed(model.settings()),
            lines: model.lines,
            budget_reached: model.budget_reached(),
            syntaxes: model.summary.syntaxes,
            learned: Some(Learned {
                header: Cow::Borrowed(&model.header),
                header_fields: Cow::Borrowed(&model.header_fields),
                templates: Cow::Borrowed(&model.templates),
                assignments: Cow::Borrowed(&model.assignments),
            }),
            summary: (!model.is_redacted).then(|| model.summary.entries().into()),
            watched: Cow::Borrowed(&model.watched),
        }
    }

    pub fn of_shard(shard: &'a Shard) -> Self {
        Self {
            settings: Cow::Borrowed(&shard.rules.settings),
            lines: shard.lines,
            budget_reached: shard.summary.budget_reached,
            syntaxes: shard.summary.syntaxes,
            learned: None,
            summary: Some(shard.summary.entries().into()),
            watched: Cow::Borrowed(&shard.watched),
        }
    }

    pub fn read(file: impl Read, name: &str) -> Result<Self> {
        let contents = envelope::unwrap(file).and_then(|packed| {
            let mut reader = rmp_serde::Deserializer::from_read_ref(&packed);
            reader.set_max_depth(DEEPEST);
            let contents = Self::deserialize(&mut reader).map_err(damaged)?;
            soundness::check(&contents).map_err(damaged)?;
            Ok(contents)
        });
        contents.map_err(|cause| fault(name, cause))
    }

    pub fn into_shard(self, name: &str) -> Result<Shard> {
        if self.summary.is_none() {
            return Err(super::redacted(name));
        }
        self.into_parts(name).map(|(shard, _)| shard)
    }

    pub fn into_model(self, name: &str) -> Result<Model> {
        let is_redacted = self.summary.is_none();
        let (shard, learned) = self.into_parts(name)?;
        let Some(learned) = learned else {
            return shard.finish();
        };
        let templates = learned.templates.into_owned();
        Ok(Model {
            rules: shard.rules,
            header: learned.header.into_owned(),
            header_fields: learned.header_fields.into_owned(),
            matcher: Matcher::new(templates.len(), |number| &templates[number].elements),
            templates,
            summary: shard.summary,
            assignments: learned.assignments.into_owned(),
            lines: shard.lines,
            is_redacted,
            readers: Readers::Owner,
            watched: shard.watched,
        })
    }

    fn into_parts(self, name: &str) -> Result<(Shard, Option<Learned<'a>>)> {
        let rules = Rules::new(&self.settings).map_err(|cause| fault(name, damaged(cause)))?;
        let mut summary = Summary::default();
        summary.budget_reached = self.budget_reached;
        summary.syntaxes = self.syntaxes;
        for entry in self.summary.unwrap_or_default().into_owned() {
            summary.absorb(entry);
        }
        let shard = Shard {
            watched: self.watched.into_owned(),
            ..Shard::new(rules, summary, self.lines)
        };
        Ok((shard, self.learned))
    }
}
