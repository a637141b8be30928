//! The cache folder: its shelves, this command's scratch space, and the size cap.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{Key, record};
use crate::files::home;
use crate::model::{Bytes, IoContext, Result};

/// Everything lives in this one subfolder, so a cache folder shared with other files is safe to clean.
const STORE: &str = "store-v1";
const SCRATCH: &str = "scratch";
/// One number a line: the measured size, then what each later command added.
const USAGE: &str = "usage";
/// The cache is measured again after this many commands have added to it.
const USAGE_LINES: usize = 200;

#[derive(Clone, Copy, Debug)]
pub enum Bucket {
    /// Sealed folders of build products.
    Builds,
    /// One file a problem, of hashes and results.
    Results,
    /// Whole outputs of failed cases.
    Outputs,
    /// Folders that their users manage: unpacked packages, compilers' own caches.
    Folders,
    Records,
}

impl Bucket {
    const ALL: [Bucket; 5] = [Bucket::Builds, Bucket::Results, Bucket::Outputs, Bucket::Folders, Bucket::Records];

    fn name(self) -> &'static str {
        match self {
            Bucket::Builds => "builds",
            Bucket::Results => "ledgers",
            Bucket::Outputs => "outputs",
            Bucket::Folders => "folders",
            Bucket::Records => "records",
        }
    }
}

/// An open cache. Every command holds a shared lock on it, and entries are removed only under the exclusive one.
pub struct Cache {
    root: PathBuf,
    scratch: PathBuf,
    lock: File,
    cap: Bytes,
    added: AtomicU64,
}

fn open_lock(root: &Path) -> Result<File> {
    fs::create_dir_all(root.join(SCRATCH))
        .writing(root)
        .map_err(|error| error.help("set JUDGE_CACHE_DIR to a folder that you may write to"))?;
    let path = root.join("lock");
    OpenOptions::new().create(true).append(true).read(true).open(&path).writing(&path)
}

impl Cache {
    pub fn open(cap: Bytes) -> Result<Cache> {
        let root = home::cache_dir()?.join(STORE);
        let lock = open_lock(&root)?;
        lock.lock_shared().writing(&root)?;
        let scratch = tempfile::Builder::new().prefix("").tempdir_in(root.join(SCRATCH)).writing(&root)?.keep();
        Ok(Cache { root, scratch, lock, cap, added: AtomicU64::new(0) })
    }

    /// A private folder that goes when this command ends.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// A new folder that goes when it is dropped.
    pub fn temp_dir(&self) -> Result<TempDir> {
        tempfile::Builder::new().prefix("t").tempdir_in(&self.scratch).writing(&self.scratch)
    }

    /// Fails when the disk is full, or a program's `messages` say that it was, so that no program is blamed for it.
    pub fn check_room(&self, messages: &str) -> Result<()> {
        let probe = match messages.contains("No space left on device") {
            true => Err(io::ErrorKind::StorageFull.into()),
            false => tempfile::tempfile_in(&self.scratch).and_then(|mut file| file.write_all(&[0; 1 << 16])),
        };
        probe.writing(&self.root)
    }

    pub fn path(&self, bucket: Bucket, key: &str) -> PathBuf {
        self.root.join(bucket.name()).join(key)
    }

    /// A lasting folder for whatever belongs to the package at `package`. It is not created.
    pub fn folder_for(&self, package: &Path) -> PathBuf {
        self.path(Bucket::Folders, &Key::new("package").with_fields(package).finish())
    }

    pub fn recall<T: DeserializeOwned>(&self, bucket: Bucket, key: &str) -> Option<T> {
        record::read(&self.path(bucket, key))
    }

    /// Keeps a value for later commands. Failing to is harmless: the work is done again.
    pub fn remember(&self, bucket: Bucket, key: &str, value: &impl Serialize) {
        self.grew_by(record::write(&self.path(bucket, key), value).unwrap_or(0));
    }

    /// Counts new bytes towards the cap.
    pub fn grew_by(&self, bytes: u64) {
        self.added.fetch_add(bytes, Ordering::Relaxed);
    }

    /// The bytes that the cache holds.
    pub fn size() -> Result<Bytes> {
        Ok(Bytes(measure(&home::cache_dir()?.join(STORE)).0))
    }

    /// Empties the cache and returns what it held. `waiting` is called if another command is using it.
    pub fn clear(waiting: impl FnOnce()) -> Result<Bytes> {
        let root = home::cache_dir()?.join(STORE);
        if !root.exists() {
            return Ok(Bytes(0));
        }
        let lock = open_lock(&root)?;
        if lock.try_lock().is_err() {
            waiting();
            lock.lock().writing(&root)?;
        }
        let size = measure(&root).0;
        let buckets = Bucket::ALL.map(|bucket| root.join(bucket.name()));
        for path in buckets.into_iter().chain([root.join(USAGE)]).chain(children(&root.join(SCRATCH))) {
            remove(&path).writing(&path)?;
        }
        Ok(Bytes(size))
    }

    /// Removes what killed commands left behind, and the least recently used entries past the cap.
    fn tidy(&self) -> io::Result<()> {
        let usage = self.root.join(USAGE);
        let added = self.added.load(Ordering::Relaxed);
        if added > 0 {
            OpenOptions::new().create(true).append(true).open(&usage)?.write_all(format!("{added}\n").as_bytes())?;
        }
        self.lock.unlock()?;
        self.lock.try_lock()?;
        for orphan in children(&self.root.join(SCRATCH)) {
            remove(&orphan).ok();
        }
        let log = String::from_utf8_lossy(&fs::read(&usage)?).into_owned();
        let estimate = log.lines().try_fold(0u64, |sum, line| sum.checked_add(line.parse().ok()?));
        if estimate.is_some_and(|size| size <= self.cap.0) && log.lines().count() < USAGE_LINES {
            return Ok(());
        }
        let paths = Bucket::ALL.iter().flat_map(|bucket| children(&self.root.join(bucket.name())));
        let mut entries: Vec<_> = paths.map(|path| (measure(&path), path)).collect();
        entries.sort_by_key(|((_, used), _)| *used);
        let mut total: u64 = entries.iter().map(|((size, _), _)| size).sum();
        // Going well under the cap keeps the next commands from measuring again.
        let goal = if total > self.cap.0 { self.cap.0 / 4 * 3 } else { total };
        for ((size, _), path) in entries {
            if total > goal && remove(&path).is_ok() {
                total -= size;
            }
        }
        fs::write(usage, format!("{total}\n"))
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        // Whatever fails here is left to the next command.
        remove(&self.scratch).ok();
        self.tidy().ok();
    }
}

fn children(dir: &Path) -> Vec<PathBuf> {
    fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// The size of everything at `path`, and its latest modification time.
fn measure(path: &Path) -> (u64, Option<SystemTime>) {
    let entries = WalkDir::new(path).into_iter().flatten();
    let files = entries.filter_map(|entry| fs::symlink_metadata(entry.path()).ok()).filter(fs::Metadata::is_file);
    files.fold((0, None), |(size, latest), file| (size + file.len(), latest.max(file.modified().ok())))
}

pub(super) fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
