//! `judge listen`.

use crate::model::{Error, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<u8> {
    Err(Error::usage("`judge listen` is not in this build"))
}
