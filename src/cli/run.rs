use super::{context, flags};
use crate::judging::run;
use crate::model::Result;
use crate::workflows::targets;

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
    #[command(flatten)]
    part: flags::ShardFlag,
    #[command(flatten)]
    problem: flags::ProblemFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let flags::RunFlags { targets, judging } = args.flags;
    let context = targets::context(context::here()?, &targets)?;
    let (request, console) = context::start(&context, &judging.machine, judging.json)?;
    let (mut found, overrides) = (targets::find(&request, &targets)?, args.problem.overrides(&context.here));
    for task in &mut found.tasks {
        overrides.apply(&context.here, &mut task.problem)?;
    }
    let rerun_flags = flags::retyped(&flags::problem_flags());
    let report = found.judge(&request, &run::Options { shard: args.part.shard, rerun_flags, ..judging.options() })?;
    args.files.conclude(&report, &console)
}
