//! Starts a program from the launcher, limited and confined before its first instruction.

use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::hash::{BuildHasher, RandomState};
use std::mem::{self, MaybeUninit};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::time::Instant;
use std::{fs, io, ptr};

use rustix::process::{self, Pid, Resource, Rlimit, WaitOptions};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::Tree;
use super::access::{self, Rules};
use super::checked;
use super::filter::{self, Filter};
use super::footprint::Footprint;
use super::fork_server::ForkServer;
use crate::exec::job::MAX_THREADS;
use crate::exec::unix::Limits;
use crate::exec::{Job, Role, Settings};
use crate::model::Execution;

/// The stack of a child until it executes the program, in 16-byte words.
const STACK_WORDS: usize = 4096;

#[derive(Default)]
pub struct Spawner {
    rules: Option<Rules>,
    filtered: bool,
    filters_signals: bool,
    /// Lets a child start its process group, which the filter denies to the program.
    setpgid_token: u64,
    stack: Vec<u128>,
    footprint: Option<Footprint>,
    fork_server: Option<ForkServer>,
}

impl Spawner {
    /// Prepares this process, whose children inherit what can be set up once.
    pub fn new(wait_for_settings: impl FnOnce() -> io::Result<Settings>) -> io::Result<Spawner> {
        // Whatever started the harness may have leaked descriptors into it.
        // SAFETY: no descriptor above 2 is in use yet.
        unsafe {
            if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
                for fd in 3..1024 {
                    libc::close(fd);
                }
            }
        }
        process::set_child_subreaper(Some(process::getpid()))?;
        thread::set_no_new_privs(true)?;
        thread::set_name(c"launcher").ok();
        let mut spawner = Spawner {
            setpgid_token: RandomState::new().hash_one(0),
            stack: Vec::with_capacity(STACK_WORDS),
            footprint: Footprint::new(),
            ..Spawner::default()
        };
        let settings = wait_for_settings()?;
        // The wake-up may have taken the core from the harness, which has more to do before the first run.
        std::thread::yield_now();
        if settings.sandbox {
            spawner.enter_sandbox(settings).map_err(|cause| {
                io::Error::other(format!("the sandbox cannot be set up ({cause}); `--no-sandbox` runs without it"))
            })?;
        }
        Ok(spawner)
    }

    pub fn can_confine_files() -> bool {
        access::version() > 0
    }

    fn enter_sandbox(&mut self, settings: Settings) -> io::Result<()> {
        let landlock = access::version();
        if landlock > 0 {
            self.rules = Some(Rules::new(settings.secret));
        }
        limit_tasks()?;
        drop_capabilities()?;
        if filter::is_available() {
            Filter::main(self.setpgid_token, landlock > 0).install()?;
            self.filtered = true;
            self.filters_signals = landlock < access::GOVERNS_SIGNALS;
        }
        Ok(())
    }

    /// Runs `job` to its end in a fork server, unless it has to start cold.
    pub fn run_warm(&mut self, tree: &mut Tree, job: &Job, stdio: &[OwnedFd; 3]) -> io::Result<Option<Execution>> {
        let Some(start) = &job.warm_start else { return Ok(None) };
        let mut server = self.fork_server.take().unwrap_or_else(|| ForkServer::new(start.clone()));
        let outcome = server.run(self, tree, job, stdio);
        self.fork_server = Some(server);
        outcome
    }

    /// What a fork server needs in order to confine its children: a descriptor of the file rules, for it to inherit, and as
    /// words that descriptor's number, the call that applies it, and the signal filter after its stand-in for a process id.
    pub fn confinement(&mut self, job: &Job) -> io::Result<(Option<OwnedFd>, String)> {
        let rules = self.rules.as_mut().map(|rules| rules.for_job(job)).transpose()?;
        // SAFETY: the rule set is open until the next call for one.
        let rules = rules.map(|rules| rustix::io::dup(unsafe { BorrowedFd::borrow_raw(rules) })).transpose()?;
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let filter = if self.filters_signals { Filter::for_signals().to_bytes() } else { Vec::new() };
        let (number, call) = (rules.as_ref().map_or(-1, AsRawFd::as_raw_fd), libc::SYS_landlock_restrict_self);
        Ok((rules, format!("{number} {call} {} {}", hex(&filter::OWN_PROCESS.to_ne_bytes()), hex(&filter))))
    }

    /// A server has no signal filter, since its children would inherit one that names the wrong process.
    pub fn spawn_server(&mut self, job: &Job, stdio: &[OwnedFd; 3]) -> io::Result<i32> {
        Ok(self.spawn_filtered(job, stdio, false)?.0)
    }

    /// Returns the id of the new process, which leads a group, and when it started.
    pub fn spawn(&mut self, job: &Job, stdio: &[OwnedFd; 3]) -> io::Result<(i32, Instant)> {
        self.spawn_filtered(job, stdio, self.filters_signals)
    }

    fn spawn_filtered(&mut self, job: &Job, stdio: &[OwnedFd; 3], filters_signals: bool) -> io::Result<(i32, Instant)> {
        if let Some(footprint) = &mut self.footprint {
            footprint.count_run();
        }
        // The child may not allocate, so all that it needs is prepared here.
        let args = job.command.iter().map(|word| c_string(&[word])).collect::<io::Result<Vec<_>>>()?;
        let env = job.env.iter().map(|(name, value)| c_string(&[name, "=".as_ref(), value]));
        let env = env.collect::<io::Result<Vec<_>>>()?;
        let (args, env, cwd, limits) = (pointers(&args), pointers(&env), c_string(&[&job.cwd])?, Limits::of(job));
        let rules = self.rules.as_mut().map(|rules| rules.for_job(job)).transpose()?;
        let compiler_filter = (self.filtered && job.role == Role::Compiler).then(Filter::for_compilers);
        let mut signal_filter = filters_signals.then(Filter::for_signals);
        // SAFETY: every pointer is to a live C string or a null-terminated list of them.
        let execute = || unsafe {
            checked(libc::syscall(libc::SYS_setpgid, 0, 0, self.setpgid_token))?;
            checked(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL, 0, 0, 0))?;
            for (target, fd) in (0..).zip(stdio) {
                checked(libc::dup2(fd.as_raw_fd(), target))?;
            }
            checked(libc::chdir(cwd.as_ptr()))?;
            limits.apply()?;
            if let Some(rules) = rules {
                checked(libc::syscall(libc::SYS_landlock_restrict_self, rules, 0))?;
            }
            if let Some(filter) = &mut signal_filter {
                filter.set_own_pid(libc::getpid());
            }
            for filter in compiler_filter.iter().chain(&signal_filter) {
                filter.install()?;
            }
            libc::sigprocmask(libc::SIG_SETMASK, &mem::zeroed(), ptr::null_mut());
            let (path, args, env) = (args[0], args.as_ptr(), env.as_ptr());
            if let Some(footprint) = &self.footprint {
                footprint.shrink();
            }
            checked(libc::execve(path, args, env))
        };
        let started = Instant::now();
        // SAFETY: the closure makes only system calls.
        Ok((unsafe { vfork(self.stack.spare_capacity_mut(), execute) }?, started))
    }
}

