//! Watches a running program, stops it at a limit, and clears away every process that it started.

use std::time::{Duration, Instant};
use std::{io, mem, thread};

use super::signals;
use crate::exec::meter::{Meter, TICK};
use crate::exec::{Job, folder, os};
use crate::model::{Ending, Execution, Stop};

/// How long killed processes get to disappear.
const KILL_PATIENCE: Duration = Duration::from_secs(30);
const MAXRSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// What is known from the processes that have ended.
#[derive(Default)]
struct Reaped {
    cpu: Duration,
    memory: u64,
    leader_status: Option<i32>,
}

impl Reaped {
    /// Collects the children that have ended, and says whether any are left.
    fn collect(&mut self, leader: i32) -> bool {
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
                self.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
            self.memory = self.memory.max(usage.ru_maxrss as u64 * MAXRSS_UNIT);
            if pid == leader {
                self.leader_status.get_or_insert(status);
            }
        }
    }
}

struct Watch<'a> {
    leader: i32,
    tree: &'a mut os::Tree,
    reaped: Reaped,
    meter: Meter<'a>,
}

impl Watch<'_> {
    /// Returns when the first process ends, or with the reason to stop it, and says whether children are left.
    fn wait(&mut self) -> (Option<Stop>, bool) {
        let mut next_tick = Instant::now() + TICK;
        loop {
            let hung_up = signals::wait_for_child_or_hang_up(next_tick.saturating_duration_since(Instant::now()));
            let has_children = self.reaped.collect(self.leader);
            if self.reaped.leader_status.is_some() {
                return (None, has_children);
            }
            if hung_up {
                return (Some(Stop::Wall), true);
            }
            if Instant::now() >= next_tick {
                self.meter.note(self.reaped.cpu, self.reaped.memory);
                if let Some(stop) = self.meter.broken_limit(self.tree, self.reaped.cpu) {
                    return (Some(stop), true);
                }
                next_tick = Instant::now() + TICK;
            }
        }
    }

    fn kill_all(&mut self) -> io::Result<()> {
        let began = Instant::now();
        // SAFETY: the group is the one that this launcher made for the program.
        unsafe { libc::kill(-self.leader, libc::SIGKILL) };
        while self.reaped.collect(self.leader) {
            self.tree.kill_strays();
            if began.elapsed() > KILL_PATIENCE {
                return Err(io::Error::other("one of its processes cannot be killed"));
            }
            thread::sleep((began.elapsed() / 8).min(TICK));
        }
        Ok(())
    }
}

/// Follows the program whose first process is `leader` until none of its processes is left.
pub fn to_the_end(job: &Job, leader: i32, started: Instant, tree: &mut os::Tree) -> io::Result<Execution> {
    tree.follow(leader);
    let mut watch = Watch { leader, tree, reaped: Reaped::default(), meter: Meter::new(job, started) };
    let (stop, has_children) = watch.wait();
    let wall = started.elapsed();
    // Where orphans are not handed to the launcher, having no children proves nothing.
    if has_children || !os::ADOPTS_ORPHANS {
        watch.kill_all()?;
    }
    let status = watch.reaped.leader_status.ok_or_else(|| io::Error::other("its exit status was lost"))?;
    let signal = libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status));
    let ending = match (stop, signal) {
        (Some(stop), _) => Ending::Stopped(stop),
        (_, Some(libc::SIGXFSZ)) => Ending::Stopped(Stop::Files),
        _ if (status != 0 || wall > TICK / 4) && folder::holds_cut_file(job) => Ending::Stopped(Stop::Files),
        (_, Some(signal)) => Ending::Signalled(signals::name(signal)),
        (_, None) => Ending::Exited(libc::WEXITSTATUS(status)),
    };
    watch.meter.note(watch.reaped.cpu, watch.reaped.memory);
    Ok(watch.meter.finish(ending, wall))
}
