//! Starts, limits, measures, sandboxes and kills processes. No other module starts one.
//!
//! # Processes
//!
//! ```text
//! harness            a thread calls `Slot::run`, and reads the program's output
//!   `- launcher      one per slot: starts, measures and kills one program at a time
//!        `- program  leads a process group, and may start descendants
//! ```
//!
//! A launcher is this same binary, forked early or started again under the name `judge-launcher`. It exists for two
//! reasons. A child's peak memory starts at its parent's, so programs need a small parent. And someone must outlive a
//! killed harness to kill what is running, so the launcher has a process group of its own and blocks every signal that
//! can be blocked. It is kept for later slots, and later requests, whose [`Settings`] are equal.
//!
//! On Linux a sandboxed launcher drops its capabilities and installs the seccomp filter once, and programs inherit
//! both. Between `clone` and `execve` the child takes on its resource limits and its Landlock rules.
//!
//! An interpreter that can be a fork server gets a launcher of its own in each slot. `linux/fork_server.rs` explains it.
//!
//! # Descriptors
//!
//! - The launcher's stdin is a socket to the harness; its stdout and stderr are `/dev/null`. It is sent its settings.
//!   Then each run is one message each way: a `Job` with three descriptors attached, then an [`Execution`] or the
//!   reason why there is none.
//! - Those three become the program's stdin, stdout and stderr, and it inherits no others. Its data never passes
//!   through the launcher.
//! - Stdin is the input file, a copy of it, or in an interaction a pipe from the harness.
//! - Stdout and stderr are pipes to the harness. The launcher's reply ends a run, not the closing of these pipes.
//! - An interaction is two runs on two launchers. The harness copies each one's stdout to the other's stdin, unless
//!   they have so much to say that they are given one pipe each way.
//!
//! # Who stops whom
//!
//! The launcher samples the program every 10 ms, and kills it for its CPU time, wall time, memory, files or number of
//! processes. The harness stops it for too much output, on cancellation and at an interaction's deadline. It sends
//! no signal to do so, but hangs up: it shuts down its direction of the socket.
//!
//! - **The program's first process ends, or breaks a limit.** The launcher kills the group, then any descendant that
//!   left it, and replies once it has reaped them all. On Linux it is a subreaper, so orphans cannot escape. On macOS
//!   a descendant that leaves the group does.
//! - **The harness hangs up or dies.** The launcher sees the end of the socket either way. It kills the program as
//!   above, replies if it can, and exits. The slot's next run starts another launcher.
//! - **The launcher dies during a run.** The harness sees the end of the socket, and the run is an error, never a
//!   verdict. On Linux the kernel kills the program's first process; the others are left to `RLIMIT_CPU`.
//! - **The launcher dies while idle.** The next run notices, and starts another.
//!
//! Windows has no launcher. The harness starts the program suspended, puts it in a job object, and samples it from a
//! thread. The system kills the job when its handle is closed, as it is when the harness dies.

mod attached;
mod capture;
mod folder;
mod interaction;
mod job;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod meter;
mod piped;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod tool;
#[cfg(not(target_os = "linux"))]
mod unconfined;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::model::{Bytes, Cancel, Caps, Error, Execution, IoContext, Program, Result};
pub use attached::{Attached, Exit};
use capture::Capture;
pub use interaction::{Interaction, Route, converse, interact};
use job::{Job, WarmStart};
#[cfg(target_os = "linux")]
use linux as os;
#[cfg(target_os = "macos")]
use macos as os;
pub use os::sandbox_parts;
pub use piped::Piped;
pub use tool::run_tool;
#[cfg(unix)]
use unix as backend;
#[cfg(windows)]
use {windows as backend, windows as os};

/// More would slow every command, and help only long ones, which do not notice.
#[cfg(target_os = "linux")]
const FORKED_LAUNCHERS: usize = 2;
/// A warm run gets a copy of its input. Reading a larger one takes long enough to hide a cold start.
const MAX_WARM_INPUT: u64 = 1 << 20;
/// How many programs a slot keeps started.
const MAX_FORK_SERVERS: usize = 16;

/// Becomes the launcher, never returning, when this process was started as one. Call it first in `main`.
pub fn serve_if_launcher() {
    #[cfg(unix)]
    unix::serve_if_launcher();
}

/// Makes the first launchers by forking, which is far quicker than starting the binary again, and lets them get ready
/// while the command does. Call it before any thread is started, while this process is still small.
pub fn fork_launchers() {
    #[cfg(target_os = "linux")]
    for _ in 0..FORKED_LAUNCHERS {
        // Without it, one is started when it is needed.
        unix::fork_spare().ok();
    }
}

/// Picks what the sandbox allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Solution,
    /// A generator, validator, checker or interactor.
    Jury,
    Compiler,
}

