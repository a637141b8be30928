use std::io;
use std::path::Path;

use super::context;
use super::flags::MachineFlags;
use crate::model::{Result, Verdict};
use crate::render;
use crate::workflows::play::{self, PassStarted};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge play crack-the-lock
  judge play crack-the-lock --case generated/far-1")]
pub struct Args {
    /// A problem id or a package from another judge [default: the current folder's problem]
    #[arg(value_name = "ID|PATH")]
    target: Option<String>,
    /// Play the first case that matches [default: the first case]
    #[arg(long, value_name = "GLOB")]
    case: Option<String>,
    /// Run the interactor without the sandbox
    #[arg(long)]
    no_sandbox: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(args.target.as_deref().map(Path::new))?;
    let (request, console) =
        context::start(&context, &MachineFlags { no_sandbox: args.no_sandbox, ..MachineFlags::default() }, false)?;
    let begin = |PassStarted { problem, case, pass }: PassStarted<'_>| {
        console.clear();
        match pass {
            1 => render::note(&format!("playing {case} of {problem}: type the solution's lines; Ctrl-D ends them")),
            _ => render::note(&format!("pass {pass}")),
        }
        io::stdin()
    };
    let result = play::play(&request, args.target.as_slice(), args.case, begin, render::write_stdout)?;
    render::say(format!("{}  {}", result.verdict, result.message).trim_end());
    Ok(if result.verdict == Verdict::Je { 3 } else { u8::from(result.verdict.is_failure()) })
}
