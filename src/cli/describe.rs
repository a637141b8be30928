use super::{context, flags};
use crate::model::Result;
use crate::render;
use crate::workflows::describe;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge describe two-sum            Print the draft
  judge describe two-sum --write    Store it, so that `judge gen` and `judge run` have a generated suite
  judge describe a.cpp              From the samples beside a file")]
pub struct Args {
    /// A problem, or a solution's source [default: the current folder's problem]
    #[arg(value_name = "ID|FILE")]
    target: Option<String>,
    /// Store it in problem.toml, with [[generate]] recipes, unless a description is there
    #[arg(long)]
    write: bool,
    /// Print the result as one JSON document, and nothing else on stdout
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let (request, _) = context::start(&context::context(None)?, &flags::MachineFlags::default(), args.json)?;
    let problem = describe::problem(&request, args.target.as_deref())?;
    let drafted = describe::draft(&problem, problem.rules.function.as_ref())?;
    let stored = if args.write { Some(describe::store(&request, &problem, &drafted)?) } else { None };
    render::commands::described(&problem, &drafted, stored, args.json);
    Ok(0)
}
