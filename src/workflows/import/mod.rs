//! Making a problem from a paste, a web page, the browser or a package.

mod save;

use std::path::Path;

use serde::Serialize;

use crate::interop::id::{numbered_ids, portable_id};
use crate::interop::packages;
use crate::judging::Request;
use crate::model::{Problem, Result, from_millis, show_duration};
use crate::workflows::{export, targets};
use crate::workspace::Context;
use crate::workspace::scaffold::{self, Written};
pub use save::{Imported, save};

/// What the user chose.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub id: Option<&'a str>,
    /// It adds a solution to a problem that has others.
    pub language: Option<&'a str>,
}

impl Options<'_> {
    /// Finds mistakes before anything is pasted, fetched or received.
    pub fn check(self, context: &Context) -> Result<()> {
        scaffold::language(&context.config, self.language)?;
        self.id.map_or(Ok(()), |id| super::scaffold::check_id(context, id))
    }
}

pub enum Origin {
    Url,
    Package,
    Paste,
}

/// What the argument `source` names.
pub fn origin(context: &Context, source: &str) -> Origin {
    match context.here.existing(source) {
        Err(_) if source.contains("://") => Origin::Url,
        Ok(path) if source != "-" && (path.is_dir() || packages::is_package(&path)) => Origin::Package,
        _ => Origin::Paste,
    }
}

#[derive(Serialize)]
#[serde(tag = "progress", rename_all = "snake_case")]
pub enum Progress<'a> {
    WorkspaceReady(&'a Written),
    Created { dir: &'a Path, cases: usize, solutions: usize, notes: &'a [String] },
}

/// Imports what lies at `path`, which the user typed, and returns the new problems' ids.
pub fn package(request: &Request, path: &Path, options: Options, tell: impl Fn(Progress)) -> Result<Vec<String>> {
    let (context, config) = (&request.context, request.config());
    let problems = targets::package(request, &context.here.existing(path)?)?;
    let mut written = Written::default();
    let workspace = context.workspace_or_init(scaffold::language(config, options.language)?, &mut written)?;
    tell(Progress::WorkspaceReady(&written));
    let (is_single, mut ids) = (problems.len() == 1, Vec::new());
    for mut problem in problems {
        let own = portable_id(&problem.id).unwrap_or_else(|| "problem".to_owned());
        let wanted = match options.id {
            Some(id) if is_single => id.to_owned(),
            Some(id) => format!("{id}/{own}"),
            None => own,
        };
        let id = numbered_ids(&wanted).find(|id| !ids.contains(id)).unwrap_or_default();
        scaffold::check_id(&workspace, &id)?;
        let (dir, testdata) = (workspace.problem_dir(&id), workspace.testdata_dir(&id));
        for path in [&dir, &testdata] {
            packages::refuse_existing(path).map_err(|error| error.help("choose another name with `--id`"))?;
        }
        export::generate(request, &problem)?;
        let mut notes = std::mem::take(&mut problem.warnings);
        if problem.derived_time.is_some() {
            notes.push(fix_time_limit(request, &mut problem)?);
        }
        notes.extend(packages::import(&problem, &export::library(request), &dir, &testdata)?);
        scaffold::sync_cargo_manifest(&workspace, config, &mut written)?;
        let (cases, solutions) = (problem.cases.len(), problem.solutions.len());
        tell(Progress::Created { dir: &dir, cases, solutions, notes: &notes });
        ids.push(id);
    }
    Ok(ids)
}

/// A manifest states its time limit, so one that follows from the solutions is measured here. Returns a note on it.
fn fix_time_limit(request: &Request, problem: &mut Problem) -> Result<String> {
    if problem.solutions.iter().all(|solution| solution.timed.is_none()) {
        problem.rules.limits.time = request.config().limits.time;
        return Ok(format!("no solution sets the time limit, so it is {}", show_duration(problem.rules.limits.time)));
    }
    let time = from_millis(export::judge(request, problem, |solution| solution.timed.is_some())?.time_limit_ms);
    problem.rules.limits.time = time;
    Ok(format!("the time limit is now fixed at {}, as derived on this machine", show_duration(time)))
}
