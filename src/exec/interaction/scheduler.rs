//! The stand-in for `linux/scheduler.rs`. Other systems do not say how long a thread waited for a core or how much
//! it wrote, and do not keep threads on one core.

use std::time::Duration;

use crate::exec::backend::Runner;

#[derive(Clone, Copy)]
pub struct Thread;

impl Thread {
    pub fn current() -> Thread {
        Thread
    }

    pub fn all_of(_: &Runner) -> Vec<Thread> {
        Vec::new()
    }

    pub fn time_queued(self) -> Duration {
        Duration::ZERO
    }
}

pub fn bytes_written(_: &Runner) -> Option<u64> {
    None
}

pub struct Core;

impl Core {
    pub fn take_for(_: &[Thread]) -> Option<Core> {
        None
    }
}
