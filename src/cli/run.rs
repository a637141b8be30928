use super::{context, flags};
use crate::judging::run;
use crate::model::Result;
use crate::model::text::shell_word;
use crate::workflows::targets;

/// Build solutions, regenerate stale cases, and judge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge run all
  judge run push-box --case sample --time-limit 1s
  judge run problems/push-box/solutions/bfs.rs --debug
  judge run contest.zip --html report.html
  judge run all --shard 2/4 --json > shard-2.json")]
pub struct Args {
    #[command(flatten)]
    flags: flags::RunFlags,
    #[command(flatten)]
    files: flags::FileFlags,
    /// Run only shard K of N; `judge report` merges the shards
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
    #[command(flatten)]
    problem: flags::ProblemFlags,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers.filter(|&(index, count)| (1..=count).contains(&index)).ok_or("write it like 2/4, with K from 1 to N")
}

pub fn run(args: Args) -> Result<u8> {
    let flags::RunFlags { targets, judging } = args.flags;
    let context = targets::context(context::here()?, &targets)?;
    let (request, console) = context::start(&context, &judging.machine, judging.json)?;
    let (mut found, overrides) = (targets::find(&request, &targets)?, args.problem.overrides(&context.here));
    for task in &mut found.tasks {
        overrides.apply(&context.here, &mut task.problem)?;
    }
    let rerun_flags =
        flags::typed(&flags::problem_flags()).iter().map(|word| format!(" {}", shell_word(word))).collect();
    let report = found.judge(&request, &run::Options { shard: args.shard, rerun_flags, ..judging.options() })?;
    args.files.conclude(&report, &console)
}
