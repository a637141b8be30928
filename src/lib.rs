//! `judge`, a competitive-programming judge harness.
//!
//! The command line is the product, and [`main`] is the whole public interface. The folders are layers, and each
//! imports only from those listed above it here. `docs/architecture.md` is the map.

// Only `exec` may hold unsafe code. Each other folder is under `forbid`, which an `allow` inside it cannot lift.
#![deny(unsafe_code)]

// Layer 0: plain data, and working on it in parallel.
#[forbid(unsafe_code)]
mod model;
#[forbid(unsafe_code)]
mod parallel;

// Layer 1: the user's files.
#[forbid(unsafe_code)]
mod files;

// Layer 2: parts that know nothing of one another.
#[forbid(unsafe_code)]
mod cache;
#[forbid(unsafe_code)]
mod compare;
#[allow(unsafe_code)]
mod exec;
#[forbid(unsafe_code)]
mod inputs;

// Layer 3: what is particular to each programming language.
#[forbid(unsafe_code)]
mod languages;

// Layer 4: settings, manifests and new problems.
#[forbid(unsafe_code)]
mod workspace;

// Layer 5: running programs, and reading the outside world's forms.
#[forbid(unsafe_code)]
mod interop;
#[forbid(unsafe_code)]
mod judging;

// Layer 6: what a user asks for.
#[forbid(unsafe_code)]
mod workflows;

// Layer 7: events and results as text.
#[forbid(unsafe_code)]
mod render;

// Layer 8: the same work for editors.
#[forbid(unsafe_code)]
mod server;

// Layer 9: the command line.
#[forbid(unsafe_code)]
mod cli;

use std::process::ExitCode;

/// Runs the command line in `std::env::args_os` and returns its exit code.
pub fn main() -> ExitCode {
    exec::serve_if_launcher();
    cli::main()
}
