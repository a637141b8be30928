//! The crates that a workspace declares for its Rust solutions.

use std::ffi::OsString;
use std::path::PathBuf;

use super::tree::Tree;
use super::{BuildOptions, Harness};
use crate::lang::Language;
use crate::model::Result;

/// What rustc needs in order to use some crates.
#[derive(Default)]
pub struct Crates {
    pub args: Vec<OsString>,
    pub readable: Vec<PathBuf>,
    /// The hash of everything that they are built from.
    pub key: String,
}

/// The declared crates that `tree` names, built.
pub fn provide(_harness: &Harness, _language: &Language, _tree: &Tree, _options: &BuildOptions) -> Result<Crates> {
    Ok(Crates::default())
}
