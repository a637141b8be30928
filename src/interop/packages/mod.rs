//! Other tools' problem packages, read as they lie, brought into a workspace, and written out.
//!
//! Every format becomes the same [`Problem`]. Nothing in a package is changed: whatever has to be unpacked,
//! generated or filled in goes below a scratch folder in the cache.

mod archive;
mod cargo_compete;
mod cph;
mod documents;
mod export;
mod flat;
mod folder;
mod import;
mod kattis;
mod layout;
mod library_checker;
mod package;
mod points;
mod polygon;
mod programs;
mod readiness;
mod scratch;
mod scripts;
mod standalone;
mod survey;

use std::path::Path;

pub use export::{Target, export};
pub use import::import_package;
pub use survey::is_package;

use crate::model::{Problem, Result};
use package::Purpose;

/// Reads the package or contest at `path`. `scratch` is a cache folder private to that path.
pub fn load(path: &Path, scratch: &Path) -> Result<Vec<Problem>> {
    survey::read(path, scratch, Purpose::Whole).map(|(problems, _)| problems)
}

/// What `--cases` can name.
pub enum Cases {
    /// Inputs and answers in a folder or zip, with nothing that says how to judge them.
    Bare(Vec<crate::model::Case>),
    Packages(Vec<Problem>),
}

pub fn load_cases(path: &Path, scratch: &Path) -> Result<Cases> {
    Ok(match survey::read(path, scratch, Purpose::Cases)? {
        (problems, true) => Cases::Bare(problems.into_iter().flat_map(|problem| problem.cases).collect()),
        (problems, false) => Cases::Packages(problems),
    })
}
