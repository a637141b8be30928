//! The checker accepts the answers, and it or the interactor rejects empty and garbage output.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Finding, Ready, Status, Subject};
use crate::judging::check::{self, CheckResult, CheckerInput};
use crate::judging::run::CaseJudge;
use crate::model::{Check, IoContext, Protocol, Result, Verdict, text};

/// Junk is tried on at most this many cases, spread over them all.
const JUNK_CASES: usize = 8;
const EMPTY: (&str, &[u8]) = ("empty output", b"");
const JUNK: [(&str, &[u8]); 3] = [
    EMPTY,
    ("garbage text", b"qzx ?! -7e {garbage]\n31415926535897932384626 %s%n\n"),
    ("garbage bytes", b"\xFE\xFF\x00\x01\x80\x1B\xC3(\n"),
];

/// An output whose verdict is known.
struct Probe<'a> {
    on: &'a Ready<'a>,
    what: &'static str,
    output: PathBuf,
    is_right: bool,
    /// What a ruling the other way amounts to.
    gravity: Status,
}

pub fn tells_right_from_wrong(subject: &Subject<'_>) -> Result<Finding> {
    let Subject { request, problem, .. } = subject;
    let case_judge = CaseJudge::new(request, problem)?;
    let scratch = request.cache().temp_dir()?;
    let cases = subject.ready_cases()?;
    let trials: Vec<Ready<'_>> =
        problem.jury_tests.known_outputs.iter().map(|case_run| subject.ready(&case_run.case)).collect::<Result<_>>()?;
    let mut probes = answer_probes(subject, &cases);
    let answers = probes.len();
    probes.extend(junk_probes(subject, &cases, scratch.path())?);
    probes.extend(trials.iter().zip(&problem.jury_tests.known_outputs).map(|(on, case_run)| Probe {
        on,
        what: if case_run.valid { "a valid output" } else { "an invalid output" },
        output: case_run.output.clone(),
        is_right: case_run.valid,
        gravity: Status::Failed,
    }));
    if probes.is_empty() {
        return Ok(Finding::new(Status::Skipped, "no case has an answer"));
    }

    let title = match &problem.rules.interactor {
        Some(_) => "the interactor",
        None if probes.iter().any(|probe| case_judge.has_checker(probe.on.case)) => "the checker",
        None => "the comparison",
    };
    let mut misjudged = Vec::new();
    // In batches, so that a checker that hangs is not waited for on every probe.
    for batch in probes.chunks(request.jobs() * 2) {
        let rulings: Vec<CheckResult> =
            batch.par_iter().map(|probe| ask(subject, &case_judge, probe)).collect::<Result<_>>()?;
        for (probe, check_result) in batch.iter().zip(rulings) {
            let Probe { on, what, .. } = probe;
            if check_result.verdict == Verdict::Je && probe.gravity == Status::Failed {
                let finding =
                    Finding::new(Status::Failed, format!("{title} fails (JE) on {what} for {}", on.case.name));
                return Ok(Finding {
                    exit_code: 3,
                    ..finding.details(check_result.message.lines().map(str::to_owned).collect())
                });
            }
            misjudged.extend(probe.complaint(&check_result).map(|complaint| (probe.gravity, complaint)));
        }
    }
    if misjudged.is_empty() {
        let feats = [
            (answers > 0).then(|| format!("accepts {}", text::count(answers, "answer"))),
            Some("rejects empty and garbage output".to_owned()),
            (!trials.is_empty()).then(|| format!("judges {} as declared", text::count(trials.len(), "output"))),
        ];
        return Ok(Finding::new(
            Status::Passed,
            format!("{title} {}", feats.into_iter().flatten().collect::<Vec<_>>().join(", ")),
        ));
    }
    misjudged.sort_by_key(|(gravity, _)| *gravity != Status::Failed);
    let finding = Finding::new(misjudged[0].0, format!("{title} misjudges {}", text::count(misjudged.len(), "output")));
    Ok(finding.details(misjudged.into_iter().map(|(_, complaint)| complaint).collect()))
}

