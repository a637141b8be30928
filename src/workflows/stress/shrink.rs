//! Shrinks a failure with the real programs as the oracle.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::Notice;
use super::programs::{Answer, Failure, StressPrograms};
use super::schedule::InputSchedule;
use crate::inputs::items::count_tokens;
use crate::inputs::shrink::{self, Budget, Guide};
use crate::judging::cases::Validation;
use crate::judging::run::CaseRun;
use crate::model::{Activity, Bytes, Event, Limits, Result, Verdict};

/// The most inputs, and about the most bytes, from which the format is guessed.
const SAMPLES: usize = 48;
const SAMPLE_BYTES: usize = 1 << 20;
/// A candidate must pass a limit by this much, or the saved case would fail one day and pass the next.
const TIME_MARGIN: f64 = 1.25;
const MEMORY_MARGIN: f64 = 1.1;
/// What is still running after this long may be in an endless loop.
const HANG: Duration = Duration::from_millis(100);

pub struct Shrunk {
    pub failure: Failure,
    /// Shrinking ran to its end.
    pub is_minimal: bool,
}

/// The shrunk failure, with its detail.
pub fn shrink(
    programs: &StressPrograms<'_>,
    schedule: &InputSchedule<'_>,
    original: &Failure,
    budget: Duration,
    warnings: &mut Vec<Notice>,
) -> Result<Shrunk> {
    let samples = samples(programs, schedule, original);
    let samples: Vec<&[u8]> = samples.iter().chain([&original.input]).map(Vec::as_slice).collect();
    let guide =
        Guide::new(programs.input_programs.description.as_ref(), programs.input_programs.can_validate(), &samples);
    let (started, stated) = (Instant::now(), programs.problem.rules.limits);
    let mut attempts = vec![(stated, budget)];
    match original.report.verdict {
        Verdict::Mle => attempts[0].0.memory = Bytes((stated.memory.0 as f64 * MEMORY_MARGIN) as u64),
        Verdict::Tle => {
            attempts[0].0.time = stated.time.mul_f64(TIME_MARGIN);
            // Waiting out the whole limit for each candidate is slow, and an endless loop shows much sooner.
            if stated.time > HANG {
                attempts.insert(0, (Limits { time: HANG, ..stated }, budget / 3));
            }
        }
        _ => {}
    }
    let mut best: Option<(Failure, Limits)> = None;
    for (limits, time) in attempts {
        // A short limit that has proved itself gets the rest of the budget.
        let (from, limits) = best.as_ref().map_or((original, limits), |(failure, limits)| (failure, *limits));
        let shrunk = attempt(programs, &guide, from, limits, started + time)?;
        match confirm(programs, &shrunk.failure)? {
            Some(failure) if shrunk.is_minimal => return Ok(Shrunk { failure, is_minimal: true }),
            Some(failure) => best = Some((failure, limits)),
            None if programs.request.cancel.is_raised() => {
                let failure = if limits.time < stated.time { from.clone() } else { shrunk.failure };
                return Ok(Shrunk { failure, is_minimal: false });
            }
            None => {}
        }
    }
    if let Some((failure, _)) = best {
        warnings.push(Notice::ShrinkTimedOut);
        return Ok(Shrunk { failure, is_minimal: false });
    }
    warnings.push(Notice::Flaky);
    unshrunk(programs, original)
}

/// The failure as it is, with its detail if it happens again.
pub fn unshrunk(programs: &StressPrograms<'_>, original: &Failure) -> Result<Shrunk> {
    Ok(Shrunk { failure: confirm(programs, original)?.unwrap_or_else(|| original.clone()), is_minimal: false })
}

/// More of the generator's inputs, to learn its format and its ranges from.
fn samples(programs: &StressPrograms<'_>, schedule: &InputSchedule<'_>, original: &Failure) -> Vec<Vec<u8>> {
    if programs.input_programs.description.is_some() {
        return Vec::new();
    }
    let wanted = if programs.input_programs.can_validate() { SAMPLES / 2 } else { SAMPLES };
    let runs = 0..wanted.min(SAMPLE_BYTES / original.input.len().max(1));
    // A generator that fails now cannot take back the counterexample.
    let mut samples: Vec<Vec<u8>> = runs.into_par_iter().filter_map(|run| schedule.input(run).ok()).collect();
    let mut bytes = 0;
    samples.sort_by_key(Vec::len);
    samples.retain(|sample| {
        bytes += sample.len();
        bytes <= SAMPLE_BYTES
    });
    samples
}

fn attempt(
    programs: &StressPrograms<'_>,
    guide: &Guide<'_>,
    original: &Failure,
    limits: Limits,
    deadline: Instant,
) -> Result<Shrunk> {
    let failures = Mutex::new(HashMap::new());
    let time_limit = programs.problem.rules.limits.time;
    let reference_time = if original.answer.is_some() { programs.reference_time_limit() } else { time_limit };
    let oracle = |input: &[u8]| {
        if let Validation::Invalid(_) = programs.validate(input)? {
            return Ok(false);
        }
        let time = reference_time.min(deadline.saturating_duration_since(Instant::now()).max(time_limit));
        let Answer::Given(answer) = programs.answer(input, time, false)? else { return Ok(false) };
        let case_run = CaseRun { limits: Some(limits), ..programs.case_run(input, answer.as_deref()) };
        let report = programs.judge(original.solution, &case_run)?;
        if report.verdict != original.report.verdict {
            return Ok(false);
        }
        programs.request.notify(Event::Working(Activity::Shrinking { tokens: count_tokens(input) }));
        failures.lock().insert(blake3::hash(input), (answer, report));
        Ok(true)
    };
    let shrunk = shrink::shrink(&original.input, guide, &oracle, Budget { jobs: programs.request.jobs(), deadline })?;
    let failure = match failures.into_inner().remove(&blake3::hash(&shrunk.input)) {
        Some((answer, report)) => Failure { input: shrunk.input, answer, report, ..*original },
        None => original.clone(),
    };
    Ok(Shrunk { failure, is_minimal: shrunk.is_minimal })
}

/// The failure with its detail, if it happens again under the problem's own limits with nothing else running.
fn confirm(programs: &StressPrograms<'_>, failure: &Failure) -> Result<Option<Failure>> {
    let case_run =
        CaseRun { explain: true, alone: true, ..programs.case_run(&failure.input, failure.answer.as_deref()) };
    match programs.judge(failure.solution, &case_run) {
        Ok(report) if report.verdict == failure.report.verdict => Ok(Some(Failure { report, ..failure.clone() })),
        Ok(_) => Ok(None),
        Err(error) if error.is_interrupted() => Ok(None),
        Err(error) => Err(error),
    }
}
