use std::path::PathBuf;

use super::{context, flags};
use crate::model::Result;
use crate::workflows::test;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge test a.cpp                  Find cases in test/, tests/ or beside the file
  judge test a.cpp --cases data.zip --time-limit 1s
  judge test area.py --cases tests --tolerance 1e-6
  judge test two_sum.py --cases tests --compare json-unordered
  judge test a.cpp attempts/ --cases tests
  judge test test/ --cases library-checker-problems
                                    A library's tests, by their PROBLEM comments")]
pub struct Args {
    /// Source files, or folders that stand for the solutions in and below them
    #[arg(value_name = "FILE|DIR", required = true)]
    target: Vec<PathBuf>,
    #[command(flatten)]
    part: flags::ShardFlag,
    #[command(flatten)]
    flags: flags::TestFlags,
}

pub fn run(Args { target, part, flags }: Args) -> Result<u8> {
    let context = context::context(target.first().map(PathBuf::as_path))?;
    let (request, console) = context::start(&context, &flags.judging.machine, flags.judging.json)?;
    let mut options = flags.options(&context.here);
    options.run.shard = part.shard;
    let report = match &target[..] {
        [file] if !context.here.join(file).is_dir() => test::test(&request, file, &options)?,
        _ => test::test_several(&request, &target, &options, rerun_flags())?,
    };
    flags.files.conclude(&report, &console)
}

/// The user's flags that bear on a verdict.
fn rerun_flags() -> String {
    let command = <flags::TestFlags as clap::Args>::augment_args(clap::Command::new(""));
    let bears = |flag: &&clap::Arg| matches!(flag.get_long(), Some("cases" | "lang" | "debug" | "no-sandbox"));
    flags::retyped(&command.get_arguments().filter(bears).cloned().chain(flags::problem_flags()).collect::<Vec<_>>())
}
