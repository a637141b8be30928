use std::path::PathBuf;

use super::context;
use crate::model::Result;
use crate::render;
use crate::workflows::scaffold;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge init
  judge init practice --lang cpp
  judge init --flat                 For a folder of your own a.cpp, b.cpp")]
pub struct Args {
    /// The folder [default: the current one]
    dir: Option<PathBuf>,
    /// The language of new solutions: rust, cpp, python, c, java, go, kotlin, ...
    #[arg(short, long, alias = "language", value_name = "NAME")]
    lang: Option<String>,
    /// Keep solutions as a.cpp, b.cpp in the folder itself, and everything else in .judge/
    #[arg(long)]
    flat: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let root: PathBuf = context::here()?.join(args.dir.clone().unwrap_or_default()).components().collect();
    let written = scaffold::init(&root, args.lang.as_deref(), args.flat)?;
    if args.flat {
        render::cases::initialised_flat(&written);
    } else {
        render::import::initialised(&written, args.dir.as_deref());
    }
    Ok(0)
}
