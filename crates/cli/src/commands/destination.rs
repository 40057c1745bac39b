//! Where a command's results go: standard output, or the file that `-o` names.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use same_file::Handle;
use tellset::{Model, Source};

#[derive(clap::Args)]
pub struct Destination {
    /// Write to this file, which is replaced only once all is written [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl From<&Path> for Destination {
    fn from(path: &Path) -> Self {
        Self {
            output: Some(path.to_owned()),
        }
    }
}

impl Destination {
    fn file(&self) -> Option<&PathBuf> {
        self.output.as_ref().filter(|path| path.as_os_str() != "-")
    }

    pub fn is_terminal(&self) -> bool {
        self.file().is_none() && io::stdout().is_terminal()
    }

    /// The file's extension, in lower case.
    pub fn extension(&self) -> Option<String> {
        Some(self.output.as_ref()?.extension()?.to_str()?.to_lowercase())
    }

    /// Fails if writing would replace one of `inputs`, or a model.
    pub fn spare<'a>(&self, inputs: impl IntoIterator<Item = &'a Source>) -> anyhow::Result<()> {
        let Some(output) = self.file().filter(|path| path.is_file()) else {
            return Ok(());
        };
        if Model::is_in(&Source::File(output.clone())).unwrap_or(false) {
            bail!(
                "{}: this is a saved model; write elsewhere",
                output.display()
            );
        }
        let written = Handle::from_path(output).ok();
        let handle = |input: &Source| match input {
            Source::File(path) if path.is_file() => Handle::from_path(path).ok(),
            Source::Stdin => Handle::stdin().ok(),
            _ => None,
        };
        if inputs
            .into_iter()
            .filter_map(handle)
            .any(|read| Some(&read) == written.as_ref())
        {
            bail!("{}: this is an input; write elsewhere", output.display());
        }
        Ok(())
    }

    /// Writes `text`, unless that would replace a model.
    pub fn save(&self, text: &str) -> anyhow::Result<()> {
        self.spare([])?;
        self.write(|out| {
            out.write_all(text.as_bytes())
                .map_err(tellset::Error::Write)
        })
    }

    /// Runs `write` on the destination. If it fails, a file stays as it was.
    pub fn write<T>(
        &self,
        write: impl FnOnce(&mut dyn Write) -> tellset::Result<T>,
    ) -> anyhow::Result<T> {
        let Some(path) = self.file() else {
            return Ok(write(&mut io::stdout().lock())?);
        };
        let unwritable = || format!("{}: cannot write", path.display());
        let write = |out: &mut dyn Write| match write(out) {
            Err(tellset::Error::Write(cause)) => Err(cause).with_context(unwritable),
            outcome => Ok(outcome?),
        };
        let present = fs::metadata(path).ok();
        if present.as_ref().is_some_and(|found| !found.is_file()) {
            return write(&mut File::create(path).with_context(unwritable)?);
        }
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let mut draft = tempfile::Builder::new()
            .make_in(target.parent().unwrap_or(&target), |draft| {
                File::create_new(draft)
            })
            .with_context(unwritable)?;
        if let Some(present) = present {
            let file = draft.as_file();
            file.set_permissions(present.permissions())
                .with_context(unwritable)?;
        }
        let outcome = write(draft.as_file_mut())?;
        draft.persist(target).with_context(unwritable)?;
        Ok(outcome)
    }
}
