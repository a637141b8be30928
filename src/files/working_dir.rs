//! The folder that a request is made from. It stands in for the process's own, which requests cannot share.

use std::path::{Component, Path, PathBuf};

use crate::model::{IoContext, Result};

#[derive(Clone, Debug, Default)]
pub struct WorkingDir(PathBuf);

impl WorkingDir {
    pub fn new(absolute: PathBuf) -> WorkingDir {
        WorkingDir(absolute)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The absolute form of a path that the user typed.
    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.join(path)
    }

    /// An existing `typed` path, absolute and free of `..`.
    pub fn existing(&self, typed: impl AsRef<Path>) -> Result<PathBuf> {
        let typed = typed.as_ref();
        // An empty path names nothing, though joined it would name this folder.
        let path = if typed.as_os_str().is_empty() { PathBuf::new() } else { self.join(typed) };
        path.metadata().reading(typed)?;
        let has_parent_part = cfg!(unix) && path.components().any(|part| part == Component::ParentDir);
        let absolute = match (path.parent(), path.file_name()) {
            (Some(dir), Some(name)) if has_parent_part => dir.canonicalize().map(|dir| dir.join(name)),
            _ if has_parent_part => path.canonicalize(),
            _ => std::path::absolute(&path),
        };
        Ok(absolute.reading(typed)?.components().collect())
    }

    /// `path` as the user would type it from here.
    pub fn show(&self, path: &Path) -> String {
        match path.strip_prefix(&self.0) {
            Ok(below) if below.as_os_str().is_empty() => ".".to_owned(),
            Ok(below) if self.0.parent().is_some() => below.display().to_string(),
            _ => path.display().to_string(),
        }
    }
}
