//! Checkers and interactors: their conventions, and what they rule.

use std::path::{Path, PathBuf};

use crate::exec::{Executor, Launch, Slot};
use crate::model::{Award, Execution, Program, Protocol, Result, Verdict};

/// What a jury program is asked about.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub input: &'a Path,
    pub answer: Option<&'a Path>,
    pub args: &'a [String],
    /// An existing folder for the jury's files, kept between the passes of one case.
    pub feedback: &'a Path,
}

pub struct Ruling {
    /// AC, WA or JE.
    pub verdict: Verdict,
    pub message: String,
    pub award: Option<Award>,
    /// The input of the next pass, when there is one.
    pub next_input: Option<PathBuf>,
}

/// Runs a checker on `output`.
pub fn ask(
    _executor: &Executor,
    _checker: &Program,
    _protocol: Protocol,
    _inquiry: Inquiry<'_>,
    _output: &Path,
) -> Result<Ruling> {
    todo!()
}

/// The plain name of a stock checker (`std::wcmp.cpp` is `wcmp`), or a message with the nearest one.
pub fn stock_name(_name: &str) -> Result<&'static str, String> {
    todo!()
}

/// Judges `output` as the stock checker `name` would.
pub fn ask_stock(_name: &str, _answer: &Path, _output: &Path) -> Result<Ruling> {
    todo!()
}

pub struct Conversation {
    pub solution: Execution,
    pub ruling: Ruling,
    /// The interactor rejected before the solution failed, so its ruling stands whatever the solution did next.
    pub ruled_first: bool,
    pub transcript: String,
    /// The file that a testlib interactor wrote, for the checker.
    pub output: Option<PathBuf>,
}

/// Runs a solution against an interactor.
pub fn converse(
    _executor: &Executor,
    _solution: (&mut Slot<'_>, &Launch<'_>),
    _interactor: &Program,
    _protocol: Protocol,
    _inquiry: Inquiry<'_>,
) -> Result<Conversation> {
    todo!()
}
