//! What has been learned from a log.

use std::cmp::Reverse;

use crate::generalise::generalise;
use crate::header::Header;
use crate::matcher::Matcher;
use crate::settings::Rules;
use crate::store::Readers;
use crate::summary::Summary;
use crate::watch::Watched;
use crate::{Error, Field, Options, Result, Settings, Shard, Source, Template, TemplateId};

/// The templates of a log, and the summary that they were drawn from.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) rules: Rules,
    pub(crate) header: Header,
    pub(crate) header_fields: Vec<Field>,
    pub(crate) templates: Vec<Template>,
    pub(crate) matcher: Matcher,
    pub(crate) summary: Summary,
    /// For each entry of the summary, the id of its template.
    pub(crate) assignments: Vec<TemplateId>,
    pub(crate) lines: u64,
    /// Whether the summary was left out. If it was, `summary` and `assignments` are empty.
    pub(crate) is_redacted: bool,
    pub(crate) readers: Readers,
    /// What a watcher needs to go on from here.
    pub(crate) watched: Option<Watched>,
}

impl Model {
    /// Generalises a settled `summary` of `lines` lines.
    pub(crate) fn new(rules: Rules, summary: Summary, lines: u64) -> Result<Self> {
        let found = generalise(summary.entries(), rules.header.as_ref());
        if rules
            .header
            .as_ref()
            .is_some_and(|format| !format.is_empty())
            && found.with_header == 0
            && !found.templates.is_empty()
        {
            let format = rules.settings.header.as_deref().unwrap_or_default();
            return Err(Error::Setting(format!(
                "no record starts with the header {format:?}"
            )));
        }
        let mut templates = found.templates;
        templates.sort_by_key(|template| (Reverse(template.count), template.id));
        let matcher = Matcher::new(templates.len(), |number| &templates[number].elements);
        Ok(Self {
            rules,
            header: found.header,
            header_fields: found.header_fields,
            templates,
            matcher,
            summary,
            assignments: found.assignments,
            lines,
            is_redacted: false,
            readers: Readers::Owner,
            watched: None,
        })
    }

    /// Lets those who can read all of `sources` read the model's file.
    pub(crate) fn drawn_from(mut self, sources: &[Source]) -> Self {
        self.readers = Readers::of_sources(sources);
        self
    }

    /// The templates alone, to share or commit. The result can be shown, matched, exported and
    /// compared, but not merged or updated.
    #[must_use]
    pub fn redacted(&self) -> Self {
        let mut summary = Summary::default();
        summary.budget_reached = self.budget_reached();
        summary.syntaxes = self.summary.syntaxes;
        Self {
            rules: self.rules.clone(),
            header: self.header.clone(),
            header_fields: self.header_fields.clone(),
            templates: self.templates.clone(),
            matcher: self.matcher.clone(),
            summary,
            assignments: Vec::new(),
            is_redacted: true,
            watched: None,
            ..*self
        }
    }

    /// Whether the model is [`redacted`](Self::redacted).
    pub fn is_redacted(&self) -> bool {
        self.is_redacted
    }

    /// The model of all the logs that `models` were learned from, within `memory` bytes.
    ///
    /// ```
    /// use tellset::{Model, Options, Source};
    ///
    /// let learn = |text| tellset::learn(&[Source::from_bytes(text)], &Options::default());
    /// let parts = [learn("job 1 done\n")?, learn("job 2 done\n")?];
    /// let whole = Model::merge(parts, Options::DEFAULT_MEMORY)?;
    /// assert_eq!(whole, learn("job 1 done\njob 2 done\n")?);
    /// # Ok::<(), tellset::Error>(())
    /// ```
    pub fn merge(models: impl IntoIterator<Item = Self>, memory: usize) -> Result<Self> {
        Shard::merge_all(models.into_iter().map(Shard::try_from), memory)?.finish()
    }

    /// The model of the logs so far and of `sources`. They are read with the model's settings,
    /// which `options` may repeat but not change.
    pub fn update(&self, sources: &[Source], options: &Options) -> Result<Self> {
        let mut shard = Shard::try_from(self.clone())?;
        let options = Options {
            settings: self.settings_under(&options.settings)?,
            ..options.clone()
        };
        shard.merge(Shard::learn(sources, &options)?, options.memory)?;
        shard.finish()
    }

    /// The model's settings, unless `given` overrides one of them with something else.
    pub fn settings_under(&self, given: &Settings) -> Result<Settings> {
        crate::store::check_overrides(self.settings(), given)?;
        Ok(self.settings().clone())
    }

    /// The templates, the most common first.
    pub fn templates(&self) -> &[Template] {
        &self.templates
    }

    /// The templates, the most specific first. A record belongs to the first one that it matches.
    pub fn by_specificity(&self) -> impl Iterator<Item = &Template> {
        self.matcher
            .ranked()
            .iter()
            .map(|&number| &self.templates[number])
    }

    /// The template whose id starts with `prefix`. In a watcher's model, any id that was ever
    /// published leads to the template that now holds its records.
    pub fn template(&self, prefix: &str) -> Result<&Template> {
        let is_meant = |id: &TemplateId| id.to_string().starts_with(prefix);
        let own = self.templates.iter();
        let mut found: Vec<_> = own.filter(|template| is_meant(&template.id)).collect();
        if let Some(watched) = self.watched.as_ref().filter(|_| found.is_empty()) {
            let ids = watched.ids().filter(is_meant);
            found.extend(ids.filter_map(|id| watched.home(id, self)));
        }
        found.dedup_by_key(|template| template.id);
        match found[..] {
            [template] => Ok(template),
            [] => Err(Error::Setting(format!("no template has the id {prefix:?}"))),
            _ => Err(Error::Setting(format!(
                "several template ids start with {prefix:?}"
            ))),
        }
    }

    /// The fields that any record's header has.
    pub fn header_fields(&self) -> &[Field] {
        &self.header_fields
    }

    /// How many records were learned from. The templates' counts add up to this.
    pub fn records(&self) -> u64 {
        self.templates
            .iter()
            .fold(0, |sum, template| sum.saturating_add(template.count))
    }

    /// How many lines were read, with blank lines and continuation lines.
    pub fn lines(&self) -> u64 {
        self.lines
    }

    /// The line on which the last new statement appeared.
    pub fn last_new_line(&self) -> Option<u64> {
        self.templates
            .iter()
            .map(|template| template.first_line)
            .max()
    }

    /// How many statements were seen once.
    pub fn seen_once(&self) -> usize {
        self.templates
            .iter()
            .filter(|template| template.count == 1)
            .count()
    }

    /// Whether the memory budget was reached. If it was, rare statements may have been joined,
    /// and which ones depends on the order of the records.
    pub fn budget_reached(&self) -> bool {
        self.summary.budget_reached
    }

    /// The settings that the model was learned with, and that it reads records with.
    pub fn settings(&self) -> &Settings {
        &self.rules.settings
    }
}

/// Models are equal when they read every record alike: counts and line numbers do not matter.
impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        fn meaning(template: &Template) -> impl PartialEq {
            (template.id, &template.fields, &template.elements)
        }
        (self.settings(), &self.header, &self.header_fields)
            == (other.settings(), &other.header, &other.header_fields)
            && self
                .by_specificity()
                .map(meaning)
                .eq(other.by_specificity().map(meaning))
    }
}

impl Eq for Model {}
