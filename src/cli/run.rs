//! `judge run`.

use std::path::Path;

use super::context;
use super::flags::{FileFlags, JudgingFlags};
use crate::judging::run;
use crate::model::Result;
use crate::workflows::targets;

/// Build, generate what is stale, and judge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge run all
  judge run push-box --case sample
  judge run problems/push-box/solutions/bfs.rs --debug
  judge run contest.zip --html report.html
  judge run all --shard 2/4 --json > shard-2.json")]
pub struct Args {
    /// `all`, problem ids, solution files or packages from other judges [default: the current folder's problem, else all]
    #[arg(value_name = "ID|PATH")]
    targets: Vec<String>,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    files: FileFlags,
    /// Do only part K of N; `judge report` merges the parts
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers.filter(|&(index, count)| (1..=count).contains(&index)).ok_or("write it like 2/4, with K from 1 to N")
}

pub fn run(args: Args) -> Result<u8> {
    let mut context = context::context(None)?;
    if context.workspace.is_none() {
        // A path may lead into a workspace from outside it.
        context = context::context(args.targets.first().map(Path::new))?;
    }
    let (request, console) = context::start(&context, &args.judging.machine, args.judging.json)?;
    let tasks = targets::tasks(&request, &args.targets)?;
    let report = run::run(&request, &tasks, &run::Options { shard: args.shard, ..args.judging.options() })?;
    args.files.conclude(&report, &console)
}
