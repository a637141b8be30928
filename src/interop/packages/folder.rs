//! Listing a package's folders, and keeping its paths inside it.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::files;
use crate::model::{Error, IoContext, Result};

pub const ENTRY_CAP: usize = 200_000;
/// The most folders within each other, which also ends a loop of links.
pub const DEPTH_CAP: usize = 32;

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub path: PathBuf,
    pub is_dir: bool,
    is_link: bool,
}

impl Entry {
    pub fn extension(&self) -> &str {
        extension(&self.path)
    }

    pub fn stem(&self) -> &str {
        if self.is_dir { &self.name } else { self.name.rsplit_once('.').map_or(&self.name, |(stem, _)| stem) }
    }
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or("")
}

pub fn file_name(path: &Path) -> String {
    files::name_text(path.file_name().unwrap_or_default())
}

pub fn file_stem(path: &Path) -> String {
    files::name_text(path.file_stem().unwrap_or_default())
}

/// The files and folders in `dir` whose names pass `keep`, by name. A missing folder is empty.
pub fn list_where(dir: &Path, keep: impl Fn(&str) -> bool) -> Result<Vec<Entry>> {
    let is_missing = |cause: &io::Error| matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory);
    let listing = match fs::read_dir(dir) {
        Err(cause) if is_missing(&cause) => return Ok(Vec::new()),
        listing => listing.reading(dir)?,
    };
    let mut entries = Vec::new();
    for entry in listing {
        let entry = entry.reading(dir)?;
        let name = files::name_text(&entry.file_name());
        let (path, kind) = (entry.path(), entry.file_type().reading(dir)?);
        if !keep(&name) {
            continue;
        }
        if !kind.is_dir() && !kind.is_file() && !kind.is_symlink() {
            let message = "this is a pipe, a socket or a device, not a file";
            return Err(Error::usage(message).in_file(path).help("remove it from the package"));
        }
        let is_dir = kind.is_dir() || (kind.is_symlink() && path.is_dir());
        entries.push(Entry { name, path, is_dir, is_link: kind.is_symlink() });
    }
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

/// [`list_where`] without hidden files and litter.
pub fn list(dir: &Path) -> Result<Vec<Entry>> {
    list_where(dir, |name| !files::is_litter(name))
}

/// `name` as a relative path that stays below its base on every system. Either slash separates.
pub fn enclosed(name: &str) -> Option<PathBuf> {
    if name.starts_with(['/', '\\']) || name.contains('\0') || name.as_bytes().get(1) == Some(&b':') {
        return None;
    }
    let is_plain = |part: &str| {
        Path::new(part).components().all(|piece| matches!(piece, Component::Normal(_)))
            && !(cfg!(windows) && part.contains(':'))
    };
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.map(|part| is_plain(part).then_some(part)).collect()
}

/// `path` with its links resolved, in the spelling that compilers take on Windows too.
pub fn real_path(path: &Path) -> Result<PathBuf> {
    let real = fs::canonicalize(path).reading(path)?;
    let plain = real.to_str().and_then(|name| name.strip_prefix(r"\\?\")).filter(|name| !name.starts_with("UNC"));
    Ok(plain.map_or_else(|| real.clone(), PathBuf::from))
}

/// Where `path` really is, which must be below `boundary`, itself a real path, or be a file that a contest shares.
pub fn resolve(path: &Path, boundary: &Path) -> Result<PathBuf> {
    let why = match real_path(path) {
        Ok(real) if real.starts_with(boundary) || is_shared(&real, boundary) => return Ok(real),
        Ok(_) => "this link leads outside the package",
        Err(_) => "this link leads to nothing in the package",
    };
    Err(Error::usage(why).in_file(path).help("replace the link with a copy of what it stands for"))
}

/// Whether `real` is a header or a style file of the contest around `package`. These cannot be data or a login.
fn is_shared(real: &Path, package: &Path) -> bool {
    let contest = package.ancestors().skip(1).find(|dir| !dir.ends_with("problems"));
    let below = contest.and_then(|contest| real.strip_prefix(contest).ok());
    below.is_some_and(|below| !below.iter().any(|part| files::is_litter(&part.to_string_lossy())))
        && ["h", "hh", "hpp", "tex", "cls", "sty"].contains(&extension(real))
        && real.is_file()
}

/// Refuses any link below `dir` that leaves `boundary`, and trees past the caps.
pub fn confine(dir: &Path, boundary: &Path) -> Result<()> {
    resolve(dir, boundary)?;
    let (mut pending, mut seen) = (vec![(dir.to_owned(), 0)], 0);
    while let Some((folder, depth)) = pending.pop() {
        let entries = list(&folder)?;
        seen += entries.len();
        if seen > ENTRY_CAP || depth > DEPTH_CAP {
            let limit = format!("the limit of {ENTRY_CAP} files or {DEPTH_CAP} folders within each other");
            let help = "check that this is the right folder, and that no link in it leads to its own parent";
            return Err(Error::usage(format!("the package is past {limit}")).in_file(dir).help(help));
        }
        for entry in entries {
            if entry.is_link {
                resolve(&entry.path, boundary)?;
            }
            if entry.is_dir {
                pending.push((entry.path, depth + 1));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn names_that_leave_their_folder_are_refused() {
        for name in ["../x", "a/../../x", "/etc/x", "\\x", "a\\..\\..\\x", "C:/x", "C:x", "a\0b"] {
            assert_eq!(enclosed(name), None, "{name}");
        }
        assert_eq!(enclosed("./data\\secret//1.in"), Some(PathBuf::from("data/secret/1.in")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn an_enclosed_name_only_ever_descends(name in r"[a./\\:]{0,12}") {
            if let Some(path) = enclosed(&name) {
                prop_assert!(path.components().all(|part| matches!(part, Component::Normal(_))));
            }
        }
    }
}
