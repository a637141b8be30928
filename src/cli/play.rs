//! `judge play`.

use crate::model::{Error, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<u8> {
    Err(Error::usage("`judge play` is not in this build"))
}
