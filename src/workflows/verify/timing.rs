//! The margin between accepted and too-slow solutions, and a time limit that falls within it.

use serde::Serialize;

use super::{Finding, Passed, Skipped, Verifier, Warning};
use crate::judging::cases::Data;
use crate::judging::run::{CaseJudge, CaseRun};
use crate::model::{CaseReport, Limits, Program, Result, SolutionReport, Verdict, from_millis, show_duration};

/// A limit should be this many times the slowest accepted run, and a too-slow run this many times the limit.
const HEADROOM: f64 = 2.0;
const SAFETY: f64 = 1.5;
/// A too-slow solution is timed up to this many times the limit, on at most this many cases.
const RETIME_FACTOR: f64 = 3.0;
const MAX_RETIMED_CASES: usize = 5;

/// Times are CPU times, divided by the time multiplier that the solution was given.
#[derive(Serialize)]
pub struct Timing {
    limit_ms: f64,
    slowest_accepted: Run,
    fastest_too_slow: Option<Run>,
    /// The second time over the first.
    margin: Option<f64>,
    /// None when no limit leaves room on both sides.
    suggested_limit_ms: Option<f64>,
}

/// A solution's slowest case.
#[derive(Serialize)]
struct Run {
    solution: String,
    case: String,
    cpu_ms: f64,
    /// It was stopped then, and needs more.
    stopped: bool,
}

impl Run {
    fn new(report: &SolutionReport, program: &Program, case: &CaseReport) -> Run {
        let cpu_ms = case.cpu_ms / program.time_multiplier;
        Run { solution: report.path.clone(), case: case.name.clone(), cpu_ms, stopped: false }
    }

    fn describe(&self, title: &str) -> String {
        let over = if self.stopped { "over " } else { "" };
        format!("{title}: {}, {over}{} on {}", self.solution, show(self.cpu_ms), self.case)
    }
}

fn show(millis: f64) -> String {
    show_duration(from_millis(millis))
}

fn by_time(a: &Run, b: &Run) -> std::cmp::Ordering {
    a.cpu_ms.total_cmp(&b.cpu_ms)
}

/// Times vary with the machine, so a thin margin is a warning and never a failure.
pub fn leaves_room(verifier: &Verifier) -> Result<(Finding, Option<Timing>)> {
    let limit_ms = verifier.report.time_limit_ms / verifier.request.config().time_multiplier;
    let (Some(slowest_accepted), fastest_too_slow) = measure(verifier, limit_ms)? else {
        return Ok((Finding::new(Skipped, "no accepted solution was timed"), None));
    };
    let rule = verifier.problem.derived_time;
    let (headroom, safety) = rule.map_or((HEADROOM, SAFETY), |rule| (rule.multiplier, rule.safety_margin));
    let steps = rule.map_or(vec![1000.0, 100.0], |rule| vec![rule.resolution.as_secs_f64() * 1e3]);
    let least = slowest_accepted.cpu_ms * headroom;
    let most = fastest_too_slow.as_ref().map_or(f64::INFINITY, |run| run.cpu_ms / safety);
    let suggested_limit_ms = if slowest_accepted.stopped { None } else { suggest(least, most, &steps) };
    let margin = fastest_too_slow.as_ref().map(|run| run.cpu_ms / slowest_accepted.cpu_ms.max(0.1));

    let (status, judgement) = if limit_ms < least {
        (Warning, format!("is under {headroom}x the slowest accepted run"))
    } else if fastest_too_slow.as_ref().is_some_and(|run| run.cpu_ms < limit_ms * safety) {
        (Warning, format!("is within {safety}x of a too-slow solution"))
    } else {
        (Passed, "leaves room".to_owned())
    };
    let advice = match suggested_limit_ms {
        Some(limit) => format!("the suggested limit is {}", show(limit)),
        None => "no limit leaves room on both sides".to_owned(),
    };
    let mut details = vec![slowest_accepted.describe("slowest accepted")];
    if let (Some(run), Some(margin)) = (&fastest_too_slow, margin) {
        details.push(run.describe("fastest too slow"));
        details.push(format!("margin: {}{margin:.1}x", if run.stopped { "over " } else { "" }));
    }
    let finding = Finding::new(status, format!("{} {judgement}; {advice}", show(limit_ms))).details(details);
    Ok((finding, Some(Timing { limit_ms, slowest_accepted, fastest_too_slow, margin, suggested_limit_ms })))
}

