//! Folders of build products, sealed with the hash of each file so that damage is noticed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::{Bucket, Cache, FileDigest, reads, record};
use crate::model::{IoContext, Result};

const SEAL: &str = ".seal";
/// How stale an entry's time of last use may get.
const USE_GRANULARITY: Duration = Duration::from_secs(3600);

type Seal = Vec<(PathBuf, FileDigest)>;

impl Cache {
    /// The folder stored under `key`, if it is there and whole, and what its build read has not changed.
    pub fn entry(&self, key: &str) -> Option<PathBuf> {
        let dir = self.path(Bucket::Builds, key);
        if !is_whole(&dir) || !reads::are_unchanged(&dir) {
            return None;
        }
        let seal = dir.join(SEAL);
        let age = fs::metadata(&seal).and_then(|seal| seal.modified()).ok().and_then(|used| used.elapsed().ok());
        if age.is_some_and(|age| age > USE_GRANULARITY) {
            File::options().write(true).open(&seal).and_then(|seal| seal.set_modified(SystemTime::now())).ok();
        }
        Some(dir)
    }

    /// Seals `staged`, a [`Cache::temp_dir`], and stores it under `key`. Returns where it now is.
    pub fn store_entry(&self, key: &str, staged: TempDir) -> Result<PathBuf> {
        let seal = seal_of(staged.path()).writing(staged.path())?;
        let size = record::write(&staged.path().join(SEAL), &seal)?;
        self.grew_by(size + seal.iter().map(|(_, digest)| digest.stamp.size()).sum::<u64>());

        let dir = self.path(Bucket::Builds, key);
        fs::create_dir_all(self.path(Bucket::Builds, "")).writing(&dir)?;
        // The place is taken by another command's equal entry, which stands, or by a damaged or stale one, which goes.
        if fs::rename(staged.path(), &dir).is_err() && self.entry(key).is_none() {
            fs::rename(&dir, self.temp_dir()?.path().join("damaged")).ok();
            if let Err(cause) = fs::rename(staged.path(), &dir) {
                return self.entry(key).ok_or(cause).writing(&dir);
            }
        }
        Ok(dir)
    }
}

/// Whether the entry in `dir` is as it was stored.
pub fn is_whole(dir: &Path) -> bool {
    let seal = record::read::<Seal>(&dir.join(SEAL));
    seal.is_some_and(|seal| seal.iter().all(|(name, digest)| digest.still_matches(&dir.join(name))))
}

fn seal_of(dir: &Path) -> io::Result<Seal> {
    let mut seal = Vec::new();
    for entry in WalkDir::new(dir) {
        let entry = entry?;
        if entry.file_type().is_file()
            && let Ok(name) = entry.path().strip_prefix(dir)
        {
            seal.push((name.to_owned(), FileDigest::read(entry.path())?));
        }
    }
    Ok(seal)
}
