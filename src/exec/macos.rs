//! macOS: a process group for each program, `wait4` for its figures, and polling for its limits.

use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{io, mem, ptr};

use libc::{c_int, c_void};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::RecvFlags;

use super::job::MAX_PROCESSES;
use super::meter::{Probe, Sample};
pub use super::unconfined::{file_holding, sandbox_parts, stdin_from};
use super::unix::{Limits, signals};
use super::{Job, Settings};
use crate::model::Bytes;

pub const HOW_LIMITS_WORK: [&str; 4] = [
    "the program's process group",
    "resident, checked while running; the stack is capped near 64 MiB",
    "stdout, stderr and files",
    "counted and killed by process group, which `setsid` leaves",
];
pub const ADOPTS_ORPHANS: bool = false;
pub const WAIT_FOR_ANY_KIND: i32 = 0;
/// There is no flag for close-on-exec here, so `spawn` sets it.
pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::empty();

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// Pipes grow by themselves here.
pub fn widen_pipe(_pipe: BorrowedFd<'_>, _size: usize) {}

pub struct Spawner;

impl Spawner {
    pub fn new(wait_for_settings: impl FnOnce() -> io::Result<Settings>) -> io::Result<Spawner> {
        wait_for_settings()?;
        // Descriptors cannot be made close-on-exec atomically here, so the harness's other threads may have leaked
        // some, such as a pipe whose end a program waits for.
        for fd in 3..1024 {
            // SAFETY: no descriptor above 2 is in use yet.
            unsafe { libc::close(fd) };
        }
        Ok(Spawner)
    }

    /// Returns the id of the new process, which leads a group, and when it started.
    pub fn spawn(&mut self, job: &Job, stdio: &[OwnedFd; 3]) -> io::Result<(i32, Instant)> {
        for fd in stdio {
            fcntl_setfd(fd, FdFlags::CLOEXEC)?;
        }
        let mut command = Command::new(&job.command[0]);
        command.args(&job.command[1..]).env_clear().envs(job.env.iter().cloned()).current_dir(&job.cwd);
        command.stdin(stdio[0].try_clone()?).stdout(stdio[1].try_clone()?).stderr(stdio[2].try_clone()?);
        let limits = Limits::of(job);
        // SAFETY: the closure makes only system calls, and all zeros is the empty set of signals.
        unsafe {
            command.process_group(0).pre_exec(move || {
                libc::sigprocmask(libc::SIG_SETMASK, &mem::zeroed(), ptr::null_mut());
                limits.apply()
            });
        }
        let started = Instant::now();
        Ok((command.spawn()?.id() as i32, started))
    }
}

/// The processes that `list` gives for `id`.
fn listed(list: unsafe extern "C" fn(libc::pid_t, *mut c_void, c_int) -> c_int, id: i32) -> Vec<i32> {
    let mut pids = vec![0; 2 * MAX_PROCESSES];
    // SAFETY: the buffer has the size that is passed.
    unsafe { list(id, pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as c_int) };
    pids.retain(|&pid| pid > 0);
    pids
}

fn task(pid: i32) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as c_int;
    // SAFETY: all zeros is valid for the structure, which has the size that is passed.
    unsafe {
        let mut info = mem::zeroed::<libc::proc_taskinfo>();
        (libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut info).cast(), size) == size).then_some(info)
    }
}

/// Task times are in the processor's own ticks, which are not nanoseconds on Apple silicon.
fn from_ticks(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(ratio: *mut [u32; 2]) -> c_int;
    }
    let mut ratio = [1, 1];
    // SAFETY: the call writes a numerator and a denominator.
    unsafe { mach_timebase_info(&mut ratio) };
    Duration::from_nanos(ticks * u64::from(ratio[0]) / u64::from(ratio[1]))
}

/// The process group of the program that this launcher is running.
#[derive(Default)]
pub struct Tree {
    group: i32,
    /// The last figure for every process ever seen.
    ticks: std::collections::BTreeMap<i32, u64>,
}

impl Tree {
    pub fn follow(&mut self, leader: i32) {
        *self = Tree { group: leader, ..Tree::default() };
    }

    /// Only the first process can be found once it has left the group.
    pub fn kill_descendants(&mut self) {
        for pid in listed(libc::proc_listchildpids, std::process::id() as i32) {
            // It is a child that has not been waited for, so its id is not yet free.
            signals::kill(pid);
        }
    }
}

impl Probe for Tree {
    fn sample(&mut self, _ended_cpu: Duration, _memory_cap: Bytes) -> Sample {
        let mut sample = Sample::default();
        for pid in listed(libc::proc_listpgrppids, self.group) {
            let Some(task) = task(pid) else { continue };
            self.ticks.insert(pid, task.pti_total_user + task.pti_total_system);
            // Shared pages cannot be told apart cheaply, so the largest process stands for all.
            sample.memory = sample.memory.max(task.pti_resident_size);
            sample.processes += 1;
            sample.threads += task.pti_threadnum as usize;
        }
        Sample { cpu: from_ticks(self.ticks.values().sum()), ..sample }
    }
}

/// Whether `launcher` runs a program, and none of its threads is running.
pub fn is_asleep_below(launcher: i32) -> bool {
    let leaders = listed(libc::proc_listchildpids, launcher).into_iter();
    let tasks: Vec<_> = leaders.flat_map(|group| listed(libc::proc_listpgrppids, group)).filter_map(task).collect();
    !tasks.is_empty() && tasks.iter().all(|task| task.pti_numrunning == 0)
}
