//! Judging one program on one input. Runs, stress tests, verification and submission all come through here.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use rayon::prelude::*;

use super::capture::Capture;
use super::detail;
use crate::cache::Key;
use crate::judging::cases::{self, Data};
use crate::judging::{Budget, Request};
use crate::languages::function;
use crate::model::{
    Bytes, Case, CaseReport, Check, Ending, Error, Execution, IoContext, Limits, Problem, Program, Result, Source,
    Stop, Verdict, to_millis,
};

/// A problem with its checkers and interactor built.
pub struct CaseJudge<'a> {
    pub(super) request: &'a Request,
    pub(super) problem: &'a Problem,
    pub(super) programs: HashMap<&'a Source, Arc<Program>>,
    /// The bytes of failed outputs kept so far.
    pub(super) kept: AtomicU64,
    key: String,
}

#[derive(Clone, Copy)]
pub struct CaseRun<'a> {
    /// Supplies the name, arguments and any check of its own; its paths are not used.
    pub case: &'a Case,
    pub input: Data<'a>,
    pub answer: Option<Data<'a>>,
    pub limits: Option<Limits>,
    /// Fill in the report's detail.
    pub explain: bool,
    /// Wait until nothing else runs.
    pub alone: bool,
}

impl<'a> CaseRun<'a> {
    pub fn new(case: &'a Case, input: Data<'a>, answer: Option<Data<'a>>) -> CaseRun<'a> {
        CaseRun { case, input, answer, limits: None, explain: false, alone: false }
    }
}

pub struct Outcome {
    pub report: CaseReport,
    /// The time was so near the limit, or past it, that load may have decided the verdict.
    pub is_close: bool,
    /// It was killed for its time.
    pub was_stopped: bool,
    /// The same run would surely end the same way.
    pub is_repeatable: bool,
}

impl Outcome {
    /// What the run itself shows: a broken limit, a crash, or else RAN.
    pub(super) fn of(execution: &Execution, program: &Program, budget: &Budget) -> Outcome {
        let (verdict, mut message) = budget.failure(execution).unwrap_or((Verdict::Ran, String::new()));
        if let (Some(_), Verdict::Re, Ending::Exited(code)) = (&program.function, verdict, &execution.ending) {
            message = function::malformed_case(*code, &execution.stderr_text()).unwrap_or(message);
        }
        Outcome {
            report: CaseReport {
                verdict,
                cpu_ms: to_millis(execution.cpu),
                wall_ms: to_millis(execution.wall),
                memory_kib: execution.memory.0 >> 10,
                message: if message.is_empty() { message } else { program.in_users_terms(&message) },
                ..CaseReport::default()
            },
            is_close: budget.is_close(execution) && !matches!(verdict, Verdict::Ole | Verdict::Mle),
            was_stopped: matches!(execution.ending, Ending::Stopped(Stop::Cpu | Stop::Wall)),
            is_repeatable: budget.is_repeatable(execution),
        }
    }

    pub(super) fn rule(&mut self, verdict: Verdict, message: impl Into<String>) {
        (self.report.verdict, self.report.message) = (verdict, message.into());
        self.is_repeatable &= verdict != Verdict::Je;
    }

    pub(super) fn has_failed(&self) -> bool {
        self.report.verdict.is_failure()
    }
}

impl<'a> CaseJudge<'a> {
    /// Call it inside the pool.
    pub fn new(request: &'a Request, problem: &'a Problem) -> Result<CaseJudge<'a>> {
        let mut sources: Vec<(&Source, &str)> =
            problem.rules.interactor.iter().map(|interactor| (&interactor.source, "interactor")).collect();
        let all_cases =
            problem.cases.iter().chain(problem.jury_tests.known_outputs.iter().map(|case_run| &case_run.case));
        for check in [&problem.rules.check].into_iter().chain(all_cases.filter_map(|case| case.check.as_ref())) {
            match check {
                Check::Stock(name) => drop(crate::compare::stock::stock_name(name).map_err(|message| {
                    Error::usage(message).in_file(problem.dir.join(crate::workspace::problem::MANIFEST))
                })?),
                Check::Programs(checkers) => {
                    let new: Vec<_> = checkers
                        .iter()
                        .map(|checker| (&checker.source, "checker"))
                        .filter(|checker| !sources.contains(checker))
                        .collect();
                    sources.extend(new);
                }
                _ => {}
            }
        }
        let built: Vec<(&Source, Arc<Program>)> = sources
            .par_iter()
            .map(|&(source, role)| Ok((source, request.build_jury(source, role)?)))
            .collect::<Result<_>>()?;
        let keys: Vec<&String> = built.iter().map(|(_, program)| &program.key).collect();
        let crate::model::JudgingRules {
            check, interactor, passes, input_file, output_file, function, verbatim, ..
        } = &problem.rules;
        let key = Key::new("bench")
            .with_fields((
                keys,
                check,
                interactor,
                passes,
                input_file,
                output_file,
                function,
                verbatim,
                request.is_sandboxed(),
            ))
            .finish();
        Ok(CaseJudge { request, problem, programs: built.into_iter().collect(), kept: AtomicU64::new(0), key })
    }

