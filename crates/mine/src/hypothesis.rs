//! What has been learned from a log, and all that it takes to read another.

use std::cmp::Reverse;

use tellset_text::lex::form::Atom;
use tellset_text::records::Overrides;

use crate::generalise::generalise;
use crate::header::{Header, Split};
use crate::matcher::{self, Captures, Fit, Matcher};
use crate::summary::{Summary, Syntaxes};
use crate::template::{Field, Template, TemplateId};

/// A header and a set of templates.
#[derive(Clone, Debug)]
pub struct Hypothesis {
    pub overrides: Overrides,
    pub header: Header,
    pub header_fields: Vec<Field>,
    pub syntaxes: Syntaxes,
    templates: Vec<Template>,
    matcher: Matcher,
}

/// The user has spelled out a header that no record has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no record starts with the header {0:?}")]
pub struct UnusedHeader(pub String);

impl Hypothesis {
    pub fn new(
        overrides: Overrides,
        header: Header,
        header_fields: Vec<Field>,
        syntaxes: Syntaxes,
        templates: Vec<Template>,
    ) -> Self {
        let matcher = Matcher::new(templates.len(), |number| &templates[number].elements)
            .with_foreign(|number| {
                templates[number]
                    .is_foreign
                    .then_some(&templates[number].elements)
            });
        Self {
            overrides,
            header,
            header_fields,
            syntaxes,
            templates,
            matcher,
        }
    }

    /// Generalises a settled `summary`. Also gives the template of each of its entries.
    pub fn of(
        overrides: Overrides,
        summary: &Summary,
    ) -> Result<(Self, Vec<TemplateId>), UnusedHeader> {
        let mut found = generalise(summary.entries(), overrides.header.as_ref());
        let expects_header = overrides
            .header
            .as_ref()
            .is_some_and(|format| !format.is_empty());
        if expects_header && found.with_header == 0 && !found.templates.is_empty() {
            return Err(UnusedHeader(overrides.settings.header.unwrap_or_default()));
        }
        found
            .templates
            .sort_by_key(|template| (Reverse(template.count), template.id));
        let hypothesis = Self::new(
            overrides,
            found.header,
            found.header_fields,
            summary.syntaxes,
            found.templates,
        );
        Ok((hypothesis, found.assignments))
    }

    /// The same header before other `templates`.
    #[must_use]
    pub fn with_templates(&self, templates: Vec<Template>) -> Self {
        Self::new(
            self.overrides.clone(),
            self.header.clone(),
            self.header_fields.clone(),
            self.syntaxes,
            templates,
        )
    }

    #[inline]
    pub fn templates(&self) -> &[Template] {
        &self.templates
    }

    #[inline]
    pub fn matcher(&self) -> &Matcher {
        &self.matcher
    }

    /// The templates, the most specific first.
    pub fn by_specificity(&self) -> impl Iterator<Item = &Template> {
        self.matcher
            .ranked()
            .iter()
            .map(|&number| &self.templates[number])
    }

    pub fn split(&self, atoms: &[Atom<'_>]) -> Split {
        self.header.split(self.overrides.header.as_ref(), atoms)
    }

    /// The number of the most specific template that `message` matches, by the first of `fits`
    /// that has one. The match is left in `captures`.
    pub fn covering(
        &self,
        message: &[Atom<'_>],
        fits: &[Fit],
        captures: &mut Captures,
    ) -> Option<usize> {
        fits.iter().find_map(|&fit| {
            self.matcher
                .candidates(message, fit)
                .into_iter()
                .find(|&number| {
                    let elements = &self.templates[number].elements;
                    fit.suits(elements)
                        && matcher::vouches_for(elements, message)
                        && matcher::matches(elements, message, fit, captures)
                })
        })
    }
}

/// Hypotheses are equal when they read every record alike: counts and line numbers do not matter.
impl PartialEq for Hypothesis {
    fn eq(&self, other: &Self) -> bool {
        fn meaning(template: &Template) -> impl PartialEq {
            (template.id, &template.fields, &template.elements)
        }
        (&self.overrides.settings, &self.header, &self.header_fields)
            == (
                &other.overrides.settings,
                &other.header,
                &other.header_fields,
            )
            && self
                .by_specificity()
                .map(meaning)
                .eq(other.by_specificity().map(meaning))
    }
}

impl Eq for Hypothesis {}
