//! A problem's generated folder: comparing new files with it and its lock, and moving them in.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::lock::{self, Hashes};
use crate::cache::{Bucket, Cache, ResultCache, key_of};
use crate::files;
use crate::model::{Case, Error, IoContext, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegenMode {
    /// Make what is missing or stale. A missing lock is written, and an existing one is left alone.
    Stale,
    /// Make everything again, and rewrite the lock.
    All,
    /// Make everything again, only to compare it with the lock.
    Check,
}

#[derive(Default)]
pub struct Generated {
    /// The hash of each file of the cases asked for, by its path from the generated folder.
    pub hashes: Hashes,
    /// How many files were written or replaced, and how many stale ones removed.
    pub written: usize,
    pub removed: usize,
    /// How the data departs from the lock as it was, one phrase per file.
    pub differences: Vec<String>,
    /// Inputs in the generated folder that no recipe makes.
    pub strays: Vec<String>,
    /// Set when the reference does not compile. Nothing is generated then, and `hashes` is empty unless the files
    /// on disk are those of the lock.
    pub broken_reference: Option<Error>,
}

/// One generated file: its hash, where it belongs, and where its content is now.
#[derive(Clone)]
pub struct Made {
    pub hash: String,
    pub place: PathBuf,
    pub content: PathBuf,
}

impl Made {
    pub fn in_place(hash: String, place: &Path) -> Made {
        Made { hash, place: place.to_owned(), content: place.to_owned() }
    }
}

pub struct Folder<'a> {
    pub dir: &'a Path,
    /// Where the lock is kept. A foreign package has none.
    pub testdata: Option<&'a Path>,
    pub locked: Option<Hashes>,
    /// Whether all of the problem's generated cases are at hand.
    pub whole: bool,
    pub result_cache: &'a ResultCache,
}

