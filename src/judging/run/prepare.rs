//! One problem made ready to judge: its programs built, its cases generated, and their content pinned.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::plan::Selection;
use super::{CaseJudge, Options, Task, reported};
use crate::cache::{FileDigest, Key, ResultCache};
use crate::files;
use crate::judging::Request;
use crate::judging::build::{BuildOptions, Built};
use crate::judging::cases::{self, Generated, RegenMode, lock};
use crate::model::{Case, CaseReport, Error, Limits, Problem, Program, ReportedError, Result, Solution, Verdict, text};

pub struct Prepared<'a> {
    pub task: &'a Task,
    pub result_cache: ResultCache,
    /// Absent when the jury's programs do not build.
    pub case_judge: Option<CaseJudge<'a>>,
    pub solutions: Vec<BuiltSolution<'a>>,
    pub cases: Vec<HashedCase<'a>>,
    pub limits: Limits,
    pub errors: Vec<ReportedError>,
    pub warnings: Vec<String>,
    /// Results that are known before the run starts, by entrant and case.
    pub known: std::collections::HashMap<(usize, usize), CaseReport>,
}

pub struct BuiltSolution<'a> {
    pub solution: &'a Solution,
    /// Absent when it cannot be run.
    pub program: Option<Arc<Program>>,
    pub compile_error: Option<String>,
    /// It, or a copy of it, wrote the generated answers.
    pub is_reference: bool,
}

pub struct HashedCase<'a> {
    pub index: usize,
    pub case: &'a Case,
    /// The case's files as they were found, or the verdict and message that stand in for a run.
    pub content: Result<Content, (Verdict, &'static str)>,
}

pub struct Content {
    pub input: FileDigest,
    pub answer: Option<FileDigest>,
    /// The hash of the files for the working folder.
    pub extras: String,
}

impl<'a> Prepared<'a> {
    /// Call it inside the pool.
    pub fn new(request: &'a Request, selection: &Selection<'a>, options: &Options) -> Prepared<'a> {
        let Selection { task, cases: chosen } = selection;
        let problem = &task.problem;
        let result_cache = ResultCache::open(request.cache(), &problem.dir, &problem.id);
        let mut prepared = Prepared {
            task,
            result_cache,
            case_judge: None,
            solutions: Vec::new(),
            cases: Vec::new(),
            limits: problem.rules.limits,
            errors: Vec::new(),
            warnings: problem.warnings.clone(),
            known: Default::default(),
        };
        if let Some(error) = nothing_to_judge(task) {
            prepared.errors.push(reported(&error));
            return prepared;
        }

        let cases: Vec<&Case> = chosen.iter().map(|&index| &problem.cases[index]).collect();
        let build_options =
            BuildOptions { is_solution: true, signature: problem.rules.function.clone(), ..options.build.clone() };
        let (builds, (case_judge, generated)) = rayon::join(
            || {
                task.solutions
                    .par_iter()
                    .map(|solution| request.build(&solution.source, &build_options))
                    .collect::<Vec<_>>()
            },
            || {
                rayon::join(
                    || CaseJudge::new(request, problem),
                    || cases::generate(request, problem, &cases, &prepared.result_cache, RegenMode::Stale),
                )
            },
        );
        let reference = problem
            .reference()
            .map(|reference| &reference.source.path)
            .filter(|_| cases.iter().any(|case| case.answer_is_generated));
        for (solution, built) in task.solutions.iter().zip(builds) {
            let (program, compile_error) = match prepared.succeeded(built) {
                Some(Built::Ready(program)) => (Some(program), None),
                Some(Built::Failed(messages)) => (None, Some(messages)),
                None => (None, None),
            };
            // A bundle of the reference has its name, though not its text.
            let is_reference = reference.is_some_and(|reference| is_same_text(reference, &solution.source.path))
                || problem.reference().is_some_and(|reference| reference.name == solution.name);
            prepared.solutions.push(BuiltSolution { solution, program, compile_error, is_reference });
        }

        let blame = |error: &Error| if error.exit_code() == 3 { Verdict::Je } else { Verdict::Skip };
        let no_jury =
            case_judge.as_ref().err().map(|error| (blame(error), "the checker or interactor could not be built"));
        prepared.case_judge = prepared.succeeded(case_judge);
        let not_generated = match &generated {
            Ok(generated) => (generated.broken_reference.is_some() && generated.hashes.is_empty())
                .then_some((Verdict::Skip, "the reference does not compile")),
            Err(error) => Some((blame(error), "the cases could not be generated")),
        };
        let generated = prepared.succeeded(generated).unwrap_or_default();
        prepared.report_on(&generated);

