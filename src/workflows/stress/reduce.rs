//! Shrinks a failure with the real programs as the oracle.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::programs::{Answer, Failure, StressPrograms};
use super::schedule::InputSchedule;
use crate::inputs::items::count_tokens;
use crate::inputs::shrink::{Budget, Guide, shrink};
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

/// The shrunk failure with its detail, and whether shrinking ran to its end.
pub fn reduce(
    programs: &StressPrograms<'_>,
    schedule: &InputSchedule<'_>,
    original: &Failure,
    budget: Duration,
    warnings: &mut Vec<String>,
) -> Result<(Failure, bool)> {
    let samples = samples(programs, schedule, original);
    let samples: Vec<&[u8]> = samples.iter().chain([&original.input]).map(Vec::as_slice).collect();
    let guide =
        Guide::new(programs.input_programs.description.as_ref(), programs.input_programs.can_validate(), &samples);
    let (started, stated) = (Instant::now(), programs.problem.rules.limits);
    let mut attempts = vec![(stated, budget)];
    match original.verdict() {
        Verdict::Mle => attempts[0].0.memory = Bytes((stated.memory.0 as f64 * MEMORY_MARGIN) as u64),
        Verdict::Tle => {
            attempts[0].0.time = stated.time.mul_f64(TIME_MARGIN);
            // Waiting out the whole limit for each candidate is slow, and an endless loop shows much sooner.
            attempts.splice(0..0, (stated.time > HANG).then_some((Limits { time: HANG, ..stated }, budget / 3)));
        }
        _ => {}
    }
    let mut best: Option<(Failure, Limits)> = None;
    for (limits, time) in attempts {
        // A short limit that has proved itself gets the rest of the budget.
        let (from, limits) = best.as_ref().map_or((original, limits), |(failure, limits)| (failure, *limits));
        let (shrunk, is_minimal) = attempt(programs, &guide, from, limits, started + time)?;
        match confirm(programs, &shrunk)? {
            Some(confirmed) if is_minimal => return Ok((confirmed, true)),
            Some(confirmed) => best = Some((confirmed, limits)),
            None if programs.request.cancel.is_raised() => {
                return Ok((if limits.time < stated.time { from.clone() } else { shrunk }, false));
            }
            None => {}
        }
    }
    if let Some((failure, _)) = best {
        warnings.push("shrinking ran out of time, so a smaller input may fail too; --shrink-time allows longer".into());
        return Ok((failure, false));
    }
    warnings.push(
        "the failure does not happen every time, so the input is not shrunk; look for uninitialised memory, randomness, \
         or a time close to the limit"
            .to_owned(),
    );
    Ok((confirm(programs, original)?.unwrap_or_else(|| original.clone()), false))
}

/// More of the generator's inputs, to learn its format and its ranges from.
fn samples(programs: &StressPrograms<'_>, schedule: &InputSchedule<'_>, original: &Failure) -> Vec<Vec<u8>> {
    let wanted = match (&programs.input_programs.description, programs.input_programs.can_validate()) {
        (Some(_), _) => 0,
        (None, true) => SAMPLES / 2,
        (None, false) => SAMPLES,
    };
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
) -> Result<(Failure, bool)> {
    let failures = Mutex::new(HashMap::new());
    let reference_time =
        if original.answer.is_some() { programs.patience() } else { programs.problem.rules.limits.time };
    let oracle = |input: &[u8]| {
        if programs.refusal(input)?.is_some() {
            return Ok(false);
        }
        let time = reference_time
            .min(deadline.saturating_duration_since(Instant::now()).max(programs.problem.rules.limits.time));
        let Answer::Given(answer) = programs.answer(input, time, false)? else { return Ok(false) };
        let case_run = CaseRun { limits: Some(limits), ..programs.case_run(input, answer.as_deref()) };
        let report = programs.judge(original.suspect, &case_run)?;
        if report.verdict != original.verdict() {
            return Ok(false);
        }
        programs.request.notify(Event::Working(Activity::Shrinking { tokens: count_tokens(input) }));
        failures.lock().unwrap_or_else(PoisonError::into_inner).insert(blake3::hash(input), (answer, report));
        Ok(true)
    };
    let shrunk = shrink(&original.input, guide, &oracle, Budget { jobs: programs.request.jobs(), deadline })?;
    let known = failures.into_inner().unwrap_or_else(PoisonError::into_inner).remove(&blake3::hash(&shrunk.input));
    let failure = match known {
        Some((answer, report)) => Failure { input: shrunk.input, answer, report, suspect: original.suspect },
        None => original.clone(),
    };
    Ok((failure, shrunk.is_minimal))
}

/// The failure with its detail, if it happens again under the problem's own limits with nothing else running.
pub fn confirm(programs: &StressPrograms<'_>, failure: &Failure) -> Result<Option<Failure>> {
    let case_run =
        CaseRun { explain: true, alone: true, ..programs.case_run(&failure.input, failure.answer.as_deref()) };
    match programs.judge(failure.suspect, &case_run) {
        Ok(report) => Ok((report.verdict == failure.verdict()).then(|| Failure { report, ..failure.clone() })),
        Err(error) if error.is_interrupted() => Ok(None),
        Err(error) => Err(error),
    }
}
