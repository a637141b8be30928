//! What the harness tells a reporter while it works.

use super::{CaseReport, ProblemReport};

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// This many more runs of a solution on a case lie ahead.
    Planned(usize),
    /// Slow work has begun, such as `compiling solutions/bfs.rs`.
    Working(&'a str),
    /// Something the user should know once, such as a part of the sandbox that this kernel lacks.
    Notice(&'a str),
    /// One run is over. These arrive in finishing order.
    Judged { problem: &'a str, solution: &'a str, case: &'a CaseReport },
    /// One problem is over. These arrive in the order of the problems.
    Finished(&'a ProblemReport),
}

pub trait Observer: Send + Sync {
    fn notify(&self, event: Event<'_>);
}
