use super::context;
use crate::model::{Error, Result};
use crate::render;
use crate::workflows::list;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge list
  judge list --json")]
pub struct Args {
    /// Print the result as one JSON document, and nothing else on stdout
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let entries = list::list(&context::context(None)?)?;
    render::commands::list(&entries, args.json);
    Ok(entries.into_iter().rev().find_map(Result::err).as_ref().map_or(0, Error::exit_code))
}
