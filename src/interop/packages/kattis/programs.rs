//! A package's programs, with its constants filled in and its included files added.

use std::path::{Path, PathBuf};

use regex::regex;

use super::metadata::Metadata;
use crate::files;
use crate::interop::packages::folder::{self, DEPTH_CAP, Entry};
use crate::interop::packages::package::Package;
use crate::interop::packages::programs;
use crate::interop::packages::scratch::Tree;
use crate::model::{Result, Source};

pub fn list(package: &Package, folders: &[&str]) -> Result<Vec<Entry>> {
    let listings = folders.iter().map(|name| folder::list(&package.dir.join(name)));
    Ok(listings.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Notes and shared headers lie among programs in many packages.
pub fn is_program(entry: &Entry) -> bool {
    entry.is_dir || !(["md", "txt", "h", "hpp", "yaml"].contains(&entry.extension()) || entry.name == "README")
}

pub fn jury(package: &Package, metadata: &Metadata, path: &Path) -> Result<Source> {
    let mut source = programs::program(&prepared(package, metadata, path, None)?, None)?;
    if !source.path.starts_with(&package.dir) && !path.is_dir() {
        source.include_dirs.extend(path.parent().map(Path::to_owned));
    }
    Ok(source)
}

/// `language` is a Kattis language code, and `entry` the main file or class.
pub fn submission(
    package: &Package,
    metadata: &Metadata,
    path: &Path,
    language: Option<&str>,
    entry: Option<&str>,
) -> Result<Source> {
    let alone = programs::program(path, entry)?;
    let is_python2 =
        folder::extension(&alone.path) == "py" && regex!(r"\A#!.*python2").is_match(&files::read_text(&alone.path)?);
    let by_name = programs::language_code(&alone.path);
    let code = language.or(is_python2.then_some("python2")).or(by_name);
    let included = code.into_iter().chain(["default"]).map(|name| package.dir.join("include").join(name));
    let included = included.into_iter().find(|dir| dir.parent() == Some(&package.dir.join("include")) && dir.is_dir());
    let mut source = programs::program(&prepared(package, metadata, path, included.as_deref())?, entry)?;
    // Codes such as `cppgmp` and `python3numpy` only add a library to the language that the extension gives.
    let plain = code.map(|code| regex!("(gmp|numpy|algs4)$").replace(code, ""));
    source.language = plain.filter(|plain| Some(&**plain) != by_name).map(String::from);
    Ok(source)
}

/// `path`, or a copy of it in the cache when it has constants or gains included files.
fn prepared(package: &Package, metadata: &Metadata, path: &Path, included: Option<&Path>) -> Result<PathBuf> {
    if metadata.constants.is_empty() && included.is_none() {
        return Ok(path.to_owned());
    }
    let (mut tree, mut is_changed) = (Tree::new(), included.is_some());
    for part in [path].into_iter().chain(included) {
        let (base, paths) = if part.is_dir() {
            (part, files::walk(part, DEPTH_CAP)?)
        } else {
            (part.parent().unwrap_or(part), vec![part.to_owned()])
        };
        for file in paths {
            let original = files::read_bytes(&file)?;
            let text = files::decode(&original, &file).ok().map(|(text, _)| text);
            let expanded = text.and_then(|text| Some(metadata.expand(&text)).filter(|expanded| *expanded != text));
            is_changed |= expanded.is_some();
            tree.insert(files::relative_name(&file, base), expanded.map_or(original, String::into_bytes));
        }
    }
    if is_changed { package.scratch.folder(&tree) } else { Ok(path.to_owned()) }
}
