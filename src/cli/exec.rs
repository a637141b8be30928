use std::io::{self, IsTerminal};
use std::path::Path;

use super::flags::{ChoiceFlags, MachineFlags, ProblemFlags};
use super::{add, context};
use crate::model::Result;
use crate::render::import::END_OF_INPUT;
use crate::workflows::cases;
use crate::workflows::exec::{self, Options};
use crate::{files, render};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge exec a.cpp                  Type the input, or the judge's side of an interaction
  judge exec a.cpp < big.in > big.out
  judge exec two-sum --case sample/2
  judge exec a.cpp --case 2 --gdb

The exit code is the program's own, or 128 and the number of the signal that killed it, or 1 if it does not compile.")]
pub struct Args {
    #[command(flatten)]
    choice: ChoiceFlags,
    /// Give it this case as its input
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    case: Option<String>,
    /// Build with overflow checks, sanitizers and line numbers, and without optimisation
    #[arg(long)]
    debug: bool,
    /// Start it in gdb; implies --debug
    #[arg(long)]
    gdb: bool,
    /// Build it, and only print the command that starts it
    #[arg(long)]
    print_command: bool,
    /// Run the compiler without the sandbox too
    #[arg(long)]
    no_sandbox: bool,
    #[command(flatten)]
    problem: ProblemFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let context = args.choice.context()?;
    let machine = MachineFlags { no_sandbox: args.no_sandbox, ..MachineFlags::default() };
    let (request, console) = context::start(&context, &machine, false)?;
    let choice = args.choice.choice(args.problem.overrides(&context.here));
    let built = exec::prepare(&request, &Options { choice, case: args.case, debug: args.debug, in_debugger: args.gdb });
    console.clear();
    let start = match built? {
        Ok(start) => start,
        Err(messages) => {
            render::note(&messages);
            return Ok(1);
        }
    };
    let mut process = if args.gdb { start.under_gdb(&request)? } else { start.process.clone() };
    if args.print_command {
        render::exec::command(&process);
        return Ok(0);
    }
    // A function's arguments may be typed as the site shows them, so they are read whole first.
    let scratch = request.cache().temp_dir()?;
    if let Some(signature) = start.program.function.as_ref().filter(|_| process.stdin.is_none() && !args.gdb) {
        if io::stdin().is_terminal() {
            render::note(&format!("Type the arguments of {signature}. End with {END_OF_INPUT}."));
        }
        let typed = context::until_interrupted(&request.cancel, || add::read(Path::new("-")))?;
        let path = process.stdin.insert(scratch.path().join("arguments"));
        files::write_new(path, &cases::for_function((typed, None), Some(signature))?.0[..])?;
    }
    let exit = process.run(&request.cancel)?;
    render::exec::ending(&start, &exit)?;
    // A code that does not fit, as on Windows, must not turn into success.
    Ok(u8::try_from(exit.code).unwrap_or(u8::MAX))
}
