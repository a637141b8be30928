//! `judge`, a competitive-programming judge harness.
//!
//! The command line is the product, and [`main`] is the whole public interface.
//! `docs/architecture.md` maps the modules; each imports only from the layers listed above it here.

// Layer 0: plain data.
mod model;

// Layer 1: pure functions over bytes and text.
mod compare;
mod describe;
mod diff;
mod function;
mod source;

// Layer 2: the machine.
mod config;
mod exec;
mod lang;
mod problem;
mod store;

// Layer 3: programs and cases.
mod build;
mod cases;
mod check;

// Layer 4: judging, and making workspaces.
mod run;
mod scaffold;

// Layer 5: features built on judging.
mod bundle;
mod formats;
mod import;
mod online;
mod report;
mod stress;
mod verify;
mod watch;

// Layer 6: the command line.
mod cli;

use std::process::ExitCode;

/// Runs the command line in `std::env::args_os` and returns its exit code.
pub fn main() -> ExitCode {
    exec::serve_if_launcher();
    cli::main()
}
