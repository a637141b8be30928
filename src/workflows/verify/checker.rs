//! The checker accepts the answers, and it or the interactor rejects empty and garbage output.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Finding, ReadyCase, Status, Verifier};
use crate::judging::check::{self, CheckResult, CheckerInput};
use crate::judging::run::CaseJudge;
use crate::model::{Check, IoContext, Protocol, Result, Verdict, text};

/// Junk is tried on at most this many cases, spread over them all.
const JUNK_CASES: usize = 8;
const JUNK: [(&str, &[u8]); 3] = [
    ("empty output", b""),
    ("garbage text", b"qzx ?! -7e {garbage]\n31415926535897932384626 %s%n\n"),
    ("garbage bytes", b"\xFE\xFF\x00\x01\x80\x1B\xC3(\n"),
];

/// An output whose verdict is known.
struct Probe<'a> {
    on: &'a ReadyCase<'a>,
    what: &'static str,
    output: PathBuf,
    expected: Expected,
    /// What another verdict amounts to.
    severity: Status,
}

#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Accepted,
    Rejected,
    NoPoints,
}

pub fn judges_known_outputs(verifier: &Verifier<'_>) -> Result<Finding> {
    let Verifier { request, problem, .. } = verifier;
    let case_judge = CaseJudge::new(request, problem)?;
    let scratch = request.cache().temp_dir()?;
    let cases = verifier.ready_cases()?;
    let declared = &problem.jury_tests.known_outputs;
    let declared_cases: Vec<_> = declared.iter().map(|known| verifier.ready(&known.case)).collect::<Result<_>>()?;
    let mut probes = if problem.rules.has_rounds() { Vec::new() } else { answer_probes(verifier, &cases) };
    let answers = probes.len();
    probes.extend(junk_probes(&cases, problem.rules.has_rounds(), scratch.path())?);
    for (on, known) in declared_cases.iter().zip(declared) {
        let (what, expected) = if known.valid {
            ("a valid output", Expected::Accepted)
        } else {
            ("an invalid output", Expected::Rejected)
        };
        probes.push(Probe { on, what, output: known.output.clone(), expected, severity: Status::Failed });
    }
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
        let results: Vec<_> =
            batch.par_iter().map(|probe| check_probe(verifier, &case_judge, probe)).collect::<Result<_>>()?;
        for (probe, result) in batch.iter().zip(results) {
            if result.verdict == Verdict::Je && probe.severity == Status::Failed {
                let message = format!("{title} fails (JE) on {} for {}", probe.what, probe.on.case.name);
                let details = result.message.lines().map(str::to_owned).collect();
                return Ok(Finding { exit_code: 3, details, ..Finding::new(Status::Failed, message) });
            }
            misjudged.extend(probe.complaint(&result).map(|complaint| (probe.severity, complaint)));
        }
    }
    if misjudged.is_empty() {
        let mut passed = vec!["rejects empty and garbage output".to_owned()];
        if answers > 0 {
            passed.insert(0, format!("accepts {}", text::count(answers, "answer")));
        }
        if !declared.is_empty() {
            passed.push(format!("judges {} as declared", text::count(declared.len(), "output")));
        }
        return Ok(Finding::new(Status::Passed, format!("{title} {}", passed.join(", "))));
    }
    misjudged.sort_by_key(|(severity, _)| *severity != Status::Failed);
    let finding = Finding::new(misjudged[0].0, format!("{title} misjudges {}", text::count(misjudged.len(), "output")));
    Ok(finding.details(misjudged.into_iter().map(|(_, complaint)| complaint).collect()))
}

/// Only for cases of one exchange: with more, an answer file is no output.
fn answer_probes<'a>(verifier: &Verifier<'_>, cases: &'a [ReadyCase<'a>]) -> Vec<Probe<'a>> {
    let is_kattis = matches!(&verifier.problem.rules.check, Check::Programs(all) if all.iter().any(|one| one.protocol == Protocol::Kattis));
    let probe = |on: &'a ReadyCase<'a>| {
        // The Kattis format lets a secret answer file hold whatever its validator wants to know.
        let may_be_notes = is_kattis && verifier.is_foreign() && !on.case.name.starts_with("sample");
        let severity = if may_be_notes { Status::Warning } else { Status::Failed };
        Some(Probe { on, what: "the answer", output: on.answer.clone()?, expected: Expected::Accepted, severity })
    };
    cases.iter().filter_map(probe).collect()
}

fn junk_probes<'a>(cases: &'a [ReadyCase<'a>], has_rounds: bool, scratch: &Path) -> Result<Vec<Probe<'a>>> {
    let judged: Vec<_> = cases.iter().filter(|on| on.answer.is_some() || has_rounds).collect();
    let is_blank = |path: &PathBuf| {
        path.metadata().is_ok_and(|file| file.len() < 1024)
            && fs::read(path).is_ok_and(|bytes| bytes.trim_ascii().is_empty())
    };
    let mut probes = Vec::new();
    for (what, bytes) in JUNK {
        let output = scratch.join(what);
        fs::write(&output, bytes).writing(&output)?;
        for &on in judged.iter().step_by(judged.len().div_ceil(JUNK_CASES).max(1)) {
            if !bytes.is_empty() || has_rounds || !on.answer.as_ref().is_some_and(is_blank) {
                let (expected, severity) = (Expected::NoPoints, Status::Failed);
                probes.push(Probe { on, what, output: output.clone(), expected, severity });
            }
        }
    }
    Ok(probes)
}

fn check_probe(verifier: &Verifier<'_>, case_judge: &CaseJudge<'_>, probe: &Probe<'_>) -> Result<CheckResult> {
    let Verifier { request, problem, .. } = verifier;
    let ReadyCase { case, input, answer } = probe.on;
    let work = request.cache().temp_dir()?;
    let check = |output: &Path| case_judge.check_output(case, input, answer.as_deref(), output, work.path());
    let Some(interactor) = &problem.rules.interactor else { return check(&probe.output) };
    let checker_input =
        CheckerInput { input, answer: answer.as_deref(), args: &case.checker_args, feedback: work.path() };
    let program = case_judge.program(&interactor.source);
    let (result, written) =
        check::recite(&request.executor, program, interactor.protocol, checker_input, &probe.output)?;
    match written {
        Some(written) if case_judge.has_checker(case) => check(&written),
        _ => Ok(result),
    }
}

impl Probe<'_> {
    fn complaint(&self, result: &CheckResult) -> Option<String> {
        let outcome = match result.verdict {
            Verdict::Ac if self.expected == Expected::Accepted => return None,
            _ if self.expected == Expected::Accepted => "is rejected",
            // A later pass may yet reject it.
            Verdict::Ac if result.next_input.is_none() => "is accepted",
            Verdict::Wa if result.award.is_some() && self.expected == Expected::NoPoints => "earns points",
            _ => return None,
        };
        let said = result.message.lines().next().map(|line| format!(": {line}")).unwrap_or_default();
        Some(format!("{}: {} {outcome}{said}", self.on.case.name, self.what))
    }
}
