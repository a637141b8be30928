//! Tries input after input on every core. The earliest failing run wins, whichever ends first.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::Options;
use super::programs::{Answer, Failure, StressPrograms};
use super::schedule::InputSchedule;
use crate::judging::run::CaseRun;
use crate::model::{Activity, CaseReport, Event, Result, Verdict, text};

pub struct Searched {
    pub runs: usize,
    /// Without those that were too large for the reference.
    pub distinct: usize,
    /// The run that failed, or with `--slowest` the one that took longest.
    pub found: Option<(usize, Failure)>,
    pub warnings: Vec<String>,
}

struct Search<'a> {
    programs: &'a StressPrograms<'a>,
    schedule: &'a InputSchedule<'a>,
    options: &'a Options,
    next: AtomicUsize,
    /// No run from this one on is needed.
    end: AtomicUsize,
    /// For generated and for drawn inputs, the least rank that proved too much for the reference.
    ceilings: [AtomicUsize; 2],
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The first run that had each input, and whether its outputs were left unjudged.
    first_runs: HashMap<blake3::Hash, (usize, bool)>,
    /// The earliest run that failed or could not be made.
    stopped: Option<(usize, Result<Failure>)>,
    slowest: Option<(usize, Failure)>,
}

/// Call it inside the pool.
pub fn search(programs: &StressPrograms<'_>, schedule: &InputSchedule<'_>, options: &Options) -> Result<Searched> {
    let search = Search {
        programs,
        schedule,
        options,
        next: AtomicUsize::new(0),
        end: AtomicUsize::new(options.runs.unwrap_or(usize::MAX)),
        ceilings: [usize::MAX; 2].map(AtomicUsize::new),
        state: Mutex::default(),
    };
    let deadline = options.time.map(|time| Instant::now() + time);
    programs.request.on_every_job(|| search.work(deadline));
    let mut runs = search.next.load(SeqCst).min(search.end.load(SeqCst));
    let State { first_runs, stopped, slowest } = std::mem::take(&mut *search.state());
    let found = match stopped {
        Some((run, Err(error))) if error.is_interrupted() => {
            runs = run;
            slowest
        }
        Some((run, failure)) => Some((run, failure?)),
        None => slowest,
    };
    let firsts: Vec<(usize, bool)> = first_runs.into_values().filter(|&(run, _)| run < runs).collect();
    let distinct = firsts.iter().filter(|(_, is_unjudged)| !is_unjudged).count();
    Ok(Searched { runs, distinct, found, warnings: search.warnings(runs, &firsts) })
}

