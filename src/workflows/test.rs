//! Judging one file, with or without a workspace.

use std::path::{Path, PathBuf};

use super::overrides::Overrides;
use super::targets;
use crate::judging::Request;
use crate::judging::run::{self, Task};
use crate::model::{Error, Report, Result, Solution, Source, text};

pub struct Options {
    pub cases: Option<PathBuf>,
    pub language: Option<String>,
    pub overrides: Overrides,
    /// The command that judges the file again.
    pub command: String,
    pub run: run::Options,
}

pub fn test(request: &Request, typed: &Path, options: &Options) -> Result<Report> {
    let file = request.context.here.existing(typed)?;
    if file.is_dir() {
        let help = "name a source file, or judge a package with `judge run`";
        return Err(Error::usage("this is a folder").in_file(&file).help(help));
    }
    run::run(request, &[file_task(request, &file, typed.display().to_string(), options)?], &options.run)
}

/// The task of the absolute `file`, which reports call `name`.
pub(super) fn file_task(request: &Request, file: &Path, name: String, options: &Options) -> Result<Task> {
    let source = Source { language: options.language.clone(), ..Source::file(file) };
    request.language_of(&source)?;
    let Some(mut problem) = targets::find_problem_for_file(request, file, options.cases.as_deref())? else {
        let add = format!("add one with `judge add {}`", text::shell_word(&name));
        let help = format!("{add}, pass --cases DIR, or put NAME.in and NAME.ans files in a test/ folder beside it");
        return Err(Error::usage("no cases were found for it").in_file(file).help(help));
    };
    options.overrides.apply(&request.context.here, &mut problem)?;
    let solutions = vec![Solution { name, source, ..Solution::default() }];
    Ok(Task { problem, solutions, command: Some(options.command.clone()) })
}