/// The slowest accepted run and the fastest too-slow one. A debug build is not timed.
fn measure(verifier: &Verifier, limit_ms: f64) -> Result<(Option<Run>, Option<Run>)> {
    let (mut accepted, mut too_slow) = (Vec::new(), Vec::new());
    for (solution, report) in verifier.solutions.iter().zip(&verifier.report.solutions) {
        let is_timed = report.expect.is_accepted() || report.expect.is_too_slow();
        if !is_timed || verifier.options.build.debug || matches!(report.verdict, Verdict::Skip | Verdict::Je) {
            continue;
        }
        let Some(program) = verifier.program(solution)? else { continue };
        let finished = report.cases.iter().filter(|case| !matches!(case.verdict, Verdict::Tle | Verdict::Skip));
        let slowest = finished.map(|case| Run::new(report, &program, case)).max_by(by_time);
        let beyond_limit = retime(verifier, report, &program, limit_ms)?;
        if report.expect.is_accepted() {
            accepted.extend(beyond_limit.or(slowest));
        } else if beyond_limit.is_some() || !verifier.report.partial {
            // In a partial run, the case that it is too slow on may be one that was left out.
            too_slow.extend(beyond_limit.or(slowest));
        }
    }
    Ok((accepted.into_iter().max_by(by_time), too_slow.into_iter().min_by(by_time)))
}

/// The least round limit from `least` to `most`, in the coarsest of `steps` that has one.
fn suggest(least: f64, most: f64, steps: &[f64]) -> Option<f64> {
    steps.iter().map(|step| (least / step).ceil().max(1.0) * step).find(|&limit| limit <= most)
}

/// A run that was stopped at the limit says little about the margin, so it is run again with more time.
fn retime(verifier: &Verifier, report: &SolutionReport, program: &Program, limit_ms: f64) -> Result<Option<Run>> {
    let timed_out = verifier.cases.iter().zip(&report.cases).filter(|(_, result)| result.verdict == Verdict::Tle);
    let factor = verifier.problem.derived_time.map_or(RETIME_FACTOR, |rule| rule.safety_margin.max(RETIME_FACTOR));
    let mut runs = Vec::new();
    // The largest cases tend to come last, and one that is stopped again settles the matter.
    for (case, _) in timed_out.rev().take(MAX_RETIMED_CASES) {
        let (case_judge, ready) = (CaseJudge::new(verifier.request, verifier.problem)?, verifier.ready(case)?);
        let stated = case.limits.unwrap_or(Limits { time: from_millis(limit_ms), ..verifier.problem.rules.limits });
        let limits = Limits { time: stated.time.mul_f64(factor), ..stated };
        let case_run = CaseRun::new(case, Data::File(&ready.input), ready.answer.as_deref().map(Data::File));
        let result = case_judge.judge(program, &CaseRun { limits: Some(limits), ..case_run })?.report;
        let run = Run::new(report, program, &result);
        if result.verdict == Verdict::Tle {
            return Ok(Some(Run { cpu_ms: limits.time.as_secs_f64() * 1e3, stopped: true, ..run }));
        }
        // One that timed out asleep is as slow as the clock says.
        let cpu_ms = if run.cpu_ms * 2.0 < limit_ms { result.wall_ms / program.time_multiplier } else { run.cpu_ms };
        runs.push(Run { cpu_ms, ..run });
    }
    Ok(runs.into_iter().max_by(by_time))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suggestion_is_as_round_as_the_margin_allows() {
        let steps = [1000.0, 100.0];
        assert_eq!(suggest(0.0, f64::INFINITY, &steps), Some(1000.0));
        assert_eq!(suggest(1240.0, 4000.0, &steps), Some(2000.0));
        assert_eq!(suggest(1240.0, 1900.0, &steps), Some(1300.0));
        assert_eq!(suggest(1240.0, 1250.0, &steps), None);
    }
}
