//! The launcher process: takes jobs from the socket on its stdin until the harness hangs up or dies.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use super::{signals, supervise, wire};
use crate::exec::{Job, os};
use crate::model::Execution;

/// A launcher knows itself by this program name.
pub const NAME: &str = "judge-launcher";
/// How long a new binary may stay busy: a process being started elsewhere briefly inherits its writer.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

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
    if env::args_os().next().is_some_and(|name| name == NAME) {
        serve();
    }
}

/// Makes a launcher without loading the binary again. The process must have only one thread.
#[cfg(target_os = "linux")]
pub fn fork(socket: UnixStream) -> io::Result<i32> {
    let null = std::fs::File::options().write(true).open("/dev/null")?;
    // SAFETY: with one thread, the child inherits no lock that is held.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => {
            use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};
            let streams = dup2_stdin(&socket).and(dup2_stdout(&null)).and(dup2_stderr(&null));
            if streams.and(rustix::process::setpgid(None, None)).is_ok() {
                serve();
            }
            // SAFETY: nothing is left to flush.
            unsafe { libc::_exit(1) }
        }
        pid => Ok(pid),
    }
}

fn serve() -> ! {
    // SAFETY: stdin is the socket that the harness passed, and nothing else here uses it.
    let socket = UnixStream::from(unsafe { rustix::stdio::take_stdin() });
    signals::reset_and_block();
    let mut spawner = os::Spawner::new(|| wire::receive_settings(&socket));
    let mut tree = os::Tree::default();
    while let Ok((job, stdio)) = wire::receive_job(&socket) {
        let outcome = match &mut spawner {
            Ok(spawner) => run(spawner, &mut tree, &job, stdio).map_err(|cause| cause.to_string()),
            Err(cause) => Err(cause.to_string()),
        };
        if wire::send_outcome(&socket, &outcome).is_err() {
            break;
        }
    }
    // The hang-up may have taken the core from a harness that is about to finish, and exiting is slow.
    thread::yield_now();
    // An idle fork server dies with this process.
    // SAFETY: nothing is left to flush.
    unsafe { libc::_exit(0) }
}

fn run(spawner: &mut os::Spawner, tree: &mut os::Tree, job: &Job, stdio: [OwnedFd; 3]) -> io::Result<Execution> {
    #[cfg(target_os = "linux")]
    if let Some(execution) = spawner.run_warm(tree, job, &stdio)? {
        return Ok(execution);
    }
    let first_try = Instant::now();
    let (leader, started) = loop {
        match spawner.spawn(job, &stdio) {
            Err(cause) if cause.kind() == io::ErrorKind::ExecutableFileBusy && first_try.elapsed() < BUSY_TIMEOUT => {
                thread::sleep(Duration::from_millis(2));
            }
            spawned => break spawned?,
        }
    };
    drop(stdio);
    supervise::until_exit(job, leader, started, tree)
}
