//! Starts, limits, measures, sandboxes and kills processes. No other module starts one.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::model::{Cancel, Caps, Execution, Program, Result};

/// Becomes the launcher, never returning, when this process was started as one. Call it first in `main`.
pub fn serve_if_launcher() {}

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

pub struct Settings {
    /// An existing private folder for working folders. Its owner removes it.
    pub scratch: PathBuf,
    pub sandbox: bool,
    /// Folders that no program may read unless a launch grants a path in them: the workspace, the logins, the cache.
    pub secret: Vec<PathBuf>,
    /// Once raised, running programs are killed and every run fails as interrupted.
    pub cancel: Cancel,
}

/// Hands out slots to any number of threads. Making one starts no process.
pub struct Executor(Settings);

impl Executor {
    pub fn new(settings: Settings) -> Executor {
        Executor(settings)
    }

    /// Never waits for another slot.
    pub fn slot(&self) -> Result<Slot<'_>> {
        todo!()
    }

    /// What this machine cannot enforce, a sentence each.
    pub fn gaps(&self) -> Vec<String> {
        todo!()
    }
}

/// A place to run one program, with a private folder that starts empty and is emptied on drop.
pub struct Slot<'a>(&'a Executor);

impl Slot<'_> {
    pub fn dir(&self) -> &Path {
        todo!()
    }

    /// Runs to the end and leaves no process behind. `stdout` gets at most `caps.output` bytes.
    pub fn run(&mut self, _launch: &Launch<'_>, _stdout: &mut dyn Write) -> Result<Execution> {
        todo!()
    }
}

pub struct Interaction {
    pub solution: Execution,
    pub interactor: Execution,
    /// The interactor ended while the solution could not yet have been affected by that.
    pub interactor_ended_first: bool,
    /// The end of the exchange: `<` starts a line from the interactor, `>` one from the solution.
    pub transcript: Vec<u8>,
}

/// Runs two programs, each one's stdout feeding the other's stdin.
pub fn interact(
    _solution: (&mut Slot<'_>, &Launch<'_>),
    _interactor: (&mut Slot<'_>, &Launch<'_>),
) -> Result<Interaction> {
    todo!()
}

/// Runs a program with the user's own stdin and stdout as its other side.
pub fn converse_with_user(_slot: &mut Slot<'_>, _launch: &Launch<'_>) -> Result<Execution> {
    todo!()
}

pub struct ToolOutput {
    pub success: bool,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Runs one of the user's own trusted tools (a version probe, cargo, the clipboard) outside the sandbox,
/// with the user's environment, in `cwd`. It does not wait for pipes that the tool's children keep open.
pub fn run_tool(_command: &[OsString], _cwd: &Path, _stdin: &[u8], _timeout: Duration) -> std::io::Result<ToolOutput> {
    todo!()
}
