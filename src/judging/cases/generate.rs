//! Making a problem's generated cases: only the stale ones for a run, all of them for `judge gen`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rayon::prelude::*;
use tempfile::TempDir;

use super::folder::{Folder, Generated, Made, RegenMode};
use super::{Data, InputPrograms, UnixLines, Validation, lock, solve};
use crate::cache::{Bucket, FileDigest, Key, ResultCache};
use crate::files;
use crate::judging::build::{BuildOptions, Built};
use crate::judging::{Budget, Request};
use crate::model::{Activity, Bytes, Case, Error, Event, IoContext, Limits, Problem, Program, Result};

struct Generation<'a> {
    request: &'a Request,
    problem: &'a Problem,
    result_cache: &'a ResultCache,
    mode: RegenMode,
    input_programs: InputPrograms<'a>,
    reference: Option<Arc<Program>>,
    staging: OnceLock<Result<TempDir>>,
}

/// Brings the generated ones among `cases` up to date. Nothing is replaced unless all of them are made.
/// Call it inside the pool.
pub fn generate(
    request: &Request,
    problem: &Problem,
    cases: &[&Case],
    result_cache: &ResultCache,
    mode: RegenMode,
) -> Result<Generated> {
    let cases: Vec<&Case> = cases.iter().copied().filter(|case| case.is_generated()).collect();
    let whole = cases.len() == problem.cases.iter().filter(|case| case.is_generated()).count();
    let Some(dir) = problem.generated_dir.as_ref().filter(|_| whole || !cases.is_empty()) else {
        return Ok(Generated::default());
    };
    let locked = match problem.testdata.as_deref().map(lock::read) {
        Some(Err(_)) if mode == RegenMode::All => None,
        locked => locked.transpose()?.flatten(),
    };
    let folder = Folder { dir, testdata: problem.testdata.as_deref(), locked, whole, result_cache };
    if cases.is_empty() {
        return folder.settle(request.cache(), &[], mode);
    }

    let (input_programs, reference) = rayon::join(
        || InputPrograms::build(request, problem, cases.iter().filter_map(|case| case.input_source.as_ref())),
        || cases.iter().any(|case| case.answer_is_generated).then(|| build_reference(request, problem)).transpose(),
    );
    let reference = match reference?.transpose() {
        Ok(reference) => reference,
        Err(error) => {
            let hashes = folder.as_locked(&cases).unwrap_or_default();
            return Ok(Generated { hashes, broken_reference: Some(error), ..Generated::default() });
        }
    };
    let generation = Generation {
        request,
        problem,
        result_cache,
        mode,
        input_programs: input_programs?,
        reference,
        staging: OnceLock::new(),
    };
    let made = generation.make_all(&cases)?;
    request.cancel.check()?;
    folder.settle(request.cache(), &made, mode)
}

/// The inner error is a reference that does not compile.
fn build_reference(request: &Request, problem: &Problem) -> Result<Result<Arc<Program>>> {
    let solution = problem.reference().ok_or_else(|| {
        let example = problem.solutions.first().map_or("solutions/main.cpp", |solution| &solution.name);
        Error::usage("no solution is the reference, so nothing can write the generated answers")
            .in_file(problem.dir.join(crate::workspace::problem::MANIFEST))
            .help(format!("name one that you trust: reference = \"{example}\""))
    })?;
    Ok(match request.build(&solution.source, &BuildOptions::solution(problem.rules.function.as_ref()))? {
        Built::Ready(program) => Ok(program),
        Built::Failed(messages) => Err(Error::system("the reference does not compile")
            .in_file(&solution.source.path)
            .detail(messages)
            .help("correct it and run again")),
    })
}

