//! Judging by a checker or an interactor, pass by pass.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{CaseJudge, CaseRun, Outcome};
use crate::judging::cases::{self, Data, Reader, UnixLines};
use crate::judging::check::{self, CheckResult, CheckerInput};
use crate::model::{Case, Check, Execution, IoContext, JuryProgram, Problem, Program, Result, Signature, Verdict};
use crate::{compare, files};

/// How the problem judges outputs, in a few words.
pub fn describe(problem: &Problem, function: Option<&Signature>) -> String {
    let name = |program: &JuryProgram| files::relative_name(&program.source.path, &problem.dir);
    match (&problem.rules.interactor, &problem.rules.check) {
        (Some(interactor), _) => format!("interactor {}", name(interactor)),
        (None, Check::Programs(checkers)) => {
            format!("checker {}", checkers.iter().map(name).collect::<Vec<_>>().join(", "))
        }
        (None, Check::Stock(stock)) => format!("checker {stock}"),
        (None, check) => check.comparison(function).unwrap_or_default().to_string(),
    }
}

/// `data` as a file, written at `spare` if it is not one already.
fn as_file(data: Data<'_>, spare: PathBuf) -> Result<PathBuf> {
    match data {
        Data::File(path) => Ok(path.to_owned()),
        Data::Bytes(_) => data.copy_to(&spare).map(|()| spare),
    }
}

/// One run of the solution, and what the jury made of it.
struct Pass {
    execution: Execution,
    outcome: Outcome,
    check_result: Option<CheckResult>,
    transcript: String,
    hint: Option<String>,
}

