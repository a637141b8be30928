//! Other tools' problem packages, read as they lie.

use std::path::{Path, PathBuf};

use crate::model::{Problem, Result};

/// Reads the package or contest at `path`. `scratch` is a cache folder private to that path.
pub fn load(_path: &Path, _scratch: &Path) -> Result<Vec<Problem>> {
    todo!()
}

/// Unpacks `zip` below `scratch`, unless it is there already, and returns the folder.
pub fn unpack(_zip: &Path, _scratch: &Path) -> Result<PathBuf> {
    todo!()
}
