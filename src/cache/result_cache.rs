//! What is remembered about one problem: its files' hashes, the work done on them, and its results.
//!
//! One file holds it all, so a run that changes nothing reads one file per problem. Every key covers the content
//! that its value depends on, so when two commands race, either one's file is right.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{Bucket, Cache, FileDigest, Scan, Stamp, key_of};
use crate::files;
use crate::model::{CaseReport, IoContext, Result};

/// Entries of a table that this request did not use are kept up to this many, or this many times the used ones.
const SPARE_ENTRIES: usize = 2000;
const SPARE_FACTOR: usize = 3;
const MAX_DEPTH: usize = 16;
const LARGE_FILE: u64 = 16 << 20;

/// Another build of `judge` may judge differently, so it starts with nothing remembered.
static BUILD: LazyLock<String> = LazyLock::new(|| {
    let executable = std::env::current_exe().and_then(std::fs::metadata).ok();
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), executable.map(|file| (file.len(), file.modified().ok())))
});

/// Values, each with the number of the save that last used it.
type Table<T> = HashMap<String, (u64, T)>;

#[derive(Default, Serialize, Deserialize)]
struct Tables {
    build: String,
    saves: u64,
    files: Table<FileDigest>,
    notes: Table<String>,
    results: Table<CachedResult>,
    #[serde(skip)]
    changed: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CachedResult {
    pub report: CaseReport,
    /// The folder that the report's detail names files from, if it has one.
    pub shown_from: Option<String>,
}

pub struct ResultCache {
    key: String,
    tables: Mutex<Tables>,
}

fn prune<T>(table: &mut Table<T>, now: u64) {
    let mut ages: Vec<u64> = table.values().map(|(used, _)| *used).filter(|&used| used < now).collect();
    let spare = SPARE_ENTRIES.max((table.len() - ages.len()) * SPARE_FACTOR);
    ages.sort_unstable_by(|a, b| b.cmp(a));
    if let Some(&too_old) = ages.get(spare) {
        table.retain(|_, (used, _)| *used > too_old);
    }
}

impl ResultCache {
    /// What is remembered of the problem called `id` in `dir`.
    pub fn open(cache: &Cache, dir: &Path, id: &str) -> ResultCache {
        let key = key_of(&(dir.as_os_str(), id));
        let stored = cache.recall::<Tables>(Bucket::Results, &key).filter(|tables| tables.build == *BUILD);
        let mut tables = stored.unwrap_or_else(|| Tables { build: BUILD.clone(), ..Tables::default() });
        tables.saves += 1;
        ResultCache { key, tables: Mutex::new(tables) }
    }

    fn get<T: Clone>(&self, table: fn(&mut Tables) -> &mut Table<T>, key: &str) -> Option<T> {
        let mut tables = self.tables.lock();
        let now = tables.saves;
        let (used, value) = table(&mut tables).get_mut(key)?;
        *used = now;
        Some(value.clone())
    }

    fn set<T>(&self, table: fn(&mut Tables) -> &mut Table<T>, key: String, value: T) {
        let mut tables = self.tables.lock();
        let now = tables.saves;
        table(&mut tables).insert(key, (now, value));
        tables.changed = true;
    }

    /// The digest of a file, which is read only if it may have changed.
    pub fn digest(&self, path: &Path) -> Result<FileDigest> {
        self.scan(path, Scan::Content)
    }

    /// The same, but a large file is known by its stamp and read only as far as `scan` needs. Hashing it would take
    /// longer than judging it.
    pub fn scan(&self, path: &Path, scan: Scan) -> Result<FileDigest> {
        // Taken before reading: a write during a long read must not count as settled.
        let stamp = Stamp::of(path).ok();
        let scan =
            if cfg!(unix) && stamp.is_some_and(|stamp| stamp.size() >= LARGE_FILE) { scan } else { Scan::Content };
        let name =
            if scan == Scan::Content { path.to_string_lossy() } else { format!("{scan:?} {}", path.display()).into() };
        if let Some(known) = self.get(|tables| &mut tables.files, &name)
            && stamp == Some(known.stamp)
        {
            return Ok(known);
        }
        let settled = stamp.filter(|stamp| stamp.is_settled());
        let digest = FileDigest::scan(path, scan).reading(path)?;
        if settled == Some(digest.stamp) {
            self.set(|tables| &mut tables.files, name.into_owned(), digest.clone());
        }
        Ok(digest)
    }

    /// Every file below `folder`, if there is one, with its digest.
    pub fn digests_in(&self, folder: Option<&Path>) -> Result<Vec<(PathBuf, FileDigest)>> {
        let Some(folder) = folder else { return Ok(Vec::new()) };
        let with_digest = |file: PathBuf| self.digest(&file).map(|digest| (file, digest));
        files::walk(folder, MAX_DEPTH)?.into_iter().map(with_digest).collect()
    }

    pub fn note(&self, key: &str) -> Option<String> {
        self.get(|tables| &mut tables.notes, key)
    }

    pub fn set_note(&self, key: String, value: &str) {
        self.set(|tables| &mut tables.notes, key, value.to_owned());
    }

    pub fn result(&self, key: &str) -> Option<CachedResult> {
        self.get(|tables| &mut tables.results, key)
    }

    pub fn set_result(&self, key: String, result: CachedResult) {
        self.set(|tables| &mut tables.results, key, result);
    }

    pub fn forget_result(&self, key: &str) {
        let mut tables = self.tables.lock();
        tables.changed |= tables.results.remove(key).is_some();
    }

    pub fn save(&self, cache: &Cache) {
        let tables = &mut *self.tables.lock();
        if std::mem::take(&mut tables.changed) {
            prune(&mut tables.files, tables.saves);
            prune(&mut tables.notes, tables.saves);
            prune(&mut tables.results, tables.saves);
            cache.remember(Bucket::Results, &self.key, tables);
        }
    }
}
