//! `generated.lock`: the hash of every generated file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use crate::files;
use crate::model::{IoContext, Result, text};
use crate::workspace::config::document::Document;
use crate::workspace::problem::plain_file_name;

pub const FILE_NAME: &str = "generated.lock";
const VERSION: u32 = 1;

/// BLAKE3 hashes by file name.
pub type Hashes = BTreeMap<String, String>;

#[derive(Deserialize)]
struct File {
    version: Spanned<u32>,
    #[serde(default)]
    files: BTreeMap<Spanned<String>, String>,
}

pub fn path(testdata: &Path) -> PathBuf {
    testdata.join(FILE_NAME)
}

/// Whether `name` could be a generated file. A lock says what to delete, so it may name nothing else.
pub fn is_case_file(name: &str) -> bool {
    plain_file_name(name).is_ok() && (name.ends_with(".in") || name.ends_with(".ans"))
}

pub fn read(testdata: &Path) -> Result<Option<Hashes>> {
    let Some(document) = Document::read_if_present(&path(testdata))? else { return Ok(None) };
    let remedy = "restore the lock from version control, or delete it and run `judge gen`";
    let file: File = document.parse().map_err(|error| error.help(remedy))?;
    if *file.version.get_ref() != VERSION {
        return Err(document.error(&file.version, "this lock was written by a newer judge").help("upgrade judge"));
    }
    if let Some(odd) = file.files.keys().find(|name| !is_case_file(name.get_ref())) {
        return Err(document.error(odd, "this is not the name of a generated file").help(remedy));
    }
    Ok(Some(file.files.into_iter().map(|(name, hash)| (name.into_inner(), hash)).collect()))
}

/// Writes the lock, or removes it when there is nothing to list.
pub fn write(testdata: &Path, hashes: &Hashes) -> Result<()> {
    if hashes.is_empty() {
        return files::remove_if_present(&path(testdata)).map(drop).writing(path(testdata));
    }
    let comment = "# The BLAKE3 hash of each file in generated/. `judge gen` writes this file; commit it.";
    let entries = hashes.iter().sorted_by(|a, b| text::natural_order(a.0, b.0));
    let lines: String = entries.map(|(name, hash)| format!("\"{name}\" = \"{hash}\"\n")).collect();
    let content = format!("{comment}\nversion = {VERSION}\n\n[files]\n{lines}");
    files::write_atomic(&path(testdata), content.as_bytes())
}

/// How `made` departs from `locked`, one phrase per file. Unless `made` is `whole`, files that it lacks are no difference.
pub fn differences(locked: &Hashes, made: &Hashes, whole: bool) -> Vec<String> {
    let changed = made.iter().filter_map(|(name, hash)| match locked.get(name) {
        Some(old) if old == hash => None,
        Some(_) => Some(format!("{name} has changed")),
        None => Some(format!("{name} is new")),
    });
    let gone = locked.keys().filter(|name| whole && !made.contains_key(*name));
    let all = changed.chain(gone.map(|name| format!("{name} is no longer generated")));
    all.sorted_by(|a, b| text::natural_order(a, b)).collect()
}

/// Removes the generated files that the lock lists, and returns how many there were.
pub fn remove_listed(testdata: &Path) -> Result<usize> {
    let dir = testdata.join("generated");
    let mut removed = 0;
    for name in read(testdata)?.unwrap_or_default().keys() {
        removed += usize::from(files::remove_if_present(&dir.join(name)).writing(dir.join(name))?);
    }
    // This fails, as it should, when the folder holds anything else.
    std::fs::remove_dir(dir).ok();
    Ok(removed)
}
