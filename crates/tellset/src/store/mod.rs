//! Models as bytes and as files. `docs/model-format.md` describes the format.

mod contents;
mod envelope;
mod file;
mod readers;
mod shard;
pub(crate) mod soundness;
pub(crate) mod terms;

use std::io::Read;
use std::path::Path;

pub use file::ModelFile;
pub(crate) use readers::Readers;
pub use shard::Shard;
pub(crate) use shard::check_overrides;

use crate::{Error, Model, Result, Source};
use contents::Contents;

/// What messages call a model that has no file.
const NAMELESS: &str = "the model";

fn fault(name: impl ToString, cause: impl ToString) -> Error {
    Error::Model {
        name: name.to_string(),
        cause: cause.to_string(),
    }
}

/// The error for a redacted model where a whole one is needed.
pub(crate) fn redacted(name: &str) -> Error {
    fault(
        name,
        "it is redacted, and so lacks the summary that merging and updating need",
    )
}

impl Model {
    /// The bytes of the model's file. It fails only past the format's size limit.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        envelope::seal(&Contents::of_model(self)).map_err(|cause| fault(NAMELESS, cause))
    }

    /// The model that [`to_bytes`](Self::to_bytes) or [`Shard::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Contents::read(bytes, NAMELESS)?.into_model(NAMELESS)
    }

    /// Writes the model to `path`, all at once, for those who could read its logs. It replaces
    /// an intact model or an empty file, and nothing else.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        ModelFile::lock(path)?.write(self)
    }

    /// The model in the file at `path`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Source::File(path.as_ref().to_owned()))
    }

    /// The model in `source`, which may be a pipe, or compressed.
    pub fn read(source: &Source) -> Result<Self> {
        let name = source.name();
        let model = Contents::read(source.open()?, &name)?.into_model(&name)?;
        Ok(model.drawn_from(std::slice::from_ref(source)))
    }

    /// Whether `source` starts as a model does, and so is no log. This reads from it, so make a
    /// pipe [`rereadable`](Source::rereadable) first.
    pub fn is_in(source: &Source) -> Result<bool> {
        let mut start = Vec::new();
        let read = source.open()?.take(16).read_to_end(&mut start);
        read.map_err(|cause| source.failed(cause))?;
        Ok(Self::starts(&start))
    }

    /// Whether `bytes` start as a model does.
    pub fn starts(bytes: &[u8]) -> bool {
        bytes.starts_with(envelope::SIGNATURE)
    }
}
