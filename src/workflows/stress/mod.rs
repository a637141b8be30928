//! Finds a failing input, shrinks it and keeps it. `docs/stress.md` describes the whole.

mod programs;

mod keep;
mod reduce;
mod search;

mod schedule;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;

use self::programs::{Contestants, Failure, StressPrograms};
use self::schedule::InputSchedule;
use self::search::Searched;
use crate::files;
use crate::inputs::items;
use crate::judging::Request;
use crate::model::{CaseReport, Problem, Result, Solution, Verdict, text, to_millis};

/// What to test, and where a finding goes.
pub struct Task {
    /// Supplies the limits, the check, the validators, and the recipes and description that inputs come from.
    pub problem: Problem,
    pub suspects: Vec<Solution>,
    pub reference: Option<Solution>,
    pub folder: PathBuf,
    /// Whether the description makes inputs, rather than only checking them.
    pub draws: bool,
}

pub struct Options {
    pub seed: u32,
    pub runs: Option<usize>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    /// Look for the input that takes longest, and compare nothing.
    pub slowest: bool,
    pub debug: bool,
}

/// The `--json` document, so fields are added and never renamed.
#[derive(Default, Serialize)]
pub struct Summary {
    pub version: u32,
    pub found: bool,
    pub runs: usize,
    pub distinct: usize,
    pub seed: u32,
    /// Outputs were judged, and not only crashes and limits.
    pub compared: bool,
    pub interrupted: bool,
    pub reference: Option<String>,
    pub time_limit_ms: f64,
    /// The path of the shrunk input, or of the slowest.
    pub input: Option<String>,
    #[serde(flatten)]
    pub finding: Option<Finding>,
    pub warnings: Vec<String>,
    pub search_ms: f64,
    pub wall_ms: f64,
}

#[derive(Serialize)]
pub struct Finding {
    pub solution: String,
    pub verdict: Verdict,
    pub answer: Option<String>,
    /// The path of the input before it was shrunk.
    pub original: String,
    /// What made the original, in words.
    pub origin: String,
    pub tokens: usize,
    pub original_tokens: usize,
    /// A validator or a description accepted the input.
    pub validated: bool,
    /// Shrinking ran to its end.
    pub minimal: bool,
    pub case: CaseReport,
}

pub fn run(request: &Request, task: Task, options: &Options) -> Result<Summary> {
    request.pool().install(|| hunt(request, task, options))
}

fn hunt(request: &Request, mut task: Task, options: &Options) -> Result<Summary> {
    let started = Instant::now();

    let contestants = Contestants::build(request, &task, options.debug)?;
    contestants.lend_signature(&mut task.problem);
    let programs = StressPrograms::new(request, &task.problem, contestants)?;
    let schedule = InputSchedule::new(&programs, task.draws, options)?;
    let searching = Instant::now();
    let Searched { runs, distinct, found, mut warnings } = search::search(&programs, &schedule, options)?;
    let mut summary = Summary {
        version: 1,
        runs,
        distinct,
        seed: options.seed,
        compared: programs.is_interactive() || task.reference.is_some(),
        reference: task.reference.map(|reference| reference.name),
        time_limit_ms: to_millis(task.problem.rules.limits.time),
        search_ms: to_millis(searching.elapsed()),
        ..Summary::default()
    };
    if let Some((run, original)) = found {
        let (shrunk, minimal) = match options.slowest {
            true => (reduce::confirm(&programs, &original)?.unwrap_or_else(|| original.clone()), false),
            false => reduce::reduce(&programs, &schedule, &original, options.shrink_time, &mut warnings)?,
        };
        let kept =
            keep::keep(&task.folder, if options.slowest { "slowest" } else { "stress" }, &shrunk, &original.input)?;
        let Failure { input, suspect, report, .. } = shrunk;
        let mut case = CaseReport { name: kept.name, ..report };
        case.detail.iter_mut().for_each(|detail| detail.input_path = Some(files::shown(&kept.input)));
        (summary.found, summary.input) = (case.verdict.is_failure(), Some(files::shown(&kept.input)));
        summary.finding = Some(Finding {
            solution: task.suspects[suspect].name.clone(),
            verdict: case.verdict,
            answer: kept.answer.as_deref().map(files::shown),
            original: files::shown(&kept.original),
            origin: text::clip(&schedule.origin(run), 300),
            tokens: items::count_tokens(&input),
            original_tokens: items::count_tokens(&original.input),
            validated: programs.input_programs.can_validate(),
            minimal,
            case,
        });
    }
    Ok(Summary { warnings, interrupted: request.cancel.is_raised(), wall_ms: to_millis(started.elapsed()), ..summary })
}
