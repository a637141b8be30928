//! Generated files come out the same every time, and are the ones that the lock or the package records.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::{Finding, Status, Verifier, complaints};
use crate::files;
use crate::judging::cases::{self, Generated, RegenMode, lock};
use crate::model::{IoContext, Result, text};

pub fn are_deterministic(verifier: &Verifier<'_>) -> Result<Finding> {
    let Verifier { request, problem, cases, result_cache, .. } = verifier;
    let generate = |mode| {
        let Generated { broken_reference, hashes, differences, .. } =
            cases::generate(request, problem, cases, result_cache, mode)?;
        broken_reference.map_or(Ok((hashes, differences)), Err)
    };
    let (first, drift) = generate(RegenMode::Stale)?;
    if first.is_empty() && drift.is_empty() {
        return Ok(Finding::new(Status::Skipped, "no case is generated"));
    }
    wait_for_next_second(verifier);
    let (second, _) = generate(RegenMode::Check)?;
    let changes = lock::differences(&first, &second, true);
    if !changes.is_empty() {
        let has_changed = |name: &&String| first.get(*name) != second.get(*name);
        let is_input = first.keys().chain(second.keys()).filter(has_changed).any(|name| name.ends_with(".in"));
        let culprit = if is_input { "a generator" } else { "the reference" };
        return Ok(Finding::new(Status::Failed, format!("{culprit} is not deterministic: a second run differs"))
            .details(changes)
            .help("take all randomness from the seed argument, and not from the clock, addresses or hash order"));
    }
    if !drift.is_empty() {
        return Ok(Finding::new(Status::Failed, format!("the generated files differ from {}", lock::FILE_NAME))
            .details(drift)
            .help(format!("if the change is meant, accept it with `judge gen {}`", text::shell_word(&problem.id))));
    }
    let steady = format!("{} the same twice", text::count(first.len(), "file"));
    if verifier.is_foreign() {
        return match_checksums(verifier, &steady);
    }
    Ok(Finding::new(Status::Passed, format!("{steady}, and as in {}", lock::FILE_NAME)))
}

/// A generator seeded with `time(0)` would repeat itself within one second.
fn wait_for_next_second(verifier: &Verifier<'_>) {
    let made = verifier.cases.iter().filter(|case| case.input_source.is_some());
    let ages = made.filter_map(|case| case.input.metadata().ok()?.modified().ok()?.elapsed().ok());
    if let Some(age) = ages.max() {
        thread::sleep(Duration::from_secs(1).saturating_sub(age));
    }
}

fn match_checksums(verifier: &Verifier<'_>, steady: &str) -> Result<Finding> {
    let is_chosen =
        |path: &Path| verifier.cases.iter().any(|case| case.input == path || case.answer.as_deref() == Some(path));
    let recorded: Vec<_> = verifier.problem.jury_tests.checksums.iter().filter(|(path, _)| is_chosen(path)).collect();
    if recorded.is_empty() {
        return Ok(Finding::new(Status::Passed, steady));
    }
    let mismatch = |(path, hash): &&(PathBuf, String)| {
        let name = files::relative_name(path, path.parent().unwrap_or(path));
        Ok((!sha256(path)?.eq_ignore_ascii_case(hash)).then(|| format!("{name} has another hash")))
    };
    let wrong = complaints(&recorded, mismatch)?;
    let status = if wrong.is_empty() { Status::Passed } else { Status::Failed };
    let matched = recorded.len() - wrong.len();
    Ok(Finding::new(status, format!("{steady}; {matched} of {} match the package's hashes", recorded.len()))
        .details(wrong))
}

fn sha256(path: &Path) -> Result<String> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path).reading(path)?);
    let mut hasher = Sha256::new();
    while let piece @ [_, ..] = file.fill_buf().reading(path)? {
        hasher.update(piece);
        let length = piece.len();
        file.consume(length);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
