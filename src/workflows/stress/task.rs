//! Decides what a stress test tests, which solution it trusts, and where a finding goes.

use std::path::{Path, PathBuf};

use super::{Notice, Options};
use crate::files::WorkingDir;
use crate::model::{Error, Problem, Recipe, Result, Solution, Source, Validator};
use crate::workflows::targets::{self, Target};
use crate::workspace::Context;
use crate::workspace::problem::MANIFEST;

/// Where findings go that are not regression cases of a problem.
const FOLDER: &str = "stress-cases";

pub struct Task {
    /// Supplies the limits, the check, the validators, and the recipes and description that inputs come from.
    pub problem: Problem,
    /// The solutions under test.
    pub solutions: Vec<Solution>,
    pub reference: Option<Solution>,
    pub folder: PathBuf,
}

impl Task {
    pub fn new(context: &Context, options: &Options, notify: impl Fn(Notice)) -> Result<Task> {
        let here = &context.here;
        let file = named_file(context, options)?;
        let mut problem = match &file {
            Some(file) => targets::home_problem(context, &file.source.path)?
                .unwrap_or_else(|| Problem::new(String::new(), here.path().to_owned(), context.config.limits)),
            None => targets::problem(context, options.target.as_deref())?,
        };
        options.overrides.apply(here, &mut problem)?;
        override_inputs(here, options, &mut problem)?;

        let mut reference = match &options.reference {
            Some(path) => Some(solution_at(here, path, None)?),
            None => problem.reference().cloned(),
        };
        let accepted: Vec<_> = problem.solutions.iter().filter(|own| own.expect.is_accepted()).cloned().collect();
        if file.is_none() && accepted.len() < problem.solutions.len() {
            notify(Notice::LeftOut { solutions: problem.solutions.len() - accepted.len() });
        }
        let mut solutions = file.map_or(accepted, |file| vec![file]);
        let is_reference = |own: &Solution| reference.as_ref().is_some_and(|reference| reference.source == own.source);
        let has_jury = problem.rules.interactor.is_some() || !problem.rules.check.programs().is_empty();
        if solutions.is_empty() {
            let help = "put one in its solutions/ folder";
            return Err(Error::usage("there are no solutions to test").in_file(&problem.dir).help(help));
        } else if options.slowest || solutions.iter().all(is_reference) {
            reference = None;
        } else if reference.is_none() && solutions.len() > 1 && !has_jury {
            return Err(Error::usage("it is not clear which solution to trust")
                .in_file(problem.dir.join(MANIFEST))
                .help("pass --against FILE, or name it with the `reference` key"));
        } else {
            solutions.retain(|own| !is_reference(own));
        }
        let folder = match &problem.testdata {
            Some(testdata) if !options.slowest => testdata.join("regression"),
            // Any folder of cases in the test data would be judged from then on.
            Some(testdata) if here.path().starts_with(testdata) => problem.dir.join(FOLDER),
            _ => here.join(FOLDER),
        };
        Ok(Task { problem, solutions, reference, folder })
    }
}

/// The solution that the target names, unless it names a problem.
fn named_file(context: &Context, options: &Options) -> Result<Option<Solution>> {
    if options.target.is_none() && context.workspace.is_none() {
        return Err(Error::usage("there is nothing to test").help("run `judge stress FILE --against BRUTE --gen GEN`"));
    }
    let Some(name) = &options.target else { return Ok(None) };
    let is_problem = match Target::resolve(context, name) {
        Target::Id(_) | Target::Folder(_) => true,
        Target::Missing(_) => Path::new(name).extension().is_none(),
        Target::File(_) => false,
    };
    if is_problem && context.workspace.is_some() {
        return Ok(None);
    }
    solution_at(&context.here, Path::new(name), options.language.clone()).map(Some)
}

fn solution_at(here: &WorkingDir, typed: &Path, language: Option<String>) -> Result<Solution> {
    let path = here.existing(typed)?;
    if path.is_dir() {
        let help = "name a source file, or a problem of the workspace";
        return Err(Error::usage("this is a folder").in_file(&path).help(help));
    }
    Ok(Solution { name: here.show(&path), source: Source { language, ..Source::file(path) }, ..Solution::default() })
}

fn override_inputs(here: &WorkingDir, options: &Options, problem: &mut Problem) -> Result<()> {
    if let Some(text) = &options.description {
        (problem.description, problem.recipes) = (Some(text.clone()), Vec::new());
    }
    if let Some(path) = &options.generator {
        let source = Some(Source::file(here.existing(path)?));
        problem.recipes = vec![Recipe { name: "stress".to_owned(), source, args: options.generator_args.clone() }];
    }
    if let Some(path) = &options.validator {
        problem.validators = vec![Validator { source: Source::file(here.existing(path)?), ..Validator::default() }];
    }
    if problem.description.is_none() && problem.recipes.is_empty() {
        return Err(Error::usage("there is nothing to make inputs with")
            .help("pass --gen FILE, or describe the input, as in --input 'n: 1..100; array(n, -1e9..1e9)'"));
    }
    Ok(())
}
