//! Accepted solutions agree, and wrong ones fail as declared.

use std::fs::File;

use super::{Finding, ReadyCase, Status, Verifier, complaints};
use crate::judging::cases::Data;
use crate::judging::run::{CaseJudge, CaseRun};
use crate::model::{IoContext, Result, SolutionReport, Verdict, show_score, text};

fn unexpected_results<'a>(reports: impl IntoIterator<Item = &'a SolutionReport>) -> Vec<String> {
    let unexpected = |report: &SolutionReport| match &report.unmet {
        None if report.verdict == Verdict::Skip => Some(format!("{}: it was not run", report.path)),
        unmet => Some(format!("{}: {}", report.path, unmet.as_ref()?)),
    };
    reports.into_iter().filter_map(unexpected).collect()
}

pub fn agree(verifier: &Verifier<'_>) -> Result<Finding> {
    let accepted: Vec<&SolutionReport> =
        verifier.report.solutions.iter().filter(|report| report.expect.is_accepted()).collect();
    let all = text::count(accepted.len(), "solution");
    if accepted.is_empty() {
        let is_whole = verifier.solutions.len() == verifier.problem.solutions.len() && !verifier.solutions.is_empty();
        let status = if is_whole { Status::Failed } else { Status::Warning };
        return Ok(Finding::new(status, "there is no accepted solution"));
    }
    let failures = unexpected_results(accepted.iter().copied());
    if !failures.is_empty() {
        return Ok(Finding::new(Status::Failed, format!("{} of {all} not accepted", failures.len())).details(failures));
    }
    let disagreements = disagreements(verifier)?;
    if !disagreements.is_empty() {
        return Ok(Finding::new(Status::Failed, "they disagree where there is no answer").details(disagreements));
    }
    let is_unchecked = |&index: &usize| {
        accepted.iter().all(|report| report.cases.get(index).is_none_or(|case| case.verdict != Verdict::Ac))
    };
    let unchecked: Vec<String> =
        (0..verifier.cases.len()).filter(is_unchecked).map(|index| verifier.cases[index].name.clone()).collect();
    if unchecked.is_empty() {
        let cases = text::count(verifier.cases.len(), "case");
        return Ok(Finding::new(Status::Passed, format!("{all} right on {cases}")));
    }
    Ok(Finding::new(Status::Warning, format!("no confirmed answer for {}", text::count(unchecked.len(), "case")))
        .details(unchecked)
        .help("add the missing answers, or a second, independent solution to confirm generated ones"))
}

/// On cases with no answer, the first accepted solution's output stands in for one.
fn disagreements(verifier: &Verifier<'_>) -> Result<Vec<String>> {
    let Verifier { request, problem, .. } = verifier;
    let mut unanswered = verifier.ready_cases()?;
    unanswered.retain(|ready| ready.answer.is_none());
    if unanswered.is_empty() || problem.rules.has_rounds() {
        return Ok(Vec::new());
    }
    let mut programs = Vec::new();
    for solution in verifier.solutions.iter().filter(|solution| solution.expect.is_accepted()) {
        programs.extend(verifier.program(solution)?.map(|program| (&solution.name, program)));
    }
    let [(author, first), others @ ..] = &programs[..] else { return Ok(Vec::new()) };
    let case_judge = CaseJudge::new(request, problem)?;
    let disagreement = |ReadyCase { case, input, .. }: &ReadyCase<'_>| {
        let work = request.cache().temp_dir()?;
        let answer = work.path().join("answer");
        let case_run = |answer| CaseRun::new(case, Data::File(input), answer);
        case_judge.output_of(first, &case_run(None), &mut File::create(&answer).writing(&answer)?)?;
        for (name, program) in others {
            let result = case_judge.judge(program, &case_run(Some(Data::File(&answer))))?.report;
            if result.verdict.is_failure() {
                return Ok(Some(format!("{}: {name} against {author}: {}", case.name, result.message)));
            }
        }
        Ok(None)
    };
    complaints(&unanswered, disagreement)
}

pub fn fail_as_declared(verifier: &Verifier<'_>) -> Finding {
    let wrong: Vec<&SolutionReport> =
        verifier.report.solutions.iter().filter(|report| !report.expect.is_accepted()).collect();
    if wrong.is_empty() {
        return Finding::new(Status::Skipped, "none are declared");
    }
    let all = text::count(wrong.len(), "solution");
    let failures = unexpected_results(wrong.iter().copied());
    if !failures.is_empty() {
        return Finding::new(Status::Failed, format!("{} of {all} not as declared", failures.len()))
            .details(failures)
            .help("add a case that catches the mistake, or correct the declaration");
    }
    let describe = |report: &&SolutionReport| {
        let failed: Vec<_> = report.cases.iter().filter(|case| case.verdict.is_failure()).collect();
        let place =
            failed.first().map(|case| format!(" on {}, failing {} of {}", case.name, failed.len(), report.cases.len()));
        let score = report.score.map(|score| format!(", scoring {}", show_score(score)));
        format!("{}: {}{}{}", report.path, report.verdict, place.unwrap_or_default(), score.unwrap_or_default())
    };
    Finding::new(Status::Passed, format!("{all} as declared")).details(wrong.iter().map(describe).collect())
}
