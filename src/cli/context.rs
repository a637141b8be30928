//! Where a command runs: the current folder, the workspace, the configuration, and Ctrl-C.

use std::env;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::flags::MachineFlags;
use crate::files;
use crate::judging::Request;
use crate::languages::Language;
use crate::model::{Cancel, Error, IoContext, Problem, Result};
use crate::render::{self, Console, ConsoleOptions};
use crate::workspace::config::Config;
use crate::workspace::problem::Workspace;
use crate::workspace::scaffold::{self, Written};

pub struct Context {
    /// The current folder.
    pub here: PathBuf,
    pub workspace: Option<Workspace>,
    pub config: Config,
}

/// The flag that Ctrl-C, TERM and HUP raise. From the first call on, they no longer end the process by themselves;
/// a second one still does.
pub fn interruption() -> Cancel {
    static CANCEL: LazyLock<Cancel> = LazyLock::new(|| {
        let cancel = Cancel::default();
        let raised = cancel.clone();
        // Without a handler the signal ends the process, and its programs end with it.
        ctrlc::set_handler(move || if raised.is_raised() { std::process::exit(130) } else { raised.raise() }).ok();
        cancel
    });
    CANCEL.clone()
}

/// An existing `path`, absolute and free of `..`.
pub fn existing(path: &Path) -> Result<PathBuf> {
    path.metadata().reading(path)?;
    let has_parent_part = path.components().any(|part| part == Component::ParentDir);
    let absolute = match (path.parent(), path.file_name()) {
        (Some(dir), Some(name)) if has_parent_part && cfg!(unix) => dir.canonicalize().map(|dir| dir.join(name)),
        _ if has_parent_part && cfg!(unix) => path.canonicalize(),
        _ => std::path::absolute(path),
    };
    Ok(absolute.reading(path)?.components().collect())
}

impl Context {
    pub fn load() -> Result<Context> {
        Context::near(None)
    }

    /// Prefers the workspace that holds `path` to that of the current folder.
    pub fn near(path: Option<&Path>) -> Result<Context> {
        let here = env::current_dir().reading(".").map_err(|error| error.help("change to a folder that exists"))?;
        let own = path.and_then(|path| existing(path).ok()).and_then(|path| Workspace::find(&path));
        let workspace = own.or_else(|| Workspace::find(&here));
        let config = Config::load(workspace.as_ref().map(|workspace| workspace.root.as_path()))?;
        Ok(Context { here, workspace, config })
    }

    pub fn workspace(&self) -> Result<&Workspace> {
        self.workspace.as_ref().ok_or_else(|| {
            Error::usage("this is not a workspace: no folder from here upward holds problems/")
                .help("make one with `judge init`, or judge a single file with `judge test FILE --cases DIR`")
        })
    }

    /// The workspace, made in the current folder if there is none.
    pub fn workspace_or_init(&self, language: &Language, written: &mut Written) -> Result<Workspace> {
        self.workspace.clone().map_or_else(|| scaffold::init(&self.here, language, written), Ok)
    }

    /// The id of the problem that `name` is the id or the folder of; with no name, of the current folder's problem.
    pub fn problem_id(&self, name: Option<&str>) -> Result<String> {
        let workspace = self.workspace()?;
        let Some(name) = name.map(|name| name.trim_end_matches('/')) else {
            return workspace.id_at(&self.here).ok_or_else(|| {
                Error::usage("the current folder is not in a problem").help("name one; `judge list` shows them")
            });
        };
        let by_path =
            || existing(Path::new(name)).ok().filter(|path| path.is_dir()).and_then(|path| workspace.id_at(&path));
        workspace.has(name).then(|| name.to_owned()).or_else(by_path).ok_or_else(|| workspace.unknown(name))
    }

    pub fn problem(&self, name: Option<&str>) -> Result<Problem> {
        self.workspace()?.load(&self.problem_id(name)?, &self.config)
    }

    /// A harness that reports to the terminal and stops on Ctrl-C.
    pub fn request(&self, flags: &MachineFlags, json: bool) -> Result<(Request, Arc<Console>)> {
        let console = Arc::new(Console::new(ConsoleOptions { json, verbose: flags.verbose }));
        Ok((Request::open(self.config.clone(), flags.machine(), interruption(), console.clone())?, console))
    }
}

/// Lists the files that were made, and those that were there already.
pub fn show_written(written: &Written) {
    for (verb, paths) in [("created", &written.created), ("kept   ", &written.kept)] {
        paths.iter().for_each(|path| render::say(&format!("{verb} {}", files::shown(path))));
    }
}
