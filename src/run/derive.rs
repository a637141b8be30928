//! A time limit that follows from the accepted solutions' times, as in a Kattis package that states none.

use std::time::Duration;

use super::plan::Selection;
use super::prepare::Prepared;
use super::{Options, Task, schedule};
use crate::build::Harness;
use crate::model::{CaseReport, Scope, Solution, Verdict, from_millis, show_duration};

/// Times the solutions that set the limit on every case, whatever part of the problem is being judged,
/// so that all parts have the same limit. Their results are kept for the run itself.
pub fn set_time_limit(harness: &Harness, prepared: &mut Prepared<'_>, options: &Options) {
    let problem = &prepared.task.problem;
    let Some(rule) = problem.derived_time.filter(|_| prepared.runs() > 0) else { return };
    let solutions: Vec<Solution> =
        problem.solutions.iter().filter(|solution| solution.timed.is_some()).cloned().collect();
    let task = Task { problem: problem.clone(), solutions, command: None };
    let timing = Options { fresh: options.fresh, ..Options::default() };
    let selection = Selection { task: &task, cases: (0..problem.cases.len()).collect() };
    prepared.ledger.save(&harness.cache);
    let timed = harness.pool.install(|| Prepared::new(harness, &selection, &timing));
    let reports = schedule::judge_all(harness, std::slice::from_ref(&timed), &timing, false);
    let results = || reports.iter().flat_map(|report| task.solutions.iter().zip(&report.solutions));

    let counts = |solution: &Solution, case: &CaseReport| {
        let in_scope = if let Some(Scope::Cases(names)) = &solution.timed { names.contains(&case.name) } else { true };
        in_scope && !matches!(case.verdict, Verdict::Tle | Verdict::Skip | Verdict::Je)
    };
    let times = results().flat_map(|(solution, report)| {
        report.cases.iter().filter(|case| counts(solution, case)).map(|case| from_millis(case.cpu_ms))
    });
    let Some(slowest) = times.max() else {
        prepared.limits.time = harness.config.limits.time;
        prepared.warnings.push(format!(
            "the package states no time limit, and no accepted solution ran to set one; using {}",
            show_duration(prepared.limits.time)
        ));
        return;
    };
    let steps = (slowest.as_secs_f64() * rule.multiplier / rule.resolution.as_secs_f64()).ceil().max(1.0);
    prepared.limits.time = Duration::try_from_secs_f64(rule.resolution.as_secs_f64() * steps)
        .unwrap_or(problem.limits.time)
        .min(problem.limits.time);
    prepared.ledger = crate::store::Ledger::open(&harness.cache, &problem.dir, &problem.id);

    for (solution, report) in results() {
        let same_program = |program: &crate::model::Program| {
            timed.entrants.iter().any(|own| {
                own.solution.name == solution.name && own.program.as_ref().is_some_and(|own| own.key == program.key)
            })
        };
        let Some(entrant) = prepared.entrants.iter().position(|entrant| {
            entrant.solution.source == solution.source && entrant.program.as_deref().is_some_and(same_program)
        }) else {
            continue;
        };
        for (case, pinned) in prepared.cases.iter().enumerate() {
            let stands = |result: &&CaseReport| {
                result.verdict == Verdict::Ac
                    && from_millis(result.wall_ms.max(result.cpu_ms)) * 2 <= prepared.limits.time
            };
            if let Some(result) = report.cases.get(pinned.index).filter(stands) {
                prepared.known.insert((entrant, case), result.clone());
            }
        }
    }
}
