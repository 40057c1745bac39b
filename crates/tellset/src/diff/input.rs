//! Tells a model's file from a log.

use super::Side;
use crate::{Model, Result, Source};

/// A log or a model, whichever some sources hold.
#[derive(Clone, Debug)]
pub enum Input {
    /// The sources of a log. Each can be read again.
    Log(Vec<Source>),
    /// The model that the only source held.
    Model(Box<Model>),
}

impl Input {
    /// Looks at the start of `sources`. A pipe is first copied to a temporary file.
    pub fn open(sources: Vec<Source>) -> Result<Self> {
        let sources = sources.into_iter().map(Source::rereadable);
        let sources = sources.collect::<Result<Vec<_>>>()?;
        Ok(match &sources[..] {
            [only] if Model::is_in(only)? => Self::Model(Box::new(Model::read(only)?)),
            _ => Self::Log(sources),
        })
    }

    /// This input as one side of a diff.
    pub fn side(&self) -> Side<'_> {
        match self {
            Self::Log(sources) => Side::Log(sources),
            Self::Model(model) => Side::Model(model),
        }
    }

    /// The sources of a log. A model has none.
    pub fn sources(&self) -> &[Source] {
        match self {
            Self::Log(sources) => sources,
            Self::Model(_) => &[],
        }
    }
}
