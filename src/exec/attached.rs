//! Running a program as the user would from the shell: on this process's streams, with no sandbox and no limits.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

#[cfg(unix)]
use self::unix::IgnoringCtrlC;
#[cfg(windows)]
use self::windows::IgnoringCtrlC;
use crate::model::{Bytes, Cancel, Error, IoContext, Result};

#[derive(Clone, Debug, Default)]
pub struct Attached {
    pub command: Vec<OsString>,
    /// Set on top of the user's environment.
    pub env: Vec<(OsString, OsString)>,
    pub cwd: PathBuf,
    /// A file to read in place of this process's stdin.
    pub stdin: Option<PathBuf>,
    /// The stack that it gets at least, on Linux. Elsewhere the linker sets the stack.
    pub stack: Bytes,
    /// Ctrl-C is meant for the program alone, as it is for a debugger or an editor.
    pub takes_ctrl_c: bool,
}

pub struct Exit {
    /// As a shell gives it: 128 and the number, for a signal.
    pub code: i32,
    pub signal: Option<String>,
}

impl Attached {
    /// Waits for the program's end. It is killed once `cancel` is raised.
    pub fn run(&self, cancel: &Cancel) -> Result<Exit> {
        let Some((program, args)) = self.command.split_first() else {
            return Err(Error::usage("the command is empty"));
        };
        let stdin = match &self.stdin {
            Some(path) => File::open(path).reading(path)?.into(),
            None => Stdio::inherit(),
        };
        let mut command = Command::new(program);
        command.args(args).envs(self.env.iter().cloned()).current_dir(&self.cwd).stdin(stdin);
        #[cfg(unix)]
        unix::raise_stack(&mut command, self.stack);
        let failed = |cause: io::Error| Error::system(format!("cannot run it: {cause}")).in_file(program);
        let mut child = command.spawn().map_err(failed)?;
        let _ignoring = self.takes_ctrl_c.then(IgnoringCtrlC::start);
        let status = wait(&mut child, cancel).map_err(failed)?;
        cancel.check()?;
        #[cfg(unix)]
        if let Some(exit) = unix::signalled(status) {
            return Ok(exit);
        }
        Ok(Exit { code: status.code().unwrap_or(1), signal: None })
    }
}

fn wait(child: &mut Child, cancel: &Cancel) -> io::Result<ExitStatus> {
    let started = Instant::now();
    while !cancel.is_raised() {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        thread::sleep((started.elapsed() / 10).clamp(Duration::from_micros(200), Duration::from_millis(20)));
    }
    child.kill()?;
    child.wait()
}

#[cfg(unix)]
mod unix {
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Command, ExitStatus};
    use std::{mem, ptr};

    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    use super::Exit;
    use crate::exec::unix::signals;
    use crate::model::Bytes;

    pub fn raise_stack(command: &mut Command, Bytes(wanted): Bytes) {
        let Rlimit { current, maximum } = getrlimit(Resource::Stack);
        if cfg!(target_os = "linux") && current.is_some_and(|current| current < wanted) {
            let limit = Rlimit { current: Some(wanted.min(maximum.unwrap_or(u64::MAX))), maximum };
            // SAFETY: this makes one system call, and allocates nothing.
            unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Stack, limit)?)) };
        }
    }

    pub fn signalled(status: ExitStatus) -> Option<Exit> {
        status.signal().map(|signal| Exit { code: 128 + signal, signal: Some(signals::name(signal)) })
    }

    /// Holds the action that SIGINT had before, and restores it when dropped.
    pub struct IgnoringCtrlC(libc::sigaction);

    impl IgnoringCtrlC {
        pub fn start() -> IgnoringCtrlC {
            // SAFETY: a zeroed action is valid, and both pointers are to live values.
            unsafe {
                let (mut ignore, mut before): (libc::sigaction, libc::sigaction) = mem::zeroed();
                ignore.sa_sigaction = libc::SIG_IGN;
                libc::sigaction(libc::SIGINT, &ignore, &mut before);
                IgnoringCtrlC(before)
            }
        }
    }

    impl Drop for IgnoringCtrlC {
        fn drop(&mut self) {
            // SAFETY: the action is the one that the system gave.
            unsafe { libc::sigaction(libc::SIGINT, &self.0, ptr::null_mut()) };
        }
    }
}

#[cfg(windows)]
mod windows {
    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

    /// Ctrl-C is ignored until this is dropped.
    pub struct IgnoringCtrlC;

    impl IgnoringCtrlC {
        pub fn start() -> IgnoringCtrlC {
            // SAFETY: with no handler, this only sets a flag of the process.
            unsafe { SetConsoleCtrlHandler(None, 1) };
            IgnoringCtrlC
        }
    }

    impl Drop for IgnoringCtrlC {
        fn drop(&mut self) {
            // SAFETY: as above.
            unsafe { SetConsoleCtrlHandler(None, 0) };
        }
    }
}
