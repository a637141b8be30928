//! Making all of a problem's generated cases again, to store them or to compare them with the lock.

use crate::judging::Request;
use crate::judging::cases::{self, Generated, RegenMode};
use crate::judging::run::Task;
use crate::model::Result;
use crate::parallel;

/// One outcome per task. A problem that fails keeps its cases and its lock, and the others go on.
pub fn generate(request: &Request, tasks: &[Task], check_only: bool) -> Vec<Result<Generated>> {
    let mode = if check_only { RegenMode::Check } else { RegenMode::All };
    let regenerate = |task: &Task| cases::update(request, &task.problem, &Vec::from_iter(&task.problem.cases), mode);
    request.pool().install(|| parallel::map(tasks, regenerate).collect())
}
