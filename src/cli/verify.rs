use std::time::Duration;

use super::{context, flags};
use crate::model::{Result, parse_duration};
use crate::render;
use crate::workflows::{mutants, targets, verify};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge verify all
  judge verify push-box --json
  judge verify push-box --mutants   Also count the small faults in the reference that the cases catch
  judge verify package.zip")]
pub struct Args {
    /// Put small faults into the reference, one at a time, and list those that no case catches
    #[arg(long)]
    mutants: bool,
    /// The most time for each problem's mutants [default: 2m]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, requires = "mutants")]
    time: Option<Duration>,
    #[command(flatten)]
    flags: flags::RunFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let flags::RunFlags { targets, judging } = args.flags;
    let context = context::context(targets.first().map(AsRef::as_ref))?;
    let (request, console) = context::start(&context, &judging.machine, judging.json)?;
    let mutant_time = args.mutants.then(|| args.time.unwrap_or(mutants::DEFAULT_TIME));
    let verification = verify::verify(&request, &targets::find(&request, &targets)?, &judging.options(), mutant_time)?;
    render::verify::print(&console, &verification);
    Ok(verification.exit_code())
}
