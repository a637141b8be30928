//! Source files and the programs built from them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use super::{Bytes, Signature};

/// What to build: a solution, generator, validator, checker or interactor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    /// The main file, or a folder that holds a `build` or `run` script.
    pub path: PathBuf,
    /// A row of the language table; by default the extension picks it.
    pub language: Option<String>,
    /// More files of the program. They are laid beside the main file, and compiled with it when in its language.
    pub companions: Vec<PathBuf>,
    /// Folders searched for included files.
    pub include_dirs: Vec<PathBuf>,
}

impl Source {
    pub fn file(path: impl Into<PathBuf>) -> Source {
        Source { path: path.into(), ..Source::default() }
    }
}

/// The files of a grader, by the names that they get beside the solution.
pub type GraderFiles = BTreeMap<String, PathBuf>;

/// The problem's own files that are built with each solution.
#[derive(Clone, Debug, Default, Hash)]
pub struct Graders {
    /// By the family of languages that they go with.
    pub files: BTreeMap<String, GraderFiles>,
    /// More folders that are searched for included files.
    pub include_dirs: Vec<PathBuf>,
    /// A solution with a `main` of its own goes without them.
    pub is_optional: bool,
}

impl Graders {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn of(&self, family: &str) -> Option<&GraderFiles> {
        self.files.get(family)
    }

    /// The files for every language.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.values().flat_map(BTreeMap::values)
    }

    /// The names that a solution may refer to, although it has no such files of its own.
    pub fn names(&self, family: &str) -> Vec<String> {
        self.of(family).into_iter().flat_map(|files| files.keys().cloned()).collect()
    }

    /// Returns the file that had this name before.
    pub fn add(&mut self, family: &str, name: &str, path: impl Into<PathBuf>) -> Option<PathBuf> {
        self.files.entry(family.to_owned()).or_default().insert(name.to_owned(), path.into())
    }
}

/// Something ready to run.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The executable's absolute path, then its arguments. `{memory}` in one stands for the memory limit in MiB.
    pub command: Vec<OsString>,
    /// Set on top of a minimal environment.
    pub env: Vec<(OsString, OsString)>,
    /// Set on top of that, these make the command a fork server. With none, it cannot be one.
    pub fork_server_env: Vec<(OsString, OsString)>,
    /// What the sandbox must let it read and execute, beyond the system's own folders.
    pub readable: Vec<PathBuf>,
    /// The hash of everything that decides how it behaves.
    pub key: String,
    /// Its folder in the cache.
    pub build: Option<PathBuf>,
    /// Memory that its runtime may use on top of a limit.
    pub memory_allowance: Bytes,
    /// What a time limit is multiplied by for it.
    pub time_multiplier: f64,
    /// It was built with checks that slow it down, so its limits are relaxed.
    pub debug: bool,
    /// Where it came from, for messages.
    pub source: PathBuf,
    /// The build's copy of that file, for a checker that reads the solution.
    pub code: Option<PathBuf>,
    pub language: String,
    /// Set when a driver calls a function in it.
    pub function: Option<Signature>,
    /// Paths in the build folder and the user's names for them, for rewriting its messages.
    pub aliases: Vec<(String, String)>,
}

// The pattern is exhaustive, so a new field cannot be left out. Aliases only reword messages for the current folder.
impl Hash for Program {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Program {
            command,
            env,
            fork_server_env,
            readable,
            key,
            build,
            memory_allowance,
            time_multiplier,
            debug,
            source,
            code,
            language,
            function,
            aliases: _,
        } = self;
        (command, env, readable, key, build, memory_allowance, time_multiplier.to_bits()).hash(state);
        (fork_server_env, debug, source, code, language, function).hash(state);
    }
}

impl Program {
    /// The first argument of `judge` as a relay for a function. Its signature and its own command follow.
    pub const RELAY_FLAG: &str = "--relay";

    pub fn is_relayed(&self) -> bool {
        self.command.get(1).is_some_and(|word| word == Program::RELAY_FLAG)
    }

    /// `text` with the user's file names in place of the build folder's.
    pub fn in_users_terms(&self, text: &str) -> String {
        // An alias may begin with the line break before it.
        let rewritten = self.aliases.iter().fold(format!("\n{text}"), |text, (built, real)| text.replace(built, real));
        rewritten[1..].to_owned()
    }
}
