//! Other tools' problem packages, read as they lie, brought into a workspace, and written out.
//!
//! Every format becomes the same [`Problem`]. Nothing in a package is changed: whatever has to be unpacked,
//! generated or filled in goes below a scratch folder in the cache.

mod archive;
mod cargo_compete;
mod cph;
mod documents;
mod flat;
mod folder;
mod kattis;
mod library_checker;
mod package;
mod points;
mod polygon;
mod programs;
mod scratch;
mod scripts;
mod survey;

use std::path::Path;

use crate::model::{Error, Problem, Result};
use package::Purpose;
pub use survey::is_package;

/// Reads the package or contest at `path`. `scratch` is a cache folder private to that path.
pub fn load(path: &Path, scratch: &Path) -> Result<Vec<Problem>> {
    survey::read(path, scratch, Purpose::Whole)
}

/// Reads the cases, limits and checker at `path`: one package, or any folder or zip of inputs and answers.
pub fn load_cases(path: &Path, scratch: &Path) -> Result<Problem> {
    let mut problems = survey::read(path, scratch, Purpose::Cases)?;
    if problems.len() > 1 {
        let ids: Vec<&str> = problems.iter().take(10).map(|problem| problem.id.as_str()).collect();
        return Err(Error::usage(format!("it holds {} problems, not one", problems.len()))
            .in_file(path)
            .help(format!("name one of them ({})", ids.join(", "))));
    }
    problems.pop().ok_or_else(|| survey::unrecognised(path))
}

/// Unpacks `zip` below `scratch`, unless it is there already, and returns the folder.
pub fn unpack(zip: &Path, scratch: &Path) -> Result<std::path::PathBuf> {
    archive::unpack(zip, scratch, &mut archive::Budget::default())
}
