//! `judge`, a competitive-programming judge harness.
//!
//! The command line is the product, and [`main`] is the whole public interface. The folders are layers, and each
//! imports only from those listed above it here. `docs/architecture.md` is the map.

// Layer 0: plain data.
mod model;

// Layer 1: the user's files.
mod files;

// Layer 2: parts that know nothing of one another.
mod cache;
mod compare;
mod exec;
mod inputs;

// Layer 3: what is particular to each programming language.
mod languages;

// Layer 4: settings, manifests and new problems.
mod workspace;

// Layer 5: running programs, and reading the outside world's forms.
mod interop;
mod judging;

// Layer 6: what a user asks for.
mod workflows;

// Layer 7: events and results as text.
mod render;

// Layer 8: the command line.
mod cli;

use std::process::ExitCode;

/// Runs the command line in `std::env::args_os` and returns its exit code.
pub fn main() -> ExitCode {
    exec::serve_if_launcher();
    cli::main()
}
