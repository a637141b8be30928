//! A snapshot of the crates that are declared by path. Cargo sees this copy alone, so its hash is exact.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use toml::{Table, Value};

use super::Declared;
use crate::files;
use crate::languages::build::place;
use crate::languages::dependencies::mirrored;
use crate::model::{Bytes, Error, IoContext, Result};

const MANIFEST: &str = "Cargo.toml";
const MAX_FILES: usize = 5000;
const MAX_SIZE: Bytes = Bytes::mib(64);
const MAX_DEPTH: usize = 32;

/// The folder of a dependency that has a `path`.
pub fn folder_of(dependency: &Value) -> Option<&Path> {
    dependency.get("path")?.as_str().map(Path::new)
}

/// A manifest that cannot be read counts as empty here, and is Cargo's to report.
fn manifest(folder: &Path) -> Table {
    files::read_text(&folder.join(MANIFEST)).ok().and_then(|text| text.parse().ok()).unwrap_or_default()
}

pub fn library_name(folder: &Path) -> Option<String> {
    Some(manifest(folder).get("lib")?.get("name")?.as_str()?.to_owned())
}

/// The dependencies that `table` needs in order to build, on any platform.
fn dependencies(table: &Table) -> impl Iterator<Item = (&String, &Value)> {
    let platforms = table.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
    let scopes = platforms.filter_map(Value::as_table).chain([table]);
    scopes
        .flat_map(|scope| ["dependencies", "build-dependencies"].map(|kind| scope.get(kind)?.as_table()))
        .flatten()
        .flatten()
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
            if !self.folders.insert(mirrored(Path::new(""), &folder)) {
                continue;
            }
            if !folder.join(MANIFEST).is_file() {
                return Err(Error::usage(format!("a crate is declared here, but there is no {MANIFEST}"))
                    .in_file(&folder)
                    .help("correct its `path`, which is relative to the file that declares it"));
            }
            self.add_folder(&folder, declared.root, 0)?;
            let own = manifest(&folder);
            // Settings and dependencies may be inherited from a Cargo workspace.
            let inherits = |value: &Value| value.get("workspace").is_some();
            let settings = own.get("package").and_then(Value::as_table).into_iter().flatten();
            let has_parent = settings.chain(dependencies(&own)).any(|(_, it)| inherits(it))
                || own.get("lints").is_some_and(inherits);
            let find_parent = || folder.ancestors().find_map(|dir| Some((dir, manifest(dir).remove("workspace")?)));
            let parent = if has_parent { find_parent() } else { None };
            if let Some((dir, _)) = &parent {
                self.add_file(&dir.join(MANIFEST))?;
            }
            pending.extend(dependencies(&own).filter_map(|(name, dependency)| match &parent {
                Some((dir, shared)) if inherits(dependency) => {
                    Some(dir.join(folder_of(shared.get("dependencies")?.get(name)?)?))
                }
                _ => Some(folder.join(folder_of(dependency)?)),
            }));
        }
        Ok(self)
    }

    /// A crate may be the workspace's own root, whose problems and answers are no part of it.
    fn add_folder(&mut self, folder: &Path, workspace: Option<&Path>, depth: usize) -> Result<()> {
        let is_workspace =
            workspace.is_some_and(|root| mirrored(Path::new(""), root) == mirrored(Path::new(""), folder));
        for entry in fs::read_dir(folder).reading(folder)? {
            let entry = entry.reading(folder)?;
            let (path, name, kind) = (entry.path(), entry.file_name(), entry.file_type().reading(folder)?);
            let is_apart =
                (depth == 0 && name == "target") || (is_workspace && (name == "problems" || name == "testdata"));
            if is_apart || files::is_litter(&name.to_string_lossy()) {
                continue;
            }
            // A link may lead to code, but never to an answer or a login.
            let links_to_code = || {
                fs::canonicalize(&path)
                    .is_ok_and(|real| real.is_file() && real.extension().is_some_and(|it| it == "rs"))
            };
            if kind.is_dir() && depth < MAX_DEPTH && !path.join("CACHEDIR.TAG").exists() {
                self.add_folder(&path, workspace, depth + 1)?;
            } else if kind.is_file() || (kind.is_symlink() && links_to_code()) {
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
            return Err(Error::usage(format!(
                "local crates hold more than the limit of {MAX_FILES} files or {MAX_SIZE}"
            ))
            .in_file(path)
            .help("give each crate a folder of its own, with only its sources"));
        }
        Ok(())
    }

    /// Cargo goes by file times, and would miss an edit within one tick of its last build. So the copy is dated ahead.
    pub fn write_to(&self, root: &Path) -> Result<()> {
        let tomorrow = SystemTime::now() + Duration::from_secs(24 * 3600);
        if root.exists() {
            fs::remove_dir_all(root).writing(root)?;
        }
        self.files.iter().try_for_each(|(name, content)| {
            let path = root.join(name);
            place(&path, content)
                .and_then(|()| File::options().write(true).open(&path)?.set_modified(tomorrow))
                .writing(&path)
        })
    }
}
