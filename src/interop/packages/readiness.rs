//! What has to run before a problem can be written in another format.

use crate::cache::Ledger;
use crate::judging::Harness;
use crate::judging::cases::{self, Renewal};
use crate::judging::run::{self, Task};
use crate::languages::bundle;
use crate::model::{Case, Problem, ProblemReport, Result, Solution};

/// Makes the cases that are missing or stale.
pub fn generate(harness: &Harness, problem: &Problem) -> Result<()> {
    let ledger = Ledger::open(&harness.cache, &problem.dir, &problem.id);
    let all: Vec<&Case> = problem.cases.iter().collect();
    let generated = harness.pool.install(|| cases::generate(harness, problem, &all, &ledger, Renewal::Stale))?;
    ledger.save(&harness.cache);
    generated.broken_reference.map_or(Ok(()), Err)
}

/// Judges the solutions that are `wanted`. With none, the report is empty.
pub fn judge(harness: &Harness, problem: &Problem, wanted: impl Fn(&Solution) -> bool) -> Result<ProblemReport> {
    let solutions: Vec<Solution> = problem.solutions.iter().filter(|solution| wanted(solution)).cloned().collect();
    if solutions.is_empty() {
        return Ok(ProblemReport::default());
    }
    let task = Task { problem: problem.clone(), solutions, command: None };
    let mut report = run::run(harness, &[task], &run::Options::default())?;
    harness.cancel.check()?;
    Ok(report.problems.pop().unwrap_or_default())
}

/// Where programs find the headers and modules that they share.
pub fn library(harness: &Harness) -> bundle::Options {
    let (include_dirs, edition) = (harness.config.include_dirs.clone(), Some(harness.config.rust_edition.clone()));
    bundle::Options { include_dirs, edition, ..bundle::Options::default() }
}
