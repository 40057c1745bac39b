//! Tells a model's file from a log.

use tellset_text::input::Source;

use super::Side;
use crate::error::Result;
use crate::model::Model;

/// A log or a model, whichever some sources hold.
#[derive(Clone, Debug)]
pub struct Input {
    sources: Vec<Source>,
    model: Option<Model>,
}

impl Input {
    /// Looks at the start of `sources`. A pipe is first copied to a temporary file.
    pub fn open(sources: Vec<Source>) -> Result<Self> {
        let sources = sources.into_iter().map(Source::rereadable);
        let sources = sources.collect::<Result<Vec<_>, _>>()?;
        let model = match &sources[..] {
            [only] if Model::is_in(only)? => Some(Model::read(only)?),
            _ => None,
        };
        Ok(Self { sources, model })
    }

    /// This input as one side of a diff.
    pub fn side(&self) -> Side<'_> {
        let model = self.model.as_ref();
        model.map_or(Side::Log(&self.sources), Side::Model)
    }

    /// The sources. Each can be read again.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }
}
