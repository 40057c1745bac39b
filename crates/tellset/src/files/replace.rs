//! The one way in which a file is replaced: all at once.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::access::Access;

/// Puts what `write` writes at the [resolved](resolve) `path`, for no more readers than `access`
/// and the present file allow. After any failure, even of the machine, the file is old or new.
///
/// A caller that holds a lock names the `draft`, so that killed writers leave no growing pile behind.
pub(crate) fn replace<T, E: From<io::Error>>(
    path: &Path,
    access: Access,
    draft: Option<&Path>,
    write: impl FnOnce(&mut File) -> Result<T, E>,
) -> Result<T, E> {
    let folder = path.parent().unwrap_or(path);
    if let Some(Err(cause)) = draft.map(fs::remove_file)
        && cause.kind() != ErrorKind::NotFound
    {
        return Err(cause.into());
    }
    let access = if path.exists() {
        access.and(Access::of_file(path))
    } else {
        access
    };
    let mut draft = access.create(folder, draft.and_then(Path::file_name).map(Path::new))?;
    let outcome = write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map_err(io::Error::from)?;
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(outcome)
}

/// A hidden file that belongs to `path`.
pub(crate) fn hidden_beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([
        path.file_name().unwrap_or_default(),
        ".".as_ref(),
        ending.as_ref(),
    ]);
    path.with_file_name(name)
}

/// The regular file that `path` leads to, which need not exist.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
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
