use std::path::PathBuf;

use super::context;
use crate::model::Result;
use crate::render;
use crate::workflows::scaffold;

/// Make a workspace with an example problem; nothing is overwritten
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge init
  judge init practice --lang cpp")]
pub struct Args {
    /// The folder [default: the current one]
    dir: Option<PathBuf>,
    /// The language of new solutions: rust, cpp, python, c, java, go, kotlin, ...
    #[arg(short, long, alias = "language", value_name = "NAME")]
    lang: Option<String>,
}

pub fn run(args: Args) -> Result<u8> {
    let root: PathBuf = context::here()?.join(args.dir.clone().unwrap_or_default()).components().collect();
    render::import::initialised(&scaffold::init(&root, args.lang.as_deref())?, args.dir.as_deref());
    Ok(0)
}
