//! `judge test`.

use std::path::PathBuf;

use super::context::{self, existing};
use super::flags::{self, FileFlags, JudgingFlags, ProblemFlags};
use crate::judging::run::{self, Task};
use crate::model::{Error, Result, Solution, Source};
use crate::workflows::targets;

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
    /// A folder or zip of NAME.in and NAME.ans (or NAME.out) files, or a foreign package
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
    let file = existing(&args.file)?;
    if file.is_dir() {
        return Err(Error::usage("this is a folder")
            .in_file(&file)
            .help("name a source file, or judge a package with `judge run`"));
    }
    let context = context::context(Some(&file))?;
    let (request, console) = context::start(&context, &args.judging.machine, args.judging.json)?;
    let source = Source { language: args.lang, ..Source::file(&file) };
    request.language_of(&source)?;
    let mut problem = targets::problem_for_file(&request, &file, args.cases.as_deref())?;
    args.problem.apply(&mut problem)?;
    let solution = Solution { name: args.file.display().to_string(), source, ..Solution::default() };
    let task = Task { problem, solutions: vec![solution], command: Some(flags::own_command()) };
    let report = run::run(&request, &[task], &args.judging.options())?;
    args.files.conclude(&report, &console, args.judging.json)
}