impl Generation<'_> {
    /// Fails with the first failure in case order, whichever happens first.
    fn make_all(&self, cases: &[&Case]) -> Result<Vec<Made>> {
        let first_failure = AtomicUsize::new(usize::MAX);
        let attempt = |(index, case): (usize, &&Case)| {
            if index > first_failure.load(Ordering::Relaxed) {
                return Ok(Vec::new());
            }
            self.make_case(index, case).inspect_err(|_| {
                first_failure.fetch_min(index, Ordering::Relaxed);
            })
        };
        let outcomes: Vec<Result<Vec<Made>>> = cases.par_iter().enumerate().map(attempt).collect();
        Ok(outcomes.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn make_case(&self, index: usize, case: &Case) -> Result<Vec<Made>> {
        self.request.cancel.check()?;
        let in_case = |error: Error| if error.is_interrupted() { error } else { error.context(&case.name) };
        let input = match &case.input_source {
            Some(input_source) => {
                let input = self
                    .file(self.input_programs.key(input_source), &case.input, &format!("{index}.in"), |out| {
                        self.input_programs.make(input_source, out)
                    })
                    .map_err(in_case)?;
                self.validate(case, &input).map_err(in_case)?;
                input
            }
            None => Made {
                hash: self.result_cache.digest(&case.input)?.hash,
                place: case.input.clone(),
                content: case.input.clone(),
            },
        };
        let mut answer = None;
        if let (true, Some(place), Some(reference)) = (case.answer_is_generated, &case.answer, &self.reference) {
            let key = Key::new("answer").with(&reference.key).with(&input.hash).with_fields((
                &case.solution_args,
                &self.problem.rules.input_file,
                &self.problem.rules.output_file,
            ));
            answer = Some(
                self.file(key, place, &format!("{index}.ans"), |out| self.answer(reference, case, &input, out))
                    .map_err(in_case)?,
            );
        }
        Ok(case.input_source.as_ref().map(|_| input).into_iter().chain(answer).collect())
    }

    /// The file at `place` if it is what the work called `key` made before, or else a new one, staged.
    fn file(
        &self,
        key: Key,
        place: &Path,
        staged_name: &str,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Made> {
        let keeps_bytes = self.problem.rules.keeps_bytes();
        let key = key.with([u8::from(keeps_bytes)]).finish();
        if let Some(hash) = self.result_cache.note(&key).filter(|hash| {
            self.mode == RegenMode::Stale && self.result_cache.digest(place).is_ok_and(|digest| digest.hash == *hash)
        }) {
            return Ok(Made { hash, place: place.to_owned(), content: place.to_owned() });
        }
        self.request.notify(Event::Working(Activity::Generating { problem: &self.problem.id }));
        let content = self
            .staging
            .get_or_init(|| self.request.cache().temp_dir())
            .as_ref()
            .map_err(Error::clone)?
            .path()
            .join(staged_name);
        let mut file = BufWriter::new(File::create(&content).writing(&content)?);
        // A program prints CRLF on Windows; without it, the hashes are the same everywhere.
        if keeps_bytes {
            write(&mut file)?
        } else {
            write(&mut UnixLines::new(&mut file))?
        }
        file.flush().writing(&content)?;
        let hash = FileDigest::read(&content).reading(&content)?.hash;
        self.result_cache.set_note(key, &hash);
        Ok(Made { hash, place: place.to_owned(), content })
    }

    /// Keeps a copy of an input that something failed on, since the staged one is about to go.
    fn evidence(&self, input: &Made) -> String {
        let kept = self.request.cache().path(Bucket::Outputs, &format!("{}.in", &input.hash[..16]));
        match File::open(&input.content).reading(&input.content).and_then(|file| files::write_cached(&kept, file)) {
            Ok(()) => format!("; the input is in {}", kept.display()),
            Err(_) => String::new(),
        }
    }

    fn validate(&self, case: &Case, input: &Made) -> Result<()> {
        let key = self.input_programs.validation_key(case).with(&input.hash).finish();
        if !self.input_programs.can_validate()
            || (self.mode == RegenMode::Stale && self.result_cache.note(&key).is_some())
        {
            return Ok(());
        }
        if let Validation::Invalid(reason) = self.input_programs.validate(Data::File(&input.content), case)? {
            return Err(Error::system("the generated input is not valid")
                .detail(reason)
                .help(format!("correct the generator or the validator{}", self.evidence(input))));
        }
        self.result_cache.set_note(key, "");
        Ok(())
    }

    /// The reference gets room to finish here. Whether it keeps to the limits is judged like any solution's.
    fn answer(&self, reference: &Program, case: &Case, input: &Made, out: &mut dyn Write) -> Result<()> {
        let stated = case.limits.unwrap_or(self.problem.rules.limits);
        let limits = Limits {
            time: (stated.time * 10).max(Duration::from_secs(10)),
            memory: stated.memory.max(Bytes::mib(2048)),
            output: Some(Bytes::mib(1024)),
        };
        let budget = Budget::new(limits, reference, Bytes(0));
        let (execution, has_output) = self.request.gated(false, || {
            solve(self.request, self.problem, reference, case, Data::File(&input.content), &budget, out)
        })?;
        let failure = budget.failure(&execution).map(|(verdict, message)| format!("{verdict}, {message}"));
        match failure.or_else(|| (!has_output).then(|| "it wrote no output file".to_owned())) {
            None => Ok(()),
            Some(failure) => Err(Error::system(format!(
                "the reference could not write the answer: {}",
                reference.in_users_terms(&failure)
            ))
            .in_file(&reference.source)
            .detail(reference.in_users_terms(&execution.stderr_text()))
            .help(format!("correct the reference{}", self.evidence(input)))),
        }
    }
}
