//! Choosing the cases of a run: by pattern, and by shard.

use super::{Options, Task};
use crate::cache::Key;
use crate::files;
use crate::model::{Error, Result, Shard, text};
use crate::workspace::problem::CaseFilter;

pub struct Selection<'a> {
    pub task: &'a Task,
    /// Indices into the problem's cases, in order.
    pub cases: Vec<usize>,
}

pub fn select<'a>(tasks: &'a [Task], options: &Options) -> Result<(Vec<Selection<'a>>, Option<Shard>)> {
    let filter = CaseFilter::new(&options.cases);
    let names = tasks.iter().flat_map(|task| &task.problem.cases).map(|case| case.name.as_str());
    if let Some(idle) = filter.idle_pattern(names.clone()) {
        return Err(Error::usage(format!("no case matches `{idle}`")).help(text::suggest(idle, names)));
    }
    let choose = |task: &'a Task| {
        let cases = task.problem.cases.iter().enumerate().filter(|(_, case)| filter.matches(&case.name));
        Selection { task, cases: cases.map(|(index, _)| index).collect() }
    };
    let mut selections: Vec<Selection<'a>> =
        tasks.iter().map(choose).filter(|selection| options.cases.is_empty() || !selection.cases.is_empty()).collect();
    let shard = options.shard.map(|(index, count)| cut_shard(&mut selections, index, count));
    Ok((selections, shard))
}

/// Keeps one of `count` equal, unbroken stretches of the work, so that a shard touches few problems.
/// All solutions meet a case in the same shard, since one may confirm another's answer.
fn cut_shard(selections: &mut Vec<Selection<'_>>, index: usize, count: usize) -> Shard {
    let weight = |selection: &Selection<'_>| selection.task.solutions.len().max(1) as u128;
    let total: u128 = selections.iter().map(|selection| weight(selection) * selection.cases.len() as u128).sum();
    let is_partial = |selection: &&Selection<'_>| selection.cases.len() < selection.task.problem.cases.len();
    let partial = selections.iter().filter(is_partial).map(|selection| selection.task.problem.id.clone()).collect();
    // Shards from any machine and any release are compared by this hash, so its parts are fixed.
    let mut plan = Key::new("plan");
    let mut before = 0;
    selections.retain_mut(|selection| {
        let Task { problem, solutions, .. } = selection.task;
        let case_names: Vec<&str> = selection.cases.iter().map(|&case| problem.cases[case].name.as_str()).collect();
        let solution_names: Vec<&str> = solutions.iter().map(|solution| solution.name.as_str()).collect();
        plan = Key::new(&plan.clone().finish())
            .with(&problem.id)
            .with(case_names.join("\n"))
            .with(solution_names.join("\n"));
        // Shards of two versions of a solution must not merge into one pass.
        for solution in solutions {
            plan = plan.clone().with(files::read_text(&solution.source.path).unwrap_or_default());
        }
        // A problem with no cases is an error, which the first shard reports.
        if selection.cases.is_empty() {
            return index == 1;
        }
        let weight = weight(selection);
        selection.cases.retain(|_| {
            before += weight;
            (before - weight) * count as u128 / total + 1 == index as u128
        });
        !selection.cases.is_empty()
    });
    Shard { index, count, plan: plan.finish(), partial }
}
