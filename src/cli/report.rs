//! `judge report`.

use crate::model::{Error, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<u8> {
    Err(Error::usage("`judge report` is not in this build"))
}
