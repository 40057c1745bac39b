//! `tellset lab`, run as a user would run it.
#![cfg(unix)]

mod commands;
mod programs;
mod shell;
mod tutorial;
