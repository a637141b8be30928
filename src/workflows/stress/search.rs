//! Tries input after input on every core. The earliest failing run wins, whichever ends first.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::programs::{Answer, Failure, StressPrograms};
use super::schedule::{InputSchedule, SizeClass};
use super::{Notice, Options};
use crate::judging::cases::Validation;
use crate::judging::run::CaseRun;
use crate::model::{Activity, CaseReport, Event, Result, Verdict};

/// How long a search goes on when neither a time nor a number of runs is given.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

pub struct Searched {
    pub runs: usize,
    /// Without those that were too large for the reference.
    pub distinct: usize,
    /// The run that failed, or with `--slowest` the one that took longest.
    pub found: Option<Failure>,
    pub warnings: Vec<Notice>,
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
    inputs: HashMap<blake3::Hash, SeenInput>,
    /// The earliest run that failed or could not be made, which is the last before `end`.
    stopped: Option<Result<Failure>>,
    slowest: Option<Failure>,
}

struct SeenInput {
    first_run: usize,
    /// It was too large for the reference, so the outputs were not judged.
    is_unanswered: bool,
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
    let time = if options.runs.is_none() { options.time.or(Some(DEFAULT_TIME)) } else { options.time };
    let deadline = time.map(|time| Instant::now() + time);
    programs.request.on_every_job(|| search.work(deadline));
    let mut runs = search.next.into_inner().min(search.end.into_inner());
    let State { inputs, stopped, slowest } = search.state.into_inner();
    let found = match stopped {
        Some(Err(error)) if error.is_interrupted() => {
            runs -= 1;
            slowest
        }
        Some(failure) => Some(failure?),
        None => slowest,
    };
    let inputs: Vec<SeenInput> = inputs.into_values().filter(|input| input.first_run < runs).collect();
    let unanswered = inputs.iter().filter(|input| input.is_unanswered).count();
    let mut warnings = generator_warnings(schedule, runs, &inputs);
    if unanswered > 0 {
        warnings.push(Notice::Unanswered { inputs: unanswered });
    }
    Ok(Searched { runs, distinct: inputs.len() - unanswered, found, warnings })
}

fn generator_warnings(schedule: &InputSchedule<'_>, runs: usize, inputs: &[SeenInput]) -> Vec<Notice> {
    const COUNTED_RUNS: usize = 100_000;
    let generators = schedule.nondeterministic.iter().cloned();
    let mut warnings: Vec<Notice> = generators.map(|generator| Notice::Nondeterministic { generator }).collect();
    let is_counted = |run: usize| run < COUNTED_RUNS && schedule.is_generated(run);
    let runs = (0..runs).filter(|&run| is_counted(run)).count();
    let distinct = inputs.iter().filter(|input| is_counted(input.first_run)).count();
    if (distinct == 1 && runs >= 3) || (runs >= 10 && distinct * 2 < runs) {
        warnings.push(Notice::FewInputs { distinct, runs });
    }
    warnings
}

impl Search<'_> {
    /// A run that is taken is finished, so the runs that count are always the first so many.
    fn work(&self, deadline: Option<Instant>) {
        while self.next.load(SeqCst) == 0 || deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let run = self.next.fetch_add(1, SeqCst);
            if run >= self.end.load(SeqCst) {
                return;
            }
            if let Some(result) = self.attempt(run).transpose() {
                let mut state = self.state.lock();
                if self.end.fetch_min(run + 1, SeqCst) > run {
                    state.stopped = Some(result);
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
            let mut state = self.state.lock();
            let seen = state.inputs.entry(hash).or_insert(SeenInput { first_run: run, is_unanswered: false });
            if seen.first_run < run {
                return Ok(None);
            }
            seen.first_run = run;
        }
        request.notify(Event::Working(Activity::Searching { input: run + 1 }));
        if let Validation::Invalid(reason) = programs.validate(&input)? {
            let error = self.schedule.fault(run, &input, format!("a generated input is refused by {reason}"), "");
            return Err(error.help("correct whichever is wrong: what makes the input, or what checks it"));
        }
        let answer = self.answer(run, &input, hash)?;
        for solution in 0..programs.tested_count() {
            let case_run = programs.case_run(&input, answer.as_deref());
            let mut report = programs.judge(solution, &case_run)?;
            // Load may have decided it; but a run that an earlier one has overtaken is not worth the wait.
            if report.verdict == Verdict::Tle && run < self.end.load(SeqCst) {
                report = CaseReport { rerun: true, ..programs.judge(solution, &CaseRun { alone: true, ..case_run })? };
            }
            if report.verdict == Verdict::Je {
                let message = format!("the checker or interactor failed: {}", report.message);
                let error = self.schedule.fault(run, &input, message, "");
                return Err(error.help("correct it, or the reference if its answer is at fault"));
            }
            if report.verdict.is_failure() {
                return Ok(Some(Failure { run, input, answer, solution, report }));
            }
            if self.options.slowest {
                let slowest = &mut self.state.lock().slowest;
                if slowest.as_ref().is_none_or(|slowest| report.cpu_ms > slowest.report.cpu_ms) {
                    *slowest = Some(Failure { run, input: input.clone(), answer: None, solution, report });
                }
            }
        }
        Ok(None)
    }

    /// The reference's answer, if it has one. Once an input is too large for it, it is spared all that are as large.
    fn answer(&self, run: usize, input: &[u8], hash: blake3::Hash) -> Result<Option<Vec<u8>>> {
        let (programs, class) = (self.programs, self.schedule.size_class(run));
        let ceiling = |class: SizeClass| &self.ceilings[usize::from(class.is_drawn)];
        let unanswered = || {
            self.state.lock().inputs.entry(hash).and_modify(|seen| seen.is_unanswered = true);
            Ok(None)
        };
        if class.is_some_and(|class| class.rank >= ceiling(class).load(SeqCst)) {
            return unanswered();
        }
        let time = if class.is_some() { programs.problem.rules.limits.time } else { programs.reference_time_limit() };
        let mut report = match programs.answer(input, time, false)? {
            Answer::Given(answer) => return Ok(answer),
            Answer::Failed(report) => report,
        };
        let is_over_limit = matches!(report.verdict, Verdict::Tle | Verdict::Mle);
        if is_over_limit && let Some(class) = class {
            ceiling(class).fetch_min(class.rank, SeqCst);
            return unanswered();
        }
        if !is_over_limit && let Answer::Failed(explained) = programs.answer(input, time, true)? {
            report = explained;
        }
        let stderr = report.detail.as_ref().map_or("", |detail| &detail.stderr);
        let message = format!("the reference failed with {}: {}", report.verdict, report.message);
        let error = self.schedule.fault(run, input, message, stderr);
        let source = programs.reference().map(|reference| reference.source.clone()).unwrap_or_default();
        Err(error.in_file(source).help("correct the reference, or generate only inputs that it can answer"))
    }
}
