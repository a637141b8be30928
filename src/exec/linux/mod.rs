//! Linux: spawning by `vfork`, measuring through `/proc`, and a sandbox of Landlock and seccomp.

mod access;
mod filter;
mod footprint;
mod spawn;
mod tree;

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

pub use spawn::Spawner;
pub use tree::{Tree, is_asleep_below};

use super::unix::checked;
use super::{Gap, Job, Protection, absolute};

pub const HOW_LIMITS_WORK: [&str; 4] = [
    "all threads and child processes",
    "resident, checked while running",
    "stdout, stderr and files",
    "counted, and killed with their case",
];
pub const ADOPTS_ORPHANS: bool = true;
/// Also waits for children that were made to send no signal when they end.
pub const WAIT_FOR_ANY_KIND: i32 = libc::__WALL;
/// Up to this size, copying an input is cheaper than a set of access rules of its own.
const SMALL_INPUT: u64 = 64 << 10;

fn page_size() -> u64 {
    // SAFETY: this only reads a setting.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}

/// This works even after an upgrade has replaced the binary.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn widen_pipe(pipe: BorrowedFd<'_>, size: usize) {
    // SAFETY: the descriptor is open. A refusal costs only speed.
    unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, size as libc::c_int) };
}

/// A file in memory that nobody can change.
pub fn stdin_holding(bytes: &[u8]) -> io::Result<File> {
    // SAFETY: the name is a C string, and the new descriptor is ours.
    let file = unsafe {
        File::from_raw_fd(checked(libc::memfd_create(c"input".as_ptr(), libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING))?)
    };
    file.write_all_at(bytes, 0)?;
    let seals = libc::F_SEAL_WRITE | libc::F_SEAL_GROW | libc::F_SEAL_SHRINK | libc::F_SEAL_SEAL;
    // SAFETY: the descriptor is open.
    checked(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_ADD_SEALS, seals) })?;
    Ok(file)
}

/// Opens an input so that the program can also open it again as `/dev/stdin`.
pub fn stdin_from(path: &Path, job: &mut Job) -> io::Result<File> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if metadata.is_file() && metadata.len() <= SMALL_INPUT {
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        file.take(u64::MAX).read_to_end(&mut bytes)?;
        return stdin_holding(&bytes);
    }
    job.readable.push(absolute(path));
    Ok(file)
}

pub fn sandbox_parts() -> Vec<Protection> {
    let (landlock, seccomp) = (access::version(), filter::is_available());
    let part = |name, works, how, effect, remedy| Protection {
        name,
        status: if works { Ok(how) } else { Err(Gap { effect, remedy }) },
        part_of_sandbox: true,
    };
    let get_seccomp = "use an x86-64 or ARM64 kernel built with CONFIG_SECCOMP_FILTER";
    let files = if landlock == 0 {
        "this kernel has no Landlock, so programs can read and change your files"
    } else {
        "this kernel's Landlock is old, so programs can empty the files that they may read"
    };
    vec![
        part(
            "files",
            landlock >= access::GOVERNS_TRUNCATION,
            "Landlock",
            files,
            "use Linux 6.2 or newer with `landlock` in its `lsm=` list; in a container, allow the Landlock system calls",
        ),
        part(
            "network",
            seccomp,
            "seccomp",
            "seccomp is not available, so programs can use the network and change files' permissions",
            get_seccomp,
        ),
        part(
            "signals",
            seccomp || landlock >= access::GOVERNS_SIGNALS,
            if landlock >= access::GOVERNS_SIGNALS { "Landlock" } else { "seccomp" },
            "programs can send signals to your other processes",
            get_seccomp,
        ),
    ]
}
