//! Accepted solutions agree, and wrong ones fail as declared.

use std::fs::File;

use super::{Failed, Finding, Passed, ReadyCase, Skipped, Verifier, Warning, complaints};
use crate::judging::cases::Data;
use crate::judging::run::{CaseJudge, CaseRun};
use crate::model::{IoContext, Result, SolutionReport, Verdict, show_score, text};

fn unexpected_result(report: &&SolutionReport) -> Option<String> {
    let not_run = (report.verdict == Verdict::Skip).then_some("it was not run");
    Some(format!("{}: {}", report.path, report.unmet.as_deref().or(not_run)?))
}

pub fn agree(verifier: &Verifier) -> Result<Finding> {
    let accepted: Vec<_> = verifier.report.solutions.iter().filter(|report| report.expect.is_accepted()).collect();
    let all = text::count(accepted.len(), "solution");
    if accepted.is_empty() {
        let is_whole = verifier.solutions.len() == verifier.problem.solutions.len() && !verifier.solutions.is_empty();
        return Ok(Finding::new(if is_whole { Failed } else { Warning }, "there is no accepted solution"));
    }
    let failures: Vec<String> = accepted.iter().filter_map(unexpected_result).collect();
    if !failures.is_empty() {
        return Ok(Finding::faults(failures, &all, "not accepted"));
    }
    let disagreements = disagreements(verifier)?;
    if !disagreements.is_empty() {
        return Ok(Finding::new(Failed, "they disagree where there is no answer").details(disagreements));
    }
    let mut unchecked = Vec::new();
    for (index, case) in verifier.cases.iter().enumerate() {
        if !accepted.iter().any(|report| report.cases.get(index).is_some_and(|result| result.verdict == Verdict::Ac)) {
            unchecked.push(case.name.clone());
        }
    }
    if unchecked.is_empty() {
        return Ok(Finding::new(Passed, format!("{all} right on {}", text::count(verifier.cases.len(), "case"))));
    }
    let message = format!("no confirmed answer for {}", text::count(unchecked.len(), "case"));
    let help = "add the missing answers, or a second, independent solution to confirm generated ones";
    Ok(Finding::new(Warning, message).details(unchecked).help(help))
}

/// On cases with no answer, the first accepted solution's output stands in for one.
fn disagreements(verifier: &Verifier) -> Result<Vec<String>> {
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
    complaints(&unanswered, |ReadyCase { case, input, .. }| {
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
    })
}

pub fn fail_as_declared(verifier: &Verifier) -> Finding {
    let wrong: Vec<_> = verifier.report.solutions.iter().filter(|report| !report.expect.is_accepted()).collect();
    if wrong.is_empty() {
        return Finding::new(Skipped, "none are declared");
    }
    let all = text::count(wrong.len(), "solution");
    let failures: Vec<String> = wrong.iter().filter_map(unexpected_result).collect();
    if !failures.is_empty() {
        let help = "add a case that catches the mistake, or correct the declaration";
        return Finding::faults(failures, &all, "not as declared").help(help);
    }
    let describe = |SolutionReport { path, verdict, cases, score, .. }: &SolutionReport| {
        let failed: Vec<_> = cases.iter().filter(|case| case.verdict.is_failure()).collect();
        let share = format!("{} of {}", failed.len(), cases.len());
        let place = failed.first().map_or(String::new(), |case| format!(" on {}, failing {share}", case.name));
        let score = score.map_or(String::new(), |score| format!(", scoring {}", show_score(score)));
        format!("{path}: {verdict}{place}{score}")
    };
    Finding::new(Passed, format!("{all} as declared")).details(wrong.into_iter().map(describe).collect())
}
