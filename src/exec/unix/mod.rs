//! The harness's side of a launcher: starts it, sends it jobs and reads their output.
//!
//! A launcher is this same binary, started again to do nothing but spawn and watch programs. It is small, and a
//! child's peak memory starts at its parent's. It also survives the harness long enough to kill what is running.

mod launcher;
mod limits;
mod signals;
mod supervise;
mod wire;

use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

pub use launcher::serve_if_launcher;
pub use limits::Limits;

use super::{Capture, Job, Settings, lock, os};
use crate::model::{Cancel, Execution};

pub type Owned = OwnedFd;

/// How often a run looks whether it was cancelled.
const CANCEL_CHECK_MS: i32 = 20;
/// What a new pipe holds. A program that fills one gets a larger one.
const SMALL_PIPE: usize = 64 << 10;
const LARGE_PIPE: usize = 256 << 10;

/// Turns a system call's -1 into its error.
pub fn checked<T: From<i8> + PartialEq>(returned: T) -> io::Result<T> {
    if returned == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(returned) }
}

struct Link {
    socket: UnixStream,
    launcher: i32,
    stopped: AtomicBool,
}

/// Reaches a runner from another thread.
#[derive(Clone)]
pub struct Remote(Arc<Link>);

impl Remote {
    /// Kills what is running, which then ends as if by the wall limit. The runner takes no more jobs.
    pub fn stop(&self) {
        if !self.0.stopped.swap(true, Ordering::SeqCst) {
            // This fails only when the launcher has gone already.
            let _ = self.0.socket.shutdown(Shutdown::Write);
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Ordering::SeqCst)
    }

    /// Whether the program has ended, and the runner has yet to learn of it.
    pub fn has_ended(&self) -> bool {
        let mut reply = libc::pollfd { fd: self.0.socket.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: there is one valid entry.
        unsafe { libc::poll(&mut reply, 1, 0) > 0 }
    }

    /// Whether a program is running and every thread of it is waiting.
    pub fn is_asleep(&self) -> bool {
        os::is_asleep_below(self.0.launcher)
    }
}

/// Every launcher not yet waited for. A command that is done does not wait for its idle ones to exit.
static LAUNCHERS: Mutex<Vec<Child>> = Mutex::new(Vec::new());

pub struct Runner {
    remote: Remote,
    buffer: Vec<u8>,
}

impl Runner {
    pub fn start(settings: &Settings) -> io::Result<Runner> {
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = Command::new(os::own_executable()?);
        // In a group of its own it is spared a signal sent to the harness's, and so can clean up.
        command.arg0(launcher::NAME).process_group(0);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        if settings.sandbox {
            command.arg(launcher::SANDBOX_FLAG).args(&settings.secret);
        }
        let process = command.spawn()?;
        let link = Link { socket, launcher: process.id() as i32, stopped: AtomicBool::new(false) };
        let mut launchers = lock(&LAUNCHERS);
        launchers.retain_mut(|launcher| matches!(launcher.try_wait(), Ok(None)));
        launchers.push(process);
        Ok(Runner { remote: Remote(Arc::new(link)), buffer: vec![0; LARGE_PIPE] })
    }

    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    pub fn run(&mut self, job: &Job, stdin: File, capture: &mut Capture<'_>, cancel: &Cancel) -> io::Result<Execution> {
        let socket = &self.remote.0.socket;
        // The write ends stay open here too: the launcher's reply ends a run, so a hang-up would only cost a wake-up.
        let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        wire::send_job(socket, job, [stdin.as_fd(), stdout_end.as_fd(), stderr_end.as_fd()])?;
        drop(stdin);

        let mut watched = [stdout.as_raw_fd(), stderr.as_raw_fd(), socket.as_raw_fd()].map(|fd| libc::pollfd {
            fd,
            events: libc::POLLIN,
            revents: 0,
        });
        let (mut widened, mut reply) = (false, None);
        loop {
            // SAFETY: the array is valid for its length.
            let polled =
                unsafe { libc::poll(watched.as_mut_ptr(), 3, if reply.is_some() { 0 } else { CANCEL_CHECK_MS }) };
            match checked(polled) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                polled => polled?,
            };
            let [has_stdout, has_stderr, has_reply] = watched.map(|it| it.revents != 0);
            if has_stdout {
                let bytes = read_some(&stdout, &mut self.buffer)?;
                if !widened && bytes.len() >= SMALL_PIPE / 2 {
                    widened = true;
                    os::widen_pipe(stdout.as_fd(), LARGE_PIPE);
                }
                capture.stdout(bytes);
            }
            if has_stderr {
                capture.stderr(read_some(&stderr, &mut self.buffer)?);
            }
            if capture.has_had_enough() || cancel.is_raised() {
                self.remote.stop();
            }
            // Only a look taken after the reply proves that the pipes are empty for good.
            if let Some(execution) = reply.take_if(|_| !has_stdout && !has_stderr) {
                return Ok(execution);
            }
            if has_reply {
                reply = Some(wire::receive_outcome(socket)?);
                watched[2].fd = -1;
            }
        }
    }
}

/// Reads from a pipe that was just seen to hold something.
fn read_some<'a>(mut pipe: &PipeReader, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    // A program can open its own output for reading and empty it first, so this must not wait.
    // SAFETY: the descriptor is open.
    checked(unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) })?;
    match pipe.read(buffer) {
        Ok(count) => Ok(&buffer[..count]),
        Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => Ok(&[]),
        Err(cause) => Err(cause),
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.remote.stop();
    }
}
