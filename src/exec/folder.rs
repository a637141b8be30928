//! Emptying and measuring the folders that programs write to.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::job::Job;

/// The most files and folders that a program may add.
const MAX_ENTRIES: usize = 10_000;

/// Everything below `root`. Links are not followed, and a folder that cannot be read is skipped.
fn below(root: &Path) -> impl Iterator<Item = DirEntry> {
    WalkDir::new(root).min_depth(1).into_iter().flatten()
}

/// Zero for what has vanished meanwhile.
fn size(entry: DirEntry) -> u64 {
    entry.metadata().map_or(0, |metadata| metadata.len())
}

/// Leaves `dir` an empty folder.
pub fn empty(dir: &Path) -> io::Result<()> {
    // Where it can, it stays the same folder, so that rules and fork servers that hold it stay good.
    if fs::read_dir(dir).is_ok_and(|mut entries| entries.all(|it| it.and_then(|it| fs::remove_file(it.path())).is_ok()))
    {
        return Ok(());
    }
    if fs::remove_dir_all(dir).is_err() {
        // A program can make a folder that its owner may not enter.
        let mut pending = vec![dir.to_owned()];
        while let Some(dir) = pending.pop() {
            add_permissions(&dir, 0o700)?;
            let folders = fs::read_dir(dir)?.flatten().filter(|entry| entry.file_type().is_ok_and(|it| it.is_dir()));
            pending.extend(folders.map(|entry| entry.path()));
        }
        fs::remove_dir_all(dir)?;
    }
    fs::create_dir(dir)
}

#[cfg(unix)]
fn add_permissions(path: &Path, bits: u32) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs::metadata(path)?.permissions().mode();
    if mode & bits == bits { Ok(()) } else { fs::set_permissions(path, fs::Permissions::from_mode(mode | bits)) }
}

#[cfg(windows)]
fn add_permissions(_path: &Path, _bits: u32) -> io::Result<()> {
    Ok(())
}

/// Does what a linker or a build script could not: the sandbox ignores `chmod`, having no way to confine it.
pub fn mark_programs_executable(job: &Job) -> io::Result<()> {
    for file in job.writable_paths().flat_map(below).filter(|entry| entry.file_type().is_file()) {
        let mut start = [0; 4];
        let is_read = File::open(file.path()).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        if is_read && (&start == b"\x7fELF" || start.starts_with(b"#!")) {
            add_permissions(file.path(), 0o100)?;
        }
    }
    Ok(())
}

/// Watches how much a job's folders grow.
#[derive(Default)]
pub struct Growth {
    /// The bytes and the entries at the first measurement, which include whatever the harness put there.
    start: Option<(u64, usize)>,
}

impl Growth {
    /// Measures again. `unnamed` is the size of files that are deleted but still open.
    pub fn is_excessive(&mut self, job: &Job, unnamed: u64) -> bool {
        let mut sizes = job.writable_paths().flat_map(below).map(size);
        let Some((bytes, entries)) = self.start else {
            self.start = Some(sizes.fold((unnamed, 0), |(sum, count), size| (sum.saturating_add(size), count + 1)));
            return false;
        };
        let total = sizes.by_ref().take(entries + MAX_ENTRIES).fold(unnamed, u64::saturating_add);
        sizes.next().is_some() || total > bytes.saturating_add(job.file_cap().0.saturating_mul(2))
    }
}

/// Whether a file in the working folder was cut off at the cap. Python and Java carry on after that.
#[cfg(unix)]
pub fn has_truncated_file(job: &Job) -> bool {
    below(job.cwd.as_ref()).any(|entry| size(entry) == job.file_cap().0.saturating_add(1))
}
