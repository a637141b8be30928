//! A launch with everything decided: the command, its environment, its folders and its limits.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Launch, Role};
use crate::model::{Bytes, Caps, Error, Result};

/// The most processes that a program may have at once.
pub const MAX_PROCESSES: usize = 128;
/// The most threads in all of them. A JVM starts a few for each core.
pub const MAX_THREADS: usize = 1024;

/// Its paths are `OsString`s, since serde refuses a `PathBuf` that is not UTF-8.
#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    /// Changes with every request, which tells a launcher that what it knows of the file system may be out of date.
    pub executor_id: usize,
    /// Never empty.
    pub command: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub cwd: OsString,
    pub role: Role,
    pub caps: Caps,
    pub readable: Vec<OsString>,
    /// Beyond `cwd`.
    pub writable: Vec<OsString>,
    /// Once a launcher has had such a job, it gets only jobs of that program.
    pub warm_start: Option<WarmStart>,
}

/// How to start a job's program as a fork server.
#[derive(Clone, Serialize, Deserialize)]
pub struct WarmStart {
    /// Set on top of the job's own.
    pub env: Vec<(OsString, OsString)>,
    /// How many words of the command come before the run's arguments.
    pub command_length: usize,
}

impl Job {
    pub fn new(launch: &Launch<'_>, slot_dir: &Path, executor_id: usize) -> Result<Job> {
        let program = launch.program;
        let Some(executable) = program.command.first() else {
            return Err(Error::usage("its language has an empty command").in_file(&program.source));
        };
        let memory = (launch.caps.memory.0 >> 20).max(1).to_string();
        let fill = |word: &OsString| word.to_str().map_or(word.clone(), |it| it.replace("{memory}", &memory).into());
        let cwd = launch.cwd.unwrap_or(slot_dir);

        let mut env = base_environment(cwd);
        for (name, value) in &program.env {
            env.retain(|(known, _)| known != name);
            env.push((name.clone(), value.clone()));
        }
        let command = program.command.iter().map(fill).chain(launch.args.iter().cloned()).collect();
        let readable = program.readable.iter().chain(launch.readable).map(OsString::from);
        let readable = readable.chain([executable.clone()]).collect();
        let mut writable: Vec<OsString> = launch.writable.iter().map(OsString::from).collect();
        if launch.cwd.is_some() {
            writable.push(slot_dir.into());
        }
        let Launch { role, caps, .. } = *launch;
        Ok(Job { executor_id, command, env, cwd: cwd.into(), role, caps, readable, writable, warm_start: None })
    }

    /// Everything that it may write to, `cwd` included.
    pub fn writable_paths(&self) -> impl Iterator<Item = &Path> {
        self.writable.iter().chain([&self.cwd]).map(Path::new)
    }

    /// The most that one file may hold. All files together may grow by twice as much.
    pub fn file_cap(&self) -> Bytes {
        // A precompiled header alone is over 100 MiB.
        self.caps.output.max(if self.role == Role::Compiler { Bytes::mib(1024) } else { Bytes::mib(16) })
    }
}

const WINDOWS_SYSTEM: &[&str] = &["SystemRoot", "SystemDrive", "ComSpec", "PATHEXT"];
/// rustc and clang find Visual Studio by these, in a developer prompt or outside one.
const FINDING_MSVC: &[&str] = &[
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
    "ProgramW6432",
    "INCLUDE",
    "LIB",
    "VCINSTALLDIR",
    "VSINSTALLDIR",
    "VSCMD_ARG_TGT_ARCH",
];

fn base_environment(cwd: &Path) -> Vec<(OsString, OsString)> {
    let (folders, inherited): (&[&str], &[&str]) = if cfg!(windows) {
        (&["HOME", "USERPROFILE", "TEMP", "TMP"], &[WINDOWS_SYSTEM, FINDING_MSVC].concat())
    } else if cfg!(target_os = "macos") {
        (&["HOME", "TMPDIR"], &["SDKROOT", "DEVELOPER_DIR"])
    } else {
        (&["HOME", "TMPDIR"], &[])
    };
    let mut env = vec![("PATH".into(), SEARCH_PATH.clone()), ("LANG".into(), "C.UTF-8".into())];
    env.extend(folders.iter().map(|name| (name.into(), cwd.into())));
    env.extend(inherited.iter().filter_map(|name| Some((name.into(), env::var_os(name)?))));
    env
}

/// The user's `PATH`, behind the system's folders: the sandbox would refuse a shim in the home folder.
static SEARCH_PATH: LazyLock<OsString> = LazyLock::new(|| {
    let system: &[&str] = if cfg!(target_os = "linux") { &["/usr/local/bin", "/usr/bin", "/bin"] } else { &[] };
    let users = env::var_os("PATH").unwrap_or_default();
    let folders = system.iter().map(PathBuf::from).chain(env::split_paths(&users));
    env::join_paths(folders.filter(|folder| folder.is_absolute()).unique()).unwrap_or_default()
});
