//! The programs of a stress test, built, and the steps of trying them on one input.

use std::time::Duration;

use super::lineup::{Builds, BuiltSolution, Lineup, Shared};
use super::samples::{self, Sample};
use super::schedule::Makers;
use super::source::Candidate;
use super::{Basis, Notice, Options, Task, draft};
use crate::judging::Request;
use crate::judging::cases::{Data, InputPrograms, Validation};
use crate::judging::run::{CaseJudge, CaseRun, Outcome};
use crate::model::{Bytes, Case, CaseReport, Check, Limits, Problem, Program, Result, Verdict};

/// A brute force is slow and uses much memory by design, so the problem's own limits are not for it.
const REFERENCE_TIME_FACTOR: u32 = 5;
const REFERENCE_TIME: Duration = Duration::from_secs(5);
const REFERENCE_MEMORY: Bytes = Bytes::mib(1024);

/// An input and what one solution did with it.
#[derive(Clone)]
pub struct Failure {
    /// Its input changes as it is shrunk.
    pub candidate: Candidate,
    pub solution: Shared,
    /// The program that gives the answer, and that must still run on a smaller input.
    pub against: Option<Shared>,
    pub answer: Option<Vec<u8>>,
    pub report: CaseReport,
    /// Shrinking ran to its end.
    pub is_minimal: bool,
}

impl Failure {
    pub fn new(candidate: &Candidate, solution: &Shared, report: CaseReport) -> Failure {
        let (candidate, solution) = (candidate.clone(), solution.clone());
        Failure { candidate, solution, against: None, answer: None, report, is_minimal: false }
    }
}

pub struct Programs<'a> {
    pub request: &'a Request,
    pub task: &'a Task,
    pub problem: &'a Problem,
    pub basis: Basis,
    pub input_programs: InputPrograms<'a>,
    pub lineup: Lineup,
    pub samples: Vec<Sample>,
    case_judge: CaseJudge<'a>,
    case: Case,
}

impl<'a> Programs<'a> {
    /// Call it inside the pool.
    pub fn build(
        request: &'a Request,
        task: &'a mut Task,
        options: &Options,
        notices: &mut Vec<Notice>,
    ) -> Result<Programs<'a>> {
        draft::find_samples(request, task, options)?;
        let builds = Builds::new(request, task, options, notices)?;
        let states_format = task.problem.description.as_ref().is_some_and(|text| text.contains("format json"));
        if task.problem.rules.function.is_none() && !states_format {
            // Lets a description bound the parameters of a function whose signature only the code states.
            task.problem.rules.function = builds.function();
        }
        draft::supply(task, options)?;
        if options.slowest && !task.problem.rules.has_rounds() {
            // A checker would judge the outputs even with no reference.
            task.problem.rules.check = Check::Usual;
        }
        let (task, problem) = (&*task, &task.problem);
        let wanted: Vec<_> = problem.recipes.iter().map(|recipe| recipe.input_source(0)).collect();
        let both = rayon::join(|| InputPrograms::build(request, problem, &wanted), || CaseJudge::new(request, problem));
        let (input_programs, case_judge) = (both.0?, both.1?);

