//! Inputs pass the validator, those declared invalid do not, and no two cases are the same.

use std::collections::HashMap;

use super::{Finding, ReadyCase, Status, Verifier, complaints};
use crate::judging::cases::{Data, InputPrograms, Validation};
use crate::model::{Case, IoContext, Result, text};

const ADD_VALIDATOR: &str = "add a validator, or an `input` description";

pub fn are_valid(verifier: &Verifier<'_>) -> Result<Finding> {
    let programs = InputPrograms::build(verifier.request, verifier.problem, [])?;
    if !programs.can_validate() {
        return Ok(Finding::new(Status::Warning, "nothing validates the inputs").help(ADD_VALIDATOR));
    }
    let cases = verifier.ready_cases()?;
    let fault = |ReadyCase { case, input, .. }: &ReadyCase<'_>| {
        Ok(match programs.validate(Data::File(input), case)? {
            Validation::Valid => None,
            Validation::Invalid(reason) => Some(format!("{}: {reason}", case.name)),
        })
    };
    let faults = complaints(&cases, fault)?;
    let all = text::count(cases.len(), "input");
    Ok(match faults.len() {
        0 => Finding::new(Status::Passed, format!("{} valid", cases.len())),
        refused => Finding::new(Status::Failed, format!("{refused} of {all} not valid"))
            .details(faults)
            .help("correct the input or the validator"),
    })
}

pub fn are_refused(verifier: &Verifier<'_>) -> Result<Finding> {
    let cases = &verifier.problem.jury_tests.invalid_inputs;
    if cases.is_empty() {
        return Ok(Finding::new(Status::Skipped, "none are declared"));
    }
    let programs = InputPrograms::build(verifier.request, verifier.problem, [])?;
    let all = text::count(cases.len(), "invalid input");
    if !programs.can_validate() {
        return Ok(Finding::new(Status::Failed, format!("there is no validator to refuse {all}")).help(ADD_VALIDATOR));
    }
    // The bytes are not tidied, since a line end may be the very fault.
    let passes = |case: &Case| {
        let validation = programs.validate(Data::File(&case.input), case)?;
        Ok(matches!(validation, Validation::Valid).then(|| format!("{} passes as valid", case.name)))
    };
    let passing = complaints(cases, passes)?;
    Ok(match passing.len() {
        0 => Finding::new(Status::Passed, format!("{} refused", cases.len())),
        passed => Finding::new(Status::Failed, format!("{passed} of {all} not refused"))
            .details(passing)
            .help("make the validator stricter"),
    })
}

pub fn are_distinct(verifier: &Verifier<'_>) -> Result<Finding> {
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
        return Ok(Finding::new(Status::Passed, format!("none among {}", text::count(cases.len(), "case"))));
    }
    let status = if verifier.is_foreign() { Status::Warning } else { Status::Failed };
    Ok(Finding::new(status, text::count(duplicates.len(), "duplicate case"))
        .details(duplicates)
        .help("remove the copy, or give the generator more to choose from"))
}
