//! What has to run before a problem can be written in another format.

use crate::cache::ResultCache;
use crate::judging::Request;
use crate::judging::cases::{self, RegenMode};
use crate::judging::run::{self, Task};
use crate::languages::bundle;
use crate::model::{Case, Problem, ProblemReport, Result, Solution};

/// Makes the cases that are missing or stale.
pub fn generate(request: &Request, problem: &Problem) -> Result<()> {
    let result_cache = ResultCache::open(request.cache(), &problem.dir, &problem.id);
    let all: Vec<&Case> = problem.cases.iter().collect();
    let generated =
        request.pool().install(|| cases::generate(request, problem, &all, &result_cache, RegenMode::Stale))?;
    result_cache.save(request.cache());
    generated.broken_reference.map_or(Ok(()), Err)
}

/// Judges the solutions that are `wanted`. With none, the report is empty.
pub fn judge(request: &Request, problem: &Problem, wanted: impl Fn(&Solution) -> bool) -> Result<ProblemReport> {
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
pub fn library(request: &Request) -> bundle::Options {
    let (include_dirs, edition) = (request.config().include_dirs.clone(), Some(request.config().rust_edition.clone()));
    bundle::Options { include_dirs, edition, ..bundle::Options::default() }
}
