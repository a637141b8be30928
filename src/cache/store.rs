//! The cache folder: its buckets, an engine's scratch space, and the size cap.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;
use strum::{AsRefStr, VariantNames};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{key_of, record};
use crate::files::home;
use crate::model::{Bytes, IoContext, Result};

/// Everything lives in this one subfolder, so a cache folder shared with other files is safe to clean.
const STORE: &str = "store-v1";
const SCRATCH: &str = "scratch";
/// One number a line: the measured size, then what each later command added.
const USAGE: &str = "usage";
/// The cache is measured again after this many commands have added to it.
const USAGE_LINES: usize = 200;

#[derive(Clone, Copy, Debug, AsRefStr, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Bucket {
    /// Sealed folders of build products.
    Builds,
    /// One file per problem, of hashes and results. The folder keeps the name that the first release cleans.
    #[strum(serialize = "ledgers")]
    Results,
    /// Whole outputs of failed cases.
    Outputs,
    /// Folders that their users manage: unpacked packages, compilers' own caches.
    Folders,
    Records,
}

/// An open cache, with a scratch folder of its own. Entries may be used only under a [`Lease`].
pub struct Cache {
    root: PathBuf,
    /// Tells other processes that the scratch folder is in use. Declared first, since Windows keeps an open file.
    _owner: File,
    scratch: TempDir,
    cap: Bytes,
    added: Arc<AtomicU64>,
}

/// A shared lock on the cache. Entries are removed only under the exclusive one, when the last lease ends.
pub struct Lease {
    root: PathBuf,
    lock: File,
    cap: Bytes,
    added: Arc<AtomicU64>,
}

fn open_lock(dir: &Path) -> io::Result<File> {
    OpenOptions::new().create(true).append(true).read(true).open(dir.join("lock"))
}

fn shared_lock(root: &Path) -> Result<File> {
    open_lock(root).and_then(|lock| lock.lock_shared().map(|()| lock)).writing(root)
}

/// Scratch folders that killed commands left behind. Ask only under the exclusive lock.
fn orphans(root: &Path) -> Vec<PathBuf> {
    let is_in_use = |dir: &Path| open_lock(dir).is_ok_and(|lock| lock.try_lock().is_err());
    children(&root.join(SCRATCH)).into_iter().filter(|dir| !is_in_use(dir)).collect()
}

impl Cache {
    pub fn open(dir: &Path, cap: Bytes) -> Result<Cache> {
        let root = dir.join(STORE);
        fs::create_dir_all(root.join(SCRATCH))
            .writing(&root)
            .map_err(|error| error.help("set JUDGE_CACHE_DIR to a folder that you may write to"))?;
        // Until it has an owner, the scratch folder looks like an orphan.
        let _lock = shared_lock(&root)?;
        let scratch = tempfile::Builder::new().prefix("").tempdir_in(root.join(SCRATCH)).writing(&root)?;
        let owner = open_lock(scratch.path()).writing(&root)?;
        owner.lock().writing(&root)?;
        Ok(Cache { root, _owner: owner, scratch, cap, added: Arc::default() })
    }

    pub fn lease(&self) -> Result<Lease> {
        Ok(Lease { root: self.root.clone(), lock: shared_lock(&self.root)?, cap: self.cap, added: self.added.clone() })
    }

    /// A private folder that goes with this value.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// A new folder that goes when it is dropped.
    pub fn temp_dir(&self) -> Result<TempDir> {
        tempfile::Builder::new().prefix("t").tempdir_in(self.scratch()).writing(self.scratch())
    }

    /// Fails when the disk is full, or a program's `messages` say that it was, so that no program is blamed for it.
    pub fn check_room(&self, messages: &str) -> Result<()> {
        if messages.contains("No space left on device") {
            return Err(io::ErrorKind::StorageFull.into()).writing(&self.root);
        }
        tempfile::tempfile_in(self.scratch()).and_then(|mut file| file.write_all(&[0; 1 << 16])).writing(&self.root)
    }

    pub(super) fn holds(&self, path: &Path) -> bool {
        // A program may name it with its links resolved.
        path.iter().any(|part| part == STORE)
    }

    pub fn path(&self, bucket: Bucket, key: &str) -> PathBuf {
        self.root.join(bucket.as_ref()).join(key)
    }

    /// A lasting folder for whatever belongs to the package at `package`. It is not created.
    pub fn folder_for(&self, package: &Path) -> PathBuf {
        self.path(Bucket::Folders, &key_of(&("package", package.as_os_str())))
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
        let lock = open_lock(&root).writing(&root)?;
        if lock.try_lock().is_err() {
            waiting();
            lock.lock().writing(&root)?;
        }
        let size = measure(&root).0;
        let contents = Bucket::VARIANTS.iter().chain(&[USAGE]).map(|name| root.join(name));
        for path in contents.chain(orphans(&root)) {
            remove(&path).writing(&path)?;
        }
        Ok(Bytes(size))
    }
}

impl Lease {
    /// Removes what killed commands left behind, and the least recently used entries past the cap.
    fn tidy(&self) -> io::Result<()> {
        let usage = self.root.join(USAGE);
        let added = self.added.swap(0, Ordering::Relaxed);
        if added > 0 {
            OpenOptions::new().create(true).append(true).open(&usage)?.write_all(format!("{added}\n").as_bytes())?;
        }
        self.lock.unlock()?;
        self.lock.try_lock()?;
        for orphan in orphans(&self.root) {
            remove(&orphan).ok();
        }
        let log = String::from_utf8_lossy(&fs::read(&usage)?).into_owned();
        let estimate = log.lines().try_fold(0u64, |sum, line| sum.checked_add(line.parse().ok()?));
        if estimate.is_some_and(|size| size <= self.cap.0) && log.lines().count() < USAGE_LINES {
            return Ok(());
        }
        let paths = Bucket::VARIANTS.iter().flat_map(|bucket| children(&self.root.join(bucket)));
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

impl Drop for Lease {
    fn drop(&mut self) {
        // Whatever fails here is left to the next command.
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

fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
