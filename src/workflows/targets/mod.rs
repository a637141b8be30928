//! From a command's arguments to the problems and solutions that they name.

mod cases;
mod tasks;

use std::path::{Path, PathBuf};

pub use cases::find_problem_for_file;
pub use tasks::{package, tasks};

use crate::files::WorkingDir;
use crate::model::{Error, Problem, Result, Solution, Source};
use crate::workspace::Context;
use crate::workspace::problem::Workspace;

/// What an argument names. It is an id before it is a path, and paths are absolute.
pub enum Target {
    Id(String),
    Folder(PathBuf),
    File(PathBuf),
    /// Why it is no path either. A command gives this error if the name looks like one of its files.
    Missing(Error),
}

impl Target {
    pub fn resolve(context: &Context, name: &str) -> Target {
        let id = name.trim_end_matches('/');
        if context.workspace.as_ref().is_some_and(|workspace| workspace.has(id)) {
            return Target::Id(id.to_owned());
        }
        match context.here.existing(name) {
            Ok(path) if path.is_dir() => Target::Folder(path),
            Ok(path) => Target::File(path),
            Err(error) => Target::Missing(error),
        }
    }
}

/// The context of `here`. Outside a workspace, the first of `names` may be a path that leads into one.
pub fn context(here: WorkingDir, names: &[String]) -> Result<Context> {
    let target = if Workspace::find(here.path()).is_some() { None } else { names.first().map(Path::new) };
    Context::load(here, target)
}

/// The id of the problem that `name` is the id or a folder of; with no name, of the current folder's problem.
pub fn problem_id(context: &Context, name: Option<&str>) -> Result<String> {
    let workspace = context.workspace()?;
    let Some(name) = name else {
        let outside = Error::usage("the current folder is not in a problem").help("name one; `judge list` shows them");
        return workspace.id_at(context.here.path()).ok_or(outside);
    };
    let id = match Target::resolve(context, name) {
        Target::Id(id) => Some(id),
        Target::Folder(folder) => workspace.id_at(&folder),
        Target::File(_) | Target::Missing(_) => None,
    };
    id.ok_or_else(|| workspace.unknown(name.trim_end_matches('/')))
}

/// The problem of [`problem_id`].
pub fn problem(context: &Context, name: Option<&str>) -> Result<Problem> {
    context.workspace()?.load(&problem_id(context, name)?, &context.config)
}

/// The workspace problem that the absolute `file` lies in, or else that of the current folder.
pub fn home_problem(context: &Context, file: &Path) -> Result<Option<Problem>> {
    let Some(workspace) = &context.workspace else { return Ok(None) };
    let id = workspace.id_at(file).or_else(|| workspace.id_at(context.here.path()));
    id.map(|id| workspace.load(&id, &context.config)).transpose()
}

/// The solution at the absolute `path`, as it is declared if it is one of the problem's own.
pub fn solution_at(here: &WorkingDir, problem: &Problem, path: &Path) -> Solution {
    let own = problem.solutions.iter().find(|solution| solution.source.path == path).cloned();
    own.unwrap_or_else(|| Solution { name: here.show(path), source: Source::file(path), ..Solution::default() })
}