impl CaseJudge<'_> {
    /// Whether a checker, and not a comparison, judges the case. Only a checker looks at an interactor's file.
    pub fn has_checker(&self, case: &Case) -> bool {
        self.check_of(case).comparison(None).is_none()
    }

    /// Judges the file `output` by the case's check, whatever its kind. `work` is a folder for the jury's files.
    pub fn check_output(
        &self,
        case: &Case,
        input: &Path,
        answer: Option<&Path>,
        output: &Path,
        work: &Path,
    ) -> Result<CheckResult> {
        let plain = |verdict, message: &str| CheckResult {
            verdict,
            message: message.to_owned(),
            award: None,
            next_input: None,
        };
        match (self.check_of(case), answer) {
            (Check::Programs(checkers), _) => {
                let mut check_result = plain(Verdict::Je, "the problem names no checker");
                for (index, checker) in checkers.iter().enumerate() {
                    let feedback = work.join(format!("checker-{index}"));
                    fs::create_dir_all(&feedback).writing(work)?;
                    let checker_input = CheckerInput { input, answer, args: &case.checker_args, feedback: &feedback };
                    check_result = check::ask(
                        &self.request.executor,
                        self.program(&checker.source),
                        checker.protocol,
                        checker_input,
                        output,
                    )?;
                    if check_result.verdict != Verdict::Ac {
                        break;
                    }
                }
                Ok(check_result)
            }
            (_, None) => Ok(plain(Verdict::Ran, "there is no answer to compare with")),
            (Check::Stock(name), Some(answer)) => compare::stock::check(name, answer, output)
                .map(|(verdict, message)| CheckResult::new(verdict, &message)),
            (check, Some(answer)) => {
                let comparison = check.comparison(self.problem.rules.function.as_ref()).unwrap_or_default();
                let mismatch = compare::compare(comparison, Data::File(answer).open()?, Data::File(output).open()?)
                    .reading(answer)?;
                Ok(mismatch.map_or(plain(Verdict::Ac, ""), |mismatch| plain(Verdict::Wa, &mismatch.message)))
            }
        }
    }

    pub(super) fn judge_by_jury(&self, program: &Program, case_run: &CaseRun<'_>) -> Result<Outcome> {
        let work = self.request.cache().temp_dir()?;
        let mut input = as_file(case_run.input, work.path().join("input"))?;
        let answer = case_run.answer.map(|answer| as_file(answer, work.path().join("answer"))).transpose()?;
        let output = work.path().join("output");
        let most = self.problem.rules.passes.unwrap_or(1);
        let (mut number, mut transcripts, mut heaviest) = (0, Vec::new(), None::<Outcome>);
        loop {
            number += 1;
            let checker_input = CheckerInput {
                input: &input,
                answer: answer.as_deref(),
                args: &case_run.case.checker_args,
                feedback: work.path(),
            };
            let Pass { execution, mut outcome, check_result, transcript, hint } = match &self.problem.rules.interactor {
                Some(interactor) => self.interactive_pass(program, case_run, interactor, checker_input)?,
                None => self.batch_pass(program, case_run, checker_input, &output)?,
            };
            transcripts.push(transcript);
            if let Some(earlier) = heaviest.take() {
                outcome.report.cpu_ms = outcome.report.cpu_ms.max(earlier.report.cpu_ms);
                outcome.report.wall_ms = outcome.report.wall_ms.max(earlier.report.wall_ms);
                outcome.report.memory_kib = outcome.report.memory_kib.max(earlier.report.memory_kib);
                outcome.is_close |= earlier.is_close;
                outcome.is_repeatable &= earlier.is_repeatable;
            }
            match check_result {
                Some(CheckResult { next_input: Some(next), .. }) if number < most => {
                    (input, heaviest) = (next, Some(outcome));
                    continue;
                }
                Some(CheckResult { next_input: Some(_), .. }) => outcome
                    .rule(Verdict::Je, format!("the jury asked for another pass, but the problem allows only {most}")),
                Some(CheckResult { verdict, message, award, .. }) => {
                    outcome.rule(verdict, message);
                    outcome.report.award = award;
                }
                None => {}
            }
            if outcome.has_failed() {
                self.request.cache().check_room("")?;
                if most > 1 {
                    outcome.report.message = format!("pass {number}: {}", outcome.report.message);
                }
            }
            if case_run.explain {
                let reader = || {
                    if output.exists() {
                        File::open(&output).map(|file| Box::new(file) as Box<dyn Reader>).reading(&output)
                    } else {
                        Data::Bytes(b"").open()
                    }
                };
                outcome.report.detail =
                    self.explain(program, case_run, &execution, outcome.report.verdict, None, reader)?;
                if let Some(detail) = outcome.report.detail.as_mut().filter(|_| self.problem.rules.interactor.is_some())
                {
                    (detail.output, detail.answer, detail.transcript) = (None, None, transcripts.join("---\n"));
                    detail.hints.extend(hint);
                }
            }
            return Ok(outcome);
        }
    }

    fn batch_pass(
        &self,
        program: &Program,
        case_run: &CaseRun<'_>,
        checker_input: CheckerInput<'_>,
        output: &Path,
    ) -> Result<Pass> {
        let case_run = CaseRun { input: Data::File(checker_input.input), ..*case_run };
        let mut file = BufWriter::new(File::create(output).writing(output)?);
        let (execution, outcome) = match self.problem.rules.keeps_bytes() {
            true => self.solve(program, &case_run, &mut file)?,
            false => self.solve(program, &case_run, &mut UnixLines::new(&mut file))?,
        };
        file.flush().writing(output)?;
        let check_result = (!outcome.has_failed())
            .then(|| {
                self.check_output(
                    case_run.case,
                    checker_input.input,
                    checker_input.answer,
                    output,
                    checker_input.feedback,
                )
            })
            .transpose()?;
        Ok(Pass { execution, outcome, check_result, transcript: String::new(), hint: None })
    }

    fn interactive_pass(
        &self,
        program: &Program,
        case_run: &CaseRun<'_>,
        interactor: &JuryProgram,
        checker_input: CheckerInput<'_>,
    ) -> Result<Pass> {
        let feedback = checker_input.feedback.join("interactor");
        fs::create_dir_all(&feedback).writing(&feedback)?;
        let budget = self.budget(program, case_run);
        let talk = cases::prepared(self.request, program, case_run.case, &budget, |slot, launch| {
            check::converse(
                &self.request.executor,
                (slot, &launch),
                self.program(&interactor.source),
                interactor.protocol,
                CheckerInput { feedback: &feedback, ..checker_input },
            )
        })?;
        let outcome = Outcome::of(&talk.solution, program, &budget);
        let stands = talk.check_result.verdict == Verdict::Je || talk.ruled_first || !outcome.has_failed();
        let check_result = match (talk.check_result, talk.output) {
            _ if !stands => None,
            (_, Some(written)) if self.has_checker(case_run.case) => Some(self.check_output(
                case_run.case,
                checker_input.input,
                checker_input.answer,
                &written,
                checker_input.feedback,
            )?),
            (check_result, _) => Some(check_result),
        };
        Ok(Pass { execution: talk.solution, outcome, check_result, transcript: talk.transcript, hint: talk.hint })
    }
}