/// Calls `execute` in a new process. If it returns, its error is this call's, and never looks like the program's own.
///
/// # Safety
/// `execute` runs in this process's memory, and must neither allocate nor panic.
unsafe fn vfork(stack: &mut [MaybeUninit<u128>], mut execute: impl FnMut() -> io::Result<c_int>) -> io::Result<i32> {
    extern "C" fn child_main(body: *mut c_void) -> c_int {
        // SAFETY: it is the `body` below, whose owner does not run meanwhile.
        unsafe { (*body.cast::<&mut dyn FnMut()>())() };
        127
    }
    let mut failure = None;
    let mut body: &mut dyn FnMut() = &mut || failure = execute().err();
    let (top, flags) = (stack.as_mut_ptr_range().end, libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD);
    // SAFETY: the child has a stack of its own, and this process sleeps until it has executed the program or exited.
    let pid = checked(unsafe { libc::clone(child_main, top.cast(), flags, (&raw mut body).cast()) })?;
    let Some(cause) = failure else { return Ok(pid) };
    process::waitpid(Pid::from_raw(pid), WaitOptions::empty()).ok();
    Err(cause)
}

fn c_string(parts: &[&OsStr]) -> io::Result<CString> {
    Ok(CString::new(parts.iter().map(|part| part.as_bytes()).collect::<Vec<_>>().concat())?)
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

/// A backstop behind the launcher's own count. The kernel counts all of the user's threads, and exempts root.
fn limit_tasks() -> io::Result<()> {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let Some(existing) = load.split([' ', '/']).nth(4).and_then(|count| count.parse::<usize>().ok()) else {
        return Ok(());
    };
    let current = process::getrlimit(Resource::Nproc).current.unwrap_or(u64::MAX);
    let limit = Some(current.min((existing + 8 * MAX_THREADS) as u64));
    Ok(process::setrlimit(Resource::Nproc, Rlimit { current: limit, maximum: limit })?)
}

/// Leaves root with no more power than owning its files. With no new privileges, executing brings none back.
fn drop_capabilities() -> io::Result<()> {
    let none = CapabilitySet::empty();
    Ok(thread::set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?)
}
