//! Linux: spawning by `vfork`, measuring through `/proc`, and a sandbox of Landlock and seccomp.

mod access;
mod filter;
mod footprint;
mod fork_server;
pub mod scheduler;
mod spawn;
mod tree;

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::BorrowedFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::net::RecvFlags;
pub use spawn::Spawner;
pub use tree::{Tree, is_asleep_below};

use super::{Job, Protection};

pub const HOW_LIMITS_WORK: [&str; 4] = [
    "all threads and child processes",
    "resident, checked while running",
    "stdout, stderr and files",
    "counted, and killed with their case",
];
pub const ADOPTS_ORPHANS: bool = true;
/// Also waits for children that were made to send no signal when they end.
pub const WAIT_FOR_ANY_KIND: i32 = libc::__WALL;
/// A program must inherit its streams only as descriptors 0 to 2.
pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;
/// Up to this size, copying an input is cheaper than a set of access rules of its own.
const SMALL_INPUT: u64 = 64 << 10;

/// This works even after an upgrade has replaced the binary.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn widen_pipe(pipe: BorrowedFd<'_>, size: usize) {
    // A refusal costs only speed.
    rustix::pipe::fcntl_setpipe_size(pipe, size).ok();
}

/// A file in memory that nobody can change.
pub fn file_holding(bytes: &[u8]) -> io::Result<File> {
    fill_and_seal(memory_file()?, bytes)
}

fn memory_file() -> io::Result<File> {
    Ok(memfd_create(c"input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

fn fill_and_seal(file: File, bytes: &[u8]) -> io::Result<File> {
    file.write_all_at(bytes, 0)?;
    fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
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
        return file_holding(&bytes);
    }
    job.readable.push(path.into());
    Ok(file)
}

pub fn sandbox_parts() -> Vec<Protection> {
    let get_landlock =
        "use Linux 6.2 or newer with `landlock` in its `lsm=` list; in a container, allow the Landlock system calls";
    let get_seccomp = "use an x86-64 or ARM64 kernel built with CONFIG_SECCOMP_FILTER";
    let seccomp = |gap| if filter::is_available() { Ok("seccomp") } else { Err(gap) };
    let files = match access::version() {
        0 => Err("this kernel has no Landlock, so programs can read and change your files"),
        access::GOVERNS_TRUNCATION.. => Ok("Landlock"),
        _ if filter::is_available() => Ok("Landlock and seccomp"),
        _ => Err("this kernel's Landlock is old, so programs can empty your files"),
    };
    let network = seccomp("seccomp is not available, so programs can use the network and change files' permissions");
    let signals = match access::version() {
        access::GOVERNS_SIGNALS.. => Ok("Landlock"),
        _ => seccomp("programs can send signals to your other processes"),
    };
    vec![
        Protection { name: "files", status: files, remedy: get_landlock },
        Protection { name: "network", status: network, remedy: get_seccomp },
        Protection { name: "signals", status: signals, remedy: get_seccomp },
    ]
}

/// Turns a raw system call's -1 into its error.
fn checked<T: From<i8> + PartialEq>(returned: T) -> io::Result<T> {
    if returned == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(returned) }
}
