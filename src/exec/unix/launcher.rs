//! The launcher process: takes jobs from the socket on its stdin until the harness hangs up or dies.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use super::{signals, supervise, wire};
use crate::exec::{Job, Settings, os};
use crate::model::Execution;

/// A launcher knows itself by this program name.
pub const NAME: &str = "judge-launcher";
/// Its first argument is one of these. The secret folders follow.
pub const SANDBOX_FLAG: &str = "--sandbox";
pub const NO_SANDBOX_FLAG: &str = "--no-sandbox";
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
    let mut args = env::args_os();
    if args.next().is_none_or(|name| name != NAME) {
        return;
    }
    let sandbox = args.next().is_none_or(|flag| flag != NO_SANDBOX_FLAG);
    let settings = Settings { sandbox, secret: args.map(PathBuf::from).collect() };
    // SAFETY: stdin is the socket that the harness passed, and nothing else here uses it.
    let socket = UnixStream::from(unsafe { rustix::stdio::take_stdin() });
    signals::reset_and_block();
    let mut spawner = os::Spawner::new(settings);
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
