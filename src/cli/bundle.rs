//! `judge bundle`.

use std::path::PathBuf;

use super::context;
use super::flags::MachineFlags;
use crate::model::Result;
use crate::render;
use crate::workflows::bundle;

/// Print a solution as one file, with the local code that it uses
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge bundle main.rs > submit.rs
  judge bundle main.cpp --site atcoder      Leave alone what AtCoder provides")]
pub struct Args {
    /// The solution
    file: PathBuf,
    /// Leave alone what this site provides, and write for its Rust edition
    #[arg(long)]
    site: Option<String>,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(Some(&args.file))?;
    let start = || Ok(context::start(&context, &MachineFlags::default(), true)?.0);
    let bundled = bundle::bundle(&context, &args.file, args.site.as_deref(), start)?;
    for warning in &bundled.warnings {
        render::warn(warning);
    }
    render::write_stdout(&bundled.content);
    Ok(0)
}
