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
        let own = target.and_then(|path| here.existing(path).ok()).and_then(|path| Workspace::find(&path));
        let workspace = own.or_else(|| Workspace::find(here.path()));
        let config = Config::load(workspace.as_ref().map(|workspace| workspace.root.as_path()))?;
        Ok(Context { here, workspace, config })
    }

    pub fn workspace(&self) -> Result<&Workspace> {
        self.workspace.as_ref().ok_or_else(|| {
            Error::usage("this is not a workspace: no folder from here upward holds problems/")
                .help("make one with `judge init`, or judge a single file with `judge test FILE --cases DIR`")
        })
    }

    pub fn workspace_or_init(&self, language: &Language, written: &mut Written) -> Result<Workspace> {
        self.workspace.clone().map_or_else(|| scaffold::init(self.here.path(), language, written), Ok)
    }
}
