//! Removing what can be made again: the cache, and the generated files that a lock lists.

use serde::Serialize;

use crate::cache::Cache;
use crate::files::WorkingDir;
use crate::judging::cases::lock;
use crate::model::Result;
use crate::workspace::config::Layout;
use crate::workspace::problem::Workspace;

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CleanEvent {
    WaitingForCache,
    CacheRemoved { bytes: u64 },
    GeneratedRemoved { files: usize },
}

/// It reads no settings, so it works when they are broken.
pub fn clean(here: &WorkingDir, notify: impl Fn(CleanEvent)) -> Result<()> {
    let freed = Cache::clear(|| notify(CleanEvent::WaitingForCache))?;
    notify(CleanEvent::CacheRemoved { bytes: freed.0 });
    if let Some(workspace) = Workspace::find_root(here.path()).map(|root| Workspace::new(root, Layout::Folders)) {
        let remove = |id: &String| lock::remove_listed(&workspace.testdata_dir(id));
        notify(CleanEvent::GeneratedRemoved { files: workspace.ids()?.iter().map(remove).sum::<Result<_>>()? });
    }
    Ok(())
}
