//! From a command's arguments to the problems and solutions that they name.

use std::path::{Path, PathBuf};

use crate::files;
use crate::interop::packages::{self, Cases, is_package};
use crate::judging::Request;
use crate::judging::run::Task;
use crate::model::{Error, Problem, Result, Solution, Source, text};
use crate::workspace::Context;
use crate::workspace::problem::{self, Workspace};

/// Folders beside a file where other tools keep its cases.
const USUAL_FOLDERS: [&str; 8] = ["test", "tests", "testcases", "testdata", "cases", "samples", "sample", "data"];

/// What `run` and `verify` take: `all`, ids, solution files and packages. An argument is an id before it is a path.
/// With none, the problem of the current folder, or else all.
pub fn tasks(request: &Request, names: &[String]) -> Result<Vec<Task>> {
    let context = &request.context;
    if names.is_empty() && context.workspace.is_none() && is_package(context.here.path()) {
        return package_tasks(request, context.here.path());
    }
    let current = || {
        context
            .workspace()
            .map(|workspace| vec![workspace.id_at(context.here.path()).unwrap_or_else(|| "all".to_owned())])
    };
    let mut tasks: Vec<Task> = Vec::new();
    for name in if names.is_empty() { current()? } else { names.to_vec() } {
        let mut known: std::collections::HashMap<(PathBuf, String), usize> = tasks
            .iter()
            .enumerate()
            .map(|(index, task)| ((task.problem.dir.clone(), task.problem.id.clone()), index))
            .collect();
        for task in named(request, &name)? {
            match known
                .remove(&(task.problem.dir.clone(), task.problem.id.clone()))
                .map(|index| &mut tasks[index].solutions)
            {
                Some(solutions) => {
                    let new: Vec<Solution> = task
                        .solutions
                        .into_iter()
                        .filter(|new| solutions.iter().all(|old| old.name != new.name))
                        .collect();
                    solutions.extend(new);
                }
                None => tasks.push(task),
            }
        }
    }
    Ok(tasks)
}

fn named(request: &Request, name: &str) -> Result<Vec<Task>> {
    let context = &request.context;
    let load = |workspace: &Workspace, ids: &[String]| {
        // A Polygon contest has problems/NAME/solutions/ too.
        let is_foreign = |dir: &Path| !dir.join(problem::MANIFEST).exists() && is_package(dir);
        let (foreign, own): (Vec<_>, Vec<_>) =
            ids.iter().cloned().partition(|id| is_foreign(&workspace.problem_dir(id)));
        let problems = request.pool().install(|| workspace.load_all(&own, &context.config))?;
        let mut tasks: Vec<Task> = problems.into_iter().map(Task::whole).collect();
        for id in foreign {
            tasks.extend(package_tasks(request, &workspace.problem_dir(&id))?);
        }
        Ok(tasks)
    };
    if let Some(workspace) = &context.workspace
        && let ids @ [_, ..] = &workspace.matching(name)?[..]
    {
        return load(workspace, ids);
    }
    let Some(path) = context.here.existing(Path::new(name)).ok().filter(|_| name != "all") else {
        let looks_like_path = name.contains('.') || Path::new(name).is_absolute();
        return Err(match context.here.existing(Path::new(name)) {
            Err(missing) if looks_like_path => missing,
            _ => context.workspace()?.unknown(name),
        });
    };
    if let Some(workspace) =
        context.workspace.as_ref().filter(|_| !is_package(&path) || path.join(problem::MANIFEST).exists())
    {
        if let Some(id) = workspace.id_at(&path) {
            let problem = workspace.load(&id, &context.config)?;
            let is_solution = path.is_file() && context.config.languages.recognise(&path).is_some();
            return Ok(vec![if is_solution { solution_task(problem, &path) } else { Task::whole(problem) }]);
        }
        let folder = if path == workspace.root || path == workspace.problems_dir() {
            "all".to_owned()
        } else {
            files::relative_name(&path, &workspace.problems_dir())
        };
        if let ids @ [_, ..] = &workspace.matching(&folder)?[..] {
            return load(workspace, ids);
        }
    }
    if path.is_file() && context.config.languages.recognise(&path).is_some() {
        let package = path.ancestors().skip(1).find(|dir| is_package(dir));
        let mut owners = package.map(|package| package_tasks(request, package)).transpose()?.unwrap_or_default();
        owners.retain_mut(|task| {
            task.solutions.retain(|solution| solution.source.path == path);
            task.command = None;
            !task.solutions.is_empty()
        });
        if owners.is_empty() {
            return Err(Error::usage("this file belongs to no problem")
                .in_file(&path)
                .help(format!("judge it with `judge test {} --cases DIR`", text::shell_word(name))));
        }
        return Ok(owners);
    }
    package_tasks(request, &path)
}

/// `problem` with the one solution at `path`, as it is declared if it is one of the problem's own.
pub fn solution_task(problem: Problem, path: &Path) -> Task {
    let own = problem.solutions.iter().find(|solution| solution.source.path == path).cloned();
    let solution =
        own.unwrap_or_else(|| Solution { name: files::shown(path), source: Source::file(path), ..Solution::default() });
    Task { problem, solutions: vec![solution], command: None }
}

/// The problems of the package or contest at the absolute `path`.
pub fn package(request: &Request, path: &Path) -> Result<Vec<Problem>> {
    let mut problems = packages::load(path, &request.cache().folder_for(path))?;
    problems.iter_mut().for_each(|problem| keep_runnable(request, problem));
    Ok(problems)
}