    /// The hash of how outputs are judged.
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn has_programs(&self) -> bool {
        !self.programs.is_empty()
    }

    /// The built checker or interactor.
    pub fn program(&self, source: &Source) -> &Program {
        &self.programs[source]
    }

    pub(super) fn check_of<'c>(&'c self, case: &'c Case) -> &'c Check {
        case.check.as_ref().unwrap_or(&self.problem.rules.check)
    }

    pub(super) fn budget(&self, program: &Program, case_run: &CaseRun<'_>) -> Budget {
        let limits = case_run.limits.or(case_run.case.limits).unwrap_or(self.problem.rules.limits);
        Budget::new(limits, program, Bytes(case_run.answer.filter(|_| limits.output.is_none()).map_or(0, Data::size)))
    }

    /// Runs `program` and judges its output. The verdict is RAN when there is nothing to judge it by.
    pub fn judge(&self, program: &Program, case_run: &CaseRun<'_>) -> Result<Outcome> {
        let has_rounds =
            self.problem.rules.interactor.is_some() || self.problem.rules.passes.is_some_and(|passes| passes > 1);
        let is_compared = self.check_of(case_run.case).comparison(None).is_some();
        let mut outcome = self.request.gated(case_run.alone, || {
            if has_rounds || (case_run.answer.is_some() && !is_compared) {
                self.judge_by_jury(program, case_run)
            } else {
                self.judge_by_comparison(program, case_run)
            }
        })?;
        outcome.report.name.clone_from(&case_run.case.name);
        Ok(outcome)
    }

    /// Runs `program` for its output alone. The verdict is RAN, or that of a crash or a broken limit.
    pub fn output_of(&self, program: &Program, case_run: &CaseRun<'_>, output: &mut dyn Write) -> Result<Outcome> {
        let (execution, mut outcome) = self.request.gated(case_run.alone, || self.solve(program, case_run, output))?;
        if case_run.explain {
            outcome.report.detail = Some(Box::new(detail::basics(program, case_run, &execution)?));
        }
        Ok(outcome)
    }

    pub(super) fn solve(
        &self,
        program: &Program,
        case_run: &CaseRun<'_>,
        output: &mut dyn Write,
    ) -> Result<(Execution, Outcome)> {
        let budget = self.budget(program, case_run);
        let (execution, has_output) =
            cases::solve(self.request, self.problem, program, case_run.case, case_run.input, &budget, output)?;
        let mut outcome = Outcome::of(&execution, program, &budget);
        if let Some(name) = self.problem.rules.output_file.as_ref().filter(|_| !has_output && !outcome.has_failed()) {
            outcome
                .rule(Verdict::Wa, format!("it wrote no file `{name}`, which is where this problem wants the output"));
        }
        if self.problem.rules.output_file.is_some() || outcome.report.verdict == Verdict::Re {
            self.request.cache().check_room("")?;
        }
        Ok((execution, outcome))
    }

    fn judge_by_comparison(&self, program: &Program, case_run: &CaseRun<'_>) -> Result<Outcome> {
        let scratch = self.request.cache().scratch();
        let function = program.function.as_ref().or(self.problem.rules.function.as_ref());
        let comparison = self.check_of(case_run.case).comparison(function).unwrap_or_default();
        let mut capture = Capture::new(comparison, case_run.answer, case_run.explain.then_some(scratch))?;
        let (execution, mut outcome) = self.solve(program, case_run, &mut capture)?;
        let (mismatch, output) = capture.finish().writing(scratch)?;
        match (&mismatch, case_run.answer) {
            _ if outcome.has_failed() => {}
            (Some(mismatch), _) => outcome.rule(Verdict::Wa, &mismatch.message),
            (None, Some(_)) => outcome.rule(Verdict::Ac, ""),
            (None, None) => outcome.rule(Verdict::Ran, "there is no answer to compare with"),
        }
        if case_run.explain {
            let mismatch = mismatch.as_ref().map(|mismatch| (comparison, mismatch));
            outcome.report.detail =
                self.explain(program, case_run, &execution, outcome.report.verdict, mismatch, || {
                    output.restore(case_run.answer, scratch)
                })?;
        }
        Ok(outcome)
    }
}
