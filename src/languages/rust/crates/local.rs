//! A snapshot of the crates that are declared by path. Cargo sees this copy alone, so its hash is exact.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use toml::Value;

use super::Declared;
use crate::files;
use crate::languages::build::place;
use crate::languages::dependencies::{mirrored, normalize};
use crate::languages::rust::EXTENSION;
use crate::languages::rust::manifest::{MANIFEST, Manifest};
use crate::model::{Bytes, Error, IoContext, Result};

const MAX_FILES: usize = 5000;
const MAX_SIZE: Bytes = Bytes::mib(64);
const MAX_DEPTH: usize = 32;

pub fn folder_of(dependency: &Value) -> Option<&Path> {
    dependency.get("path")?.as_str().map(Path::new)
}

#[derive(Clone, Default, Hash)]
pub struct LocalCrates {
    /// By their [`mirrored`] paths.
    files: BTreeMap<PathBuf, Vec<u8>>,
    folders: BTreeSet<PathBuf>,
    size: u64,
}

impl LocalCrates {
    /// Adds those of the declared crates called `names` that are local, and the local crates that they depend on.
    pub fn with<'a>(mut self, declared: Declared, names: impl Iterator<Item = &'a str>) -> Result<LocalCrates> {
        let folders = names.filter_map(|name| folder_of(declared.crates.get(name)?));
        let mut pending: Vec<PathBuf> = folders.map(Path::to_owned).collect();
        while let Some(folder) = pending.pop() {
            if !self.folders.insert(normalize(&folder)) {
                continue;
            }
            if !folder.join(MANIFEST).is_file() {
                return Err(Error::usage(format!("a crate is declared here, but there is no {MANIFEST}"))
                    .in_file(&folder)
                    .help("correct its `path`, which is relative to the file that declares it"));
            }
            self.add_folder(&folder, declared.root, 0)?;
            // A manifest that cannot be read is Cargo's to report.
            let Ok(manifest) = Manifest::read(&folder) else { continue };
            if let Some((dir, _)) = &manifest.workspace {
                self.add_file(&dir.join(MANIFEST))?;
            }
            pending.extend(manifest.local_dependencies());
        }
        Ok(self)
    }

    /// A crate may be the workspace's own root, whose problems and answers are no part of it.
    fn add_folder(&mut self, folder: &Path, workspace: Option<&Path>, depth: usize) -> Result<()> {
        let is_workspace = workspace.is_some_and(|root| normalize(root) == normalize(folder));
        for entry in fs::read_dir(folder).reading(folder)? {
            let entry = entry.reading(folder)?;
            let (path, name, kind) = (entry.path(), entry.file_name(), entry.file_type().reading(folder)?);
            let is_apart =
                (depth == 0 && name == "target") || (is_workspace && (name == "problems" || name == "testdata"));
            if is_apart || files::is_litter(&name.to_string_lossy()) {
                continue;
            }
            // A link may lead to code, but never to an answer or a login.
            let is_code = |real: PathBuf| real.is_file() && real.extension().is_some_and(|it| it == EXTENSION);
            if kind.is_dir() && depth < MAX_DEPTH && !path.join("CACHEDIR.TAG").exists() {
                self.add_folder(&path, workspace, depth + 1)?;
            } else if kind.is_file() || (kind.is_symlink() && fs::canonicalize(&path).is_ok_and(is_code)) {
                self.add_file(&path)?;
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        let place = mirrored(Path::new(""), path);
        if self.files.contains_key(&place) {
            return Ok(());
        }
        let content = files::read_bytes(path)?;
        self.size += content.len() as u64;
        self.files.insert(place, content);
        if self.files.len() > MAX_FILES || self.size > MAX_SIZE.0 {
            let message = format!("local crates hold more than the limit of {MAX_FILES} files or {MAX_SIZE}");
            let help = "give each crate a folder of its own, with only its sources";
            return Err(Error::usage(message).in_file(path).help(help));
        }
        Ok(())
    }

    /// Cargo goes by file times, and would miss an edit within one tick of its last build. So the copy is dated ahead.
    pub fn write_to(&self, root: &Path) -> Result<()> {
        let tomorrow = SystemTime::now() + Duration::from_secs(24 * 3600);
        if root.exists() {
            fs::remove_dir_all(root).writing(root)?;
        }
        for (name, content) in &self.files {
            let path = root.join(name);
            place(&path, content)?;
            File::options().write(true).open(&path).and_then(|file| file.set_modified(tomorrow)).writing(&path)?;
        }
        Ok(())
    }
}