impl Search<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A run that is taken is finished, so the runs that count are always the first so many.
    fn work(&self, deadline: Option<Instant>) {
        while self.next.load(SeqCst) == 0 || deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let run = self.next.fetch_add(1, SeqCst);
            if run >= self.end.load(SeqCst) {
                return;
            }
            if let Some(result) = self.attempt(run).transpose() {
                let mut state = self.state();
                if self.end.fetch_min(run + 1, SeqCst) > run {
                    state.stopped = Some((run, result));
                }
            }
        }
    }

    fn attempt(&self, run: usize) -> Result<Option<Failure>> {
        let (programs, request) = (self.programs, self.programs.request);
        request.cancel.check()?;
        let input = self.schedule.input(run)?;
        let hash = blake3::hash(&input);
        {
            let mut state = self.state();
            let first = state.first_runs.entry(hash).or_insert((run, false));
            if first.0 < run {
                return Ok(None);
            }
            first.0 = run;
        }
        request.notify(Event::Working(Activity::Searching { input: run + 1 }));
        if let Some(reason) = programs.refusal(&input)? {
            let error = self.schedule.fault(run, &input, format!("a generated input is refused by {reason}"), "");
            return Err(error.help("correct whichever is wrong: what makes the input, or what checks it"));
        }
        let answer = self.answer(run, &input)?.unwrap_or_else(|| {
            self.state().first_runs.entry(hash).and_modify(|first| first.1 = true);
            None
        });
        for suspect in 0..programs.suspects() {
            let case_run = programs.case_run(&input, answer.as_deref());
            let mut report = programs.judge(suspect, &case_run)?;
            // Load may have decided it; but a run that an earlier one has overtaken is not worth the wait.
            if report.verdict == Verdict::Tle && run < self.end.load(SeqCst) {
                report = CaseReport { rerun: true, ..programs.judge(suspect, &CaseRun { alone: true, ..case_run })? };
            }
            if report.verdict == Verdict::Je {
                let message = format!("the checker or interactor failed: {}", report.message);
                return Err(self
                    .schedule
                    .fault(run, &input, message, "")
                    .help("correct it, or the reference if its answer is at fault"));
            }
            if report.verdict.is_failure() {
                return Ok(Some(Failure { input, answer, suspect, report }));
            }
            if self.options.slowest {
                let slowest = &mut self.state().slowest;
                if slowest.as_ref().is_none_or(|(_, slowest)| report.cpu_ms > slowest.report.cpu_ms) {
                    *slowest = Some((run, Failure { input: input.clone(), answer: None, suspect, report }));
                }
            }
        }
        Ok(None)
    }

    /// `None` when the input is too large for the reference, which is then spared all that are as large.
    fn answer(&self, run: usize, input: &[u8]) -> Result<Option<Option<Vec<u8>>>> {
        let (programs, bulk) = (self.programs, self.schedule.bulk(run));
        let ceiling = bulk.map(|bulk| (&self.ceilings[usize::from(bulk.is_drawn)], bulk.rank));
        if ceiling.is_some_and(|(ceiling, rank)| rank >= ceiling.load(SeqCst)) {
            return Ok(None);
        }
        let time = if bulk.is_some() { programs.problem.rules.limits.time } else { programs.patience() };
        let mut report = match programs.answer(input, time, false)? {
            Answer::Given(answer) => return Ok(Some(answer)),
            Answer::Failed(report) => report,
        };
        let is_spent = matches!(report.verdict, Verdict::Tle | Verdict::Mle);
        if let Some((ceiling, rank)) = ceiling.filter(|_| is_spent) {
            ceiling.fetch_min(rank, SeqCst);
            return Ok(None);
        }
        if !is_spent && let Answer::Failed(explained) = programs.answer(input, time, true)? {
            report = explained;
        }
        let stderr = report.detail.as_ref().map_or("", |detail| &detail.stderr);
        let message = format!("the reference failed with {}: {}", report.verdict, report.message);
        let error = self.schedule.fault(run, input, message, stderr);
        let source = programs.reference().map(|reference| reference.source.clone()).unwrap_or_default();
        Err(error.in_file(source).help("correct the reference, or generate only inputs that it can answer"))
    }

    fn warnings(&self, runs: usize, firsts: &[(usize, bool)]) -> Vec<String> {
        let mut warnings = Vec::new();
        for generator in &self.schedule.erratic {
            warnings.push(format!(
                "{generator} ignores its seed: it gave two different inputs for one seed, so --seed cannot repeat this \
                 search; seed it from its first argument"
            ));
        }
        let generated = (0..runs.min(100_000)).filter(|&run| self.schedule.is_generated(run)).count();
        let fresh = firsts.iter().filter(|&&(run, _)| run < 100_000 && self.schedule.is_generated(run)).count();
        if fresh == 1 && generated >= 3 {
            warnings.push(format!(
                "the generator ignores its seed: it gave the same input {generated} times; seed it from its first argument"
            ));
        } else if generated >= 10 && fresh * 2 < generated {
            warnings.push(format!(
                "the generator repeats itself: it gave only {} in {generated} runs; widen its ranges, and seed it from \
                 its first argument",
                text::count(fresh, "distinct input")
            ));
        }
        if let unjudged @ 1.. = firsts.iter().filter(|(_, is_unjudged)| *is_unjudged).count() {
            warnings.push(format!(
                "the reference cannot answer the larger inputs within the limits, so on {} only crashes and limits were checked",
                text::count(unjudged, "further input")
            ));
        }
        warnings
    }
}
