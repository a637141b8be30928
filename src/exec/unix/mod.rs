//! The harness's side of a launcher: starts it, sends it jobs and reads their output.

mod launcher;
mod limits;
pub mod signals;
pub mod supervise;
pub mod wire;

use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

pub use launcher::serve_if_launcher;
pub use limits::Limits;
use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitOptions, waitpid};

use super::{Capture, Job, Settings, os};
use crate::model::{Cancel, Execution};

pub type Owned = OwnedFd;

/// How often a run checks whether it was cancelled.
const CANCEL_CHECK: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
const NO_WAIT: Timespec = Timespec { tv_sec: 0, tv_nsec: 0 };
/// What a new pipe holds. A program that fills one gets a larger one.
const SMALL_PIPE: usize = 64 << 10;
const LARGE_PIPE: usize = 256 << 10;
const PAGE: usize = 4 << 10;

/// Every launcher not yet waited for. A command that is done does not wait for its idle ones to exit.
static LAUNCHERS: Mutex<Vec<i32>> = Mutex::new(Vec::new());
/// Launchers that were forked ahead, and have no settings yet.
static SPARES: Mutex<Vec<(UnixStream, i32)>> = Mutex::new(Vec::new());

/// See [`crate::exec::fork_launchers`].
#[cfg(target_os = "linux")]
pub fn fork_spare() -> io::Result<()> {
    let (socket, theirs) = UnixStream::pair()?;
    let launcher = launcher::fork(theirs)?;
    SPARES.lock().push((socket, launcher));
    Ok(())
}

#[cfg(target_os = "linux")]
pub fn spare_count() -> usize {
    SPARES.lock().len()
}

fn spawn_launcher() -> io::Result<(UnixStream, i32)> {
    let (socket, theirs) = UnixStream::pair()?;
    let mut command = Command::new(os::own_executable()?);
    // In a group of its own it is spared a signal sent to the harness's, and so can clean up.
    command.arg0(launcher::NAME).process_group(0);
    command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
    Ok((socket, command.spawn()?.id() as i32))
}

/// One thread runs jobs, and others may watch and stop them. Dropping it hangs up.
pub struct Runner {
    socket: UnixStream,
    pub(super) launcher: i32,
    stopped: AtomicBool,
    buffer: Mutex<Vec<u8>>,
}

impl Runner {
    pub fn start(settings: &Settings) -> io::Result<Runner> {
        let spare = SPARES.lock().pop();
        let (socket, launcher) = spare.map_or_else(spawn_launcher, Ok)?;
        let mut launchers = LAUNCHERS.lock();
        launchers.retain(|&pid| matches!(waitpid(Pid::from_raw(pid), WaitOptions::NOHANG), Ok(None)));
        launchers.push(launcher);
        wire::send_settings(&socket, settings)?;
        Ok(Runner { socket, launcher, stopped: AtomicBool::new(false), buffer: Mutex::new(vec![0; LARGE_PIPE + PAGE]) })
    }

    /// Kills what is running, which then ends as if by the wall limit. The runner takes no more jobs.
    pub fn stop(&self) {
        if !self.stopped.swap(true, Ordering::SeqCst) {
            // This fails only when the launcher has gone already.
            self.socket.shutdown(Shutdown::Write).ok();
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::SeqCst)
    }

    /// Whether the program has ended, and the runner has yet to learn of it. Between jobs: whether the launcher died.
    pub fn has_ended(&self) -> bool {
        poll(&mut [PollFd::new(&self.socket, PollFlags::IN)], Some(&NO_WAIT)).is_ok_and(|ready| ready > 0)
    }

    /// Whether a program is running and every thread of it is waiting.
    pub fn is_asleep(&self) -> bool {
        os::is_asleep_below(self.launcher)
    }

    pub fn run(&self, job: &Job, stdin: File, capture: &mut Capture<'_>, cancel: &Cancel) -> io::Result<Execution> {
        let (socket, mut buffer) = (&self.socket, self.buffer.lock());
        // A large allocation starts 16 bytes into a page, and AMD cores copy a pipe's pages to such a place far more slowly.
        let start = buffer.as_ptr().addr().wrapping_neg() % PAGE;
        let buffer = &mut buffer[start..][..LARGE_PIPE];
        let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        let bypass = capture.bypass.take();
        wire::send_job(
            socket,
            job,
            [stdin.as_fd(), bypass.as_ref().unwrap_or(&stdout_end).as_fd(), stderr_end.as_fd()],
        )?;
        drop((stdin, bypass));
        // The launcher's reply ends a run, so a hang-up would mostly just cost a wake-up.
        let _kept_open = (!capture.wants_end()).then_some(stdout_end);
        for pipe in [&stdout, &stderr] {
            // A program can open its own output for reading and empty it first, so a read must not wait.
            fcntl_setfl(pipe, OFlags::NONBLOCK)?;
        }

        let mut watched =
            [stdout.as_fd(), stderr.as_fd(), socket.as_fd()].map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let (mut widened, mut reply) = (false, None);
        loop {
            let (count, timeout) = if reply.is_some() { (2, NO_WAIT) } else { (3, CANCEL_CHECK) };
            retry_on_intr(|| poll(&mut watched[..count], Some(&timeout)))?;
            let [has_stdout, has_stderr, has_reply] = watched.each_ref().map(|fd| !fd.revents().is_empty());
            if has_stdout {
                match read_some(&stdout, buffer)? {
                    Some(bytes) => {
                        if !widened && bytes.len() >= SMALL_PIPE / 2 {
                            widened = true;
                            os::widen_pipe(stdout.as_fd(), LARGE_PIPE);
                        }
                        capture.stdout(bytes);
                    }
                    None => {
                        capture.stdout_ended();
                        // An ended pipe is always ready, so one that never is takes its place.
                        watched[0] = PollFd::from_borrowed_fd(stderr.as_fd(), PollFlags::empty());
                    }
                }
            }
            if has_stderr {
                capture.stderr(read_some(&stderr, buffer)?.unwrap_or_default());
            }
            if capture.must_stop() || cancel.is_raised() {
                self.stop();
            }
            // Only a poll made after the reply proves that the pipes are empty for good.
            match reply {
                Some(execution) if !has_stdout && !has_stderr => return Ok(execution),
                None if has_reply => reply = Some(wire::receive_outcome(socket)?),
                _ => {}
            }
        }
    }
}

/// Reads from a pipe that was just seen to be ready. `None` is its end.
fn read_some<'a>(mut pipe: &PipeReader, buffer: &'a mut [u8]) -> io::Result<Option<&'a [u8]>> {
    match pipe.read(buffer) {
        Ok(0) => Ok(None),
        Ok(count) => Ok(Some(&buffer[..count])),
        Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => Ok(Some(&[])),
        Err(cause) => Err(cause),
    }
}