fn has_rounds(subject: &Subject<'_>) -> bool {
    subject.problem.rules.interactor.is_some() || subject.problem.rules.passes.is_some_and(|passes| passes > 1)
}

/// Where a case takes several exchanges, its answer file is no output.
fn answer_probes<'a>(subject: &Subject<'_>, cases: &'a [Ready<'a>]) -> Vec<Probe<'a>> {
    let is_kattis = matches!(&subject.problem.rules.check, Check::Programs(all) if all.iter().any(|one| one.protocol == Protocol::Kattis));
    let probe = |on: &'a Ready<'a>| {
        // The Kattis format lets a secret answer file hold whatever its validator wants to know.
        let may_be_notes = is_kattis && subject.is_foreign() && !on.case.name.starts_with("sample");
        let gravity = if may_be_notes { Status::Warning } else { Status::Failed };
        Some(Probe { on, what: "the answer", output: on.answer.clone()?, is_right: true, gravity })
    };
    cases.iter().filter(|_| !has_rounds(subject)).filter_map(probe).collect()
}

fn junk_probes<'a>(subject: &Subject<'_>, cases: &'a [Ready<'a>], scratch: &Path) -> Result<Vec<Probe<'a>>> {
    let judged: Vec<_> = cases.iter().filter(|on| on.answer.is_some() || has_rounds(subject)).collect();
    let is_blank = |path: &PathBuf| {
        path.metadata().is_ok_and(|file| file.len() < 1024)
            && fs::read(path).is_ok_and(|bytes| bytes.trim_ascii().is_empty())
    };
    let mut probes = Vec::new();
    for (what, bytes) in JUNK {
        let output = scratch.join(what);
        fs::write(&output, bytes).writing(&output)?;
        for &on in judged.iter().step_by(judged.len().div_ceil(JUNK_CASES).max(1)) {
            if what != EMPTY.0 || has_rounds(subject) || !on.answer.as_ref().is_some_and(is_blank) {
                probes.push(Probe { on, what, output: output.clone(), is_right: false, gravity: Status::Failed });
            }
        }
    }
    Ok(probes)
}

fn ask(subject: &Subject<'_>, case_judge: &CaseJudge<'_>, probe: &Probe<'_>) -> Result<CheckResult> {
    let Subject { request, problem, .. } = subject;
    let Ready { case, input, answer } = probe.on;
    let work = request.cache().temp_dir()?;
    let check = |output: &Path| case_judge.check_output(case, input, answer.as_deref(), output, work.path());
    let Some(interactor) = &problem.rules.interactor else { return check(&probe.output) };
    let checker_input =
        CheckerInput { input, answer: answer.as_deref(), args: &case.checker_args, feedback: work.path() };
    let program = case_judge.program(&interactor.source);
    let (check_result, written) =
        check::recite(&request.executor, program, interactor.protocol, checker_input, &probe.output)?;
    written.filter(|_| case_judge.has_checker(case)).map_or(Ok(check_result), |written| check(&written))
}

impl Probe<'_> {
    fn complaint(&self, check_result: &CheckResult) -> Option<String> {
        let deed = match check_result.verdict {
            Verdict::Ac if self.is_right => return None,
            _ if self.is_right => "is rejected",
            // A later pass may yet reject it.
            Verdict::Ac if check_result.next_input.is_none() => "is accepted",
            Verdict::Wa if check_result.award.is_some() && JUNK.iter().any(|junk| junk.0 == self.what) => {
                "earns points"
            }
            _ => return None,
        };
        let said = check_result.message.lines().next().map(|line| format!(": {line}")).unwrap_or_default();
        Some(format!("{}: {} {deed}{said}", self.on.case.name, self.what))
    }
}
