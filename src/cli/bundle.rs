//! `judge bundle`.

use std::path::PathBuf;

use super::context::{Context, existing};
use crate::bundle::{self, Options};
use crate::model::Result;
use crate::report;
use crate::store::files;

/// Print a solution as one file, with the local code that it uses
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge bundle main.rs > submit.rs
  judge bundle main.cpp --site atcoder      Leave alone what AtCoder provides")]
pub struct Args {
    /// The solution
    file: PathBuf,
}

pub fn run(args: Args) -> Result<u8> {
    let file = existing(&args.file)?;
    let context = Context::near(Some(&file))?;
    let family = &context.config.languages.for_file(&file)?.family;
    let bundle = bundle::bundle(&file, &Options::of(&context.config, family))?;
    bundle.notes.iter().for_each(|note| report::warn(note));
    if bundle.inlined.is_empty() {
        report::write_stdout(&files::read_bytes(&file)?);
    } else {
        report::write_stdout(bundle.code.as_bytes());
    }
    Ok(0)
}
