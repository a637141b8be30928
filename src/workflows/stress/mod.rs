//! Finds a failing input, shrinks it and keeps it. `docs/stress.md` describes the whole.

mod programs;
mod save;
mod schedule;
mod search;
mod shrink;
mod task;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::overrides::Overrides;
use crate::inputs::items::count_tokens;
use crate::judging::Request;
use crate::model::{CaseReport, Result, Verdict, text, to_millis};
use crate::workspace::problem::MANIFEST;
use programs::{BuiltSolutions, StressPrograms};
use schedule::InputSchedule;
use search::Searched;
use shrink::Shrunk;
pub use task::Task;

/// Paths are as the user typed them. What is not given comes from the problem.
pub struct Options {
    /// A problem, or one solution's source, which is in `language`.
    pub target: Option<String>,
    pub language: Option<String>,
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub generator_args: Vec<String>,
    /// Beside a `generator`, a description only checks the inputs.
    pub description: Option<String>,
    pub validator: Option<PathBuf>,
    pub overrides: Overrides,
    pub seed: Option<u32>,
    pub runs: Option<usize>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    /// Look for the input that takes longest, and compare nothing.
    pub slowest: bool,
    pub debug: bool,
}

/// What weakens a result: solutions declared wrong, a poor generator, a slow reference, or an unfinished shrink.
#[derive(Serialize)]
pub enum Notice {
    LeftOut { solutions: usize },
    Nondeterministic { generator: String },
    FewInputs { distinct: usize, runs: usize },
    Unanswered { inputs: usize },
    ShrinkTimedOut,
    Flaky,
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
    /// The document has each as a sentence.
    pub warnings: Vec<Notice>,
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

pub fn run(request: &Request, task: &Task, options: &Options) -> Result<Summary> {
    request.pool().install(|| run_in_pool(request, task, options)).map_err(|error| match error.parts() {
        // Only a description gives a place and no file, and its lines are not those of the manifest.
        parts if parts.path.is_some() || parts.place.is_none() => error,
        _ if options.description.is_some() => error.in_file("--input"),
        _ => error.context(format!("in the `input` of {}", request.show(&task.problem.dir.join(MANIFEST)))),
    })
}

fn run_in_pool(request: &Request, task: &Task, options: &Options) -> Result<Summary> {
    let started = Instant::now();
    let solutions = BuiltSolutions::build(request, task, options.debug)?;
    let problem = solutions.with_inferred_signature(task.problem.clone());
    let programs = StressPrograms::new(request, &problem, solutions)?;
    let schedule = InputSchedule::new(&programs, options)?;
    let searching = Instant::now();
    let Searched { runs, distinct, found, mut warnings } = search::search(&programs, &schedule, options)?;
    let mut summary = Summary {
        version: 1,
        runs,
        distinct,
        seed: schedule.seed,
        compared: programs.is_interactive() || task.reference.is_some(),
        reference: task.reference.as_ref().map(|reference| reference.name.clone()),
        time_limit_ms: to_millis(problem.rules.limits.time),
        search_ms: to_millis(searching.elapsed()),
        ..Summary::default()
    };
    if let Some(original) = found {
        let Shrunk { failure, is_minimal } = if options.slowest {
            shrink::unshrunk(&programs, &original)?
        } else {
            shrink::shrink(&programs, &schedule, &original, options.shrink_time, &mut warnings)?
        };
        let prefix = if options.slowest { "slowest" } else { "stress" };
        let saved = save::save(&task.folder, prefix, &failure, &original.input)?;
        let mut case = CaseReport { name: saved.name, ..failure.report };
        (summary.found, summary.input) = (case.verdict.is_failure(), Some(request.show(&saved.input)));
        if let Some(detail) = &mut case.detail {
            detail.input_path.clone_from(&summary.input);
        }
        summary.finding = Some(Finding {
            solution: task.solutions[failure.solution].name.clone(),
            verdict: case.verdict,
            answer: saved.answer.map(|path| request.show(&path)),
            original: request.show(&saved.original),
            origin: text::clip(&schedule.origin(original.run), 300),
            tokens: count_tokens(&failure.input),
            original_tokens: count_tokens(&original.input),
            validated: programs.input_programs.can_validate(),
            minimal: is_minimal,
            case,
        });
    }
    Ok(Summary { warnings, interrupted: request.cancel.is_raised(), wall_ms: to_millis(started.elapsed()), ..summary })
}
