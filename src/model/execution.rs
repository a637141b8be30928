//! The facts of one run of a program.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Bytes;

/// What a process tree may use before it is killed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Caps {
    pub cpu: Duration,
    pub wall: Duration,
    /// Resident memory; the stack may use all of it.
    pub memory: Bytes,
    /// Bytes on stdout. Stderr and written files are bounded in proportion.
    pub output: Bytes,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    /// Killed by a signal, or by a Windows exception: `SIGSEGV`, `STATUS_STACK_OVERFLOW`.
    Signalled(String),
    /// Killed by the harness.
    Stopped(Stop),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Stdout,
    Stderr,
    /// It wrote too much to files.
    Files,
    /// It started too many processes or threads.
    Processes,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Execution {
    pub ending: Ending,
    /// User and system time of every thread and descendant.
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident memory.
    pub memory: Bytes,
    /// It was stopped for its memory, and a stack held most of that.
    pub is_mostly_stack: bool,
    /// The start and the end of stderr, with a marker where the middle was dropped.
    pub stderr: Vec<u8>,
}

impl Execution {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    pub fn stderr_text(&self) -> String {
        String::from_utf8_lossy(&self.stderr).into_owned()
    }
}
