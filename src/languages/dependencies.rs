//! The local files that a source refers to. Builds, bundles, watching and exports all go by these references.
//!
//! A file that a language's scanner misses is not copied into the build, so the compiler says that it is missing
//! and no stale program is run.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::{BUILT_IN, cpp};
use crate::files;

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

    /// The file that a build may copy: code, but never an answer or a login.
    pub fn resolve_to_code(&self) -> Option<&PathBuf> {
        self.candidates.iter().find(|path| is_code(path))
    }
}

fn is_code(path: &Path) -> bool {
    let Some(real) = fs::canonicalize(path).ok().filter(|real| real.is_file()) else { return false };
    let Some(extension) = real.extension() else {
        return files::read_text(&real).is_ok_and(|text| cpp::is_header(&text));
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
