//! Making a problem's generated cases: only the stale ones for a run, all of them for `judge gen`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rayon::prelude::*;
use tempfile::TempDir;

use super::install::install;
use super::lock::{self, Hashes};
use super::{Data, Makers, UnixLines, Validation, solve};
use crate::build::{BuildOptions, Built, Harness};
use crate::model::{Budget, Bytes, Case, Error, Event, IoContext, Limits, Problem, Program, Result};
use crate::store::{Facts, Key, Ledger, Shelf, files};

/// The ledger's note of the files that were last generated, which a lock that was not rewritten may lack.
const MADE: &str = "generated files";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Renewal {
    /// Make what is missing or stale. A missing lock is written, and an existing one is left alone.
    Stale,
    /// Make everything again, and rewrite the lock.
    All,
    /// Make everything again, only to compare it with the lock.
    Check,
}

#[derive(Default)]
pub struct Generated {
    /// The hash of each file of the cases asked for, by its path from the generated folder.
    pub hashes: Hashes,
    /// How many files were written or replaced, and how many stale ones removed.
    pub written: usize,
    pub removed: usize,
    /// How the data departs from the lock as it was, a phrase a file.
    pub differences: Vec<String>,
    /// Inputs in the generated folder that no recipe makes.
    pub strays: Vec<String>,
    /// Set, with nothing generated, when the reference does not compile.
    pub broken_reference: Option<Error>,
}

/// One generated file: its hash, where it belongs, and where its content is now.
struct Made {
    hash: String,
    place: PathBuf,
    content: PathBuf,
}

struct Generation<'a> {
    harness: &'a Harness,
    problem: &'a Problem,
    ledger: &'a Ledger,
    renewal: Renewal,
    makers: Makers<'a>,
    reference: Option<Arc<Program>>,
    staging: OnceLock<Result<TempDir>>,
}

