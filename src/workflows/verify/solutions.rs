//! Accepted solutions agree, and wrong ones fail as declared.

use std::fs::File;

use rayon::prelude::*;

use super::{Finding, Ready, Status, Subject};
use crate::judging::cases::Data;
use crate::judging::run::{CaseJudge, CaseRun};
use crate::model::{IoContext, Result, SolutionReport, Verdict, show_score, text};

fn surprises<'a>(reports: impl IntoIterator<Item = &'a SolutionReport>) -> Vec<String> {
    let surprise = |report: &SolutionReport| match &report.unmet {
        None if report.verdict == Verdict::Skip => Some(format!("{}: it was not run", report.path)),
        unmet => Some(format!("{}: {}", report.path, unmet.as_ref()?)),
    };
    reports.into_iter().filter_map(surprise).collect()
}

pub fn agree(subject: &Subject<'_>) -> Result<Finding> {
    let accepted: Vec<&SolutionReport> =
        subject.report.solutions.iter().filter(|report| report.expect.is_accepted()).collect();
    let all = text::count(accepted.len(), "solution");
    if accepted.is_empty() {
        let is_whole = subject.solutions.len() == subject.problem.solutions.len() && !subject.solutions.is_empty();
        return Ok(Finding::new(
            if is_whole { Status::Failed } else { Status::Warning },
            "there is no accepted solution",
        ));
    }
    let failures = surprises(accepted.iter().copied());
    if !failures.is_empty() {
        return Ok(Finding::new(Status::Failed, format!("{} of {all} not accepted", failures.len())).details(failures));
    }
    let disputes = disputes(subject)?;
    if !disputes.is_empty() {
        return Ok(Finding::new(Status::Failed, "they disagree where there is no answer").details(disputes));
    }
    let is_unchecked = |&index: &usize| {
        accepted.iter().all(|report| report.cases.get(index).is_none_or(|case| case.verdict != Verdict::Ac))
    };
    let unchecked: Vec<String> =
        (0..subject.cases.len()).filter(is_unchecked).map(|index| subject.cases[index].name.clone()).collect();
    if unchecked.is_empty() {
        return Ok(Finding::new(
            Status::Passed,
            format!("{all} right on {}", text::count(subject.cases.len(), "case")),
        ));
    }
    Ok(Finding::new(Status::Warning, format!("no confirmed answer for {}", text::count(unchecked.len(), "case")))
        .details(unchecked)
        .help("add the missing answers, or a second, independent solution to confirm generated ones"))
}

/// On cases with no answer, the first accepted solution's output stands in for one.
fn disputes(subject: &Subject<'_>) -> Result<Vec<String>> {
    let Subject { request, problem, .. } = subject;
    let mut open = subject.ready_cases()?;
    open.retain(|ready| {
        ready.answer.is_none() && problem.rules.interactor.is_none() && problem.rules.passes.unwrap_or(1) == 1
    });
    let mut programs = Vec::new();
    for solution in subject.solutions.iter().filter(|solution| !open.is_empty() && solution.expect.is_accepted()) {
        programs.extend(subject.program(solution)?.map(|program| (&solution.name, program)));
    }
    let [(author, first), others @ ..] = &programs[..] else { return Ok(Vec::new()) };
    let case_judge = CaseJudge::new(request, problem)?;
    let dispute = |Ready { case, input, .. }: &Ready<'_>| {
        let work = request.cache().temp_dir()?;
        let answer = work.path().join("answer");
        case_judge.output_of(
            first,
            &CaseRun::new(case, Data::File(input), None),
            &mut File::create(&answer).writing(&answer)?,
        )?;
        for (name, program) in others {
            let result =
                case_judge.judge(program, &CaseRun::new(case, Data::File(input), Some(Data::File(&answer))))?.report;
            if result.verdict.is_failure() {
                return Ok(Some(format!("{}: {name} against {author}: {}", case.name, result.message)));
            }
        }
        Ok(None)
    };
    open.par_iter().map(dispute).filter_map(Result::transpose).collect()
}

pub fn fail_as_declared(subject: &Subject<'_>) -> Finding {
    let wrong: Vec<&SolutionReport> =
        subject.report.solutions.iter().filter(|report| !report.expect.is_accepted()).collect();
    if wrong.is_empty() {
        return Finding::new(Status::Skipped, "none are declared");
    }
    let all = text::count(wrong.len(), "solution");
    let failures = surprises(wrong.iter().copied());
    if !failures.is_empty() {
        return Finding::new(Status::Failed, format!("{} of {all} not as declared", failures.len()))
            .details(failures)
            .help("add a case that catches the mistake, or correct the declaration");
    }
    let fate = |report: &&SolutionReport| {
        let failed: Vec<_> = report.cases.iter().filter(|case| case.verdict.is_failure()).collect();
        let place =
            failed.first().map(|case| format!(" on {}, failing {} of {}", case.name, failed.len(), report.cases.len()));
        let score = report.score.map(|score| format!(", scoring {}", show_score(score)));
        format!("{}: {}{}{}", report.path, report.verdict, place.unwrap_or_default(), score.unwrap_or_default())
    };
    Finding::new(Status::Passed, format!("{all} as declared")).details(wrong.iter().map(fate).collect())
}
