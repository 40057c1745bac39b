//! Replaces a model's file all at once, one writer at a time.

use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use same_file::Handle;
use tellset_text::input::Source;

use super::envelope;
use crate::error::{Error, ModelFault, Result};
use crate::files::{Access, hidden_beside, replace, resolve};
use crate::model::{Model, Options, Shard, check_overrides};

const RETRY: Duration = Duration::from_millis(5);
/// A mark in the lock that outlasts this many tries is no leftover of a killed process.
const PATIENCE: usize = 200;

/// The right to replace one model's file. Other writers wait until it is dropped. Access need
/// no lock: they find the old model or the new one.
#[derive(Debug)]
pub struct ModelFile {
    name: String,
    /// With links resolved, so that all writers of one file meet at one lock.
    path: PathBuf,
    lock: Handle,
}

impl ModelFile {
    /// Waits for other writers of `path`, which need not exist.
    pub fn lock(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let failed = |cause| unwritable(&name, cause);
        let path = resolve(path.as_ref()).map_err(failed)?;
        let lock = acquire(&hidden_beside(&path, "lock")).map_err(failed)?;
        Ok(Self { name, path, lock })
    }

    /// Fails now if saving to `path` is bound to fail after a long run.
    pub fn check(path: impl AsRef<Path>) -> Result<()> {
        Self::lock(path)?.check_replaceable()
    }

    /// Adds `sources` to the model at `path`, or starts one there, and returns the result. Of
    /// several updates at once, none is lost.
    pub fn update(path: impl AsRef<Path>, sources: &[Source], options: &Options) -> Result<Model> {
        let mut options = options.clone();
        if let Some(before) = Self::lock(&path)?.read_with(Shard::read)? {
            check_overrides(before.settings(), &options.settings)?;
            before.check_fits(options.memory)?;
            options.settings = before.settings().clone();
        }
        // Learning can take long, so the lock is let go and the model read again afterwards.
        let added = Shard::learn(sources, &options)?;
        let file = Self::lock(&path)?;
        let parts = file.read_with(Shard::read)?.into_iter().chain([added]);
        let model = Shard::merge_all(parts.map(Ok), options.memory)?.finish()?;
        file.write(&model)?;
        Ok(model)
    }

    /// Makes other writers fail instead of wait, since the lock will be held for long.
    pub(crate) fn reserve(&self) -> Result<()> {
        self.check_replaceable()?;
        let marked = self.lock.as_file().write_all(b"watch\n");
        marked.map_err(|cause| unwritable(&self.name, cause))
    }

    /// The model in the file, if there is a file.
    pub fn read(&self) -> Result<Option<Model>> {
        self.read_with(Model::read)
    }

    fn read_with<T>(&self, read: impl FnOnce(&Source) -> Result<T>) -> Result<Option<T>> {
        let source = Source::File(self.path.clone());
        let exists = self.path.try_exists();
        let exists = exists.map_err(|cause| source.failed(cause))?;
        exists.then(|| read(&source)).transpose()
    }

    /// Replaces the file with `model`. After any failure, even of the machine, the file holds the
    /// old model or the new one.
    pub fn write(&self, model: &Model) -> Result<()> {
        self.check_replaceable()?;
        let has_records = |present: Model| present.records() > 0;
        if model.records() == 0
            && self.path.metadata().is_ok_and(|found| found.len() > 0)
            && self.read()?.is_some_and(has_records)
        {
            return Err(ModelFault::NoRecords.of(&self.name));
        }
        self.write_bytes(&model.to_bytes()?, model.provenance.access)
    }

    pub(crate) fn write_shard(&self, shard: &Shard) -> Result<()> {
        self.check_replaceable()?;
        self.write_bytes(&shard.to_bytes()?, shard.provenance.access)
    }

    fn write_bytes(&self, bytes: &[u8], access: Access) -> Result<()> {
        let draft = hidden_beside(&self.path, "new");
        replace(&self.path, access, Some(&draft), |file| {
            file.write_all(bytes)
        })
        .map_err(|cause| unwritable(&self.name, cause))
    }

    /// Fails unless there is no file, an empty one or an intact model.
    fn check_replaceable(&self) -> Result<()> {
        let verdict = match File::options().read(true).write(true).open(&self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
            Err(cause) => return Err(unwritable(&self.name, cause)),
            Ok(file) => envelope::verify(file),
        };
        match verdict {
            Ok(_) | Err(ModelFault::Empty) => Ok(()),
            Err(cause) => Err(ModelFault::InTheWay(cause.into()).of(&self.name)),
        }
    }
}

impl Drop for ModelFile {
    fn drop(&mut self) {
        // A lock file that stays behind does no harm.
        let _ = fs::remove_file(hidden_beside(&self.path, "lock"));
        let _ = self.lock.as_file().unlock();
    }
}

fn unwritable(name: &str, cause: io::Error) -> Error {
    ModelFault::Unwritable(cause).of(name)
}

fn acquire(path: &Path) -> io::Result<Handle> {
    let mut marked = 0;
    loop {
        let file = File::options().append(true).create(true).open(path)?;
        match file.try_lock() {
            Ok(()) => {
                let lock = Handle::from_file(file)?;
                // The writer before may have removed the file since it was opened.
                if Handle::from_path(path).is_ok_and(|present| present == lock) {
                    lock.as_file().set_len(0)?;
                    return Ok(lock);
                }
            }
            Err(TryLockError::WouldBlock) => {
                marked = (marked + 1) * usize::from(file.metadata()?.len() > 0);
                if marked > PATIENCE {
                    return Err(io::Error::other("a running watch is saving to it"));
                }
                std::thread::sleep(RETRY);
            }
            Err(TryLockError::Error(cause)) => return Err(cause),
        }
    }
}
