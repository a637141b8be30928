//! Generated files come out the same every time, and are the ones that the lock or the package records.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::thread;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::{Failed, Finding, Passed, Skipped, Verifier, complaints};
use crate::judging::cases::{self, RegenMode, lock};
use crate::model::{IoContext, Result, text};

pub fn are_deterministic(verifier: &Verifier) -> Result<Finding> {
    let Verifier { request, problem, cases, result_cache, .. } = verifier;
    let generate = |mode| {
        let made = cases::generate(request, problem, cases, result_cache, mode)?;
        made.broken_reference.map_or(Ok((made.hashes, made.differences)), Err)
    };
    let (first, drift) = generate(RegenMode::Stale)?;
    if first.is_empty() && drift.is_empty() {
        return Ok(Finding::new(Skipped, "no case is generated"));
    }
    wait_for_next_second(verifier);
    let (second, _) = generate(RegenMode::Check)?;
    let changes = lock::differences(&first, &second, true);
    if !changes.is_empty() {
        let has_changed = |name: &&String| first.get(*name) != second.get(*name);
        let is_input = first.keys().chain(second.keys()).filter(has_changed).any(|name| name.ends_with(".in"));
        let culprit = if is_input { "a generator" } else { "the reference" };
        let message = format!("{culprit} is not deterministic: a second run differs");
        let help = "take all randomness from the seed argument, and not from the clock, addresses or hash order";
        return Ok(Finding::new(Failed, message).details(changes).help(help));
    }
    if !drift.is_empty() {
        let message = format!("the generated files differ from {}", lock::FILE_NAME);
        let help = format!("if the change is meant, accept it with `judge gen {}`", text::shell_word(&problem.id));
        return Ok(Finding::new(Failed, message).details(drift).help(help));
    }
    let steady = format!("{} the same twice", text::count(first.len(), "file"));
    if verifier.is_foreign() {
        return match_checksums(verifier, &steady);
    }
    Ok(Finding::new(Passed, format!("{steady}, and as in {}", lock::FILE_NAME)))
}

/// A generator seeded with `time(0)` would repeat itself within one second.
fn wait_for_next_second(verifier: &Verifier) {
    let made = verifier.cases.iter().filter(|case| case.input_source.is_some());
    let ages = made.filter_map(|case| case.input.metadata().ok()?.modified().ok()?.elapsed().ok());
    if let Some(age) = ages.max() {
        thread::sleep(Duration::from_secs(1).saturating_sub(age));
    }
}

fn match_checksums(verifier: &Verifier, steady: &str) -> Result<Finding> {
    let Verifier { problem, cases, .. } = verifier;
    let is_chosen = |path: &Path| cases.iter().any(|case| case.input == path || case.answer.as_deref() == Some(path));
    let recorded: Vec<_> = problem.jury_tests.checksums.iter().filter(|(path, _)| is_chosen(path)).collect();
    if recorded.is_empty() {
        return Ok(Finding::new(Passed, steady));
    }
    let wrong = complaints(&recorded, |(path, hash)| {
        let name = path.file_name().unwrap_or_default().display();
        Ok((!sha256(path)?.eq_ignore_ascii_case(hash)).then(|| format!("{name} has another hash")))
    })?;
    let matched = recorded.len() - wrong.len();
    let message = format!("{steady}; {matched} of {} match the package's hashes", recorded.len());
    Ok(Finding::new(if wrong.is_empty() { Passed } else { Failed }, message).details(wrong))
}

fn sha256(path: &Path) -> Result<String> {
    let (mut file, mut hasher, mut piece) = (File::open(path).reading(path)?, Sha256::new(), vec![0; 1 << 16]);
    while let length @ 1.. = file.read(&mut piece).reading(path)? {
        hasher.update(&piece[..length]);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
