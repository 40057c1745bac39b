//! Where a command's results go: standard output, or the file that `-o` names.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tellset::{OutputFile, Source};

#[derive(clap::Args)]
pub struct Destination {
    /// Write to this file, which is replaced only once all is written [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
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

    /// Fails now, and not after a long run, if what is made from `inputs` may not go there.
    pub fn open(&self, inputs: &[Source]) -> tellset::Result<Output> {
        Ok(Output(
            self.file()
                .map(|path| OutputFile::new(path, inputs))
                .transpose()?,
        ))
    }
}

/// A file for results, or else standard output.
pub struct Output(Option<OutputFile>);

impl Output {
    /// For results that come from no log.
    pub fn at(path: &Path) -> tellset::Result<Self> {
        Destination {
            output: Some(path.to_owned()),
        }
        .open(&[])
    }

    /// Runs `write` on the output. If it fails, a file stays as it was.
    pub fn write<T>(
        &self,
        write: impl FnOnce(&mut dyn Write) -> tellset::Result<T>,
    ) -> tellset::Result<T> {
        match &self.0 {
            Some(file) => file.write(write),
            None => write(&mut io::stdout().lock()),
        }
    }

    pub fn write_text(&self, text: &str) -> tellset::Result<()> {
        self.write(|out| {
            out.write_all(text.as_bytes())
                .map_err(tellset::Error::Write)
        })
    }
}
