//! Moving newly generated files into place.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::model::{IoContext, Result};
use crate::store::files;

/// Keeps other commands from changing `dir` until it is dropped.
fn lock(dir: &Path) -> io::Result<File> {
    let file = if cfg!(unix) { File::open(dir)? } else { File::create(dir.join(".lock"))? };
    file.lock()?;
    Ok(file)
}

/// Moves each staged file to its place in `dir`, removes the `stale` ones, then does `finish`, all under a lock.
///
/// Every file first reaches the folder's own file system, so a full disk stops this before anything is replaced.
pub fn install(
    dir: &Path,
    moves: &[(PathBuf, PathBuf)],
    stale: &[PathBuf],
    finish: impl FnOnce() -> Result<()>,
) -> Result<()> {
    fs::create_dir_all(dir).writing(dir)?;
    let _held = lock(dir).writing(dir)?;
    let incoming = dir.join(".incoming");
    fs::remove_dir_all(&incoming).ok();
    fs::create_dir(&incoming).writing(dir)?;
    let landing = |index: usize| incoming.join(index.to_string());
    let arrive = |(index, (staged, place)): (usize, &(PathBuf, PathBuf))| {
        place.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::rename(staged, landing(index)).or_else(|_| fs::copy(staged, landing(index)).map(drop))
    };
    let outcome = moves.iter().enumerate().try_for_each(arrive).and_then(|()| {
        moves.iter().enumerate().try_for_each(|(index, (_, place))| fs::rename(landing(index), place))?;
        stale.iter().try_for_each(|path| files::remove_if_present(path).map(drop))
    });
    fs::remove_dir_all(&incoming).ok();
    outcome.writing(dir)?;
    finish()
}
