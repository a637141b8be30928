//! `judge init`.

use std::path::PathBuf;

use super::context::show_written;
use crate::model::{IoContext, Result, text};
use crate::render;
use crate::workspace::config::Config;
use crate::workspace::scaffold::{self, Written};

const EXAMPLE: &str = "a-plus-b";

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
    let dir = args.dir.clone().unwrap_or_else(|| ".".into());
    let root: PathBuf = std::path::absolute(&dir).reading(&dir)?.components().collect();
    let config = Config::load(Some(&root))?;
    let language = scaffold::language(&config, args.lang.as_deref())?;
    let mut written = Written::default();
    let workspace = scaffold::init(&root, language, &mut written)?;
    if workspace.ids()?.is_empty() {
        scaffold::new_problem(&workspace, &config, EXAMPLE, language, None, &mut written)?;
    } else {
        scaffold::sync_cargo_manifest(&workspace, &config, &mut written)?;
    }
    show_written(&written);
    let enter = args.dir.map_or(String::new(), |dir| format!("`cd {}`, ", text::shell_word(&dir.to_string_lossy())));
    render::say(&format!(
        "\nNext: {enter}`judge run all`, then `judge new ID` or `judge import FILE` for a problem of your own."
    ));
    Ok(0)
}
