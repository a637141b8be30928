//! Watches a running program, stops it at a limit, and clears away every process that it started.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use super::signals;
use crate::exec::meter::{Meter, TICK};
use crate::exec::{Job, folder, os};
use crate::model::{Ending, Execution, Stop};

/// How long killed processes get to disappear.
const KILL_TIMEOUT: Duration = Duration::from_secs(30);
const MAXRSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

struct Supervisor<'a> {
    leader: i32,
    tree: &'a mut os::Tree,
    meter: Meter<'a>,
    /// The time of the processes that have ended.
    ended_cpu: Duration,
    leader_status: Option<ExitStatus>,
}

impl Supervisor<'_> {
    /// Waits for the children that have ended, and says whether any are left.
    fn reap(&mut self) -> bool {
        loop {
            // SAFETY: all zeros is a valid `rusage`, and both pointers are valid for the call.
            let (mut status, mut usage): (i32, libc::rusage) = (0, unsafe { mem::zeroed() });
            let pid = unsafe { libc::wait4(-1, &mut status, libc::WNOHANG | os::WAIT_FOR_ANY_KIND, &mut usage) };
            if pid <= 0 {
                return pid == 0;
            }
            if libc::WIFSTOPPED(status) {
                continue;
            }
            for time in [usage.ru_utime, usage.ru_stime] {
                self.ended_cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
            self.meter.record(self.ended_cpu, usage.ru_maxrss as u64 * MAXRSS_UNIT);
            if pid == self.leader {
                self.leader_status.get_or_insert(ExitStatus::from_raw(status));
            }
        }
    }

    /// Returns when the first process ends, or with the reason to stop it.
    fn wait(&mut self) -> Option<Stop> {
        let mut next_tick = Instant::now() + TICK;
        loop {
            let hung_up = signals::wait_for_child_or_hang_up(next_tick.saturating_duration_since(Instant::now()));
            self.reap();
            if self.leader_status.is_some() {
                return None;
            }
            if hung_up {
                return Some(Stop::Wall);
            }
            if Instant::now() >= next_tick {
                if let Some(stop) = self.meter.exceeded_limit(self.tree, self.ended_cpu) {
                    return Some(stop);
                }
                next_tick = Instant::now() + TICK;
            }
        }
    }

    fn kill_all(&mut self) -> io::Result<()> {
        let mut tree = mem::take(self.tree);
        let outcome = kill_and_reap(self.leader, &mut tree, || self.reap());
        *self.tree = tree;
        outcome
    }
}

/// Kills the group of `leader` and every other descendant, until `reap` says that none is left.
fn kill_and_reap(leader: i32, tree: &mut os::Tree, mut reap: impl FnMut() -> bool) -> io::Result<()> {
    let began = Instant::now();
    signals::kill_group(leader);
    while reap() {
        tree.kill_descendants();
        if began.elapsed() > KILL_TIMEOUT {
            return Err(io::Error::other("one of its processes cannot be killed"));
        }
        thread::sleep((began.elapsed() / 8).min(TICK));
    }
    Ok(())
}

/// The same, for processes whose figures are not wanted.
#[cfg(target_os = "linux")]
pub fn kill_all(leader: i32, tree: &mut os::Tree) -> io::Result<()> {
    // SAFETY: a null status is allowed.
    let wait = || unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG | os::WAIT_FOR_ANY_KIND) };
    kill_and_reap(leader, tree, || std::iter::repeat_with(wait).find(|pid| *pid <= 0) == Some(0))
}

/// Follows the program whose first process is `leader` until none of its processes is left.
pub fn until_exit(job: &Job, leader: i32, started: Instant, tree: &mut os::Tree) -> io::Result<Execution> {
    tree.follow(leader);
    let meter = Meter::new(job, started);
    let mut supervisor = Supervisor { leader, tree, meter, ended_cpu: Duration::ZERO, leader_status: None };
    let stop = supervisor.wait();
    let wall = started.elapsed();
    // Where orphans are not handed to the launcher, having no children proves nothing.
    if stop.is_some() || supervisor.reap() || !os::ADOPTS_ORPHANS {
        supervisor.kill_all()?;
    }
    let status = supervisor.leader_status.ok_or_else(|| io::Error::other("its exit status was lost"))?;
    Ok(supervisor.meter.finish(ending(job, stop, status, wall), wall))
}

pub fn ending(job: &Job, stop: Option<Stop>, status: ExitStatus, wall: Duration) -> Ending {
    match (stop, status.signal()) {
        (Some(stop), _) => Ending::Stopped(stop),
        (_, Some(libc::SIGXFSZ)) => Ending::Stopped(Stop::Files),
        _ if (!status.success() || wall > TICK / 4) && folder::has_truncated_file(job) => Ending::Stopped(Stop::Files),
        (_, Some(signal)) => Ending::Signalled(signals::name(signal)),
        (_, None) => Ending::Exited(libc::WEXITSTATUS(status.into_raw())),
    }
}
