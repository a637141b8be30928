//! Files that a package implies but does not hold, kept in the cache.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::folder;
use crate::cache;
use crate::model::{IoContext, Result};

/// Files by relative name.
pub type Tree = BTreeMap<String, Vec<u8>>;

/// One package's share of the cache.
#[derive(Clone)]
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(root: &Path, id: &str) -> Scratch {
        Scratch(root.join(short_hash(&id)))
    }

    pub fn generated_dir(&self) -> PathBuf {
        self.0.join("generated")
    }

    /// A folder that holds exactly `tree`. It is named for its content, so it is written once and never changes
    /// under another command that is using it.
    pub fn folder(&self, tree: &Tree) -> Result<PathBuf> {
        let dir = self.0.join(short_hash(tree));
        fill_once(&dir, |staging| {
            tree.iter().try_for_each(|(name, content)| create(staging, name, &content[..]).writing(dir.join(name)))
        })?;
        Ok(dir)
    }
}

pub fn short_hash(value: &impl Hash) -> String {
    cache::key_of(value)[..20].to_owned()
}

/// Whether a file of this name is run directly.
pub fn is_script(name: &str) -> bool {
    matches!(folder::file_name(Path::new(name)).as_str(), "build" | "run") || name.ends_with(".sh")
}

pub fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

#[cfg_attr(not(unix), expect(unused_variables))]
pub fn make_executable(file: &File) -> io::Result<()> {
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}

/// Makes the new file `name` below `dir`, executable if it is a script.
pub fn create(dir: &Path, name: &str, mut content: impl Read) -> io::Result<()> {
    make_parent(&dir.join(name))?;
    let mut file = File::create_new(dir.join(name))?;
    io::copy(&mut content, &mut file)?;
    if is_script(name) { make_executable(&file) } else { Ok(()) }
}

/// Makes the folder `dir` whole with `fill`, and returns false, changing nothing, when it exists already.
pub fn fill_once(dir: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<bool> {
    if dir.is_dir() {
        return Ok(false);
    }
    make_parent(dir).writing(dir)?;
    let staging = tempfile::Builder::new().prefix(".judge-").tempdir_in(dir.parent().unwrap_or(dir)).writing(dir)?;
    // A temporary folder is private, and what is made inside it gets the usual permissions.
    let content = staging.path().join("content");
    fs::create_dir(&content).writing(dir)?;
    fill(&content)?;
    match fs::rename(&content, dir) {
        Err(_) if dir.is_dir() => Ok(false),
        renamed => renamed.map(|()| true).writing(dir),
    }
}
