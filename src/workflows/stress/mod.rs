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
use crate::judging::Request;
use crate::model::{CaseReport, Result, Verdict, to_millis};
use crate::workspace::problem::MANIFEST;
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

pub fn run(request: &Request, task: &mut Task, options: &Options) -> Result<Summary> {
    request.pool().install(|| run_in_pool(request, task, options)).map_err(|error| match error.parts() {
        // Only a description gives a place and no file, and its lines are not those of the manifest.
        parts if parts.path.is_some() || parts.place.is_none() => error,
        _ if options.description.is_some() => error.in_file("--input"),
        _ => error.context(format!("in the `input` of {}", request.show(&task.problem.dir.join(MANIFEST)))),
    })
}

fn run_in_pool(request: &Request, task: &mut Task, options: &Options) -> Result<Summary> {
    let started = Instant::now();
    let programs = programs::Programs::build(request, task, options)?;
    let mut summary = Summary {
        version: 1,
        compared: programs.problem.rules.has_rounds() || programs.reference.is_some(),
        reference: programs.task.reference.as_ref().map(|reference| reference.name.clone()),
        time_limit_ms: to_millis(programs.problem.rules.limits.time),
        ..Summary::default()
    };
    let schedule = schedule::Schedule::new(&programs, options, &mut summary.warnings)?;
    if let Some(original) = search::search(&schedule, &mut summary)? {
        let failure = shrink::shrink(&schedule, &original, &mut summary.warnings)?;
        save::save(&schedule, failure, &original.input, &mut summary)?;
    }
    let (interrupted, wall_ms) = (request.cancel.is_raised(), to_millis(started.elapsed()));
    Ok(Summary { seed: schedule.seed, interrupted, wall_ms, ..summary })
}
