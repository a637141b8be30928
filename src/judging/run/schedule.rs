//! Running every solution on every case: one queue in case order, drained by the whole pool.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::prepare::{BuiltSolution, Content, HashedCase, Prepared, changed_meanwhile};
use super::{CaseJudge, CaseRun, Options, reported};
use crate::cache::Key;
use crate::files;
use crate::judging::Request;
use crate::judging::cases::{self, Data};
use crate::model::{
    Case, CaseReport, Check, Event, Limits, ProblemReport, Program, ReportedError, Result, SolutionReport, Verdict,
    text, to_millis,
};

/// The results of one problem as they come in.
struct ProblemResults<'a> {
    prepared: &'a Prepared<'a>,
    /// By entrant, then case.
    results: Vec<Vec<OnceLock<CaseReport>>>,
    /// By entrant: whether it has been too slow even alone on the machine.
    proven_slow: Vec<AtomicBool>,
    errors: Mutex<Vec<ReportedError>>,
    remaining: AtomicUsize,
    report: OnceLock<ProblemReport>,
}

struct Queue<'a> {
    request: &'a Request,
    options: &'a Options,
    sheets: Vec<ProblemResults<'a>>,
    /// Whether the reporter hears of results.
    aloud: bool,
    stopped: AtomicBool,
    /// How many problems have been announced as finished.
    announced: Mutex<usize>,
}

pub fn judge_all(request: &Request, problems: &[Prepared<'_>], options: &Options, aloud: bool) -> Vec<ProblemReport> {
    let sheets = problems.iter().map(ProblemResults::new).collect();
    let queue = Queue { request, options, sheets, aloud, stopped: AtomicBool::new(false), announced: Mutex::new(0) };
    let mut runs = Vec::new();
    for (sheet, problem) in queue.sheets.iter().zip(problems) {
        let runnable =
            (0..problem.solutions.len()).filter(|&solution_index| problem.solutions[solution_index].program.is_some());
        runs.extend(
            runnable.flat_map(|solution_index| (0..problem.cases.len()).map(move |case| (sheet, solution_index, case))),
        );
        if problem.runs() == 0 {
            queue.finish(sheet);
        }
    }
    if !options.first.is_empty() {
        runs.sort_by_key(|&(sheet, _, case)| !options.first.contains(&sheet.prepared.cases[case].case.name));
    }
    let next = AtomicUsize::new(0);
    request.on_every_job(|| {
        while let Some(&(sheet, solution_index, case)) = runs.get(next.fetch_add(1, Ordering::Relaxed)) {
            queue.work_on(sheet, solution_index, case);
        }
    });
    queue.sheets.into_iter().filter_map(|sheet| sheet.report.into_inner()).collect()
}

impl<'a> ProblemResults<'a> {
    fn new(prepared: &'a Prepared<'a>) -> ProblemResults<'a> {
        ProblemResults {
            prepared,
            results: prepared
                .solutions
                .iter()
                .map(|_| prepared.cases.iter().map(|_| OnceLock::new()).collect())
                .collect(),
            proven_slow: prepared.solutions.iter().map(|_| AtomicBool::new(false)).collect(),
            errors: Mutex::new(prepared.errors.clone()),
            remaining: AtomicUsize::new(prepared.runs()),
            report: OnceLock::new(),
        }
    }

    /// An answer proves nothing about the reference that wrote it, unless a checker or another solution agrees.
    fn is_unconfirmed(&self, case: usize) -> bool {
        let Prepared { task, solutions, cases, .. } = self.prepared;
        let has_checker =
            matches!(cases[case].case.check.as_ref().unwrap_or(&task.problem.rules.check), Check::Programs(_));
        let agrees = |(solution_index, results): (&BuiltSolution<'_>, &Vec<OnceLock<CaseReport>>)| {
            !solution_index.is_reference
                && solution_index.solution.expect.is_accepted()
                && results[case].get().is_some_and(|result| result.verdict == Verdict::Ac)
        };
        cases[case].case.answer_is_generated
            && !has_checker
            && task.problem.rules.interactor.is_none()
            && !solutions.iter().zip(&self.results).any(agrees)
    }

    fn solution_report(&self, index: usize, partial: bool) -> SolutionReport {
        let Prepared { task, solutions, .. } = self.prepared;
        let BuiltSolution { solution, program, compile_error, is_reference } = &solutions[index];
        let mut cases: Vec<CaseReport> = self.results[index].iter().filter_map(OnceLock::get).cloned().collect();
        for (case, result) in cases.iter_mut().enumerate() {
            if *is_reference && result.verdict == Verdict::Ac && self.is_unconfirmed(case) {
                result.verdict = Verdict::Ran;
                "it wrote this answer itself, and no other solution confirms it".clone_into(&mut result.message);
            }
        }
        let mut report = SolutionReport {
            path: solution.name.clone(),
            language: program.as_ref().map_or(String::new(), |program| program.language.clone()),
            expect: solution.expect.clone(),
            reference: *is_reference,
            compile_error: compile_error.clone(),
            cases,
            ..SolutionReport::default()
        };
        report.conclude(task.problem.scoring.as_ref(), partial);
        report
    }
}

