//! The programs of a stress test, built, and the steps of trying them on one input.

use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::Task;
use crate::judging::Harness;
use crate::judging::build::{BuildOptions, Built};
use crate::judging::cases::{Data, Makers, Validation};
use crate::judging::run::{Bench, Outcome, Trial};
use crate::model::{Bytes, Case, CaseReport, Error, Limits, Problem, Program, Result, Signature, Solution, Verdict};

/// A brute force is slow and greedy by design, so the problem's own limits are not for it.
const REFERENCE_TIME: (u32, Duration) = (5, Duration::from_secs(5));
const REFERENCE_MEMORY: Bytes = Bytes::mib(1024);

pub struct Contestants {
    suspects: Vec<Arc<Program>>,
    reference: Option<Arc<Program>>,
}

impl Contestants {
    pub fn build(harness: &Harness, task: &Task, debug: bool) -> Result<Contestants> {
        let solutions: Vec<&Solution> = task.suspects.iter().chain(&task.reference).collect();
        let build = |solution: &Solution, signature: Option<&Signature>| {
            harness.build(&solution.source, &BuildOptions { debug, ..BuildOptions::solution(signature) })
        };
        let stated = task.problem.function.as_ref();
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
        if problem.function.is_none() && !states_format {
            problem.function = self.suspects.iter().chain(&self.reference).find_map(|program| program.function.clone());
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

pub struct Arena<'a> {
    pub harness: &'a Harness,
    pub problem: &'a Problem,
    pub makers: Makers<'a>,
    bench: Bench<'a>,
    contestants: Contestants,
    case: Case,
}

impl<'a> Arena<'a> {
    /// Call it inside the pool.
    pub fn new(harness: &'a Harness, problem: &'a Problem, contestants: Contestants) -> Result<Arena<'a>> {
        let wanted: Vec<_> = problem.recipes.iter().map(|recipe| recipe.maker(0)).collect();
        let (makers, bench) = rayon::join(|| Makers::build(harness, problem, &wanted), || Bench::new(harness, problem));
        let case = Case { name: "stress".to_owned(), ..Case::default() };
        Ok(Arena { harness, problem, makers: makers?, bench: bench?, contestants, case })
    }

    pub fn suspects(&self) -> usize {
        self.contestants.suspects.len()
    }

    pub fn reference(&self) -> Option<&Program> {
        self.contestants.reference.as_deref()
    }

    pub fn is_interactive(&self) -> bool {
        self.problem.interactor.is_some() || self.problem.passes.is_some_and(|passes| passes > 1)
    }

    /// Why the input is not valid, if it is not.
    pub fn refusal(&self, input: &[u8]) -> Result<Option<String>> {
        Ok(match self.makers.validate(Data::Bytes(input), &self.case)? {
            Validation::Valid => None,
            Validation::Invalid(reason) => Some(reason),
        })
    }

    /// The longest that the reference is ever waited for.
    pub fn patience(&self) -> Duration {
        (self.problem.limits.time * REFERENCE_TIME.0).max(REFERENCE_TIME.1)
    }

    pub fn answer(&self, input: &[u8], time: Duration, explain: bool) -> Result<Answer> {
        let Some(reference) = self.reference() else { return Ok(Answer::Given(None)) };
        let limits = Limits { time, memory: self.problem.limits.memory.max(REFERENCE_MEMORY), output: None };
        let trial = Trial { limits: Some(limits), explain, ..self.trial(input, None) };
        let mut output = Vec::new();
        let Outcome { report, .. } = match self.is_interactive() {
            true => self.bench.judge(reference, &trial)?,
            false => self.bench.output_of(reference, &trial, &mut output)?,
        };
        Ok(match report.verdict.is_failure() {
            true => Answer::Failed(Box::new(report)),
            false => Answer::Given((!self.is_interactive()).then_some(output)),
        })
    }

    pub fn trial<'t>(&'t self, input: &'t [u8], answer: Option<&'t [u8]>) -> Trial<'t> {
        Trial::new(&self.case, Data::Bytes(input), answer.map(Data::Bytes))
    }

    pub fn judge(&self, suspect: usize, trial: &Trial<'_>) -> Result<CaseReport> {
        Ok(self.bench.judge(&self.contestants.suspects[suspect], trial)?.report)
    }
}

impl Failure {
    pub fn verdict(&self) -> Verdict {
        self.report.verdict
    }
}
