//! What an interaction asks of the kernel: how long its threads waited, how much they wrote, and to keep them on one core.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use parking_lot::Mutex;
use rustix::process::Pid;
use rustix::thread::{CpuSet, gettid, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::tree;
use crate::exec::backend::Runner;

/// The cores that this process's interactions are kept on.
static TAKEN: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

#[derive(Clone, Copy)]
pub struct Thread(i32);

impl Thread {
    pub fn current() -> Thread {
        Thread(gettid().as_raw_pid())
    }

    /// Those of the program that `runner` is running.
    pub fn all_of(runner: &Runner) -> Vec<Thread> {
        tree::threads_below(runner.launcher).into_iter().map(Thread).collect()
    }

    pub fn time_queued(self) -> Duration {
        tree::longest_queued(fs::read_to_string(format!("/proc/{0}/task/{0}/schedstat", self.0)))
    }
}

/// By the launcher and all the programs that it has waited for.
pub fn bytes_written(runner: &Runner) -> Option<u64> {
    let counts = fs::read_to_string(format!("/proc/{}/io", runner.launcher)).ok()?;
    counts.lines().find_map(|line| line.strip_prefix("wchar: "))?.parse().ok()
}

/// A core that is given back when this is dropped.
pub struct Core(usize);

impl Core {
    /// Moves `threads` to a core that no other interaction has, if there is one.
    pub fn take_for(threads: &[Thread]) -> Option<Core> {
        let (allowed, mut taken) = (sched_getaffinity(None).ok()?, TAKEN.lock());
        let mut cores = [sched_getcpu()].into_iter().chain(0..CpuSet::MAX_CPU);
        let core = cores.find(|&core| core < CpuSet::MAX_CPU && allowed.is_set(core) && taken.insert(core))?;
        let mut only = CpuSet::new();
        only.set(core);
        for pid in threads.iter().filter_map(|thread| Pid::from_raw(thread.0)) {
            // A thread may have ended, and a refusal costs only speed.
            sched_setaffinity(Some(pid), &only).ok();
        }
        Some(Core(core))
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        TAKEN.lock().remove(&self.0);
    }
}