impl Queue<'_> {
    fn work_on(&self, sheet: &ProblemResults<'_>, solution_index: usize, case: usize) {
        let prepared = sheet.prepared;
        let pinned = &prepared.cases[case];
        let not_run = |(verdict, message): (Verdict, &str)| CaseReport {
            verdict,
            message: message.to_owned(),
            ..CaseReport::default()
        };
        let mut result = match (&pinned.content, &prepared.case_judge, &prepared.solutions[solution_index].program) {
            _ if self.request.cancel.is_raised() => not_run((Verdict::Skip, "interrupted")),
            _ if self.stopped.load(Ordering::Relaxed) => not_run((Verdict::Skip, "not run after a failure")),
            (Ok(content), Some(case_judge), Some(program)) => match prepared.known.get(&(solution_index, case)) {
                Some(known) => known.clone(),
                None => {
                    self.judge(sheet, solution_index, (case_judge, program), pinned, content).unwrap_or_else(|error| {
                        let mut errors = sheet.errors.lock().unwrap_or_else(PoisonError::into_inner);
                        if !error.is_interrupted() && errors.len() < 5 && !errors.contains(&reported(&error)) {
                            errors.push(reported(&error));
                        }
                        not_run((Verdict::Skip, &error.parts().message))
                    })
                }
            },
            (content, ..) => not_run(content.as_ref().err().copied().unwrap_or_default()),
        };
        let solution = prepared.solutions[solution_index].solution;
        (result.name, result.index) = (pinned.case.name.clone(), pinned.index);
        if let Some(detail) = result.detail.as_mut().filter(|_| result.verdict != Verdict::Ac) {
            let own = || {
                format!(
                    "judge run {}{}",
                    text::shell_word(&files::shown(&solution.source.path)),
                    if self.options.build.debug { " --debug" } else { "" }
                )
            };
            detail.rerun = Some(format!(
                "{} --case {}",
                prepared.task.command.clone().unwrap_or_else(own),
                text::shell_word(&globset::escape(&result.name))
            ));
            detail.input_path = Some(files::shown(&pinned.case.input));
        }
        if self.options.fail_fast
            && result.verdict.is_failure()
            && (solution.expect.is_accepted() || result.verdict == Verdict::Je)
        {
            self.stopped.store(true, Ordering::Relaxed);
        }
        let result = sheet.results[solution_index][case].get_or_init(|| result);
        if self.aloud {
            self.request.notify(Event::Judged {
                problem: &prepared.task.problem.id,
                solution: &solution.name,
                case: result,
            });
        }
        if sheet.remaining.fetch_sub(1, Ordering::AcqRel) == 1 {
            self.finish(sheet);
        }
    }

    fn judge(
        &self,
        sheet: &ProblemResults<'_>,
        solution_index: usize,
        (case_judge, program): (&CaseJudge<'_>, &Program),
        pinned: &HashedCase<'_>,
        content: &Content,
    ) -> Result<CaseReport> {
        let Prepared { task, result_cache, .. } = sheet.prepared;
        let case = pinned.case;
        let limits = case.limits.unwrap_or(sheet.prepared.limits);
        let key = result_key(case_judge, program, case, content, limits);
        if let Some(cached) = (!self.options.fresh).then(|| result_cache.result(&key)).flatten() {
            return Ok(CaseReport { cached: true, ..cached });
        }

        let fix_lines = !task.problem.rules.keeps_bytes();
        let input = cases::usable(self.request, &case.input, &content.input, fix_lines)?;
        // The comparisons see past line ends by themselves, and a jury's program may not.
        let answer = case.answer.as_ref().zip(content.answer.as_ref());
        let usable_answer = answer
            .map(|(path, digest)| cases::usable(self.request, path, digest, fix_lines && case_judge.has_programs()))
            .transpose()?;
        let case_run = CaseRun {
            limits: Some(limits),
            explain: true,
            ..CaseRun::new(case, Data::File(&input), usable_answer.as_deref().map(Data::File))
        };
        let mut outcome = case_judge.judge(program, &case_run)?;
        // Once a solution is too slow with the machine to itself, its later timeouts are believed.
        let is_settled = || outcome.was_stopped && sheet.proven_slow[solution_index].load(Ordering::Relaxed);
        if outcome.is_close && !is_settled() {
            outcome = case_judge.judge(program, &CaseRun { alone: true, ..case_run })?;
            outcome.report.rerun = true;
            sheet.proven_slow[solution_index].fetch_or(outcome.was_stopped, Ordering::Relaxed);
        }
        if let Some((path, _)) =
            [(&case.input, &content.input)].into_iter().chain(answer).find(|(path, digest)| !digest.still_matches(path))
        {
            return Err(changed_meanwhile(path));
        }
        result_cache.set_result(key, (outcome.is_repeatable && !outcome.report.rerun).then(|| outcome.report.clone()));
        Ok(outcome.report)
    }

    /// Concludes a problem, and announces every finished one that no unfinished one comes before.
    fn finish(&self, sheet: &ProblemResults<'_>) {
        let prepared = sheet.prepared;
        let problem = &prepared.task.problem;
        prepared.result_cache.save(self.request.cache());
        let partial = prepared.cases.len() < problem.cases.len();
        let function =
            prepared.solutions.iter().find_map(|solution_index| solution_index.program.as_ref()?.function.as_ref());
        sheet.report.get_or_init(|| ProblemReport {
            id: problem.id.clone(),
            title: problem.title.clone(),
            time_limit_ms: to_millis(prepared.limits.time.mul_f64(self.request.config().time_multiplier)),
            memory_limit_kib: prepared.limits.memory.0 >> 10,
            check: super::jury::describe(problem, problem.rules.function.as_ref().or(function)),
            partial,
            errors: sheet.errors.lock().unwrap_or_else(PoisonError::into_inner).clone(),
            warnings: prepared.warnings.clone(),
            scoring: problem.scoring.clone().filter(|_| self.options.shard.is_some()),
            solutions: (0..prepared.solutions.len())
                .map(|index| sheet.solution_report(index, partial || self.request.cancel.is_raised()))
                .collect(),
        });
        let mut announced = self.announced.lock().unwrap_or_else(PoisonError::into_inner);
        while let Some(report) = self.sheets.get(*announced).and_then(|sheet| sheet.report.get()).filter(|_| self.aloud)
        {
            self.request.notify(Event::Finished { report });
            *announced += 1;
        }
    }
}

/// The hash of everything that decides a result.
fn result_key(case_judge: &CaseJudge<'_>, program: &Program, case: &Case, content: &Content, limits: Limits) -> String {
    let key = Key::new("result")
        .with(case_judge.key())
        .with(&program.key)
        .with(program.source.as_os_str().as_encoded_bytes())
        .with(&case.name);
    key.with(&content.input.hash)
        .with(content.answer.as_ref().map_or("", |answer| &answer.hash))
        .with(&content.extras)
        .with_fields((
            limits,
            program.time_multiplier,
            program.memory_allowance,
            &case.check,
            &case.solution_args,
            &case.checker_args,
        ))
        .finish()
}
