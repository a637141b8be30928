use std::io;

use super::context;
use crate::model::Result;
use crate::server;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge serve                       An editor starts this; docs/editors.md has the protocol")]
pub struct Args {}

pub fn run(_: Args) -> Result<u8> {
    server::serve(io::stdin().lock(), context::here()?).map(|()| 0)
}
