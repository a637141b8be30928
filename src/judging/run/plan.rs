//! Choosing the cases of a run: by pattern, and by shard.

use itertools::Itertools;

use super::{Options, Task, contents};
use crate::judging::Request;
use crate::model::{Error, Result, Shard, text};
use crate::workspace::problem::CaseFilter;
use crate::{cache, files};

pub struct Selection<'a> {
    pub task: &'a Task,
    /// Indices into the problem's cases, in order.
    pub cases: Vec<usize>,
}

pub fn select<'a>(
    request: &Request,
    tasks: &'a [Task],
    options: &Options,
) -> Result<(Vec<Selection<'a>>, Option<Shard>)> {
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
    let shard = options.shard.map(|(index, count)| {
        let contents = Some(contents::of(request, &selections, options));
        Shard { contents, ..cut_shard(&mut selections, index, count) }
    });
    Ok((selections, shard))
}

/// Keeps one of `count` equal, unbroken stretches of the work, so that a shard touches few problems.
/// All solutions meet a case in the same shard, since one may confirm another's answer.
fn cut_shard(selections: &mut Vec<Selection<'_>>, index: usize, count: usize) -> Shard {
    let weight = |selection: &Selection<'_>| selection.task.solutions.len().max(1) as u128;
    let total: u128 = selections.iter().map(|selection| weight(selection) * selection.cases.len() as u128).sum();
    let is_partial = |selection: &&Selection<'_>| selection.cases.len() < selection.task.problem.cases.len();
    let partial = selections.iter().filter(is_partial).map(|selection| selection.task.problem.id.clone()).collect();
    let plan = selections.iter().fold(hash_parts(&["plan".to_owned()]), add_to_plan);
    let mut before = 0;
    selections.retain_mut(|selection| {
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
    Shard { index, count, plan, contents: None, partial }
}

/// Shards from any machine and any release are compared by this hash, so its parts are fixed.
fn add_to_plan(plan: String, Selection { task, cases }: &Selection<'_>) -> String {
    let case_names = cases.iter().map(|&case| &task.problem.cases[case].name).join("\n");
    let solution_names = task.solutions.iter().map(|solution| &solution.name).join("\n");
    let mut parts = vec![plan, task.problem.id.clone(), case_names, solution_names];
    // Shards of two versions of a solution must not merge into one pass.
    parts.extend(task.solutions.iter().map(|solution| files::read_text(&solution.source.path).unwrap_or_default()));
    hash_parts(&parts)
}

/// Lengths are hashed too, so no two lists run together.
pub fn hash_parts(parts: &[String]) -> String {
    let bytes = parts.iter().flat_map(|part| (part.len() as u64).to_le_bytes().into_iter().chain(part.bytes()));
    cache::hash(&bytes.collect_vec())[..32].to_owned()
}
