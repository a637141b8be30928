//! The setter's check of a problem itself: its inputs, generators, solutions, checker and time limit.

mod checker;
mod finding;
mod generators;
mod inputs;
mod solutions;
mod timing;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;
use serde_json::{Value, json};

pub use self::finding::{Finding, Status};
use self::timing::Timing;
use crate::cache::ResultCache;
use crate::judging::build::{BuildOptions, Built};
use crate::judging::run::{self, Options, Task};
use crate::judging::{Request, cases};
use crate::model::{
    Activity, Case, Event, Problem, ProblemReport, Program, Report, Result, Solution, SolutionReport, to_millis,
};
use crate::workspace::problem::CaseFilter;

pub struct Verification {
    /// The run of every solution.
    pub report: Report,
    /// One for each of the report's problems, unless the work was interrupted.
    pub audits: Vec<Audit>,
}

#[derive(Serialize)]
pub struct Audit {
    pub checks: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timing: Option<Timing>,
}

impl Verification {
    pub fn exit_code(&self) -> u8 {
        let checks = self.audits.iter().flat_map(|audit| &audit.checks);
        checks.map(|finding| finding.exit_code).fold(self.report.exit_code(), u8::max)
    }

    /// The run's document, with each problem's audit added to it.
    pub fn to_json(&self) -> Value {
        let mut document = json!(self.report);
        for (index, audit) in self.audits.iter().enumerate() {
            if let (Some(problem), Value::Object(audit)) = (document["problems"][index].as_object_mut(), json!(audit)) {
                problem.extend(audit);
            }
        }
        document
    }
}

/// Judges every task, then examines each problem.
pub fn verify(request: &Request, tasks: &[Task], options: &Options) -> Result<Verification> {
    let started = Instant::now();
    let filter = CaseFilter::new(&options.cases);
    let chosen = |task: &&Task| options.cases.is_empty() || task.problem.cases.iter().any(|c| filter.matches(&c.name));
    let report = run::run(request, tasks, options)?;
    let mut verification = Verification { report, audits: Vec::new() };
    for (task, report) in tasks.iter().filter(chosen).zip(&verification.report.problems) {
        let problem = &task.problem;
        request.notify(Event::Working(Activity::Verifying { problem: &problem.id }));
        let cases = problem.cases.iter().filter(|case| filter.matches(&case.name)).collect();
        let result_cache = ResultCache::open(request.cache(), &problem.dir, &problem.id);
        let subject = Subject { request, options, problem, solutions: &task.solutions, report, cases, result_cache };
        let audit = request.pool().install(|| subject.audit());
        if request.cancel.is_raised() {
            break;
        }
        verification.audits.push(audit);
    }
    verification.report.interrupted = request.cancel.is_raised();
    verification.report.ok = verification.exit_code() == 0;
    verification.report.wall_ms = to_millis(started.elapsed());
    Ok(verification)
}

/// A problem that has been run, and is now examined.
struct Subject<'a> {
    request: &'a Request,
    options: &'a Options,
    problem: &'a Problem,
    solutions: &'a [Solution],
    report: &'a ProblemReport,
    cases: Vec<&'a Case>,
    result_cache: ResultCache,
}

/// A case whose files exist, as programs are given them.
struct Ready<'a> {
    case: &'a Case,
    input: PathBuf,
    answer: Option<PathBuf>,
}

impl<'a> Subject<'a> {
    fn audit(&self) -> Audit {
        let (timing, time_limit) = match timing::measure(self) {
            Ok(timing) => (timing.clone(), Ok(timing::judge(timing.as_ref()))),
            Err(error) => (None, Err(error)),
        };
        let checks = [
            ("inputs", inputs::are_valid(self)),
            ("invalid inputs", inputs::are_refused(self)),
            ("duplicates", inputs::are_distinct(self)),
            ("outputs", checker::tells_right_from_wrong(self)),
            ("generators", generators::repeat_themselves(self)),
            ("accepted solutions", solutions::agree(self)),
            ("wrong solutions", Ok(solutions::fail_as_declared(self))),
            ("time limit", time_limit),
        ];
        let named = |(name, result): (_, Result<Finding>)| Finding { name, ..result.unwrap_or_else(Finding::from) };
        Audit { checks: checks.into_iter().map(named).collect(), timing }
    }

    /// A package keeps to its own format's rules, where some of our faults are only oddities.
    fn is_foreign(&self) -> bool {
        self.problem.testdata.is_none()
    }

    fn usable(&self, path: &Path) -> Result<PathBuf> {
        cases::usable(self.request, path, &self.result_cache.digest(path)?, !self.problem.rules.keeps_bytes())
    }

    fn ready(&self, case: &'a Case) -> Result<Ready<'a>> {
        let answer = case.answer.as_deref().map(|answer| self.usable(answer)).transpose()?;
        Ok(Ready { case, input: self.usable(&case.input)?, answer })
    }

    /// The chosen cases, less those that could not be generated, which the generators' check reports.
    fn ready_cases(&self) -> Result<Vec<Ready<'a>>> {
        let is_lost = |case: &Case| {
            (case.input_source.is_some() && !case.input.exists())
                || (case.answer_is_generated && case.answer.as_ref().is_some_and(|answer| !answer.exists()))
        };
        self.cases.iter().filter(|case| !is_lost(case)).map(|case| self.ready(case)).collect()
    }

    fn results(&self) -> impl Iterator<Item = (&'a Solution, &'a SolutionReport)> {
        self.solutions.iter().zip(&self.report.solutions)
    }

    /// The run has built it already. There is none when it does not compile.
    fn program(&self, solution: &Solution) -> Result<Option<Arc<Program>>> {
        let options = BuildOptions {
            debug: self.options.build.debug,
            ..BuildOptions::solution(self.problem.rules.function.as_ref())
        };
        Ok(match self.request.build(&solution.source, &options)? {
            Built::Ready(program) => Some(program),
            Built::Failed(_) => None,
        })
    }
}
