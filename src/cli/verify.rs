use super::{context, flags};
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
    #[command(flatten)]
    flags: flags::RunFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let flags::RunFlags { targets, judging } = args.flags;
    let context = context::context(targets.first().map(AsRef::as_ref))?;
    let (request, console) = context::start(&context, &judging.machine, judging.json)?;
    let verification = verify::verify(&request, &targets::find(&request, &targets)?, &judging.options())?;
    render::verify::print(&console, &verification);
    Ok(verification.exit_code())
}
