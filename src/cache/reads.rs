//! The files outside the cache that a build read, sealed with it so that a change to one is noticed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Cache, Stamp, hash, record};
use crate::model::Result;

const RECORD: &str = ".reads";

#[derive(Serialize, Deserialize)]
struct Reads {
    /// A file that could not be found has no stamp.
    files: Vec<(String, Option<Stamp>)>,
    /// Set when a file may have changed during the build that started then. Such a build serves one request.
    doubted: Option<SystemTime>,
}

impl Cache {
    /// Records in `dir` that the build which `started` then read `paths`. Their folders are recorded too, since a new
    /// file there may take the place of one that was read, or of one that was looked for in vain.
    pub fn seal_reads(&self, dir: &Path, paths: &[PathBuf], started: SystemTime) -> Result<()> {
        let outside = paths.iter().filter(|path| path.is_absolute() && !self.holds(path));
        let names: BTreeSet<&str> = outside
            .flat_map(|path| path.ancestors().take(1 + usize::from(!path.is_dir())))
            .filter_map(Path::to_str)
            .collect();
        if names.is_empty() {
            return Ok(());
        }
        let files = Vec::from_iter(names.into_iter().map(|name| (name.to_owned(), Stamp::of(name.as_ref()).ok())));
        let is_sure = files.iter().filter_map(|(_, stamp)| *stamp).all(|stamp| stamp.is_before(started));
        record::write(&dir.join(RECORD), &Reads { files, doubted: (!is_sure).then_some(started) })?;
        Ok(())
    }
}

/// Whether the files that the build in `dir` read are still as they were.
pub(super) fn are_unchanged(dir: &Path) -> bool {
    let path = dir.join(RECORD);
    let Some(Reads { files, doubted }) = record::read(&path) else { return !path.exists() };
    doubted.is_none() && files.iter().all(|(name, stamp)| Stamp::of(name.as_ref()).ok() == *stamp)
}

/// Tells apart two builds of one key that read different files.
pub fn key_of_reads(dir: &Path) -> String {
    hash(&fs::read(dir.join(RECORD)).unwrap_or_default())
}
