//! Writing a problem as a package for another judge, and what has to run before a problem changes its format.

use std::path::Path;

use crate::interop::packages::{self, Export, Exported, Writer};
use crate::judging::Request;
use crate::judging::cases::{self, RegenMode};
use crate::judging::run::{self, Task};
use crate::languages::bundle;
use crate::model::{Problem, ProblemReport, Result, Solution};

/// Writes `problem` to `output`, a path that the user typed.
pub fn export(request: &Request, problem: &Problem, writer: &Writer, output: &Path) -> Result<Exported> {
    let (path, library) = (request.context.here.join(output), library(request));
    packages::refuse_existing(&path)?;
    generate(request, problem)?;
    let mut export = Export::new(problem, &library)?;
    if writer.needs_verdicts {
        export.verdicts = judge(request, problem, |solution| !solution.expect.is_accepted())?;
    }
    export.write(writer, &path, request.cache())
}

pub(super) fn generate(request: &Request, problem: &Problem) -> Result<()> {
    cases::update(request, problem, &Vec::from_iter(&problem.cases), RegenMode::Stale).map(drop)
}

/// Judges the solutions that are `wanted`. With none, the report is empty.
pub(super) fn judge(request: &Request, problem: &Problem, wanted: fn(&Solution) -> bool) -> Result<ProblemReport> {
    let solutions: Vec<Solution> = problem.solutions.iter().filter(|solution| wanted(solution)).cloned().collect();
    if solutions.is_empty() {
        return Ok(ProblemReport::default());
    }
    let task = Task { problem: problem.clone(), solutions, command: None };
    let mut report = run::run(request, &[task], &run::Options::default())?;
    request.cancel.check()?;
    Ok(report.problems.pop().unwrap_or_default())
}

/// Where programs find the headers and modules that they share.
pub(super) fn library(request: &Request) -> bundle::Options {
    let (include_dirs, edition) = (request.config().include_dirs.clone(), Some(request.config().rust_edition.clone()));
    bundle::Options { include_dirs, edition, ..bundle::Options::default() }
}
