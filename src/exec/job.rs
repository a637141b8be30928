//! A launch with everything decided: the command, its environment, its folders and its limits.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::{Launch, Role, absolute};
use crate::model::{Bytes, Caps, Error, Result};

/// The most processes that a program may have at once.
pub const MAX_PROCESSES: usize = 128;
/// The most threads in all of them. A JVM starts a few for each core.
pub const MAX_THREADS: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    /// Never empty.
    pub command: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub cwd: PathBuf,
    pub role: Role,
    pub caps: Caps,
    pub readable: Vec<PathBuf>,
    /// Beyond `cwd`.
    pub writable: Vec<PathBuf>,
}

impl Job {
    pub fn new(launch: &Launch<'_>, slot_dir: &Path, search_path: &OsStr) -> Result<Job> {
        let program = launch.program;
        let Some(executable) = program.command.first() else {
            return Err(Error::usage("its language has an empty command").in_file(&program.source));
        };
        let memory = (launch.caps.memory.0 >> 20).max(1).to_string();
        let fill = |word: &OsString| word.to_str().map_or(word.clone(), |it| it.replace("{memory}", &memory).into());
        let cwd = absolute(launch.cwd.unwrap_or(slot_dir));

        let mut env = base_environment(&cwd, search_path);
        for (name, value) in &program.env {
            env.retain(|(known, _)| known != name);
            env.push((name.clone(), value.clone()));
        }
        let granted = program.readable.iter().chain(launch.readable).map(PathBuf::as_path);
        let writable = launch.writable.iter().map(PathBuf::as_path).chain(launch.cwd.map(|_| slot_dir));
        Ok(Job {
            command: program.command.iter().map(fill).chain(launch.args.iter().cloned()).collect(),
            env,
            cwd,
            role: launch.role,
            caps: launch.caps,
            readable: granted.chain([Path::new(executable)]).map(absolute).collect(),
            writable: writable.map(absolute).collect(),
        })
    }

    /// The most that one file may hold. All files together may grow by twice as much.
    pub fn file_cap(&self) -> Bytes {
        // A precompiled header alone is over 100 MiB.
        self.caps.output.max(if self.role == Role::Compiler { Bytes::mib(1024) } else { Bytes::mib(16) })
    }
}

fn base_environment(cwd: &Path, search_path: &OsStr) -> Vec<(OsString, OsString)> {
    let (folders, inherited): (&[&str], &[&str]) = if cfg!(windows) {
        (&["HOME", "USERPROFILE", "TEMP", "TMP"], &["SystemRoot", "ComSpec", "PATHEXT", "INCLUDE", "LIB"])
    } else if cfg!(target_os = "macos") {
        (&["HOME", "TMPDIR"], &["SDKROOT", "DEVELOPER_DIR"])
    } else {
        (&["HOME", "TMPDIR"], &[])
    };
    let mut env = vec![("PATH".into(), search_path.to_owned()), ("LANG".into(), "C.UTF-8".into())];
    env.extend(folders.iter().map(|name| (name.into(), cwd.into())));
    env.extend(inherited.iter().filter_map(|name| Some((name.into(), env::var_os(name)?))));
    env
}

/// The user's `PATH`, behind the system's folders: the sandbox would refuse a shim in the home folder.
pub fn search_path() -> OsString {
    let system: &[&str] = if cfg!(target_os = "linux") { &["/usr/local/bin", "/usr/bin", "/bin"] } else { &[] };
    let mut folders: Vec<PathBuf> = system.iter().map(PathBuf::from).collect();
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        if folder.is_absolute() && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    env::join_paths(folders).unwrap_or_default()
}
