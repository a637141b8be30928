use std::path::PathBuf;

use super::context;
use crate::model::Result;
use crate::render;
use crate::workflows::fix;

#[derive(clap::Args)]
#[command(after_help = "\
Strings and comments stay as they are, and the original is kept as FILE.bak.

Examples:
  judge fix solution.cpp")]
pub struct Args {
    /// The source file
    file: PathBuf,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(Some(&args.file))?;
    let file = context.here.join(args.file);
    render::commands::fix(&file, fix::fix(&context, &file)?);
    Ok(0)
}
