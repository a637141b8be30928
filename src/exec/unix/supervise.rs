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

/// What is known from the processes that have ended.
#[derive(Default)]
struct Reaped {
    cpu: Duration,
    memory: u64,
    leader_status: Option<ExitStatus>,
    /// Whether the last collection left any children running.
    has_children: bool,
}

impl Reaped {
    /// Collects the children that have ended.
    fn collect(&mut self, leader: i32) {
        loop {
            // SAFETY: all zeros is a valid `rusage`, and both pointers are valid for the call.
            let (mut status, mut usage): (i32, libc::rusage) = (0, unsafe { mem::zeroed() });
            let pid = unsafe { libc::wait4(-1, &mut status, libc::WNOHANG | os::WAIT_FOR_ANY_KIND, &mut usage) };
            if pid <= 0 {
                self.has_children = pid == 0;
                return;
            }
            if libc::WIFSTOPPED(status) {
                continue;
            }
            for time in [usage.ru_utime, usage.ru_stime] {
                self.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
            self.memory = self.memory.max(usage.ru_maxrss as u64 * MAXRSS_UNIT);
            if pid == leader {
                self.leader_status.get_or_insert(ExitStatus::from_raw(status));
            }
        }
    }
}

struct Supervisor<'a> {
    leader: i32,
    tree: &'a mut os::Tree,
    reaped: Reaped,
    meter: Meter<'a>,
}

impl Supervisor<'_> {
    /// Returns when the first process ends, or with the reason to stop it.
    fn wait(&mut self) -> Option<Stop> {
        let mut next_tick = Instant::now() + TICK;
        loop {
            let hung_up = signals::wait_for_child_or_hang_up(next_tick.saturating_duration_since(Instant::now()));
            self.reaped.collect(self.leader);
            if self.reaped.leader_status.is_some() {
                return None;
            }
            if hung_up {
                return Some(Stop::Wall);
            }
            if Instant::now() >= next_tick {
                self.meter.record(self.reaped.cpu, self.reaped.memory);
                if let Some(stop) = self.meter.exceeded_limit(self.tree, self.reaped.cpu) {
                    return Some(stop);
                }
                next_tick = Instant::now() + TICK;
            }
        }
    }

    fn kill_all(&mut self) -> io::Result<()> {
        let began = Instant::now();
        signals::kill_group(self.leader);
        loop {
            self.reaped.collect(self.leader);
            if !self.reaped.has_children {
                return Ok(());
            }
            self.tree.kill_descendants();
            if began.elapsed() > KILL_TIMEOUT {
                return Err(io::Error::other("one of its processes cannot be killed"));
            }
            thread::sleep((began.elapsed() / 8).min(TICK));
        }
    }
}

/// Follows the program whose first process is `leader` until none of its processes is left.
pub fn until_exit(job: &Job, leader: i32, started: Instant, tree: &mut os::Tree) -> io::Result<Execution> {
    tree.follow(leader);
    let mut supervisor = Supervisor { leader, tree, reaped: Reaped::default(), meter: Meter::new(job, started) };
    let stop = supervisor.wait();
    let wall = started.elapsed();
    // Where orphans are not handed to the launcher, having no children proves nothing.
    if stop.is_some() || supervisor.reaped.has_children || !os::ADOPTS_ORPHANS {
        supervisor.kill_all()?;
    }
    let status = supervisor.reaped.leader_status.ok_or_else(|| io::Error::other("its exit status was lost"))?;
    let ending = match (stop, status.signal()) {
        (Some(stop), _) => Ending::Stopped(stop),
        (_, Some(libc::SIGXFSZ)) => Ending::Stopped(Stop::Files),
        _ if (!status.success() || wall > TICK / 4) && folder::has_truncated_file(job) => Ending::Stopped(Stop::Files),
        (_, Some(signal)) => Ending::Signalled(signals::name(signal)),
        (_, None) => Ending::Exited(libc::WEXITSTATUS(status.into_raw())),
    };
    supervisor.meter.record(supervisor.reaped.cpu, supervisor.reaped.memory);
    Ok(supervisor.meter.finish(ending, wall))
}
