//! The `tellset` binary.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(tellset_cli::run(std::env::args_os()))
}
