use std::time::Duration;

use super::{context, flags};
use crate::model::{Result, Unreadable, parse_duration};
use crate::render;
use crate::workflows::targets::{self, Found};
use crate::workflows::{generate, harden, mutants};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge gen all
  judge gen push-box
  judge gen push-box --harden       Add cases that catch what the present ones miss
  judge gen all --check             In CI: fail if the data differs from generated.lock")]
pub struct Args {
    /// `all` or problem ids [default: the current folder's problem, or all]
    #[arg(value_name = "ID")]
    targets: Vec<String>,
    /// Change nothing, and fail if the data differs from generated.lock
    #[arg(long)]
    check: bool,
    /// Then search for cases that catch surviving mutants and wrong solutions, and add them to regression/
    #[arg(long, conflicts_with = "check")]
    harden: bool,
    /// The most time to search for each problem [default: 2m]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, requires = "harden")]
    time: Option<Duration>,
    /// Search among other inputs [default: 1]
    #[arg(long, value_name = "S", value_parser = clap::value_parser!(u32).range(..1 << 31), requires = "harden")]
    seed: Option<u32>,
    #[command(flatten)]
    machine: flags::MachineFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let (request, _) = context::start(&context::context(None)?, &args.machine, false)?;
    let Found { tasks, unreadable } = targets::find(&request, &args.targets)?;
    let options = harden::Options { time: args.time.unwrap_or(mutants::DEFAULT_TIME), seed: args.seed.unwrap_or(1) };
    let mut code = 0;
    for (task, outcome) in tasks.iter().zip(&generate::generate(&request, &tasks, args.check)) {
        let has_nothing_to_say = outcome.is_ok() && task.problem.recipes.is_empty();
        if !(args.harden && has_nothing_to_say) {
            render::commands::generated(&task.problem, outcome, args.check);
        }
        code = code.max(match outcome {
            Ok(generated) => u8::from(args.check && !generated.differences.is_empty()),
            Err(error) => error.exit_code(),
        });
        if args.harden && outcome.is_ok() {
            match harden::harden(&request, &task.problem, &options) {
                Ok(hardened) => render::harden::print(&task.problem, &hardened, args.machine.verbose),
                Err(error) if error.is_interrupted() => return Err(error),
                Err(error) => {
                    code = code.max(error.exit_code());
                    render::print_error(&error.context(&task.problem.id));
                }
            }
        }
    }
    for Unreadable { error, .. } in &unreadable {
        render::print_error(error);
        code = code.max(error.exit_code());
    }
    if code == 1 {
        render::note("if the change is meant, accept it with `judge gen`");
    }
    Ok(code)
}
