//! Inputs pass the validator, those declared invalid do not, and no two cases are the same.

use std::collections::HashMap;

use super::{Failed, Finding, Passed, ReadyCase, Skipped, Verifier, Warning, complaints};
use crate::judging::cases::{Data, InputPrograms, Validation};
use crate::model::{IoContext, Result, text};

const ADD_VALIDATOR: &str = "add a validator, or an `input` description";

pub fn are_valid(verifier: &Verifier) -> Result<Finding> {
    let programs = InputPrograms::build(verifier.request, verifier.problem, [])?;
    if !programs.can_validate() {
        return Ok(Finding::new(Warning, "nothing validates the inputs").help(ADD_VALIDATOR));
    }
    let cases = verifier.ready_cases()?;
    let faults = complaints(&cases, |ready| match programs.validate(Data::File(&ready.input), ready.case)? {
        Validation::Valid => Ok(None),
        Validation::Invalid(reason) => Ok(Some(format!("{}: {reason}", ready.case.name))),
    })?;
    if faults.is_empty() {
        return Ok(Finding::new(Passed, format!("{} valid", cases.len())));
    }
    let all = text::count(cases.len(), "input");
    Ok(Finding::faults(faults, &all, "not valid").help("correct the input or the validator"))
}

pub fn are_refused(verifier: &Verifier) -> Result<Finding> {
    let cases = &verifier.problem.jury_tests.invalid_inputs;
    if cases.is_empty() {
        return Ok(Finding::new(Skipped, "none are declared"));
    }
    let programs = InputPrograms::build(verifier.request, verifier.problem, [])?;
    let all = text::count(cases.len(), "invalid input");
    if !programs.can_validate() {
        return Ok(Finding::new(Failed, format!("there is no validator to refuse {all}")).help(ADD_VALIDATOR));
    }
    // The bytes are not tidied, since a line end may be the very fault.
    let faults = complaints(cases, |case| match programs.validate(Data::File(&case.input), case)? {
        Validation::Valid => Ok(Some(format!("{} passes as valid", case.name))),
        Validation::Invalid(_) => Ok(None),
    })?;
    if faults.is_empty() {
        return Ok(Finding::new(Passed, format!("{} refused", cases.len())));
    }
    Ok(Finding::faults(faults, &all, "not refused").help("make the validator stricter"))
}

pub fn are_distinct(verifier: &Verifier) -> Result<Finding> {
    let cases = verifier.ready_cases()?;
    let mut firsts = HashMap::new();
    let mut duplicates = Vec::new();
    for ReadyCase { case, input, answer } in &cases {
        let mut hashes = vec![verifier.result_cache.digest(input)?.hash];
        // An interactor may keep its secret in the answer file.
        if let (Some(answer), Some(_)) = (answer, &verifier.problem.rules.interactor) {
            hashes.push(verifier.result_cache.digest(answer)?.hash);
        }
        let content = (hashes, &case.solution_args, &case.checker_args, &case.files);
        // A link is how a package puts one case in several groups.
        let file = case.input.canonicalize().reading(&case.input)?;
        let (first, first_file) = firsts.entry(content).or_insert_with(|| (&case.name, file.clone()));
        if *first_file != file {
            duplicates.push(format!("{} is the same as {first}", case.name));
        }
    }
    if duplicates.is_empty() {
        return Ok(Finding::new(Passed, format!("none among {}", text::count(cases.len(), "case"))));
    }
    let status = if verifier.is_foreign() { Warning } else { Failed };
    let help = "remove the copy, or give the generator more to choose from";
    Ok(Finding::new(status, text::count(duplicates.len(), "duplicate case")).details(duplicates).help(help))
}
