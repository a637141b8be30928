use super::context;
use crate::model::Result;
use crate::render;
use crate::workflows::doctor;

/// Show the compilers, limits, sandbox, cache and logins of this machine, with a remedy for whatever is missing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge doctor
  judge doctor --json")]
pub struct Args {
    /// Print the result as one JSON document, and nothing else on stdout
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<u8> {
    render::commands::doctor(&doctor::diagnose(&context::context(None)?.config), args.json);
    Ok(0)
}
