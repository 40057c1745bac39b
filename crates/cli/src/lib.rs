//! The `tellset` command: arguments and presentation only.

mod commands;
mod print;
mod terminal;

use std::ffi::OsString;
use std::io;

use clap::Parser;

/// Learns the patterns behind strings, and turns raw logs into templates and typed fields.
#[derive(Parser)]
#[command(name = "tellset", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// How a command that did its job ended.
enum Outcome {
    Success = 0,
    DifferencesFound = 1,
}

const FAILURE: u8 = 2;

/// Runs the command line `args`, the program's name first, and returns the exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(usage) => {
            // Nothing is left to tell if the terminal itself is gone.
            let _ = usage.print();
            return if usage.use_stderr() { FAILURE } else { 0 };
        }
    };
    match cli.command.run() {
        Ok(outcome) => outcome as u8,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            terminal::note(format_args!("error: {error:#}"));
            FAILURE
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let kind = match cause.downcast_ref::<serde_json::Error>() {
            Some(json) => json.io_error_kind(),
            None => cause.downcast_ref::<io::Error>().map(io::Error::kind),
        };
        kind == Some(io::ErrorKind::BrokenPipe)
    })
}
