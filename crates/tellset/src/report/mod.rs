//! One self-contained HTML page about a log, or about a [`Diff`].
//!
//! ```
//! use tellset::report::Report;
//! use tellset::{Options, Progress, Source};
//!
//! let log = [Source::from_bytes("10:00:01 INFO job 1 done\n10:00:09 INFO job 2 done\n")];
//! let model = tellset::learn(&log, &Options::default())?;
//! let report = Report::of_log(&model, &log, &Progress::default())?;
//! assert!(report.html().contains("job 2 done"));
//! # Ok::<(), tellset::Error>(())
//! ```

mod clock;
mod examples;
mod page;
mod survey;
mod timeline;
mod values;

use std::io::Write;
use std::path::Path;

use crate::diff::{Diff, Router};
use crate::store::Readers;
use crate::{Error, Model, Progress, Record, Result, Source};
use page::{Page, Row, Side};
use survey::Survey;

/// A page that needs no network. It holds example lines and values, so it is as private as the log.
#[derive(Clone, Debug)]
pub struct Report {
    html: String,
    readers: Readers,
}

impl Report {
    /// Reads `sources` once more, which `model` was learned from. If they are the model's own
    /// file, or empty, the page has no timelines, examples or values.
    pub fn of_log(model: &Model, sources: &[Source], progress: &Progress) -> Result<Self> {
        let counts = model.templates().iter().map(|template| template.count);
        let route = |record: &Record<'_>| record.template_number();
        let survey = Survey::of(model, counts, sources, progress, route)?;
        let page = Page {
            budget_reached: model.budget_reached(),
            rows: model.templates().iter().map(Row::of_template).collect(),
            sides: vec![Side::new(sources, model.lines(), survey)],
        };
        Ok(Self {
            html: page.html(),
            readers: Readers::of_sources(sources),
        })
    }

    /// Reads once more the sources that `diff` compared. A side that is a model, or has no
    /// sources, has no timelines, examples or values.
    pub fn of_diff(
        diff: &Diff,
        before: &[Source],
        after: &[Source],
        progress: &Progress,
    ) -> Result<Self> {
        let (reader, router) = (diff.reader(), Router::new(&diff.statements));
        let route = |record: &Record<'_>| router.route(record.template_number()?, record.level());
        let side = |side: usize, sources: &[Source], lines: u64| -> Result<Side> {
            let counts = diff.statements.iter().map(|s| [s.before, s.after][side]);
            let survey = Survey::of(&reader, counts, sources, progress, route)?;
            Ok(Side::new(sources, lines, survey))
        };
        let page = Page {
            budget_reached: diff.budget_reached,
            rows: diff.statements.iter().map(Row::of_statement).collect(),
            sides: vec![
                side(0, before, diff.before.lines)?,
                side(1, after, diff.after.lines)?,
            ],
        };
        Ok(Self {
            html: page.html(),
            readers: Readers::of_sources(&[before, after].concat()),
        })
    }

    /// The page.
    pub fn html(&self) -> &str {
        &self.html
    }

    /// Fails if `path` is not named as a page is, so that a slip of the hand overwrites no log.
    pub fn check_path(path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_vacant = path
            .metadata()
            .map_or(true, |m| m.is_file() && m.len() == 0);
        if is_vacant || ending == "html" || ending == "htm" {
            return Ok(());
        }
        Err(Error::Setting(format!(
            "{}: this exists and is no .html file. It is left as it is; remove it or save elsewhere",
            path.display()
        )))
    }

    /// Writes the page to `path`, all at once, for those who can read its logs.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        Self::check_path(path)?;
        let write = || -> std::io::Result<()> {
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let draft_name = format!(".tellset-{}-{:p}.html", std::process::id(), self);
            let folder = path.parent().unwrap_or(&path);
            let mut draft = self.readers.create(folder, draft_name.as_ref())?;
            draft.write_all(self.html.as_bytes())?;
            draft.persist(&path)?;
            Ok(())
        };
        write().map_err(|cause| {
            Error::Setting(format!("{}: cannot save the page: {cause}", path.display()))
        })
    }
}
