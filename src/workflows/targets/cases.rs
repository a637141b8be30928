//! Finding the cases that a single file is judged on.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::home_problem;
use super::tasks::remove_unrunnable;
use crate::files;
use crate::interop::packages::{self, Cases, is_package};
use crate::judging::Request;
use crate::model::{Error, Problem, Result, text};
use crate::workspace::Context;

/// Folders beside a file where other tools keep its cases.
const USUAL_FOLDERS: [&str; 8] = ["test", "tests", "testcases", "testdata", "cases", "samples", "sample", "data"];

/// [`find_problem_for_file`] for a command that cannot do without cases.
pub fn problem_for_file(request: &Request, file: &Path, cases: Option<&Path>) -> Result<Problem> {
    find_problem_for_file(request, file, cases)?.ok_or_else(|| {
        Error::usage("no cases were found for it")
            .in_file(file)
            .help("pass --cases DIR, or put NAME.in and NAME.ans files in a test/ folder beside it")
    })
}

/// The problem that the absolute `file` is judged on: its own, with `cases` in place of its cases if they are given.
/// `None` when it has no problem, no `cases` are given, and none lie near it.
pub fn find_problem_for_file(request: &Request, file: &Path, cases: Option<&Path>) -> Result<Option<Problem>> {
    let context = &request.context;
    let home = home_problem(context, file)?;
    let place = match cases {
        Some(cases) => Some(context.here.existing(cases)?),
        None if home.is_none() => find_cases(context, file),
        None => None,
    };
    let Some(place) = place else { return Ok(home) };
    if home.as_ref().is_some_and(|problem| problem.testdata.as_ref() == Some(&place)) {
        return Ok(home);
    }
    let problem = match packages::load_cases(&place, &request.cache().folder_for(&place))? {
        Cases::Bare(cases) if cases.is_empty() => return Err(no_cases(&place)),
        Cases::Bare(cases) => {
            let id = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let base = home.unwrap_or_else(|| Problem::new(id, place, context.config.limits));
            Problem { cases, scoring: None, generated_dir: None, ..base }
        }
        Cases::Packages(problems) => {
            let mut problem = pick_problem(problems, file, &place)?;
            // The package's own solutions matter here only for its time limit, so none is worth a warning.
            remove_unrunnable(request, &mut problem);
            problem
        }
    };
    Ok(Some(problem))
}

fn no_cases(place: &Path) -> Error {
    Error::usage("there are no cases")
        .in_file(place)
        .help("a case is a file NAME.in, with its answer in NAME.ans or NAME.out")
}

/// Of the problems at `place`, the only one, or the one that `file` belongs to or is named after.
fn pick_problem(mut problems: Vec<Problem>, file: &Path, place: &Path) -> Result<Problem> {
    if problems.len() > 1 {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let ids: Vec<String> = problems.iter().map(|problem| problem.id.clone()).collect();
        problems.retain(|problem| {
            problem.solutions.iter().any(|own| own.source.path == file) || problem.id.eq_ignore_ascii_case(&stem)
        });
        if problems.len() != 1 {
            return Err(Error::usage(format!("it holds several problems: {}", text::first_few(&ids, 8).join(", ")))
                .in_file(place)
                .help("give --cases one of them"));
        }
    }
    problems.pop().ok_or_else(|| no_cases(place))
}

/// The cases that lie beside `file` or in the current folder, where other tools would keep them.
fn find_cases(context: &Context, file: &Path) -> Option<PathBuf> {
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
    let testdata = context.workspace.as_ref().map(|workspace| workspace.root.join("testdata"));
    for name in [file.file_stem().unwrap_or_default()].into_iter().chain(USUAL_FOLDERS.map(OsStr::new)) {
        let folder = dir.join(name);
        if testdata.as_ref() != Some(&folder) && holds_inputs(&folder, 3) {
            return Some(folder);
        }
    }
    holds_inputs(dir, 1).then(|| dir.to_owned())
}

fn holds_inputs(dir: &Path, depth: usize) -> bool {
    files::walk(dir, depth).is_ok_and(|found| found.iter().any(|path| path.extension() == Some(OsStr::new("in"))))
}