/// Brings the generated ones among `cases` up to date. Nothing is replaced unless all of them are made.
/// Call it inside the pool.
pub fn generate(
    harness: &Harness,
    problem: &Problem,
    cases: &[&Case],
    ledger: &Ledger,
    renewal: Renewal,
) -> Result<Generated> {
    let is_generated = |case: &Case| case.maker.is_some() || case.answer_is_generated;
    let cases: Vec<&Case> = cases.iter().copied().filter(|case| is_generated(case)).collect();
    let whole = cases.len() == problem.cases.iter().filter(|case| is_generated(case)).count();
    let Some(dir) = problem.generated_dir.as_ref().filter(|_| whole || !cases.is_empty()) else {
        return Ok(Generated::default());
    };
    let locked = match problem.testdata.as_deref().map(lock::read) {
        Some(Err(_)) if renewal == Renewal::All => None,
        locked => locked.transpose()?.flatten(),
    };

    let mut made = Vec::new();
    // Staged files last as long as this does.
    let generation;
    if !cases.is_empty() {
        let (makers, reference) = rayon::join(
            || Makers::build(harness, problem, cases.iter().filter_map(|case| case.maker.as_ref())),
            || cases.iter().any(|case| case.answer_is_generated).then(|| build_reference(harness, problem)).transpose(),
        );
        let reference = match reference?.transpose() {
            Ok(reference) => reference,
            Err(error) => return Ok(Generated { broken_reference: Some(error), ..Generated::default() }),
        };
        generation =
            Generation { harness, problem, ledger, renewal, makers: makers?, reference, staging: OnceLock::new() };
        // The first failure in case order is reported, whichever happens first.
        let first_failure = AtomicUsize::new(usize::MAX);
        let attempt = |(index, case): (usize, &&Case)| {
            if index > first_failure.load(Ordering::Relaxed) {
                return Ok(Vec::new());
            }
            generation.make_case(index, case).inspect_err(|_| {
                first_failure.fetch_min(index, Ordering::Relaxed);
            })
        };
        for files in cases.par_iter().enumerate().map(attempt).collect::<Vec<_>>() {
            made.extend(files?);
        }
    }
    harness.cancel.check()?;

    let hashes: Hashes = made.iter().map(|file| (files::relative_name(&file.place, dir), file.hash.clone())).collect();
    let mut generated = Generated {
        differences: locked.as_ref().map_or(Vec::new(), |locked| lock::differences(locked, &hashes, whole)),
        hashes,
        ..Generated::default()
    };
    let is_in_place = |file: &Made| {
        file.content == file.place || ledger.facts(&file.place).is_ok_and(|facts| facts.hash == file.hash)
    };
    if renewal == Renewal::Check {
        if locked.is_none() && problem.testdata.is_some() && !made.is_empty() {
            generated.differences.push(format!("there is no {}", lock::FILE_NAME));
        }
        let edited = made
            .iter()
            .filter(|file| file.place.exists() && !is_in_place(file))
            .map(|file| files::relative_name(&file.place, dir));
        let edited =
            edited.filter(|name| locked.as_ref().is_some_and(|locked| locked.get(name) == generated.hashes.get(name)));
        generated
            .differences
            .extend(edited.map(|name| format!("{name} on disk is not what the lock says")).collect::<Vec<_>>());
        return Ok(generated);
    }

    let moves: Vec<(PathBuf, PathBuf)> =
        made.iter().filter(|file| !is_in_place(file)).map(|file| (file.content.clone(), file.place.clone())).collect();
    let mut stale = Vec::new();
    if whole && problem.testdata.is_some() {
        let key = Key::new(MADE).with_fields(dir).finish();
        let present = names_in(dir).into_iter().filter(|name| !generated.hashes.contains_key(name)).collect::<Vec<_>>();
        if !present.is_empty() {
            let earlier: Vec<String> = harness.cache.recall(Shelf::Records, &key).unwrap_or_default();
            let is_ours = |name: &String| {
                earlier.contains(name) || locked.as_ref().is_some_and(|locked| locked.contains_key(name))
            };
            stale = present.iter().filter(|name| is_ours(name)).map(|name| dir.join(name)).collect();
            generated.strays = present.into_iter().filter(|name| !is_ours(name) && name.ends_with(".in")).collect();
        }
        if !moves.is_empty() {
            harness.cache.remember(Shelf::Records, &key, &generated.hashes.keys().collect::<Vec<_>>());
        }
    }
    let lock_is_due = whole
        && if renewal == Renewal::All {
            locked.as_ref() != Some(&generated.hashes)
        } else {
            locked.is_none() && !made.is_empty()
        };
    let write_lock = || {
        problem
            .testdata
            .as_deref()
            .filter(|_| lock_is_due)
            .map_or(Ok(()), |testdata| lock::write(testdata, &generated.hashes))
    };
    if moves.is_empty() && stale.is_empty() {
        write_lock()?
    } else {
        install(dir, &moves, &stale, write_lock)?
    }
    (generated.written, generated.removed) = (moves.len(), stale.len());
    Ok(generated)
}

fn names_in(dir: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| lock::is_case_file(name)).collect()
}

/// The inner error is a reference that does not compile.
fn build_reference(harness: &Harness, problem: &Problem) -> Result<Result<Arc<Program>>> {
    let solution = problem.reference.map(|index| &problem.solutions[index]).ok_or_else(|| {
        let example = problem.solutions.first().map_or("solutions/main.cpp", |solution| &solution.name);
        Error::usage("no solution is the reference, so nothing can write the generated answers")
            .in_file(problem.dir.join(crate::problem::MANIFEST))
            .help(format!("name one that you trust: reference = \"{example}\""))
    })?;
    Ok(match harness.build(&solution.source, &BuildOptions::solution(problem.function.as_ref()))? {
        Built::Ready(program) => Ok(program),
        Built::Failed(messages) => Err(Error::system("the reference does not compile")
            .in_file(&solution.source.path)
            .detail(messages)
            .help("correct it and run again")),
    })
}

