use std::path::PathBuf;

use super::{context, flags};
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
    /// The solution's source file
    #[arg(value_name = "FILE")]
    target: PathBuf,
    #[command(flatten)]
    flags: flags::TestFlags,
}

pub fn run(Args { target, flags }: Args) -> Result<u8> {
    let context = context::context(Some(&target))?;
    let (request, console) = context::start(&context, &flags.judging.machine, flags.judging.json)?;
    flags.files.conclude(&test::test(&request, &target, &flags.options(&context.here))?, &console)
}