#[derive(Clone, Copy, Debug)]
pub enum Stdin<'a> {
    Empty,
    File(&'a Path),
    Bytes(&'a [u8]),
}

/// One run of a program. Its paths must be absolute.
#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    pub program: &'a Program,
    pub args: &'a [OsString],
    pub role: Role,
    pub caps: Caps,
    pub stdin: Stdin<'a>,
    /// Files and folders that this run may read, or read and write, beyond the program's own.
    pub readable: &'a [PathBuf],
    pub writable: &'a [PathBuf],
    /// The working folder, when it is not the slot's own. It is writable.
    pub cwd: Option<&'a Path>,
    /// The program must not be forked from one that has started already.
    pub cold: bool,
}

impl<'a> Launch<'a> {
    pub fn new(program: &'a Program, role: Role, caps: Caps) -> Launch<'a> {
        let (args, readable, writable) = Default::default();
        Launch { program, args, role, caps, stdin: Stdin::Empty, readable, writable, cwd: None, cold: false }
    }

    /// The runs of a fork server share their file rules, so a run with any of its own starts cold.
    fn can_start_warm(&self) -> bool {
        let is_small = |path| fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= MAX_WARM_INPUT);
        cfg!(target_os = "linux")
            && !self.cold
            && !self.program.fork_server_env.is_empty()
            && self.readable.is_empty()
            && self.writable.is_empty()
            && self.cwd.is_none()
            && if let Stdin::File(path) = self.stdin { is_small(path) } else { true }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Settings {
    pub sandbox: bool,
    /// Folders that no program may read unless a launch grants a path in them: the workspace, the logins, the cache.
    pub secret: Vec<PathBuf>,
}

/// A part of the sandbox.
pub struct Protection {
    pub name: &'static str,
    /// How this machine enforces it, or else a sentence that says what programs can do.
    pub status: Result<&'static str, &'static str>,
    /// How to get it where it is missing.
    pub remedy: &'static str,
}

/// Each limit, and how this platform enforces it.
pub fn limits() -> impl Iterator<Item = (&'static str, &'static str)> {
    ["CPU time", "memory", "output", "processes"].into_iter().zip(os::HOW_LIMITS_WORK)
}

/// The limits, other than the stack's, that `judge` was started under and that can fail a right program: a sentence each.
pub fn shell_limits() -> Vec<&'static str> {
    #[cfg(unix)]
    return unix::Limits::inherited();
    #[cfg(not(unix))]
    Vec::new()
}

/// The largest stack that the shell's limits allow a program. Elsewhere than on Linux, the linker sets the stack.
pub fn stack_ceiling() -> Option<Bytes> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::Stack).maximum.map(Bytes);
    #[cfg(not(target_os = "linux"))]
    None
}

/// The working folders and runners that an engine keeps between runs. Making this starts no process.
pub struct Launchers {
    /// An existing private folder for working folders. Its owner removes it.
    scratch: PathBuf,
    idle: Mutex<Vec<IdleSlot>>,
}

/// What outlives a slot, to be used by the next.
struct IdleSlot {
    dir: PathBuf,
    runner: Option<Arc<backend::Runner>>,
    /// What the runner was started with.
    settings: Arc<Settings>,
    fork_servers: ForkServers,
    executor_id: usize,
}

/// Runners that each keep one program started, by the program's key, the last used last.
type ForkServers = Vec<(String, Arc<backend::Runner>)>;

impl Launchers {
    pub fn new(scratch: &Path) -> Launchers {
        Launchers { scratch: scratch.to_owned(), idle: Mutex::default() }
    }
}

/// Hands out one request's slots, to any number of threads.
pub struct Executor {
    id: usize,
    launchers: Arc<Launchers>,
    settings: Arc<Settings>,
    /// Once raised, running programs are killed and every run fails as interrupted.
    cancel: Cancel,
}

impl Executor {
    pub fn new(launchers: Arc<Launchers>, mut settings: Settings, cancel: Cancel) -> Executor {
        settings.secret.push(launchers.scratch.clone());
        let executor = Executor { id: unique_number(), launchers, settings: Arc::new(settings), cancel };
        // Given their settings now, forked launchers set up the sandbox while the programs are built.
        #[cfg(target_os = "linux")]
        {
            let mut slots = Vec::from_iter((0..unix::spare_count()).filter_map(|_| executor.slot().ok()));
            slots.retain_mut(|slot| slot.share_runner().is_ok());
        }
        executor
    }

