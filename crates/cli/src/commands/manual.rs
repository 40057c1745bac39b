//! `tellset completions` and `tellset man`, both made from the definition of the command line.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use clap::CommandFactory;

use crate::{Cli, Outcome};

/// Print a script that makes a shell complete tellset's commands and options
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(tellset completions bash)
  tellset completions fish > ~/.config/fish/completions/tellset.fish")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the manual page, or write one for every command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tellset man | man -l -
  tellset man -o ~/.local/share/man/man1")]
pub struct Man {
    /// Write tellset.1, tellset-learn.1 and the other pages to this folder
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

pub fn completions(Completions { shell }: Completions) -> anyhow::Result<Outcome> {
    // The generator panics if it cannot write, as on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tellset", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Outcome::Success)
}

pub fn man(Man { output }: Man) -> anyhow::Result<Outcome> {
    let command = Cli::command().disable_help_subcommand(true);
    match output {
        None => clap_mangen::Man::new(command).render(&mut io::stdout())?,
        Some(folder) => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder))
            .with_context(|| folder.display().to_string())?,
    }
    Ok(Outcome::Success)
}
