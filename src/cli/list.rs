//! `judge list`.

use serde_json::json;

use super::context;
use crate::interop::sites::{History, Record};
use crate::model::{Problem, Result, show_duration, to_millis};
use crate::render;

/// List the workspace's problems
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge list
  judge list --json")]
pub struct Args {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

fn row((problem, last): &(Problem, Option<Record>)) -> Vec<String> {
    let limits = format!("{}, {}", show_duration(problem.rules.limits.time), problem.rules.limits.memory);
    vec![
        problem.id.clone(),
        problem.title.clone().unwrap_or_default(),
        problem.solutions.len().to_string(),
        problem.cases.len().to_string(),
        limits,
        last.as_ref().map(Record::summary).unwrap_or_default(),
    ]
}

fn entry((problem, last): &(Problem, Option<Record>)) -> serde_json::Value {
    json!({
        "id": problem.id,
        "title": problem.title,
        "url": problem.url,
        "time_limit_ms": to_millis(problem.rules.limits.time),
        "memory_limit_kib": problem.rules.limits.memory.0 >> 10,
        "solutions": problem.solutions.iter().map(|solution| &solution.name).collect::<Vec<_>>(),
        "cases": problem.cases.len(),
        "last_submission": last,
    })
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    let workspace = context.workspace()?;
    let (mut problems, mut code) = (Vec::new(), 0);
    for id in workspace.ids()? {
        match workspace.load(&id, &context.config) {
            Ok(problem) => problems.push((problem, History::of(&workspace.root, &id).last())),
            Err(error) => {
                render::print_error(&error);
                code = error.exit_code();
            }
        }
    }
    if args.json {
        render::print_json(&json!({ "version": 1, "problems": problems.iter().map(entry).collect::<Vec<_>>() }));
    } else if problems.is_empty() && code == 0 {
        render::say("No problems yet. Make one with `judge new ID` or `judge import FILE`.");
    } else {
        render::table(
            &["problem", "title", "solutions", "cases", "limits", "last submission"],
            &problems.iter().map(row).collect::<Vec<_>>(),
        );
    }
    Ok(code)
}