    /// Never waits for another slot.
    pub fn slot(&self) -> Result<Slot<'_>> {
        let reused = self.launchers.idle.lock().pop();
        if let Some(IdleSlot { dir, runner, settings, fork_servers, executor_id }) = reused {
            let runner = if settings == self.settings { runner } else { None };
            let fork_servers = if executor_id == self.id { fork_servers } else { Vec::new() };
            return Ok(Slot { executor: self, dir, runner, fork_servers });
        }
        let dir = self.launchers.scratch.join(format!("slot-{}", unique_number()));
        fs::create_dir(&dir).writing(&dir)?;
        Ok(Slot { executor: self, dir, runner: None, fork_servers: Vec::new() })
    }

    /// Whether programs are kept away from the user's files.
    pub fn confines_files(&self) -> bool {
        #[cfg(target_os = "linux")]
        return self.settings.sandbox && linux::Spawner::can_confine_files();
        #[cfg(not(target_os = "linux"))]
        false
    }

    /// What this machine cannot enforce, a sentence each.
    pub fn gaps(&self) -> Vec<&'static str> {
        let wanted = if self.settings.sandbox { sandbox_parts() } else { Vec::new() };
        wanted.into_iter().filter_map(|part| part.status.err()).chain(shell_limits()).collect()
    }
}

/// A place to run one program, with a private folder that starts empty and is emptied on drop.
pub struct Slot<'a> {
    executor: &'a Executor,
    dir: PathBuf,
    runner: Option<Arc<backend::Runner>>,
    fork_servers: ForkServers,
}

impl Slot<'_> {
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Runs to the end and leaves no process behind. `stdout` gets at most `caps.output` bytes.
    pub fn run(&mut self, launch: &Launch<'_>, stdout: &mut dyn Write) -> Result<Execution> {
        let (mut job, is_warm) = (self.job(launch)?, launch.can_start_warm());
        let stdin = match launch.stdin {
            Stdin::Empty => os::file_holding(&[]).writing(&self.dir)?,
            Stdin::Bytes(bytes) => os::file_holding(bytes).writing(&self.dir)?,
            Stdin::File(path) if is_warm => os::file_holding(&fs::read(path).reading(path)?).writing(&self.dir)?,
            Stdin::File(path) => os::stdin_from(path, &mut job).reading(path)?,
        };
        let mut sink = |bytes: &[u8]| stdout.write_all(bytes);
        let capture = Capture::new(&mut sink, job.caps.output);
        if !is_warm {
            return self.run_job(&job, stdin, capture);
        }
        let Program { key, command, fork_server_env, .. } = launch.program;
        job.warm_start = Some(WarmStart { env: fork_server_env.clone(), command_length: command.len() });
        let index = self.fork_servers.iter().position(|(known, _)| known == key);
        let own = index.map(|index| self.fork_servers.remove(index).1).or_else(|| self.runner.take());
        let cold = mem::replace(&mut self.runner, own);
        let outcome = self.run_job(&job, stdin, capture);
        self.fork_servers.extend(mem::replace(&mut self.runner, cold).map(|own| (key.clone(), own)));
        if self.fork_servers.len() > MAX_FORK_SERVERS {
            self.fork_servers.remove(0);
        }
        outcome
    }

    fn job(&self, launch: &Launch<'_>) -> Result<Job> {
        Job::new(launch, &self.dir, self.executor.id)
    }

    /// The slot's runner, or a new one if it has none, or that one was stopped or has died.
    fn take_runner(&mut self) -> Result<Arc<backend::Runner>> {
        if let Some(runner) = self.runner.take()
            && !runner.is_stopped()
            && !runner.has_ended()
        {
            return Ok(runner);
        }
        backend::Runner::start(&self.executor.settings).map(Arc::new).map_err(|cause| {
            Error::system(format!("cannot start a process to run programs: {cause}")).help("try fewer jobs with `-j`")
        })
    }

    /// Lets another thread watch and stop the next run.
    fn share_runner(&mut self) -> Result<Arc<backend::Runner>> {
        let runner = self.take_runner()?;
        Ok(self.runner.insert(runner).clone())
    }

    fn run_job(&mut self, job: &Job, stdin: File, mut capture: Capture<'_>) -> Result<Execution> {
        let cancel = &self.executor.cancel;
        cancel.check()?;
        let runner = self.take_runner()?;
        let outcome = runner.run(job, stdin, &mut capture, cancel);
        // After an error or a panic its reply may be still to come, and must not pass for the next job's.
        if outcome.is_ok() {
            self.runner = Some(runner);
        }
        cancel.check()?;
        let execution = outcome.map_err(|cause| {
            Error::system(format!("cannot run it: {cause}"))
                .in_file(&job.command[0])
                .help("`judge doctor` shows what is installed and what the sandbox enforces")
        })?;
        if job.role == Role::Compiler && self.executor.settings.sandbox {
            folder::mark_programs_executable(job).writing(Path::new(&job.cwd))?;
        }
        capture.finish(execution)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        // A folder that cannot be emptied is never used again.
        if folder::empty(&self.dir).is_ok() {
            self.executor.launchers.idle.lock().push(IdleSlot {
                dir: mem::take(&mut self.dir),
                runner: self.runner.take(),
                settings: self.executor.settings.clone(),
                fork_servers: mem::take(&mut self.fork_servers),
                executor_id: self.executor.id,
            });
        }
    }
}

fn unique_number() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
