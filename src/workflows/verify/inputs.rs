//! Inputs pass the validator, those declared invalid do not, and no two cases are the same.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{Finding, Ready, Status, Subject};
use crate::judging::cases::{Data, InputPrograms, Validation};
use crate::model::{Case, IoContext, Result, text};

const ADD_VALIDATOR: &str = "add a validator, or an `input` description";

pub fn are_valid(subject: &Subject<'_>) -> Result<Finding> {
    let input_programs = InputPrograms::build(subject.request, subject.problem, [])?;
    if !input_programs.can_validate() {
        return Ok(Finding::new(Status::Warning, "nothing validates the inputs").help(ADD_VALIDATOR));
    }
    let cases = subject.ready_cases()?;
    let fault = |Ready { case, input, .. }: &Ready<'_>| {
        Ok(match input_programs.validate(Data::File(input), case)? {
            Validation::Valid => None,
            Validation::Invalid(reason) => Some(format!("{}: {reason}", case.name)),
        })
    };
    let faults: Vec<String> = cases.par_iter().map(fault).filter_map(Result::transpose).collect::<Result<_>>()?;
    let all = text::count(cases.len(), "input");
    Ok(match faults.len() {
        0 => Finding::new(Status::Passed, format!("{} valid", cases.len())),
        refused => Finding::new(Status::Failed, format!("{refused} of {all} not valid"))
            .details(faults)
            .help("correct the input or the validator"),
    })
}

pub fn are_refused(subject: &Subject<'_>) -> Result<Finding> {
    let cases = &subject.problem.jury_tests.invalid_inputs;
    if cases.is_empty() {
        return Ok(Finding::new(Status::Skipped, "none are declared"));
    }
    let input_programs = InputPrograms::build(subject.request, subject.problem, [])?;
    let all = text::count(cases.len(), "invalid input");
    if !input_programs.can_validate() {
        return Ok(Finding::new(Status::Failed, format!("there is no validator to refuse {all}")).help(ADD_VALIDATOR));
    }
    // The bytes are not tidied, since a line end may be the very fault.
    let slip = |case: &Case| {
        let validation = input_programs.validate(Data::File(&case.input), case)?;
        Ok(matches!(validation, Validation::Valid).then(|| format!("{} passes as valid", case.name)))
    };
    let slips: Vec<String> = cases.par_iter().map(slip).filter_map(Result::transpose).collect::<Result<_>>()?;
    Ok(match slips.len() {
        0 => Finding::new(Status::Passed, format!("{} refused", cases.len())),
        passed => Finding::new(Status::Failed, format!("{passed} of {all} not refused"))
            .details(slips)
            .help("make the validator stricter"),
    })
}

pub fn are_distinct(subject: &Subject<'_>) -> Result<Finding> {
    let cases = subject.ready_cases()?;
    let mut firsts = HashMap::new();
    let mut repeats = Vec::new();
    for Ready { case, input, answer } in &cases {
        // An interactor may keep its secret in the answer file.
        let secret = answer.as_ref().filter(|_| subject.problem.rules.interactor.is_some());
        let hashes =
            [Some(input), secret].into_iter().flatten().map(|path| Ok(subject.result_cache.digest(path)?.hash));
        let content = (hashes.collect::<Result<Vec<_>>>()?, &case.solution_args, &case.checker_args, &case.files);
        // A link is how a package puts one case in several groups.
        let file = case.input.canonicalize().reading(&case.input)?;
        let (first, first_file) = firsts.entry(content).or_insert_with(|| (&case.name, file.clone()));
        if *first_file != file {
            repeats.push(format!("{} is the same as {first}", case.name));
        }
    }
    if repeats.is_empty() {
        return Ok(Finding::new(Status::Passed, format!("none among {}", text::count(cases.len(), "case"))));
    }
    let status = if subject.is_foreign() { Status::Warning } else { Status::Failed };
    Ok(Finding::new(status, text::count(repeats.len(), "duplicate case"))
        .details(repeats)
        .help("remove the copy, or give the generator more to choose from"))
}