/// A package has solutions in every language of its contest, and few machines have them all.
fn keep_runnable(request: &Request, problem: &mut Problem) {
    let is_needed = problem.cases.iter().any(|case| case.answer_is_generated);
    problem.solutions.retain(|Solution { name, source, is_reference, .. }| {
        let is_runnable = source.path.is_dir()
            || (is_needed && *is_reference)
            || request.language_of(source).and_then(|language| request.tools_of(language)).is_ok();
        if !is_runnable {
            problem.warnings.push(format!("{name} is left out: its language is not known or not installed"));
        }
        is_runnable
    });
}

fn package_tasks(request: &Request, path: &Path) -> Result<Vec<Task>> {
    let command = format!("judge run {}", text::shell_word(&request.show(path)));
    Ok(package(request, path)?
        .into_iter()
        .map(|problem| Task { command: Some(command.clone()), ..Task::whole(problem) })
        .collect())
}

/// The workspace problem that the absolute `file` lies in, or else that of the current folder.
pub fn home_problem(context: &Context, file: &Path) -> Result<Option<Problem>> {
    let Some(workspace) = &context.workspace else { return Ok(None) };
    workspace
        .id_at(file)
        .or_else(|| workspace.id_at(context.here.path()))
        .map(|id| workspace.load(&id, &context.config))
        .transpose()
}

/// The problem that the absolute `file` is judged on: its own, with `cases` in place of its cases if they are given.
pub fn problem_for_file(request: &Request, file: &Path, cases: Option<&Path>) -> Result<Problem> {
    let context = &request.context;
    let home = home_problem(context, file)?;
    let place = match (cases.map(|cases| context.here.existing(cases)).transpose()?, &home) {
        (Some(place), Some(problem)) if problem.testdata.as_ref() != Some(&place) => place,
        (Some(place), None) => place,
        (_, Some(problem)) => return Ok(problem.clone()),
        (None, None) => find_cases(context, file)?,
    };
    let no_cases = || {
        Error::usage("there are no cases")
            .in_file(&place)
            .help("a case is a file NAME.in, with its answer in NAME.ans or NAME.out")
    };
    let mut problems = match packages::load_cases(&place, &request.cache().folder_for(&place))? {
        Cases::Bare(cases) if cases.is_empty() => return Err(no_cases()),
        Cases::Bare(cases) => {
            let id = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let base = home.unwrap_or_else(|| Problem::new(id, place, context.config.limits));
            return Ok(Problem { cases, scoring: None, generated_dir: None, ..base });
        }
        Cases::Packages(problems) => problems,
    };
    if problems.len() > 1 {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let ids: Vec<String> = problems.iter().map(|problem| problem.id.clone()).collect();
        problems.retain(|problem| {
            problem.solutions.iter().any(|own| own.source.path == file) || problem.id.eq_ignore_ascii_case(&stem)
        });
        if problems.len() != 1 {
            return Err(Error::usage(format!("it holds several problems: {}", text::first_few(&ids, 8).join(", ")))
                .in_file(&place)
                .help("give --cases one of them"));
        }
    }
    let mut problem = problems.pop().ok_or_else(no_cases)?;
    // The package's own solutions matter here only for its time limit, so none is worth a warning.
    let warnings = problem.warnings.clone();
    keep_runnable(request, &mut problem);
    Ok(Problem { warnings, ..problem })
}

/// The cases that lie beside `file` or in the current folder, where other tools would keep them.
fn find_cases(context: &Context, file: &Path) -> Result<PathBuf> {
    let beside = file.parent().unwrap_or(context.here.path());
    let holds_inputs = |dir: &Path, depth| {
        files::walk(dir, depth)
            .is_ok_and(|found| found.iter().any(|path| path.extension().is_some_and(|extension| extension == "in")))
    };
    let cph_prefix = format!(".{}_", file.file_name().unwrap_or_default().display());
    let from_cph = std::fs::read_dir(beside.join(".cph"))
        .into_iter()
        .flatten()
        .flatten()
        .find(|entry| entry.file_name().to_string_lossy().starts_with(&cph_prefix));
    let in_folder = |dir: &Path| {
        let named = [file.file_stem().unwrap_or_default()]
            .into_iter()
            .chain(USUAL_FOLDERS.map(std::ffi::OsStr::new))
            .map(|name| dir.join(name))
            // A workspace's own test data is every problem's at once.
            .filter(|folder| {
                context.workspace.as_ref().is_none_or(|workspace| *folder != workspace.root.join("testdata"))
            });
        let own = || Some(dir.to_owned()).filter(|dir| is_package(dir));
        own()
            .or_else(|| named.into_iter().find(|folder| holds_inputs(folder, 3)))
            .or_else(|| Some(dir.to_owned()).filter(|dir| holds_inputs(dir, 1)))
    };
    let package_above = || beside.ancestors().take(4).find(|dir| is_package(dir)).map(Path::to_owned);
    from_cph
        .map(|entry| entry.path())
        .or_else(|| in_folder(beside))
        .or_else(package_above)
        .or_else(|| in_folder(context.here.path()))
        .ok_or_else(|| {
            Error::usage("no cases were found for it")
                .in_file(file)
                .help("pass --cases DIR, or put NAME.in and NAME.ans files in a test/ folder beside it")
        })
}
