//! What is remembered about one problem: its files' hashes, the work done on them, and its results.
//!
//! One file holds it all, so a run that changes nothing reads one file a problem. Every key covers the content
//! that its value depends on, so when two commands race, either one's ledger is right.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::{Bucket, Cache, FileDigest, Key, Stamp};
use crate::model::{CaseReport, IoContext, Result};

/// Entries of a table that this command did not use are kept up to this many, or this many times the used ones.
const SPARE_ENTRIES: usize = 2000;
const SPARE_FACTOR: usize = 3;

/// Another build of the harness may judge differently, so it starts from an empty ledger.
static HARNESS: LazyLock<String> = LazyLock::new(|| {
    let executable = std::env::current_exe().and_then(std::fs::metadata).ok();
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), executable.map(|file| (file.len(), file.modified().ok())))
});

/// Values with the number of the save that last used each.
type Table<T> = HashMap<String, (u64, T)>;

#[derive(Default, Serialize, Deserialize)]
struct Pages {
    request: String,
    saves: u64,
    files: Table<FileDigest>,
    notes: Table<String>,
    results: Table<CaseReport>,
    #[serde(skip)]
    changed: bool,
}

pub struct ResultCache {
    key: String,
    pages: Mutex<Pages>,
}

fn look_up<T: Clone>(table: &mut Table<T>, key: &str, now: u64) -> Option<T> {
    let (used, value) = table.get_mut(key)?;
    *used = now;
    Some(value.clone())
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
    /// The ledger of the problem called `id` in `dir`.
    pub fn open(cache: &Cache, dir: &Path, id: &str) -> ResultCache {
        let key = Key::new("ledger").with_fields(dir).with(id).finish();
        let stored = cache.recall::<Pages>(Bucket::Results, &key).filter(|pages| pages.request == *HARNESS);
        let mut pages = stored.unwrap_or_else(|| Pages { request: HARNESS.clone(), ..Pages::default() });
        pages.saves += 1;
        ResultCache { key, pages: Mutex::new(pages) }
    }

    fn pages(&self) -> MutexGuard<'_, Pages> {
        self.pages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn edit(&self, change: impl FnOnce(&mut Pages, u64) -> bool) {
        let mut pages = self.pages();
        let now = pages.saves;
        pages.changed |= change(&mut pages, now);
    }

    /// The facts of a file, which is read only if it may have changed.
    pub fn digest(&self, path: &Path) -> Result<FileDigest> {
        let name = path.to_string_lossy();
        let known = {
            let pages = &mut *self.pages();
            look_up(&mut pages.files, &name, pages.saves)
        };
        if let Some(digest) = known.filter(|digest| Stamp::of(path).is_ok_and(|stamp| stamp == digest.stamp)) {
            return Ok(digest);
        }
        // Asked before reading: a write during a long read must not count as settled.
        let settled = Stamp::of(path).ok().filter(|stamp| stamp.is_settled());
        let digest = FileDigest::read(path).reading(path)?;
        if settled == Some(digest.stamp) {
            self.edit(|pages, now| {
                pages.files.insert(name.into_owned(), (now, digest.clone()));
                true
            });
        }
        Ok(digest)
    }

    pub fn note(&self, key: &str) -> Option<String> {
        let pages = &mut *self.pages();
        look_up(&mut pages.notes, key, pages.saves)
    }

    pub fn set_note(&self, key: String, value: &str) {
        self.edit(|pages, now| pages.notes.insert(key, (now, value.to_owned())).is_none_or(|(_, old)| old != value));
    }

    pub fn result(&self, key: &str) -> Option<CaseReport> {
        let pages = &mut *self.pages();
        look_up(&mut pages.results, key, pages.saves)
    }

    /// Replaces a result. `None` forgets it, so that an older result cannot outlive a newer one.
    pub fn set_result(&self, key: String, result: Option<CaseReport>) {
        self.edit(|pages, now| match result {
            Some(result) => {
                pages.results.insert(key, (now, result));
                true
            }
            None => pages.results.remove(&key).is_some(),
        });
    }

    pub fn save(&self, cache: &Cache) {
        let pages = &mut *self.pages();
        if std::mem::take(&mut pages.changed) {
            prune(&mut pages.files, pages.saves);
            prune(&mut pages.notes, pages.saves);
            prune(&mut pages.results, pages.saves);
            cache.remember(Bucket::Results, &self.key, pages);
        }
    }
}
