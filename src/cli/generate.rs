//! `judge gen`.

use super::context;
use super::flags::MachineFlags;
use crate::model::Result;
use crate::render;
use crate::workflows::{generate, targets};

/// Regenerate cases and answers, and rewrite the lock
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge gen all
  judge gen push-box
  judge gen all --check             In CI: fail if the data has drifted from the lock")]
pub struct Args {
    /// `all` or problem ids [default: the current folder's problem, else all]
    #[arg(value_name = "ID")]
    targets: Vec<String>,
    /// Change nothing, and fail on any difference from the lock
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let (request, console) = context::start(&context::context(None)?, &args.machine, false)?;
    let tasks = targets::tasks(&request, &args.targets)?;
    let outcomes = generate::generate(&request, &tasks, args.check);
    console.clear();
    let mut code = 0;
    for (task, outcome) in tasks.iter().zip(&outcomes) {
        render::commands::generated(&task.problem, outcome, args.check);
        code = code.max(match outcome {
            Ok(generated) => u8::from(args.check && !generated.differences.is_empty()),
            Err(error) => error.exit_code(),
        });
    }
    if code == 1 {
        render::note("if the change is meant, accept it with `judge gen`");
    }
    Ok(code)
}