        let stored = samples::stored(request, problem)?;
        let flaw = |solution: &BuiltSolution| {
            let name = solution.name.clone();
            if !problem.rules.has_rounds() && stored.iter().all(|sample| sample.answer.is_none()) {
                return Ok(Some(Notice::PageUnproven { name }));
            }
            let failed = first_failure(&case_judge, solution, &stored)?;
            Ok(failed.map(|CaseReport { name: case, verdict, .. }| Notice::PageFails { name, case, verdict }))
        };
        let lineup = builds.into_lineup(task, options, flaw, notices)?;
        // With nothing to compare with, a search would pass a solution that is plainly wrong.
        for solution in lineup.tested.iter().filter(|_| lineup.trusted.is_empty() && !options.slowest) {
            if let Some(CaseReport { name: case, verdict, .. }) = first_failure(&case_judge, solution, &stored)? {
                notices.push(Notice::FailsStoredCase { name: solution.name.clone(), case, verdict });
            }
        }
        let (samples, basis) = (samples::starting_points(&stored), task.basis(options));
        let case = Case { name: "stress".to_owned(), ..Case::default() };
        Ok(Programs { request, task, problem, basis, input_programs, lineup, samples, case_judge, case })
    }

    pub fn makers(&self) -> Makers<'_> {
        Makers { request: self.request, problem: self.problem, input_programs: &self.input_programs }
    }

    pub fn validate(&self, input: &[u8]) -> Result<Validation> {
        self.input_programs.validate(Data::Bytes(input), &self.case)
    }

    pub fn reference_time_limit(&self) -> Duration {
        (self.problem.rules.limits.time * REFERENCE_TIME_FACTOR).max(REFERENCE_TIME)
    }

    /// A run of a program that may be a brute force.
    pub fn lenient_run<'t>(&'t self, input: &'t [u8], answer: Option<&'t [u8]>, time: Duration) -> CaseRun<'t> {
        let limits = Limits { time, memory: self.problem.rules.limits.memory.max(REFERENCE_MEMORY), output: None };
        CaseRun { limits: Some(limits), ..self.case_run(input, answer) }
    }

    pub fn case_run<'t>(&'t self, input: &'t [u8], answer: Option<&'t [u8]>) -> CaseRun<'t> {
        CaseRun::new(&self.case, Data::Bytes(input), answer.map(Data::Bytes))
    }

    /// Runs a program for its output. There is none when an interactor judges.
    pub fn output(&self, program: &Program, case_run: &CaseRun<'_>) -> Result<(Outcome, Option<Vec<u8>>)> {
        if self.problem.rules.has_rounds() {
            return Ok((self.judge(program, case_run)?, None));
        }
        let mut output = Vec::new();
        Ok((self.case_judge.output_of(program, case_run, &mut output)?, Some(output)))
    }

    pub fn judge(&self, program: &Program, case_run: &CaseRun<'_>) -> Result<Outcome> {
        self.case_judge.judge(program, case_run)
    }

    /// Whether only a build with sanitizers showed the failure.
    pub fn is_sanitized(&self, failure: &Failure) -> bool {
        failure.solution.program.debug && self.lineup.tested.iter().all(|usual| !usual.program.debug)
    }

    /// Whether the other trusted programs bear out the `answer` that one of them gave. Where the inputs are guessed
    /// from the samples, one that does not is a sign of an invalid input; otherwise most must.
    pub fn is_agreed(&self, trusted: &Shared, input: &[u8], answer: Option<&[u8]>) -> Result<bool> {
        let (mut agreeing, mut opposed) = (1, 0);
        for other in self.lineup.trusted.iter().filter(|other| other.source != trusted.source) {
            let time = other.pace.lock().wait(self.problem.rules.limits.time, false);
            match self.judge(&other.program, &self.lenient_run(input, answer, time))?.report.verdict {
                Verdict::Ac => agreeing += 1,
                Verdict::Wa | Verdict::Re => opposed += 1,
                _ => {}
            }
        }
        Ok(opposed == 0 || (agreeing > opposed && self.basis != Basis::Samples))
    }
}

/// The first stored case that `solution` fails. The others teach its pace.
fn first_failure(judge: &CaseJudge, solution: &BuiltSolution, stored: &[Sample]) -> Result<Option<CaseReport>> {
    for Sample { case, input, answer } in stored {
        let case_run = CaseRun::new(case, Data::Bytes(input), answer.as_deref().map(Data::Bytes));
        let report = judge.judge(&solution.program, &case_run)?.report;
        if report.verdict.is_failure() {
            return Ok(Some(report));
        }
        solution.pace.lock().note(None, &report);
    }
    Ok(None)
}
