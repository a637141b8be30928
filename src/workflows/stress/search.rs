//! Tries input after input on every core. The earliest failing run wins, whichever ends first.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::programs::{Answer, Failure};
use super::schedule::Schedule;
use super::{Notice, Summary};
use crate::judging::cases::Validation;
use crate::judging::run::CaseRun;
use crate::model::{Activity, CaseReport, Error, Event, Result, Verdict, to_millis};

/// How long a search goes on when neither a time nor a number of runs is given.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

struct Search<'a> {
    schedule: &'a Schedule<'a>,
    deadline: Option<Instant>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    next: usize,
    /// No run from this one on is needed.
    end: usize,
    /// For drawn and for generated inputs, the least rank that proved too much for the reference.
    ceilings: [usize; 2],
    /// The first run that had each input.
    first_runs: HashMap<blake3::Hash, usize>,
    /// Runs whose input was too large for the reference, so that their outputs were not judged.
    unanswered: HashSet<usize>,
    /// Some output was accepted or rejected, as a checker can do with no reference.
    has_judged: bool,
    /// The earliest run that failed or could not be made, which is the last before `end`.
    stopped: Option<Result<Failure>>,
    slowest: Option<Failure>,
}

/// Gives the run that failed, or with `--slowest` the one that took longest, and counts the runs in `summary`.
pub fn search(schedule: &Schedule, summary: &mut Summary) -> Result<Option<Failure>> {
    let (options, started) = (schedule.options, Instant::now());
    let time = if options.runs.is_none() { options.time.or(Some(DEFAULT_TIME)) } else { options.time };
    let state = State { end: options.runs.unwrap_or(usize::MAX), ceilings: [usize::MAX; 2], ..State::default() };
    let search = Search { schedule, deadline: time.map(|time| started + time), state: Mutex::new(state) };
    schedule.programs.request.on_every_job(|| search.work());
    let State { next, end, first_runs, unanswered, has_judged, mut stopped, slowest, .. } = search.state.into_inner();
    summary.compared |= has_judged;
    summary.runs = next.min(end);
    if stopped.take_if(|result| result.as_ref().is_err_and(Error::is_interrupted)).is_some() {
        summary.runs -= 1;
    }
    let first_runs: Vec<usize> = first_runs.into_values().filter(|&run| run < summary.runs).collect();
    summary.warnings.extend(few_inputs(schedule, summary.runs, &first_runs));
    summary.distinct = first_runs.iter().filter(|run| !unanswered.contains(run)).count();
    if summary.distinct < first_runs.len() {
        summary.warnings.push(Notice::Unanswered { inputs: first_runs.len() - summary.distinct });
    }
    summary.search_ms = to_millis(started.elapsed());
    Ok(stopped.transpose()?.or(slowest))
}

fn few_inputs(schedule: &Schedule, runs: usize, first_runs: &[usize]) -> Option<Notice> {
    const COUNTED_RUNS: usize = 100_000;
    let is_counted = |run: &usize| *run < COUNTED_RUNS && schedule.is_generated(*run);
    let runs = (0..runs).filter(is_counted).count();
    let distinct = first_runs.iter().copied().filter(is_counted).count();
    let are_few = (distinct == 1 && runs >= 3) || (runs >= 10 && distinct * 2 < runs);
    are_few.then_some(Notice::FewInputs { distinct, runs })
}

impl Search<'_> {
    /// A run that is taken is finished, so the runs that count are always the first so many.
    fn work(&self) {
        let mut state = self.state.lock();
        while state.next < state.end && (state.next == 0 || self.deadline.is_none_or(|at| Instant::now() < at)) {
            let run = state.next;
            state.next += 1;
            let result = MutexGuard::unlocked(&mut state, || self.attempt(run).transpose());
            if result.is_some() && run < state.end {
                (state.end, state.stopped) = (run + 1, result);
            }
        }
    }

    fn attempt(&self, run: usize) -> Result<Option<Failure>> {
        let (programs, request) = (self.schedule.programs, self.schedule.programs.request);
        request.cancel.check()?;
        let input = self.schedule.input(run)?;
        let hash = blake3::hash(&input);
        if *self.state.lock().first_runs.entry(hash).and_modify(|first| *first = run.min(*first)).or_insert(run) < run {
            return Ok(None);
        }
        request.notify(Event::Working(Activity::Searching { input: run + 1 }));
        if let Validation::Invalid(reason) = programs.validate(&input)? {
            let error = self.schedule.fault(run, &input, format!("a generated input is refused by {reason}"), "");
            return Err(error.help("correct whichever is wrong: what makes the input, or what checks it"));
        }
        let answer = self.answer(run, &input)?;
        for solution in 0..programs.task.solutions.len() {
            let case_run = programs.case_run(&input, answer.as_deref());
            let mut report = programs.judge(solution, &case_run)?;
            // Load may have decided it; but a run that an earlier one has overtaken is not worth the wait.
            if report.verdict == Verdict::Tle && run < self.state.lock().end {
                report = CaseReport { rerun: true, ..programs.judge(solution, &CaseRun { alone: true, ..case_run })? };
            }
            self.state.lock().has_judged |= matches!(report.verdict, Verdict::Ac | Verdict::Wa);
            // A checker may fail for want of the answer that the reference was too slow to give.
            if report.verdict == Verdict::Je && self.state.lock().unanswered.contains(&run) {
                continue;
            }
            if report.verdict == Verdict::Je {
                let message = format!("the checker or interactor failed: {}", report.message);
                let error = self.schedule.fault(run, &input, message, "");
                return Err(error.help("correct it, or the reference if its answer is at fault"));
            }
            if report.verdict.is_failure() {
                return Ok(Some(Failure { run, input, answer, solution, report, is_minimal: false }));
            }
            let slowest = &mut self.state.lock().slowest;
            if self.schedule.options.slowest && slowest.as_ref().is_none_or(|old| report.cpu_ms > old.report.cpu_ms) {
                let input = input.clone();
                *slowest = Some(Failure { run, input, answer: None, solution, report, is_minimal: false });
            }
        }
        Ok(None)
    }

    /// The reference's answer, if it has one. Once an input is too large for it, it is spared all that are as large.
    fn answer(&self, run: usize, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let (programs, rank) = (self.schedule.programs, self.schedule.size_rank(run));
        let kind = usize::from(self.schedule.is_generated(run));
        if rank.is_some_and(|rank| rank >= self.state.lock().ceilings[kind]) {
            self.state.lock().unanswered.insert(run);
            return Ok(None);
        }
        let time = if rank.is_some() { programs.problem.rules.limits.time } else { programs.reference_time_limit() };
        let mut report = match programs.answer(input, time, false)? {
            Answer::Given(answer) => return Ok(answer),
            Answer::Failed(report) => report,
        };
        let is_over_limit = matches!(report.verdict, Verdict::Tle | Verdict::Mle);
        if is_over_limit && let Some(rank) = rank {
            let mut state = self.state.lock();
            state.ceilings[kind] = rank.min(state.ceilings[kind]);
            state.unanswered.insert(run);
            return Ok(None);
        }
        if !is_over_limit && let Answer::Failed(explained) = programs.answer(input, time, true)? {
            report = explained;
        }
        let stderr = report.detail.as_ref().map_or("", |detail| &detail.stderr);
        let message = format!("the reference failed with {}: {}", report.verdict, report.message);
        let error = self.schedule.fault(run, input, message, stderr);
        let source = programs.reference.as_ref().map(|reference| reference.source.clone()).unwrap_or_default();
        Err(error.in_file(source).help("correct the reference, or generate only inputs that it can answer"))
    }
}
