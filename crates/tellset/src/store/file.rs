//! Replaces a model's file all at once, one writer at a time.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use super::envelope::{self, Refusal};
use super::{Readers, check_overrides, fault};
use crate::{Error, Model, Options, Result, Shard, Source};

const RETRY: Duration = Duration::from_millis(5);
/// A mark in the lock that outlasts this many tries is no leftover of a killed process.
const PATIENCE: usize = 200;

/// The right to replace one model's file. Other writers wait until it is dropped. Readers need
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
        let lock = acquire(&path.with_file_name(hidden(&path, "lock"))).map_err(failed)?;
        Ok(Self { name, path, lock })
    }

    /// Fails now if saving to `path` is bound to fail after a long run.
    pub fn check(path: impl AsRef<Path>) -> Result<()> {
        Self::lock(path)?.present_readers().map(drop)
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
        self.present_readers()?;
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
        self.write_bytes(&model.to_bytes()?, model.readers)
    }

    pub(crate) fn write_shard(&self, shard: &Shard) -> Result<()> {
        self.write_bytes(&shard.to_bytes()?, shard.readers)
    }

    fn write_bytes(&self, bytes: &[u8], readers: Readers) -> Result<()> {
        self.replace(bytes, readers.and(self.present_readers()?))
            .map_err(|cause| unwritable(&self.name, cause))
    }

    /// Who can read the file that is there, if it may be replaced.
    fn present_readers(&self) -> Result<Readers> {
        let verdict = match File::options().read(true).write(true).open(&self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Readers::Everyone),
            Err(cause) => return Err(unwritable(&self.name, cause)),
            Ok(file) => envelope::verify(file),
        };
        match verdict {
            Ok(_) | Err(Refusal::Empty) => Ok(Readers::of_file(&self.path)),
            Err(cause) => Err(fault(
                &self.name,
                format_args!("{cause}. It is left as it is; remove it or save elsewhere"),
            )),
        }
    }

    fn replace(&self, bytes: &[u8], readers: Readers) -> io::Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        // The lock makes one name enough, so killed writers leave no growing pile behind.
        let draft_name = hidden(&self.path, "new");
        match fs::remove_file(folder.join(&draft_name)) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause),
            _ => {}
        }
        let draft = readers.create(folder, &draft_name)?;
        draft.as_file().write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&self.path)?;
        #[cfg(unix)]
        File::open(folder)?.sync_all()?;
        Ok(())
    }
}

impl Drop for ModelFile {
    fn drop(&mut self) {
        // A lock file that stays behind does no harm.
        let _ = fs::remove_file(self.path.with_file_name(hidden(&self.path, "lock")));
        let _ = self.lock.as_file().unlock();
    }
}

fn unwritable(name: &str, cause: io::Error) -> Error {
    fault(name, format_args!("cannot save the model: {cause}"))
}

/// The name of a hidden file beside `path`.
fn hidden(path: &Path, ending: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([
        path.file_name().unwrap_or_default(),
        ".".as_ref(),
        ending.as_ref(),
    ]);
    name.into()
}

fn resolve(path: &Path) -> io::Result<PathBuf> {
    match path.metadata() {
        Ok(found) if found.is_file() => path.canonicalize(),
        Ok(_) => Err(io::Error::other("this is no regular file")),
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            let path = std::path::absolute(path)?;
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(cause)?;
            match path.read_link() {
                Ok(target) => resolve(&folder.join(target)),
                Err(_) => Ok(folder.canonicalize()?.join(name)),
            }
        }
        Err(cause) => Err(cause),
    }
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
