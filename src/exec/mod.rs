//! Starts, limits, measures, sandboxes and kills processes. No other module starts one.
//!
//! Each platform supplies a `Runner`, which runs one `Job` at a time. On Unix that is a launcher process.

mod capture;
mod folder;
mod interaction;
mod job;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod meter;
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
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::model::{Cancel, Caps, Error, Execution, IoContext, Program, Result};
use capture::Capture;
pub use interaction::{Interaction, interact};
use job::Job;
#[cfg(target_os = "linux")]
use linux as os;
#[cfg(target_os = "macos")]
use macos as os;
pub use tool::run_tool;
#[cfg(unix)]
use unix as backend;
#[cfg(windows)]
use {windows as backend, windows as os};

/// Becomes the launcher, never returning, when this process was started as one. Call it first in `main`.
pub fn serve_if_launcher() {
    #[cfg(unix)]
    unix::serve_if_launcher();
}

/// Picks what the sandbox allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// One run of a program.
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
}

impl<'a> Launch<'a> {
    pub fn new(program: &'a Program, role: Role, caps: Caps) -> Launch<'a> {
        Launch { program, args: &[], role, caps, stdin: Stdin::Empty, readable: &[], writable: &[], cwd: None }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Settings {
    pub sandbox: bool,
    /// Folders that no program may read unless a launch grants a path in them: the workspace, the logins, the cache.
    pub secret: Vec<PathBuf>,
}

/// Something that is enforced on programs, where the machine allows.
pub struct Protection {
    pub name: &'static str,
    /// How it is enforced, or why it is not.
    pub status: std::result::Result<&'static str, Gap>,
    pub part_of_sandbox: bool,
}

pub struct Gap {
    /// A sentence that says what programs can do as a result.
    pub effect: &'static str,
    pub remedy: &'static str,
}

/// Every limit and part of the sandbox, and whether this machine enforces it.
pub fn protections() -> Vec<Protection> {
    let limits = ["CPU time", "memory", "output", "processes"].into_iter().zip(os::HOW_LIMITS_WORK);
    let limits = limits.map(|(name, how)| Protection { name, status: Ok(how), part_of_sandbox: false });
    limits.chain(os::sandbox_parts()).collect()
}

/// The working folders and runners that an engine keeps between runs. Making this starts no process.
pub struct Launchers {
    /// An existing private folder for working folders. Its owner removes it.
    scratch: PathBuf,
    /// The `PATH` of every program.
    search_path: OsString,
    idle: Mutex<Vec<Place>>,
}

/// What outlives a slot, to be used by the next.
struct Place {
    dir: PathBuf,
    runner: Option<backend::Runner>,
    /// What the runner was started with.
    settings: Arc<Settings>,
}

impl Launchers {
    pub fn new(scratch: &Path) -> Launchers {
        Launchers { scratch: absolute(scratch), search_path: job::search_path(), idle: Mutex::default() }
    }
}

/// Hands out one request's slots, to any number of threads.
pub struct Executor {
    launchers: Arc<Launchers>,
    settings: Arc<Settings>,
    /// Once raised, running programs are killed and every run fails as interrupted.
    cancel: Cancel,
}

impl Executor {
    pub fn new(launchers: Arc<Launchers>, mut settings: Settings, cancel: Cancel) -> Executor {
        settings.secret = settings.secret.iter().chain([&launchers.scratch]).map(|path| absolute(path)).collect();
        Executor { launchers, settings: Arc::new(settings), cancel }
    }

    /// Never waits for another slot.
    pub fn slot(&self) -> Result<Slot<'_>> {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let reused = lock(&self.launchers.idle).pop();
        if let Some(Place { dir, runner, settings }) = reused {
            let runner = if settings == self.settings { runner } else { None };
            return Ok(Slot { executor: self, dir, runner });
        }
        let dir = self.launchers.scratch.join(format!("slot-{}", MADE.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&dir).writing(&dir)?;
        Ok(Slot { executor: self, dir, runner: None })
    }

    /// What this machine cannot enforce, a sentence each.
    pub fn gaps(&self) -> Vec<&'static str> {
        let wanted = protections().into_iter().filter(|it| self.settings.sandbox || !it.part_of_sandbox);
        wanted.filter_map(|it| Some(it.status.err()?.effect)).collect()
    }
}

/// A place to run one program, with a private folder that starts empty and is emptied on drop.
pub struct Slot<'a> {
    executor: &'a Executor,
    dir: PathBuf,
    runner: Option<backend::Runner>,
}

impl Slot<'_> {
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Runs to the end and leaves no process behind. `stdout` gets at most `caps.output` bytes.
    pub fn run(&mut self, launch: &Launch<'_>, stdout: &mut dyn Write) -> Result<Execution> {
        let mut job = self.job(launch)?;
        let stdin = match launch.stdin {
            Stdin::Empty => os::stdin_holding(&[]).writing(&self.dir)?,
            Stdin::Bytes(bytes) => os::stdin_holding(bytes).writing(&self.dir)?,
            Stdin::File(path) => os::stdin_from(path, &mut job).reading(path)?,
        };
        self.run_job(&job, stdin, stdout)
    }

