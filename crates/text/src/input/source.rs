//! Files, folders, pipes and text in memory.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::decode::{Text, decode};
use crate::error::{ContentFault, InputError, Result};

/// The range of all bytes of a source.
pub const WHOLE: Range<u64> = 0..u64::MAX;

/// Somewhere to read text from.
#[derive(Clone, Debug)]
pub enum Source {
    /// A file or a named pipe, compressed or not.
    File(PathBuf),
    /// Standard input.
    Stdin,
    /// Bytes in memory, read as a file would be.
    Bytes(Arc<[u8]>),
    /// A copy of a pipe, made by [`Source::rereadable`], under the pipe's name.
    Copy(String, Arc<File>),
    /// Text that the caller supplies as it is wanted, like a pipe.
    Stream(Arc<dyn Stream>),
}

/// What a [`Source::Stream`] reads.
pub trait Stream: std::fmt::Debug + Send + Sync {
    /// What messages call it.
    fn name(&self) -> String;
    /// Starts reading.
    fn open(&self) -> io::Result<Box<dyn Read + Send>>;
}

impl Source {
    /// The sources that a command line names: `-` or no path at all is standard input, and a
    /// folder stands for the files below it, in name order and without hidden ones.
    pub fn expand(paths: &[impl AsRef<Path>]) -> Result<Vec<Self>> {
        if paths.is_empty() {
            return Ok(vec![Self::Stdin]);
        }
        let mut sources = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            match Self::named(path) {
                Self::File(folder) if folder.is_dir() => {
                    sources.extend(files_below(path)?.into_iter().map(Self::File));
                }
                source => sources.push(source),
            }
        }
        Ok(sources)
    }

    /// The file at `path`, or standard input if that is `-`.
    pub fn named(path: impl AsRef<Path>) -> Self {
        match path.as_ref() {
            path if path == "-" => Self::Stdin,
            path => Self::File(path.to_owned()),
        }
    }

    /// A source that holds `text`.
    pub fn from_bytes(text: impl AsRef<[u8]>) -> Self {
        Self::Bytes(text.as_ref().into())
    }

    /// What messages call this source.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Stdin => "standard input".to_owned(),
            Self::Bytes(_) => "text".to_owned(),
            Self::Copy(name, _) => name.clone(),
            Self::Stream(stream) => stream.name(),
        }
    }

    /// The size as stored, for a source that can be read twice; `None` for a pipe.
    pub fn size(&self) -> Option<u64> {
        match self {
            Self::File(path) => path
                .metadata()
                .ok()
                .filter(|m| m.is_file())
                .map(|m| m.len()),
            Self::Stdin | Self::Stream(_) => None,
            Self::Bytes(bytes) => Some(bytes.len() as u64),
            Self::Copy(_, file) => file.metadata().ok().map(|m| m.len()),
        }
    }

    /// This source if it can be read twice, or else a copy in a temporary file. The file has no
    /// name, so nothing is left behind however the program ends.
    pub fn rereadable(self) -> Result<Self> {
        if self.size().is_some() {
            return Ok(self);
        }
        let mut stored = self.open_stored()?;
        let copy = tempfile::tempfile()
            .and_then(|mut file| io::copy(&mut stored, &mut file).map(|_| file));
        let explain = |cause: io::Error| {
            io::Error::new(
                cause.kind(),
                format!("cannot make a temporary copy: {cause}"),
            )
        };
        Ok(Self::Copy(
            self.name(),
            Arc::new(copy.map_err(|cause| self.failed(explain(cause)))?),
        ))
    }

    /// Opens the text. Compression and UTF-16 are recognised by their first bytes.
    pub fn open(&self) -> Result<Text> {
        self.open_counting(Arc::default())
    }

    /// Like [`open`](Self::open), and adds the stored bytes to `counter` as they are read.
    pub fn open_counting(&self, counter: Arc<AtomicU64>) -> Result<Text> {
        self.open_within(WHOLE, counter)
    }

    /// Like [`open_counting`](Self::open_counting), for some `bytes` of a plain source.
    pub fn open_within(&self, bytes: Range<u64>, counter: Arc<AtomicU64>) -> Result<Text> {
        let inner = self.open_stored_within(bytes.clone())?;
        let counted = Counted { inner, counter };
        match bytes.start {
            0 => decode(counted).map_err(|cause| self.failed(cause)),
            _ => Ok(Box::new(counted)),
        }
    }

    /// Whether several readers can each read their own bytes of it.
    pub fn is_seekable(&self) -> bool {
        matches!(self, Self::File(_) | Self::Bytes(_))
    }

    /// Opens some of the stored `bytes`. Unless the source is seekable, they begin at its start.
    pub fn open_stored_within(&self, bytes: Range<u64>) -> Result<Box<dyn Read + Send>> {
        fn at(mut stored: impl Read + Seek + Send + 'static, start: u64) -> io::Result<Text> {
            stored.seek(SeekFrom::Start(start))?;
            Ok(Box::new(stored))
        }
        let stored = match self {
            Self::File(path) if bytes.start > 0 => {
                File::open(path).and_then(|file| at(file, bytes.start))
            }
            Self::Bytes(all) => at(Cursor::new(all.clone()), bytes.start),
            _ => Ok(self.open_stored()?),
        };
        Ok(Box::new(
            stored
                .map_err(|cause| self.failed(cause))?
                .take(bytes.end - bytes.start),
        ))
    }

    /// Opens the bytes as they are stored.
    pub fn open_stored(&self) -> Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::File(path) => Box::new(File::open(path).map_err(|cause| self.failed(cause))?),
            Self::Stdin => Box::new(io::stdin()),
            Self::Stream(stream) => stream.open().map_err(|cause| self.failed(cause))?,
            Self::Bytes(bytes) => Box::new(Cursor::new(bytes.clone())),
            Self::Copy(_, file) => {
                (&**file).rewind().map_err(|cause| self.failed(cause))?;
                Box::new(file.clone())
            }
        })
    }

    /// The error for a fault on `line` of this source.
    pub fn refused(&self, line: u64, cause: ContentFault) -> InputError {
        let input = self.name();
        InputError::Content { input, line, cause }
    }

    /// The error for a failed read of this source.
    pub fn failed(&self, cause: io::Error) -> InputError {
        InputError::Read {
            input: self.name(),
            cause,
        }
    }
}

fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let failed = |cause| InputError::Read {
        input: folder.display().to_string(),
        cause,
    };
    let walk = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter();
    let mut files = Vec::new();
    for entry in
        walk.filter_entry(|e| e.depth() == 0 || !e.file_name().as_encoded_bytes().starts_with(b"."))
    {
        let path = entry.map_err(|cause| failed(cause.into()))?.into_path();
        if path.is_file() {
            files.push(path);
        }
    }
    if files.is_empty() {
        return Err(failed(io::Error::other("the folder holds no files")));
    }
    Ok(files)
}

struct Counted<R> {
    inner: R,
    counter: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        self.counter.fetch_add(read as u64, Ordering::Relaxed);
        Ok(read)
    }
}
