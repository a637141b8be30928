//! `judge test`.

use std::path::PathBuf;

use super::context;
use super::flags::{self, FileFlags, JudgingFlags, ProblemFlags};
use crate::model::Result;
use crate::workflows::test;

/// Judge one file against a folder or zip of cases; no workspace is needed
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge test a.cpp                  Find cases in test/, tests/ or beside the file
  judge test a.cpp --cases data.zip --time-limit 1s
  judge test area.py --cases tests --tolerance 1e-6
  judge test two_sum.py --cases tests --compare json-unordered")]
pub struct Args {
    /// The solution's source
    file: PathBuf,
    /// A folder or zip of NAME.in and NAME.ans (or NAME.out) files, or a package from another judge
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// The language, where the extension does not say it: `pypy`, for one
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    files: FileFlags,
    #[command(flatten)]
    problem: ProblemFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(Some(&args.file))?;
    let (request, console) = context::start(&context, &args.judging.machine, args.judging.json)?;
    let options = test::Options {
        cases: args.cases,
        language: args.lang,
        overrides: args.problem.overrides(&context.here),
        command: flags::own_command(),
        run: args.judging.options(),
    };
    args.files.conclude(&test::test(&request, &args.file, &options)?, &console)
}
