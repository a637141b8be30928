//! The programs of a stress test, built, and the steps of trying them on one input.

use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::Task;
use crate::judging::Request;
use crate::judging::build::{BuildOptions, Built};
use crate::judging::cases::{Data, InputPrograms, Validation};
use crate::judging::run::{CaseJudge, CaseRun, Outcome};
use crate::model::{Bytes, Case, CaseReport, Error, Limits, Problem, Program, Result, Signature, Solution, Verdict};

/// A brute force is slow and greedy by design, so the problem's own limits are not for it.
const REFERENCE_TIME: (u32, Duration) = (5, Duration::from_secs(5));
const REFERENCE_MEMORY: Bytes = Bytes::mib(1024);

pub struct Contestants {
    suspects: Vec<Arc<Program>>,
    reference: Option<Arc<Program>>,
}

impl Contestants {
    pub fn build(request: &Request, task: &Task, debug: bool) -> Result<Contestants> {
        let solutions: Vec<&Solution> = task.suspects.iter().chain(&task.reference).collect();
        let build = |solution: &Solution, signature: Option<&Signature>| {
            request.build(&solution.source, &BuildOptions { debug, ..BuildOptions::solution(signature) })
        };
        let stated = task.problem.rules.function.as_ref();
        let builds: Vec<Built> = solutions.par_iter().map(|solution| build(solution, stated)).collect::<Result<_>>()?;
        let inferred = builds
            .iter()
            .find_map(|built| if let Built::Ready(program) = built { program.function.clone() } else { None });
        let mut programs = Vec::new();
        for (solution, mut built) in solutions.iter().zip(builds) {
            // A function with no types can borrow those of the other solution.
            if matches!(built, Built::Failed(_)) && stated.is_none() && inferred.is_some() {
                built = build(solution, inferred.as_ref())?;
            }
            match built {
                Built::Ready(program) => programs.push(program),
                Built::Failed(messages) => {
                    let error = match programs.len() < task.suspects.len() {
                        true => Error::usage("the solution does not compile"),
                        false => Error::system("the reference does not compile"),
                    };
                    return Err(error.in_file(&solution.source.path).detail(messages).help("correct it and run again"));
                }
            }
        }
        let reference = task.reference.as_ref().and_then(|_| programs.pop());
        Ok(Contestants { suspects: programs, reference })
    }

    /// Lets a description bound the parameters of a function whose signature only the code states.
    pub fn lend_signature(&self, problem: &mut Problem) {
        let states_format = problem.description.as_ref().is_some_and(|text| text.contains("format json"));
        if problem.rules.function.is_none() && !states_format {
            problem.rules.function =
                self.suspects.iter().chain(&self.reference).find_map(|program| program.function.clone());
        }
    }
}

/// An input and what one solution did with it.
#[derive(Clone)]
pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub suspect: usize,
    pub report: CaseReport,
}

/// What the reference made of an input.
pub enum Answer {
    /// There is no text when there is no reference, or when an interactor judges.
    Given(Option<Vec<u8>>),
    Failed(Box<CaseReport>),
}

pub struct StressPrograms<'a> {
    pub request: &'a Request,
    pub problem: &'a Problem,
    pub input_programs: InputPrograms<'a>,
    case_judge: CaseJudge<'a>,
    contestants: Contestants,
    case: Case,
}

impl<'a> StressPrograms<'a> {
    /// Call it inside the pool.
    pub fn new(request: &'a Request, problem: &'a Problem, contestants: Contestants) -> Result<StressPrograms<'a>> {
        let wanted: Vec<_> = problem.recipes.iter().map(|recipe| recipe.input_source(0)).collect();
        let (input_programs, case_judge) =
            rayon::join(|| InputPrograms::build(request, problem, &wanted), || CaseJudge::new(request, problem));
        let case = Case { name: "stress".to_owned(), ..Case::default() };
        Ok(StressPrograms {
            request,
            problem,
            input_programs: input_programs?,
            case_judge: case_judge?,
            contestants,
            case,
        })
    }

    pub fn suspects(&self) -> usize {
        self.contestants.suspects.len()
    }

    pub fn reference(&self) -> Option<&Program> {
        self.contestants.reference.as_deref()
    }

    pub fn is_interactive(&self) -> bool {
        self.problem.rules.interactor.is_some() || self.problem.rules.passes.is_some_and(|passes| passes > 1)
    }

    /// Why the input is not valid, if it is not.
    pub fn refusal(&self, input: &[u8]) -> Result<Option<String>> {
        Ok(match self.input_programs.validate(Data::Bytes(input), &self.case)? {
            Validation::Valid => None,
            Validation::Invalid(reason) => Some(reason),
        })
    }

    /// The longest that the reference is ever waited for.
    pub fn patience(&self) -> Duration {
        (self.problem.rules.limits.time * REFERENCE_TIME.0).max(REFERENCE_TIME.1)
    }

    pub fn answer(&self, input: &[u8], time: Duration, explain: bool) -> Result<Answer> {
        let Some(reference) = self.reference() else { return Ok(Answer::Given(None)) };
        let limits = Limits { time, memory: self.problem.rules.limits.memory.max(REFERENCE_MEMORY), output: None };
        let case_run = CaseRun { limits: Some(limits), explain, ..self.case_run(input, None) };
        let mut output = Vec::new();
        let Outcome { report, .. } = match self.is_interactive() {
            true => self.case_judge.judge(reference, &case_run)?,
            false => self.case_judge.output_of(reference, &case_run, &mut output)?,
        };
        Ok(match report.verdict.is_failure() {
            true => Answer::Failed(Box::new(report)),
            false => Answer::Given((!self.is_interactive()).then_some(output)),
        })
    }

    pub fn case_run<'t>(&'t self, input: &'t [u8], answer: Option<&'t [u8]>) -> CaseRun<'t> {
        CaseRun::new(&self.case, Data::Bytes(input), answer.map(Data::Bytes))
    }

    pub fn judge(&self, suspect: usize, case_run: &CaseRun<'_>) -> Result<CaseReport> {
        Ok(self.case_judge.judge(&self.contestants.suspects[suspect], case_run)?.report)
    }
}

impl Failure {
    pub fn verdict(&self) -> Verdict {
        self.report.verdict
    }
}
