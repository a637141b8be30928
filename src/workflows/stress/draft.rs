//! Gives a problem that cannot make inputs a drafted description.

use super::{Options, Task};
use crate::inputs::draft::Drafted;
use crate::judging::Request;
use crate::model::{Problem, Result};
use crate::workflows::{describe, targets};

fn makes_inputs(problem: &Problem) -> bool {
    problem.description.is_some() || !problem.recipes.is_empty()
}

/// A file outside the workspace takes the samples to draft from, and their rules, from where `judge test` finds them.
pub fn find_samples(request: &Request, task: &mut Task, options: &Options) -> Result<()> {
    let [file] = &task.solutions[..] else { return Ok(()) };
    if task.problem.testdata.is_some() || makes_inputs(&task.problem) {
        return Ok(());
    }
    let Some(mut found) = targets::find_problem_for_file(request, &file.source.path, None)? else { return Ok(()) };
    options.overrides.apply(&request.context.here, &mut found)?;
    if options.validator.is_some() {
        found.validators = std::mem::take(&mut task.problem.validators);
    }
    task.problem = Problem { testdata: None, ..found };
    Ok(())
}

/// Drafts a description if there is nothing to make inputs with, and notes whether the description is a draft.
pub fn supply(task: &mut Task, options: &Options) -> Result<()> {
    let problem = &mut task.problem;
    if !makes_inputs(problem) {
        problem.description = Some(describe::draft(problem, problem.rules.function.as_ref())?.text);
    }
    task.draft = problem.description.as_deref().and_then(Drafted::of);
    // A guess must not overrule a generator.
    if options.generator.is_some() && task.draft.take().is_some() {
        problem.description = None;
    }
    Ok(())
}
