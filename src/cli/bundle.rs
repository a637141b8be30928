use std::path::PathBuf;

use super::{context, flags};
use crate::model::Result;
use crate::render;
use crate::workflows::bundle;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge bundle main.rs > submit.rs
  judge bundle main.cpp --site atcoder      Do not inline the libraries that AtCoder provides")]
pub struct Args {
    /// The solution's source file
    file: PathBuf,
    /// Do not inline the libraries that this site provides, and use its Rust edition
    #[arg(long)]
    site: Option<String>,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(Some(&args.file))?;
    let start = || Ok(context::start(&context, &flags::MachineFlags::default(), true)?.0);
    let bundled = bundle::bundle(&context, &args.file, args.site.as_deref(), start)?;
    for warning in &bundled.warnings {
        render::warn(warning);
    }
    render::write_stdout(&bundled.content);
    Ok(0)
}
