//! `judge clean`.

use crate::cache::Cache;
use crate::judging::cases::lock;
use crate::model::{IoContext, Result, text};
use crate::render;
use crate::workspace::problem::Workspace;

/// Remove the cache and the generated files that a lock lists, and nothing else
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge clean")]
pub struct Args {}

pub fn run(_: Args) -> Result<u8> {
    let freed = Cache::clear(|| render::note("waiting for another judge command to finish with the cache"))?;
    render::say(&format!("removed {freed} from the cache"));
    if let Some(workspace) = Workspace::find(&std::env::current_dir().reading(".")?) {
        let removed = workspace
            .ids()?
            .iter()
            .map(|id| lock::remove_listed(&workspace.testdata_dir(id)))
            .sum::<Result<usize>>()?;
        render::say(&format!("removed {}", text::count(removed, "generated file")));
    }
    Ok(0)
}
