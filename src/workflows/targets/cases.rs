//! Finding the cases that a single file is judged on.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::{home_problem, remove_unrunnable};
use crate::files;
use crate::interop::packages::{self, Cases, is_package};
use crate::judging::Request;
use crate::model::{Error, Loaded, Problem, Result, text};
use crate::workspace::Context;
use crate::workspace::problem::{Workspace, beside, is_input};

/// Folders beside a file where other tools keep its cases.
const USUAL_FOLDERS: [&str; 8] = ["test", "tests", "testcases", "testdata", "cases", "samples", "sample", "data"];

/// The problem that the absolute `file` is judged on: its own, with `cases` in place of its cases if they are given.
/// `None` when it has no problem, no `cases` are given, and none lie near it.
pub fn find_problem_for_file(request: &Request, file: &Path, cases: Option<&Path>) -> Result<Option<Problem>> {
    let context = &request.context;
    let home = home_problem(context, file)?;
    match (cases, home) {
        (Some(cases), home) => problem_at(request, file, context.here.existing(cases)?, home, false).map(Some),
        (None, Some(home)) => Ok(Some(noting_other_cases(context, file, home))),
        (None, None) => problem_beside(request, file),
    }
}

/// The cases that lie near a `file` of no problem, with those that `judge stress` has found for it.
fn problem_beside(request: &Request, file: &Path) -> Result<Option<Problem>> {
    let context = &request.context;
    let found = find_cases(context, file).map(|place| problem_at(request, file, place, None, true)).transpose()?;
    let mut problem = found.unwrap_or_else(|| without_cases(context, file));
    if problem.scoring.is_none() {
        problem.cases.extend(beside::stress_cases(file)?);
    }
    Ok(if problem.cases.is_empty() { None } else { Some(problem) })
}

/// The problem of a `file` about which nothing is known.
pub(super) fn without_cases(context: &Context, file: &Path) -> Problem {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    Problem::new(stem.into_owned(), file.parent().unwrap_or(file).to_owned(), context.config.limits)
}

/// A flat solution may have had cases from another tool before it had a problem.
fn noting_other_cases(context: &Context, file: &Path, mut home: Problem) -> Problem {
    let is_flat = context.workspace.as_ref().and_then(|workspace| workspace.flat_id(file)).as_ref() == Some(&home.id);
    if is_flat && let Some(dir) = file.parent() {
        let own_folder = Some(file.with_extension("")).filter(|folder| holds_inputs(folder, 3));
        if let Some(place) = cph_cases(dir, file).or(own_folder) {
            let place = context.here.show(&place);
            home.warnings
                .push(format!("the cases in {place} are not judged; name it with --cases to use them instead"));
        }
    }
    home
}

/// The problem that the cases at `place` make. If the place was `guessed`, it may hold other files' cases too.
fn problem_at(request: &Request, file: &Path, place: PathBuf, home: Option<Problem>, guessed: bool) -> Result<Problem> {
    let context = &request.context;
    if let Some(home) = home.as_ref().filter(|problem| problem.testdata.as_ref() == Some(&place)) {
        return Ok(home.clone());
    }
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let mut problems = match packages::load_cases(&place, &request.cache().folder_for(&place))? {
        Cases::Bare { cases, .. } if cases.is_empty() => Vec::new(),
        Cases::Bare { mut cases, warnings } => {
            // A folder that is named after the file is all its own.
            if guessed && place != file.with_extension("") {
                beside::keep_own(&mut cases, file, &context.config.languages);
            }
            let base = home.unwrap_or_else(|| Problem::new(stem.into_owned(), place, context.config.limits));
            return Ok(Problem { cases, warnings, scoring: None, generated_dir: None, ..base });
        }
        Cases::Packages(problems) => problems,
    };
    if problems.len() > 1 {
        let ids: Vec<String> = problems.iter().map(id_of).cloned().collect();
        // Of several, it is the one that the file belongs to or is named after.
        problems.retain(|loaded| {
            let mut solutions = loaded.iter().flat_map(|problem| &problem.solutions);
            solutions.any(|own| own.source.path == file) || id_of(loaded).eq_ignore_ascii_case(&stem)
        });
        if problems.len() != 1 {
            let message = format!("it holds several problems: {}", text::first_few(&ids, 8).join(", "));
            return Err(Error::usage(message).in_file(place).help("give --cases one of them"));
        }
    }
    let help = "a case is a file NAME.in, with its answer in NAME.ans or NAME.out";
    let loaded = problems.pop().ok_or_else(|| Error::usage("there are no cases").in_file(place).help(help))?;
    let mut problem = loaded.map_err(|unreadable| unreadable.error)?;
    // The package's own solutions matter here only for its time limit, so none is worth a warning.
    remove_unrunnable(request, &mut problem);
    problem.errors.clear();
    Ok(problem)
}

fn id_of(loaded: &Loaded) -> &String {
    loaded.as_ref().map_or_else(|unreadable| &unreadable.id, |problem| &problem.id)
}

/// The cases that lie beside `file` or in the current folder, where other tools would keep them.
pub fn find_cases(context: &Context, file: &Path) -> Option<PathBuf> {
    let beside = file.parent().unwrap_or(context.here.path());
    cph_cases(beside, file)
        .or_else(|| cases_in(context, beside, file))
        .or_else(|| beside.ancestors().take(4).find(|dir| is_package(dir)).map(Path::to_owned))
        .or_else(|| cases_in(context, context.here.path(), file))
}

fn cph_cases(dir: &Path, file: &Path) -> Option<PathBuf> {
    let prefix = format!(".{}_", file.file_name()?.display());
    let mut entries = fs::read_dir(dir.join(".cph")).ok()?.flatten();
    Some(entries.find(|entry| entry.file_name().to_string_lossy().starts_with(&prefix))?.path())
}

fn cases_in(context: &Context, dir: &Path, file: &Path) -> Option<PathBuf> {
    if is_package(dir) {
        return Some(dir.to_owned());
    }
    // A workspace's own test data is every problem's at once.
    let testdata = context.workspace.as_ref().map(Workspace::all_testdata_dir);
    let names = [file.file_stem().unwrap_or_default()].into_iter().chain(USUAL_FOLDERS.map(OsStr::new));
    let mut folders = names.map(|name| dir.join(name)).filter(|folder| testdata.as_ref() != Some(folder));
    folders.find(|folder| holds_inputs(folder, 3)).or_else(|| holds_inputs(dir, 1).then(|| dir.to_owned()))
}

fn holds_inputs(dir: &Path, depth: usize) -> bool {
    files::walk(dir, depth).is_ok_and(|found| found.iter().any(|path| is_input(path)))
}
