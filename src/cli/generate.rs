use super::{context, flags};
use crate::model::{Result, Unreadable};
use crate::render;
use crate::workflows::generate;
use crate::workflows::targets::{self, Found};

/// Regenerate cases and answers, and update generated.lock
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge gen all
  judge gen push-box
  judge gen all --check             In CI: fail if the data differs from generated.lock")]
pub struct Args {
    /// `all` or problem ids [default: the current folder's problem, or all]
    #[arg(value_name = "ID")]
    targets: Vec<String>,
    /// Change nothing, and fail if the data differs from generated.lock
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    machine: flags::MachineFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let (request, _) = context::start(&context::context(None)?, &args.machine, false)?;
    let Found { tasks, unreadable } = targets::find(&request, &args.targets)?;
    let mut code = 0;
    for (task, outcome) in tasks.iter().zip(&generate::generate(&request, &tasks, args.check)) {
        render::commands::generated(&task.problem, outcome, args.check);
        code = code.max(match outcome {
            Ok(generated) => u8::from(args.check && !generated.differences.is_empty()),
            Err(error) => error.exit_code(),
        });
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
