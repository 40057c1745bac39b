//! Models as bytes and as files. `docs/model-format.md` describes the format.

mod contents;
mod envelope;
mod file;
mod forms;
mod inventory;
mod legacy;
mod notation;
mod reread;
mod schema;
mod soundness;
mod stand_in;
mod templates;
mod twins;

use std::io::Read;
use std::path::Path;

use schema::Contents;
use tellset_text::grammar::secrets::Secrets;
use tellset_text::input::{MODEL_SIGNATURE, Source};

use crate::error::{ModelFault, Result};
use crate::files::Access;
use crate::model::{Model, Shard};

pub use file::ModelFile;
pub use inventory::{Inventory, StoredText};

impl Shard {
    /// The shard in the format of a model file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        envelope::seal(&Contents::of_shard(self)).map_err(ModelFault::nameless)
    }

    /// The shard that [`to_bytes`](Self::to_bytes) or [`Model::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Contents::read(bytes)
            .map_err(ModelFault::nameless)?
            .into_shard(ModelFault::NAMELESS)
    }

    /// The shard of the model in `source`.
    pub fn read(source: &Source) -> Result<Self> {
        let name = source.name();
        let mut shard = Contents::read(source.open()?)
            .map_err(|cause| cause.of(&name))?
            .into_shard(&name)?;
        shard.provenance.access = Access::of_sources(std::slice::from_ref(source));
        Ok(shard)
    }
}

impl Model {
    /// The bytes of the model's file. It fails only past the format's size limit.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        envelope::seal(&Contents::of_model(self)).map_err(ModelFault::nameless)
    }

    /// The model that [`to_bytes`](Self::to_bytes) or [`Shard::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Contents::read(bytes)
            .map_err(ModelFault::nameless)?
            .into_model(ModelFault::NAMELESS, Secrets::Masked)
    }

    /// Writes the model to `path`, all at once, for those who could read its logs. It replaces
    /// an intact model or an empty file, and nothing else. A model without records replaces none
    /// that has some.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        ModelFile::lock(path)?.write(self)
    }

    /// The model in the file at `path`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Source::File(path.as_ref().to_owned()))
    }

    /// The model in `source`, which may be a pipe, or compressed.
    pub fn read(source: &Source) -> Result<Self> {
        Self::read_with(source, Secrets::Masked)
    }

    /// As [`read`](Self::read). The templates of an earlier release may spell out secrets, which
    /// become variables unless they are to be revealed.
    pub fn read_with(source: &Source, secrets: Secrets) -> Result<Self> {
        let name = source.name();
        let mut model = Contents::read(source.open()?)
            .map_err(|cause| cause.of(&name))?
            .into_model(&name, secrets)?;
        model.provenance.access = Access::of_sources(std::slice::from_ref(source));
        Ok(model)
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
        bytes.starts_with(MODEL_SIGNATURE)
    }
}
