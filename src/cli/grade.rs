use std::path::PathBuf;

use super::{context, flags};
use crate::model::Result;
use crate::workflows::grade::{self, Folders};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge grade class                       On the problems of this workspace
  judge grade class --problems data --csv scores.csv
  judge grade contest --html scores.html  A LemonLime contest, with source/ and data/")]
pub struct Args {
    /// A folder with PERSON/PROBLEM.ext or PERSON/PROBLEM/*.ext
    #[arg(value_name = "DIR")]
    people: PathBuf,
    /// A workspace, a package, or a folder of packages or of data [default: this workspace]
    #[arg(long, value_name = "PATH")]
    problems: Option<PathBuf>,
    /// Solutions must read PROBLEM.in and write PROBLEM.out, unless the problem names other files
    #[arg(long)]
    file_io: bool,
    /// Stop each solution at its own first failure; the cases after it earn nothing
    #[arg(long)]
    first_failure: bool,
    /// Ignore cached results and run every case again; builds stay cached
    #[arg(long)]
    fresh: bool,
    /// Print the result as one JSON document, and nothing else on stdout
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: flags::MachineFlags,
    #[command(flatten)]
    files: flags::FileFlags,
    #[command(flatten)]
    problem: flags::ProblemFlags,
}

pub fn run(
    Args { people, problems, file_io, first_failure, fresh, json, machine, files, problem }: Args,
) -> Result<u8> {
    let here = context::here()?;
    let folders = Folders::find(&here, &people, problems.as_deref())?;
    let context = folders.context(here)?;
    let (request, console) = context::start(&context, &machine, json)?;
    let keeps_cases = json || machine.verbose || files.html.is_some() || files.junit.is_some();
    let options =
        grade::Options { file_io, keeps_cases, overrides: problem.overrides(&context.here), first_failure, fresh };
    files.conclude(&grade::grade(&request, &folders, &options)?, &console)
}