impl Folder<'_> {
    fn name(&self, path: &Path) -> String {
        files::relative_name(path, self.dir)
    }

    fn holds(&self, path: &Path, hash: &str) -> bool {
        self.result_cache.digest(path).is_ok_and(|digest| digest.hash == hash)
    }

    /// The hashes of the files of `cases`, if every one on disk is as the lock says.
    pub fn as_locked(&self, cases: &[&Case]) -> Option<Hashes> {
        let locked = self.locked.as_ref()?;
        let paths = cases.iter().flat_map(|case| [&case.input].into_iter().chain(&case.answer));
        let entry = |path: &PathBuf| locked.get_key_value(&self.name(path)).filter(|(_, hash)| self.holds(path, hash));
        paths.map(|path| entry(path).map(|(name, hash)| (name.clone(), hash.clone()))).collect()
    }

    /// Compares `made` with the lock and, unless this is only a check, puts it in place.
    pub fn settle(&self, cache: &Cache, made: &[Made], mode: RegenMode) -> Result<Generated> {
        let hashes: Hashes = made.iter().map(|file| (self.name(&file.place), file.hash.clone())).collect();
        let (mut differences, mut stale, mut strays) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(locked) = &self.locked {
            differences = lock::differences(locked, &hashes, self.whole);
        }
        let is_new = |file: &&Made| file.content != file.place && !self.holds(&file.place, &file.hash);
        let new = made.iter().filter(is_new).collect_vec();
        let lacks_lock = self.locked.is_none() && self.testdata.is_some() && !made.is_empty();
        if mode == RegenMode::Check {
            if lacks_lock {
                differences.push(format!("there is no {}", lock::FILE_NAME));
            }
            for file in new.iter().filter(|file| file.place.exists()) {
                let name = self.name(&file.place);
                if self.locked_hash(&name) == Some(&file.hash) {
                    differences.push(format!("{name} on disk is not what the lock says"));
                }
            }
            return Ok(Generated { hashes, differences, ..Generated::default() });
        }

        // A run leaves the lock alone, so the cache also remembers which files were generated.
        let key = key_of(&("generated files", self.dir.as_os_str()));
        let earlier = || cache.recall::<BTreeSet<String>>(Bucket::Records, &key).unwrap_or_default();
        if self.testdata.is_some() {
            self.refuse_to_replace_strangers(&new, earlier)?;
        }
        let testdata = if self.whole { self.testdata } else { None };
        if testdata.is_some() {
            (stale, strays) = self.leftovers(&hashes, earlier);
        }
        if self.testdata.is_some() && (!new.is_empty() || !stale.is_empty()) {
            // A whole set replaces every earlier one.
            let mut names = if self.whole { BTreeSet::new() } else { earlier() };
            names.extend(hashes.keys().cloned());
            cache.remember(Bucket::Records, &key, &names);
        }
        let has_changes = !new.is_empty() || !stale.is_empty();
        let _held = if has_changes { Some(install(self.dir, &new, &stale).writing(self.dir)?) } else { None };
        if let Some(testdata) = testdata
            && (lacks_lock || (mode == RegenMode::All && self.locked.as_ref() != Some(&hashes)))
        {
            lock::write(testdata, &hashes)?;
        }
        Ok(Generated { hashes, written: new.len(), removed: stale.len(), differences, strays, broken_reference: None })
    }

    fn locked_hash(&self, name: &str) -> Option<&String> {
        self.locked.as_ref()?.get(name)
    }

    /// A file with the name of a recipe's case is the user's own, unless the lock lists it or it was generated `earlier`.
    fn refuse_to_replace_strangers(&self, new: &[&Made], earlier: impl FnOnce() -> BTreeSet<String>) -> Result<()> {
        let is_unlisted = |file: &&&Made| self.locked_hash(&self.name(&file.place)).is_none() && file.place.exists();
        let unlisted = new.iter().filter(is_unlisted).collect_vec();
        let earlier = if unlisted.is_empty() { BTreeSet::new() } else { earlier() };
        // Another command may have put the same content there by now.
        let is_strange =
            |file: &&&Made| !earlier.contains(&self.name(&file.place)) && !self.holds(&file.place, &file.hash);
        let Some(file) = unlisted.into_iter().find(is_strange) else { return Ok(()) };
        let message = format!(
            "a recipe makes a file of this name, but {} does not list this one, so it is kept",
            lock::FILE_NAME
        );
        let help = "move your own cases to regression/, or delete generated/ if it holds none";
        Err(Error::usage(message).in_file(&file.place).help(help))
    }

    /// The case files here that are not `current`: those that were generated `earlier`, and the inputs that were not.
    fn leftovers(&self, current: &Hashes, earlier: impl FnOnce() -> BTreeSet<String>) -> (Vec<String>, Vec<String>) {
        let entries = fs::read_dir(self.dir).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let others = names.filter(|name| !current.contains_key(name) && lock::is_case_file(name)).sorted();
        let earlier = if others.len() == 0 { BTreeSet::new() } else { earlier() };
        let is_ours = |name: &String| earlier.contains(name) || self.locked_hash(name).is_some();
        others.filter(|name| is_ours(name) || name.ends_with(".in")).partition(is_ours)
    }
}

/// Moves `new` files into `dir` and removes the `stale` ones. Other commands wait until the returned file is dropped.
///
/// Every file first reaches the folder's own file system, so a full disk stops this before anything is replaced.
fn install(dir: &Path, new: &[&Made], stale: &[String]) -> io::Result<File> {
    fs::create_dir_all(dir)?;
    let held = if cfg!(unix) { File::open(dir)? } else { File::create(dir.join(".lock"))? };
    held.lock()?;
    let incoming = dir.join(".incoming");
    fs::remove_dir_all(&incoming).ok();
    fs::create_dir(&incoming)?;
    let landing = |index: usize| incoming.join(index.to_string());
    let arrive = |(index, file): (usize, &&Made)| {
        file.place.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::rename(&file.content, landing(index)).or_else(|_| fs::copy(&file.content, landing(index)).map(drop))
    };
    let outcome = new.iter().enumerate().try_for_each(arrive).and_then(|()| {
        new.iter().enumerate().try_for_each(|(index, file)| fs::rename(landing(index), &file.place))?;
        stale.iter().try_for_each(|name| files::remove_if_present(&dir.join(name)).map(drop))
    });
    fs::remove_dir_all(&incoming).ok();
    outcome.map(|()| held)
}