impl Generation<'_> {
    fn make_case(&self, index: usize, case: &Case) -> Result<Vec<Made>> {
        self.harness.cancel.check()?;
        let in_case = |error: Error| if error.is_interrupted() { error } else { error.context(&case.name) };
        let input = match &case.maker {
            Some(maker) => {
                let input = self
                    .file(self.makers.key(maker), &case.input, &format!("{index}.in"), |out| {
                        self.makers.make(maker, out)
                    })
                    .map_err(in_case)?;
                self.validate(case, &input).map_err(in_case)?;
                input
            }
            None => Made {
                hash: self.ledger.facts(&case.input)?.hash,
                place: case.input.clone(),
                content: case.input.clone(),
            },
        };
        let mut answer = None;
        if let (true, Some(place), Some(reference)) = (case.answer_is_generated, &case.answer, &self.reference) {
            let key = Key::new("answer").with(&reference.key).with(&input.hash).with_fields((
                &case.solution_args,
                &self.problem.input_file,
                &self.problem.output_file,
            ));
            answer = Some(
                self.file(key, place, &format!("{index}.ans"), |out| self.answer(reference, case, &input, out))
                    .map_err(in_case)?,
            );
        }
        Ok(case.maker.as_ref().map(|_| input).into_iter().chain(answer).collect())
    }

    /// The file at `place` if it is what the work called `key` made before, or else a new one, staged.
    fn file(
        &self,
        key: Key,
        place: &Path,
        staged_name: &str,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Made> {
        let keeps_bytes = self.problem.keeps_bytes();
        let key = key.with([u8::from(keeps_bytes)]).finish();
        if let Some(hash) = self.ledger.note(&key).filter(|hash| {
            self.renewal == Renewal::Stale && self.ledger.facts(place).is_ok_and(|facts| facts.hash == *hash)
        }) {
            return Ok(Made { hash, place: place.to_owned(), content: place.to_owned() });
        }
        self.harness.notify(Event::Working(&format!("generating cases for {}", self.problem.id)));
        let content = self
            .staging
            .get_or_init(|| self.harness.cache.temp_dir())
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
        let hash = Facts::read(&content).reading(&content)?.hash;
        self.ledger.set_note(key, &hash);
        Ok(Made { hash, place: place.to_owned(), content })
    }

    /// Keeps a copy of an input that something failed on, since the staged one is about to go.
    fn evidence(&self, input: &Made) -> String {
        let kept = self.harness.cache.path(Shelf::Outputs, &format!("{}.in", &input.hash[..16]));
        match File::open(&input.content).reading(&input.content).and_then(|file| files::write_cached(&kept, file)) {
            Ok(()) => format!("; the input is in {}", kept.display()),
            Err(_) => String::new(),
        }
    }

    fn validate(&self, case: &Case, input: &Made) -> Result<()> {
        let key = self.makers.validation_key(case).with(&input.hash).finish();
        if !self.makers.can_validate() || (self.renewal == Renewal::Stale && self.ledger.note(&key).is_some()) {
            return Ok(());
        }
        if let Validation::Invalid(reason) = self.makers.validate(Data::File(&input.content), case)? {
            return Err(Error::system("the generated input is not valid")
                .detail(reason)
                .help(format!("correct the generator or the validator{}", self.evidence(input))));
        }
        self.ledger.set_note(key, "");
        Ok(())
    }

    /// The reference gets room to finish here. Whether it keeps to the limits is judged like any solution's.
    fn answer(&self, reference: &Program, case: &Case, input: &Made, out: &mut dyn Write) -> Result<()> {
        let stated = case.limits.unwrap_or(self.problem.limits);
        let limits = Limits {
            time: (stated.time * 10).max(Duration::from_secs(10)),
            memory: stated.memory.max(Bytes::mib(2048)),
            output: Some(Bytes::mib(1024)),
        };
        let budget = Budget::new(limits, reference, Bytes(0));
        let (execution, has_output) = self.harness.gated(false, || {
            solve(self.harness, self.problem, reference, case, Data::File(&input.content), &budget, out)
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