        let pin = |&index: &usize| {
            let case = &problem.cases[index];
            let excuse = no_jury.or(not_generated.filter(|_| case.is_generated()));
            excuse.map_or_else(
                || content(problem, case, &generated, &prepared.result_cache).map(Ok),
                |excuse| Ok(Err(excuse)),
            )
        };
        for (&index, content) in chosen.iter().zip(chosen.par_iter().map(pin).collect::<Vec<_>>()) {
            let content = prepared.succeeded(content).unwrap_or(Err((Verdict::Skip, "its files could not be read")));
            prepared.cases.push(HashedCase { index, case: &problem.cases[index], content });
        }
        prepared
    }

    /// How many runs of a solution on a case there are.
    pub fn runs(&self) -> usize {
        self.solutions.iter().filter(|solution_index| solution_index.program.is_some()).count() * self.cases.len()
    }

    /// The value of `result`. Its error is recorded, once.
    fn succeeded<T>(&mut self, result: Result<T>) -> Option<T> {
        let error = result.as_ref().err().filter(|error| !error.is_interrupted()).map(reported);
        self.errors.extend(error.filter(|error| !self.errors.contains(error)));
        result.ok()
    }

    fn report_on(&mut self, generated: &Generated) {
        let id = text::shell_word(&self.task.problem.id);
        if let Some(error) = &generated.broken_reference {
            if self
                .solutions
                .iter()
                .any(|solution_index| solution_index.is_reference && solution_index.compile_error.is_some())
            {
                let fate = if generated.hashes.is_empty() { "were skipped" } else { "are those of the lock" };
                self.warnings.push(format!("the reference does not compile, so the generated cases {fate}"));
            } else {
                self.errors.push(reported(error));
            }
        }
        if !generated.differences.is_empty() {
            self.errors.push(ReportedError {
                message: format!(
                    "the generated data differs from {} in {}",
                    lock::FILE_NAME,
                    text::count(generated.differences.len(), "file")
                ),
                detail: Some(text::first_few(&generated.differences, 5).join("\n")),
                help: Some(format!("if the change is meant, accept it with `judge gen {id}`")),
                exit_code: 1,
            });
        }
        if !generated.strays.is_empty() {
            let names = text::first_few(&generated.strays, 3).join(", ");
            self.warnings.push(format!(
                "no recipe makes {names} in generated/, so it is not judged; keep your own cases in regression/"
            ));
        }
    }
}

fn nothing_to_judge(task: &Task) -> Option<Error> {
    let Task { problem, solutions, .. } = task;
    if problem.cases.is_empty() {
        let help = match problem.testdata {
            Some(_) => format!("add one with `judge add {}`", text::shell_word(&problem.id)),
            None => "a case is a file NAME.in, with its answer in NAME.ans or NAME.out".to_owned(),
        };
        return Some(
            Error::usage("there are no cases").in_file(problem.testdata.as_ref().unwrap_or(&problem.dir)).help(help),
        );
    }
    let help = match problem.testdata {
        Some(_) => format!("put one in {}", files::shown(&problem.dir.join("solutions"))),
        None => "judge a file of your own with `judge test FILE --cases PACKAGE`".to_owned(),
    };
    solutions.is_empty().then(|| Error::usage("there are no solutions").in_file(&problem.dir).help(help))
}

fn is_same_text(a: &Path, b: &Path) -> bool {
    let size = |path: &Path| path.metadata().map(|file| file.len()).ok();
    a == b
        || (size(a) == size(b)
            && files::read_bytes(a).is_ok_and(|text| files::read_bytes(b).is_ok_and(|other| other == text)))
}

fn content(problem: &Problem, case: &Case, generated: &Generated, result_cache: &ResultCache) -> Result<Content> {
    let digest = |path: &PathBuf| {
        let digest = result_cache.digest(path)?;
        let dir = problem.generated_dir.as_ref().filter(|_| !generated.hashes.is_empty());
        // An input and an answer from two different generations would give a wrong verdict.
        match dir.and_then(|dir| generated.hashes.get(&files::relative_name(path, dir))) {
            Some(hash) if *hash != digest.hash => Err(changed_meanwhile(path)),
            _ => Ok(digest),
        }
    };
    let mut extras = String::new();
    for file in case.files.iter().map(|folder| files::walk(folder, 16)).collect::<Result<Vec<_>>>()?.concat() {
        extras = Key::new(&extras).with_fields(&file).with(result_cache.digest(&file)?.hash).finish();
    }
    Ok(Content { input: digest(&case.input)?, answer: case.answer.as_ref().map(digest).transpose()?, extras })
}

pub fn changed_meanwhile(path: &Path) -> Error {
    Error::system("it changed while it was being judged").in_file(path).help("run again")
}
