//! Judging by a checker or an interactor, pass by pass.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::{CaseJudge, CaseRun, Outcome};
use crate::compare;
use crate::exec::{Launch, Route, Slot};
use crate::judging::cases::{Data, UnixLines};
use crate::judging::check::{self, CheckResult, CheckerInput};
use crate::judging::invocation::Invocation;
use crate::model::{Case, Check, Error, Execution, IoContext, JuryProgram, Program, Result, Verdict};

/// `data` as a file, written at `spare` if it is not one already.
fn as_file(data: Data<'_>, spare: PathBuf) -> Result<PathBuf> {
    match data {
        Data::File(path) => Ok(path.to_owned()),
        Data::Bytes(_) => data.copy_to(&spare).map(|()| spare),
    }
}

/// One run of the solution, and what the jury made of it.
struct Pass {
    outcome: Outcome,
    /// Absent when the solution's own failure decides.
    result: Option<CheckResult>,
    transcript: String,
    hint: Option<String>,
}

impl Pass {
    fn has_failed(&self) -> bool {
        self.outcome.has_failed() || self.result.as_ref().is_some_and(|result| result.verdict.is_failure())
    }
}

impl CaseJudge<'_> {
    /// Judges the file `output` by the case's check, whatever its kind.
    pub fn check_output(&self, case: &Case, given: CheckerInput<'_>, output: &Path) -> Result<CheckResult> {
        match (self.spec.rules.check_for(case), given.answer) {
            (Check::Programs(checkers), _) => {
                let mut result = CheckResult::new(Verdict::Je, "the problem names no checker");
                for (index, checker) in checkers.iter().enumerate() {
                    let feedback = given.feedback.join(format!("checker-{index}"));
                    fs::create_dir_all(&feedback).writing(given.feedback)?;
                    let given = CheckerInput { feedback: &feedback, ..given };
                    result = check::run_checker(&self.request.executor, self.jury(checker)?, given, output)?;
                    if result.verdict != Verdict::Ac {
                        break;
                    }
                }
                Ok(result)
            }
            (_, None) => Ok(CheckResult::new(Verdict::Ran, "there is no answer to compare with")),
            (Check::Stock(name), Some(answer)) => {
                let (verdict, message) = compare::stock::check(name, answer, output)?;
                Ok(CheckResult::new(verdict, &message))
            }
            (check, Some(answer)) => {
                let comparison = check.comparison(self.spec.rules.function.as_ref()).unwrap_or_default();
                let (expected, found) = (Data::File(answer).open()?, Data::File(output).open()?);
                Ok(match compare::compare(comparison, expected, found).reading(answer)? {
                    Some(mismatch) => CheckResult::new(mismatch.verdict, &mismatch.message),
                    None => CheckResult::new(Verdict::Ac, ""),
                })
            }
        }
    }

    /// One pass of `interactor` against something other than a solution. `other_side` starts the launch.
    pub fn converse_with(
        &self,
        interactor: &JuryProgram,
        case: &Case,
        given: CheckerInput<'_>,
        wall: Duration,
        other_side: impl FnOnce(&mut Slot<'_>, Launch<'_>) -> Result<Execution>,
    ) -> Result<CheckResult> {
        let ended = check::converse_with(&self.request.executor, self.jury(interactor)?, given, wall, other_side)?;
        self.after_interactor(case, given, ended)
    }

    /// Only a checker looks at the file that an interactor wrote.
    fn after_interactor(&self, case: &Case, given: CheckerInput<'_>, ended: CheckResult) -> Result<CheckResult> {
        match ended.output {
            Some(output) if self.has_checker(case) => self.check_output(case, given, &output),
            _ => Ok(ended),
        }
    }

    /// Does `pass`, with its number, on `input` and on each further input that the jury asks for, while the
    /// problem allows. Returns the earlier passes and the last.
    pub fn passes<T>(
        &self,
        mut input: PathBuf,
        mut pass: impl FnMut(u32, &Path) -> Result<T>,
        next_input: impl Fn(&T) -> Option<PathBuf>,
    ) -> Result<(Vec<T>, T)> {
        let mut earlier = Vec::new();
        loop {
            let number = earlier.len() as u32 + 1;
            let done = pass(number, &input)?;
            match next_input(&done) {
                Some(next) if number < self.spec.rules.passes.unwrap_or(1) => input = next,
                _ => return Ok((earlier, done)),
            }
            earlier.push(done);
        }
    }

    pub(super) fn judge_by_jury(&self, program: &Program, run: &CaseRun<'_>) -> Result<Outcome> {
        let rules = self.spec.rules;
        let work = self.request.cache().temp_dir()?;
        let input = as_file(run.input, work.path().join("input"))?;
        let answer = run.answer.map(|answer| as_file(answer, work.path().join("answer"))).transpose()?;
        let output = work.path().join("output");
        let one_pass = |_, input: &Path| {
            let given = CheckerInput {
                code: program.code.as_deref(),
                ..CheckerInput::new(run.case, input, answer.as_deref(), work.path())
            };
            match &rules.interactor {
                Some(interactor) => self.interactive_pass(program, run, interactor, given),
                None => self.batch_pass(program, run, given, &output),
            }
        };
        let (earlier, last) = self.passes(input, one_pass, |pass| pass.result.as_ref()?.next_input.clone())?;
        let Pass { mut outcome, result, transcript, hint } = last;
        for pass in &earlier {
            outcome.include(&pass.outcome);
        }
        let max_passes = rules.passes.unwrap_or(1);
        match result {
            Some(CheckResult { next_input: Some(_), .. }) => {
                let message = format!("the jury asked for another pass, but the problem allows only {max_passes}");
                outcome.set_verdict(Verdict::Je, message);
            }
            Some(CheckResult { verdict, message, award, .. }) => {
                outcome.set_verdict(verdict, message);
                outcome.report.award = award;
            }
            None => {}
        }
        if outcome.has_failed() {
            self.request.cache().check_room("")?;
            if max_passes > 1 {
                outcome.report.message = format!("pass {}: {}", earlier.len() + 1, outcome.report.message);
            }
        }
        if run.explain {
            let open_output = || if output.exists() { Data::File(&output) } else { Data::Bytes(b"") }.open();
            outcome.report.detail = self.explain(program, run, &outcome, None, open_output)?;
        }
        if rules.interactor.is_some()
            && let Some(detail) = &mut outcome.report.detail
        {
            detail.transcript = earlier.into_iter().map(|pass| pass.transcript).chain([transcript]).join("---\n");
            (detail.output, detail.answer) = (None, None);
            detail.hints.extend(hint);
        }
        Ok(outcome)
    }

    fn batch_pass(&self, program: &Program, run: &CaseRun<'_>, given: CheckerInput<'_>, output: &Path) -> Result<Pass> {
        let run = CaseRun { input: Data::File(given.input), ..*run };
        let mut file = BufWriter::new(File::create(output).writing(output)?);
        let outcome = if self.spec.rules.keeps_bytes() {
            self.solve(program, &run, &mut file)?
        } else {
            self.solve(program, &run, &mut UnixLines::new(&mut file))?
        };
        file.flush().writing(output)?;
        let mut result = None;
        if !outcome.has_failed() && given.answer.is_none() && !self.spec.rules.has_rounds() {
            result = Some(self.check_unanswered(&run, given, output)?);
        } else if !outcome.has_failed() {
            result = Some(self.check_output(run.case, given, output)?);
        }
        Ok(Pass { outcome, result, transcript: String::new(), hint: None })
    }

    /// An interaction of very many messages starts again on plain pipes, and is relayed only to explain a failure.
    fn interactive_pass(
        &self,
        program: &Program,
        run: &CaseRun<'_>,
        interactor: &JuryProgram,
        given: CheckerInput<'_>,
    ) -> Result<Pass> {
        let attempt = |route: Route| {
            let feedback = given.feedback.join(format!("{route:?}"));
            self.interact(program, run, interactor, CheckerInput { feedback: &feedback, ..given }, route)
        };
        // The files that one pass leaves for the next cannot be put back.
        let first = if self.spec.rules.passes.unwrap_or(1) > 1 { Route::Relayed } else { Route::RelayedWhileFew };
        if let Some(pass) = attempt(first)? {
            return Ok(pass);
        }
        let failure = match attempt(Route::Direct)? {
            Some(pass) if !pass.has_failed() => return Ok(pass),
            failure => failure,
        };
        match (attempt(Route::Relayed)?, failure) {
            // A solution that fails only now and then gets no second chance.
            (Some(relayed), Some(failure)) if !relayed.has_failed() => Ok(failure),
            (relayed, _) => relayed.ok_or_else(|| Error::system("an interaction ended without a result")),
        }
    }

    fn interact(
        &self,
        program: &Program,
        run: &CaseRun<'_>,
        interactor: &JuryProgram,
        given: CheckerInput<'_>,
        route: Route,
    ) -> Result<Option<Pass>> {
        let feedback = given.feedback.join("interactor");
        fs::create_dir_all(&feedback).writing(&feedback)?;
        let budget = self.budget(program, run);
        let talk =
            Invocation::new(program, self.spec.rules, run.case).launch(self.request, &budget, |slot, launch| {
                let given = CheckerInput { feedback: &feedback, ..given };
                check::converse(&self.request.executor, (slot, &launch), self.jury(interactor)?, given, route)
            })?;
        let Some(talk) = talk else { return Ok(None) };
        let outcome = Outcome::of(talk.solution, program, &budget);
        let mut result = None;
        if talk.interactor.verdict == Verdict::Je || talk.rejected_first || !outcome.has_failed() {
            result = Some(self.after_interactor(run.case, given, talk.interactor)?);
        }
        Ok(Some(Pass { outcome, result, transcript: talk.transcript, hint: talk.hint }))
    }
}