    fn job(&self, launch: &Launch<'_>) -> Result<Job> {
        Job::new(launch, &self.dir, &self.executor.launchers.search_path)
    }

    fn runner(&mut self) -> Result<&mut backend::Runner> {
        let runner = match self.runner.take().filter(|runner| !runner.remote().is_stopped()) {
            Some(runner) => runner,
            None => backend::Runner::start(&self.executor.settings).map_err(|cause| {
                Error::system(format!("cannot start a process to run programs: {cause}"))
                    .help("try fewer jobs with `-j`")
            })?,
        };
        Ok(self.runner.insert(runner))
    }

    fn run_job(&mut self, job: &Job, stdin: File, stdout: &mut dyn Write) -> Result<Execution> {
        let cancel = &self.executor.cancel;
        cancel.check()?;
        let mut capture = Capture::new(stdout, job.caps.output);
        let runner = self.runner()?;
        let outcome = runner.run(job, stdin, &mut capture, cancel).inspect_err(|_| runner.remote().stop());
        cancel.check()?;
        let execution = outcome.map_err(|cause| {
            Error::system(format!("cannot run it: {cause}"))
                .in_file(&job.command[0])
                .help("`judge doctor` shows what is installed and what the sandbox enforces")
        })?;
        if job.role == Role::Compiler && self.executor.settings.sandbox {
            folder::mark_programs_executable(&job.cwd, &job.writable).writing(&job.cwd)?;
        }
        capture.finish(execution)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        // A folder that cannot be emptied is never used again.
        if folder::empty(&self.dir).is_ok() {
            let (dir, settings) = (std::mem::take(&mut self.dir), self.executor.settings.clone());
            lock(&self.executor.launchers.idle).push(Place { dir, runner: self.runner.take(), settings });
        }
    }
}

/// Runs a program with the user's own stdin and stdout as its other side.
pub fn converse_with_user(slot: &mut Slot<'_>, launch: &Launch<'_>) -> Result<Execution> {
    struct Unbuffered(io::Stdout);
    impl Write for Unbuffered {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.write_all(bytes).and_then(|()| self.flush()).map(|()| bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            self.0.flush()
        }
    }
    // The program gets a pipe, never the terminal itself. The thread may wait for a key until the process ends.
    let (stdin, mut feed) = interaction::pipe()?;
    std::thread::spawn(move || io::copy(&mut io::stdin(), &mut feed));
    let job = slot.job(launch)?;
    slot.run_job(&job, stdin, &mut Unbuffered(io::stdout()))
}

fn absolute(path: &Path) -> PathBuf {
    if path.is_absolute() { path.to_owned() } else { path::absolute(path).unwrap_or_else(|_| path.to_owned()) }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
