//! `judge verify`.

use crate::model::{Error, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<u8> {
    Err(Error::usage("`judge verify` is not in this build"))
}
