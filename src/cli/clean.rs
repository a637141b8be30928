use super::context;
use crate::model::Result;
use crate::render;
use crate::workflows::clean;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge clean")]
pub struct Args {}

pub fn run(_: Args) -> Result<u8> {
    clean::clean(&context::here()?, render::commands::clean)?;
    Ok(0)
}
