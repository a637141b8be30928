//! What the user keeps: `judge.toml`, `problem.toml`, and the folders around them.

pub mod config;
pub mod problem;
pub mod scaffold;

use std::path::Path;

use self::config::Config;
use self::problem::Workspace;
use self::scaffold::Written;
use crate::files::WorkingDir;
use crate::languages::Language;
use crate::model::{Error, Result};

/// Where a request is made: its folder, the workspace around that, and the settings that apply there.
#[derive(Clone, Debug)]
pub struct Context {
    pub here: WorkingDir,
    pub workspace: Option<Workspace>,
    pub config: Config,
}

impl Context {
    /// The workspace is the one that holds `target`, or else the one that holds `here`.
    pub fn load(here: WorkingDir, target: Option<&Path>) -> Result<Context> {
        let target = target.and_then(|path| here.existing(path).ok());
        let root = target.as_deref().and_then(Workspace::find_root).or_else(|| Workspace::find_root(here.path()));
        let config = Config::load(root)?;
        let workspace = root.map(|root| Workspace::new(root, config.layout));
        Ok(Context { here, workspace, config })
    }

    pub fn workspace(&self) -> Result<&Workspace> {
        self.workspace.as_ref().ok_or_else(|| {
            Error::usage("this is not a workspace: no folder from here upward holds problems/")
                .help("make one with `judge init`, or judge a single file with `judge test FILE --cases DIR`")
        })
    }

    /// The workspace, or the one that would be made here.
    pub fn intended_workspace(&self) -> Workspace {
        self.workspace.clone().unwrap_or_else(|| Workspace::new(self.here.path(), self.config.layout))
    }

    pub fn workspace_or_init(&self, language: &Language, written: &mut Written) -> Result<Workspace> {
        let workspace = self.intended_workspace();
        if !workspace.problems_dir().is_dir() {
            scaffold::init(&workspace, language, written)?;
        }
        Ok(workspace)
    }
}
