use std::path::PathBuf;

use clap::builder::PossibleValue;

use super::{context, flags};
use crate::interop::packages::{WRITERS, Writer};
use crate::model::Result;
use crate::render;
use crate::workflows::{export, targets};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge export magic-lock                     The Kattis package magiclock/
  judge export magic-lock -o magiclock.zip    The same as a zip, for DOMjudge
  judge export magic-lock --format flat       1.in, 1.out, ... for Hydro, HUSTOJ or Luogu")]
pub struct Args {
    /// The problem [default: the one in the current folder]
    id: Option<String>,
    /// The package's format
    #[arg(long, value_enum, default_value_t = WRITERS[0])]
    format: Writer,
    /// The zip (.zip, .kpp) or folder to create [default: named after the problem]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    machine: flags::MachineFlags,
}

impl clap::ValueEnum for Writer {
    fn value_variants<'a>() -> &'a [Writer] {
        WRITERS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).aliases(self.aliases).help(self.help))
    }
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    let problem = targets::problem(&context, args.id.as_deref())?;
    let output = args.output.unwrap_or_else(|| (args.format.default_output)(&problem.id).into());
    let (request, _) = context::start(&context, &args.machine, true)?;
    render::import::exported(&output, &export::export(&request, &problem, &args.format, &output)?);
    Ok(0)
}
