//! `judge bundle`.

use std::path::PathBuf;

use super::context::{self, existing};
use super::flags::MachineFlags;
use crate::interop::sites::Sites;
use crate::languages::bundle;
use crate::model::Result;
use crate::{files, render};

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
    let file = existing(&args.file)?;
    let context = context::context(Some(&file))?;
    let family = &context.config.languages.for_file(&file)?.family;
    let mut options = context.config.bundle_options(family);
    if let Some(name) = &args.site {
        let site = Sites::load(&context.config)?.named(name)?;
        (options.provided, options.edition) = (site.crates, site.edition);
    }
    let bundle = if family == "rust" && !options.crates.is_empty() {
        let (request, console) = context::start(&context, &MachineFlags::default(), true)?;
        let bundle = bundle::bundle_fetching(&|| request.resolved_crates(), &file, &options);
        console.clear();
        bundle?
    } else {
        bundle::bundle(&file, &options)?
    };
    bundle.notes.iter().for_each(|note| render::warn(note));
    if bundle.inlined.is_empty() {
        render::write_stdout(&files::read_bytes(&file)?);
    } else {
        render::write_stdout(bundle.code.as_bytes());
    }
    Ok(0)
}
