//! Making all of a problem's generated cases again, to store them or to compare them with the lock.

use rayon::prelude::*;

use crate::cache::ResultCache;
use crate::judging::Request;
use crate::judging::cases::{self, Generated, RegenMode};
use crate::judging::run::Task;
use crate::model::{Case, Problem, Result};

/// One outcome per task. A problem that fails keeps its cases and its lock, and the others go on.
pub fn generate(request: &Request, tasks: &[Task], check_only: bool) -> Vec<Result<Generated>> {
    let mode = if check_only { RegenMode::Check } else { RegenMode::All };
    request.pool().install(|| tasks.par_iter().map(|task| regenerate(request, &task.problem, mode)).collect())
}

fn regenerate(request: &Request, problem: &Problem, mode: RegenMode) -> Result<Generated> {
    let result_cache = ResultCache::open(request.cache(), &problem.dir, &problem.id);
    let cases: Vec<&Case> = problem.cases.iter().collect();
    let mut generated = cases::generate(request, problem, &cases, &result_cache, mode)?;
    result_cache.save(request.cache());
    generated.broken_reference.take().map_or(Ok(generated), Err)
}
