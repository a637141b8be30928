//! Emptying and measuring the folders that programs write to.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

use super::job::Job;

/// The most files and folders that a program may add.
const MAX_ENTRIES: u64 = 10_000;

/// Calls `visit` on everything below `root` until it returns false. Links are not followed, and what vanishes
/// meanwhile is skipped.
fn visit_below(root: &Path, mut visit: impl FnMut(&Path, &Metadata) -> bool) {
    let mut pending = vec![root.to_owned()];
    while let Some(dir) = pending.pop() {
        for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
            let (path, Ok(metadata)) = (entry.path(), entry.metadata()) else { continue };
            if !visit(&path, &metadata) {
                return;
            }
            if metadata.is_dir() {
                pending.push(path);
            }
        }
    }
}

/// Leaves `dir` an empty folder.
pub fn empty(dir: &Path) -> io::Result<()> {
    if fs::read_dir(dir).is_ok_and(|mut entries| entries.next().is_none()) {
        return Ok(());
    }
    if fs::remove_dir_all(dir).is_err() {
        // A program can make a folder that its owner may not enter.
        add_permissions(dir, 0o700)?;
        visit_below(dir, |path, metadata| !metadata.is_dir() || add_permissions(path, 0o700).is_ok());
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
    let is_program = |path: &Path| {
        let mut start = [0; 4];
        fs::File::open(path).and_then(|mut file| io::Read::read_exact(&mut file, &mut start)).is_ok()
            && (&start == b"\x7fELF" || start.starts_with(b"#!"))
    };
    let mut result = Ok(());
    for root in job.writable_paths() {
        visit_below(root, |path, metadata| {
            if metadata.is_file() && is_program(path) {
                result = add_permissions(path, 0o100);
            }
            result.is_ok()
        });
    }
    result
}

#[derive(Clone, Copy, Default)]
struct Usage {
    bytes: u64,
    entries: u64,
}

/// Watches how much a job's folders grow.
#[derive(Default)]
pub struct Growth {
    /// The first measurement, which includes whatever the harness put there.
    start: Option<Usage>,
}

impl Growth {
    /// Measures again. `unnamed` is the size of files that are deleted but still open.
    pub fn is_excessive(&mut self, job: &Job, unnamed: u64) -> bool {
        let max = self.start.map(|start| Usage {
            bytes: start.bytes.saturating_add(job.file_cap().0.saturating_mul(2)),
            entries: start.entries + MAX_ENTRIES,
        });
        let fits = |now: Usage| max.is_none_or(|max| now.bytes <= max.bytes && now.entries <= max.entries);
        let mut now = Usage { bytes: unnamed, entries: 0 };
        for root in job.writable_paths() {
            visit_below(root, |_, metadata| {
                now = Usage { bytes: now.bytes.saturating_add(metadata.len()), entries: now.entries + 1 };
                fits(now)
            });
        }
        self.start.get_or_insert(now);
        !fits(now)
    }
}

/// Whether a file in the working folder was cut off at the cap. Python and Java carry on after that.
#[cfg(unix)]
pub fn has_truncated_file(job: &Job) -> bool {
    let mut found = false;
    visit_below(job.cwd.as_ref(), |_, metadata| {
        found = metadata.len() == job.file_cap().0.saturating_add(1);
        !found
    });
    found
}
