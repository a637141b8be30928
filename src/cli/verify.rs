//! `judge verify`.

use std::path::Path;

use super::context;
use super::flags::JudgingFlags;
use crate::model::Result;
use crate::render;
use crate::workflows::{targets, verify};

/// Check a problem itself: its inputs, generators, solutions, checker and time limit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge verify all
  judge verify push-box --json
  judge verify package.zip")]
pub struct Args {
    /// `all`, problem ids or packages from other judges [default: the current folder's problem, else all]
    #[arg(value_name = "ID|PATH")]
    targets: Vec<String>,
    #[command(flatten)]
    judging: JudgingFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(args.targets.first().map(Path::new))?;
    let (request, console) = context::start(&context, &args.judging.machine, args.judging.json)?;
    let tasks = targets::tasks(&request, &args.targets)?;
    let verification = verify::verify(&request, &tasks, &args.judging.options())?;
    render::verify::print(&console, &verification);
    Ok(verification.exit_code())
}
