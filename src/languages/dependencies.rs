//! The local files that a source refers to. Builds, bundles, watching and exports all go by these references.
//!
//! A file that a language's scanner misses is not copied into the build, so the compiler says that it is missing
//! and no stale program is run.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::{BUILT_IN, cpp};
use crate::files;
use crate::model::{Error, Result};

/// One source file, and where its references are looked for.
#[derive(Clone, Copy)]
pub struct Scan<'a> {
    pub code: &'a str,
    pub file: &'a Path,
    /// The [`Reference::module_dir`] that led to the file.
    pub module_dir: Option<&'a Path>,
    pub main_dir: &'a Path,
    pub include_dirs: &'a [PathBuf],
}

impl<'a> Scan<'a> {
    /// For a main file with no include folders.
    pub fn of(code: &'a str, file: &'a Path) -> Scan<'a> {
        Scan { code, file, module_dir: None, main_dir: folder_of(file), include_dirs: &[] }
    }
}

#[derive(Clone, Default)]
pub struct Reference {
    /// The paths where the file may lie, in the order that the compiler tries them.
    pub candidates: Vec<PathBuf>,
    /// Where the file's own modules lie, if not beside it.
    pub module_dir: Option<PathBuf>,
}

impl Reference {
    pub fn to(candidates: impl IntoIterator<Item = PathBuf>) -> Reference {
        Reference { candidates: candidates.into_iter().collect(), module_dir: None }
    }

    /// The file that the compiler would read.
    pub fn resolve(&self) -> Option<&PathBuf> {
        self.candidates.iter().find(|path| path.is_file())
    }
}

/// The text of a file that a source includes, if a build or a bundle may take it.
pub fn read_included(path: &Path) -> Result<String> {
    if path.exists() && !is_code(path) {
        return Err(not_code(path));
    }
    files::read_text(path)
}

pub fn not_code(path: &Path) -> Error {
    let name = path.file_name().unwrap_or_default().display();
    Error::usage(format!("`{name}` is not a source file, and only those can be included, so that no case or login is"))
        .help("if it holds code or a table, give it the extension .inc")
}

/// Whether a build or a bundle may take the file: code, but never an answer or a login.
pub fn is_code(path: &Path) -> bool {
    let Some(real) = fs::canonicalize(path).ok().filter(|real| real.is_file()) else { return false };
    let Some(extension) = real.extension() else {
        let is_hidden = real.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        return !is_hidden && files::read_text(&real).is_ok_and(|text| cpp::is_header(&text));
    };
    BUILT_IN.iter().flat_map(|support| support.facts().includable).any(|known| extension.eq_ignore_ascii_case(known))
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// `path` without `.` and `..`.
pub fn normalize(path: &Path) -> PathBuf {
    let mut parts = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            parts.pop();
        } else if part != Component::CurDir {
            parts.push(part);
        }
    }
    parts
}

/// Where a copy of `path` lies below `root`.
pub fn mirrored(root: &Path, path: &Path) -> PathBuf {
    let mut copy = root.to_owned();
    copy.extend(normalize(path).components().filter(|part| matches!(part, Component::Normal(_))));
    copy
}
