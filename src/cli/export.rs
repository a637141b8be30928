//! `judge export`.

use std::path::PathBuf;

use super::context;
use super::flags::MachineFlags;
use crate::interop::packages::{self, Target};
use crate::model::{Result, text};
use crate::render;

/// Write a problem as a package for another judge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge export magic-lock                     The Kattis package magiclock/
  judge export magic-lock -o magiclock.zip    The same as a zip, for DOMjudge
  judge export magic-lock --format flat       1.in, 1.out, ... for Hydro, HUSTOJ or Luogu")]
pub struct Args {
    /// The problem [default: the current folder's]
    id: Option<String>,
    /// The kind of package
    #[arg(long, value_enum, default_value_t = Format::Kattis)]
    format: Format,
    /// A new zip (.zip, .kpp) or folder [default: named for the problem]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    machine: MachineFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For Kattis, DOMjudge and problemtools
    #[value(alias = "domjudge")]
    Kattis,
    /// Numbered inputs and answers, for Hydro, HUSTOJ and Luogu
    #[value(alias = "luogu", alias = "hustoj")]
    Flat,
    /// The same with Hydro's config.yaml: limits, subtasks and checker
    Hydro,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    let problem = context.problem(args.id.as_deref())?;
    let target = match args.format {
        Format::Kattis => Target::Kattis,
        Format::Flat => Target::Flat,
        Format::Hydro => Target::Hydro,
    };
    let output = args.output.unwrap_or_else(|| target.usual_name(&problem.id).into());
    let (request, console) = context::start(&context, &args.machine, true)?;
    let exported = packages::export(&request, &problem, target, &context.here.join(&output));
    console.clear();
    let exported = exported?;
    render::say(&format!("created {} with {}", output.display(), text::count(exported.cases, "case")));
    problem.warnings.iter().chain(&exported.notes).for_each(|note| render::say(&format!("note: {note}")));
    Ok(0)
}
