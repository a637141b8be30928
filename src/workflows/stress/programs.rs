//! The programs of a stress test, built, and the steps of trying them on one input.

use std::sync::Arc;
use std::time::Duration;

use super::{Options, Task};
use crate::judging::Request;
use crate::judging::build::{BuildOptions, Built};
use crate::judging::cases::{Data, InputPrograms, Validation};
use crate::judging::run::{CaseJudge, CaseRun, Outcome};
use crate::model::{Bytes, Case, CaseReport, Check, Error, Limits, Problem, Program, Result, Signature, Solution};
use crate::parallel;

/// A brute force is slow and uses much memory by design, so the problem's own limits are not for it.
const REFERENCE_TIME_FACTOR: u32 = 5;
const REFERENCE_TIME: Duration = Duration::from_secs(5);
const REFERENCE_MEMORY: Bytes = Bytes::mib(1024);

/// An input and what one solution did with it.
#[derive(Clone)]
pub struct Failure {
    /// The run that made the input, or the one that it was shrunk from.
    pub run: usize,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    /// An index into the task's solutions.
    pub solution: usize,
    pub report: CaseReport,
    /// Shrinking ran to its end.
    pub is_minimal: bool,
}

/// What the reference made of an input.
pub enum Answer {
    /// There is no text when there is no reference, or when an interactor judges.
    Given(Option<Vec<u8>>),
    Failed(Box<CaseReport>),
}

pub struct Programs<'a> {
    pub request: &'a Request,
    pub task: &'a Task,
    pub problem: &'a Problem,
    pub input_programs: InputPrograms<'a>,
    pub reference: Option<Arc<Program>>,
    tested: Vec<Arc<Program>>,
    case_judge: CaseJudge<'a>,
    case: Case,
}

impl<'a> Programs<'a> {
    /// Call it inside the pool.
    pub fn build(request: &'a Request, task: &'a mut Task, options: &Options) -> Result<Programs<'a>> {
        let mut tested = build_solutions(request, task, options.debug)?;
        if options.slowest && !task.problem.rules.has_rounds() {
            // A checker would judge the outputs even with no reference.
            task.problem.rules.check = Check::Usual;
        }
        let states_format = task.problem.description.as_ref().is_some_and(|text| text.contains("format json"));
        if task.problem.rules.function.is_none() && !states_format {
            // Lets a description bound the parameters of a function whose signature only the code states.
            task.problem.rules.function = tested.iter().find_map(|program| program.function.clone());
        }
        let (problem, reference) = (&task.problem, if task.reference.is_some() { tested.pop() } else { None });
        let wanted: Vec<_> = problem.recipes.iter().map(|recipe| recipe.input_source(0)).collect();
        let both = rayon::join(|| InputPrograms::build(request, problem, &wanted), || CaseJudge::new(request, problem));
        let (input_programs, case_judge) = (both.0?, both.1?);
        let case = Case { name: "stress".to_owned(), ..Case::default() };
        Ok(Programs { request, task, problem, input_programs, reference, tested, case_judge, case })
    }

    pub fn validate(&self, input: &[u8]) -> Result<Validation> {
        self.input_programs.validate(Data::Bytes(input), &self.case)
    }

    pub fn reference_time_limit(&self) -> Duration {
        (self.problem.rules.limits.time * REFERENCE_TIME_FACTOR).max(REFERENCE_TIME)
    }

    pub fn answer(&self, input: &[u8], time: Duration, explain: bool) -> Result<Answer> {
        let Some(reference) = &self.reference else { return Ok(Answer::Given(None)) };
        let limits = Limits { time, memory: self.problem.rules.limits.memory.max(REFERENCE_MEMORY), output: None };
        let case_run = CaseRun { limits: Some(limits), explain, ..self.case_run(input, None) };
        let mut output = if self.problem.rules.has_rounds() { None } else { Some(Vec::new()) };
        let Outcome { report, .. } = match &mut output {
            Some(output) => self.case_judge.output_of(reference, &case_run, output)?,
            None => self.case_judge.judge(reference, &case_run)?,
        };
        Ok(if report.verdict.is_failure() { Answer::Failed(Box::new(report)) } else { Answer::Given(output) })
    }

    pub fn case_run<'t>(&'t self, input: &'t [u8], answer: Option<&'t [u8]>) -> CaseRun<'t> {
        CaseRun::new(&self.case, Data::Bytes(input), answer.map(Data::Bytes))
    }

    pub fn judge(&self, solution: usize, case_run: &CaseRun<'_>) -> Result<CaseReport> {
        Ok(self.case_judge.judge(&self.tested[solution], case_run)?.report)
    }
}

/// The solutions under test, and then the reference.
fn build_solutions(request: &Request, task: &Task, debug: bool) -> Result<Vec<Arc<Program>>> {
    let solutions: Vec<&Solution> = task.solutions.iter().chain(&task.reference).collect();
    let build = |solution: &Solution, signature: Option<&Signature>| {
        request.build(&solution.source, &BuildOptions { debug, ..BuildOptions::solution(signature) })
    };
    let stated = task.problem.rules.function.as_ref();
    let builds: Vec<Built> = parallel::map(&solutions, |solution| build(solution, stated)).collect::<Result<_>>()?;
    let signature = |built: &Built| if let Built::Ready(program) = built { program.function.clone() } else { None };
    let (inferred, mut programs) = (builds.iter().find_map(signature), Vec::new());
    for (solution, mut built) in solutions.iter().zip(builds) {
        // A function with no types can borrow those of the other solution.
        if matches!(built, Built::Failed(_)) && stated.is_none() && inferred.is_some() {
            built = build(solution, inferred.as_ref())?;
        }
        let failed = |error: Error| error.in_file(&solution.source.path).help("correct it and run again");
        match built {
            Built::Ready(program) => programs.push(program),
            Built::Failed(log) if programs.len() < task.solutions.len() => {
                return Err(failed(Error::usage("the solution does not compile").detail(log)));
            }
            Built::Failed(log) => return Err(failed(Error::system("the reference does not compile").detail(log))),
        }
    }
    Ok(programs)
}
