//! The launcher process: takes jobs from the socket on its stdin until the harness hangs up or dies.

use std::env;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use super::{Limits, signals, supervise, wire};
use crate::exec::{Job, os};
use crate::model::Execution;

/// A launcher knows itself by this program name.
pub const NAME: &str = "judge-launcher";
/// Its first argument when the sandbox is on. The secret folders follow.
pub const SANDBOX_FLAG: &str = "--sandbox";
/// How long a new binary may stay busy: a process being started elsewhere briefly inherits its writer.
const BUSY_PATIENCE: Duration = Duration::from_secs(5);

/// In unit tests the current executable is the test harness, so it must become a launcher before its `main` runs.
#[cfg(all(test, target_os = "linux"))]
#[used]
// SAFETY: the loader calls this section's functions after the standard library's own, which saves the arguments.
#[unsafe(link_section = ".init_array")]
static BEFORE_TESTS: extern "C" fn() = {
    extern "C" fn serve() {
        serve_if_launcher();
    }
    serve
};

pub fn serve_if_launcher() {
    let mut args = env::args_os();
    if args.next().is_none_or(|name| name != NAME) {
        return;
    }
    let secret = args.next().map(|_| args.map(PathBuf::from).collect());
    // SAFETY: stdin is the socket that the harness passed, and nothing else here uses it.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    signals::take_over();
    let mut spawner = os::Spawner::new(secret);
    let mut tree = os::Tree::default();
    while let Ok((job, stdio)) = wire::receive_job(&socket) {
        let outcome = match &mut spawner {
            Ok(spawner) => run(spawner, &mut tree, &job, stdio),
            Err(cause) => Err(io::Error::other(cause.to_string())),
        };
        if wire::send_outcome(&socket, &outcome).is_err() {
            break;
        }
    }
    // SAFETY: nothing is left to flush.
    unsafe { libc::_exit(0) }
}

fn run(spawner: &mut os::Spawner, tree: &mut os::Tree, job: &Job, stdio: [OwnedFd; 3]) -> io::Result<Execution> {
    let limits = Limits::of(job);
    let asked = Instant::now();
    let (leader, started) = loop {
        match spawner.spawn(job, &limits, &stdio) {
            Err(cause) if cause.kind() == io::ErrorKind::ExecutableFileBusy && asked.elapsed() < BUSY_PATIENCE => {
                thread::sleep(Duration::from_millis(2));
            }
            spawned => break spawned?,
        }
    };
    drop(stdio);
    supervise::to_the_end(job, leader, started, tree)
}
