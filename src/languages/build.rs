//! What a build depends on, and what a language may ask of the engine that runs it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::rust::Declared;
use super::{Language, Tool};
use crate::cache::Cache;
use crate::exec::Launch;
use crate::model::{Activity, Bytes, Cancel, Caps, Error, Execution, IoContext, Notice, Program, Result};

pub const CAPS: Caps = Caps {
    cpu: Duration::from_secs(180),
    wall: Duration::from_secs(600),
    memory: Bytes::mib(4096),
    output: Bytes::mib(1024),
};

/// The files in a build's folder where its compiler lists what it read: as Makefile rules, or a path on each line.
pub const READ_RULES: &str = "judge-read.d";
pub const READ_LINES: &str = "judge-read.txt";

/// Everything that a build may depend on. The compile step is given nothing else, and its key is this value's.
#[derive(Hash)]
pub struct BuildSpec<'a> {
    pub toolchain: Toolchain,
    pub snapshot: &'a Snapshot,
}

#[derive(Hash)]
pub struct Toolchain {
    /// With the flags that are in effect.
    pub language: Language,
    pub tools: Vec<Tool>,
    /// `PATH`, where a compiler finds the tools that it starts.
    pub search_path: (OsString, OsString),
    pub edition: String,
    pub debug: bool,
    pub sandboxed: bool,
    /// Their paths hold their own key, or else their files are here.
    pub libraries: Extras,
}

/// A copy of a program's source files. The compiler sees this copy alone, so its hash is exact.
#[derive(Default, Hash)]
pub struct Snapshot {
    /// By path from the build folder.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The main file, then the others that go on the compiler's command line.
    pub sources: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    /// Files that the compiler reads where they lie, with their content.
    pub outside: BTreeMap<PathBuf, Vec<u8>>,
    /// The main class, on the JVM.
    pub class: String,
    /// The main file is a driver of ours, which calls the user's function.
    pub is_function: bool,
}

impl Snapshot {
    pub fn main_text(&self) -> String {
        String::from_utf8_lossy(&self.files[&self.sources[0]]).into_owned()
    }
}

/// More arguments for a compiler, and what it has to read because of them.
#[derive(Default, Hash)]
pub struct Extras {
    pub args: Vec<OsString>,
    pub readable: Vec<PathBuf>,
    /// Written to the build's folder, over any file of the snapshot.
    pub files: Vec<(PathBuf, String)>,
    /// The flag of a linker to try before the usual one, and what the compiler says when that linker is at fault.
    pub fast_linker: Option<(&'static str, &'static [&'static str])>,
}

#[derive(Clone, derive_more::From)]
pub enum BuildError {
    /// The code does not compile, and these are the compiler's messages.
    Refused(String),
    #[from]
    Failed(Error),
}

/// By default, the folder of a build.
pub type Compiled<T = PathBuf> = Result<T, BuildError>;

/// The engine, as a language's own build steps see it.
pub trait BuildHost {
    fn cache(&self) -> &Cache;
    fn cancel(&self) -> &Cancel;
    fn announce(&self, activity: Activity<'_>);
    fn notice(&self, notice: Notice);
    /// The cache's entry for `key`. If there is none, `fill` makes it in a new folder, once however many threads ask.
    /// The entry lasts until a file in one of that folder's lists, [`READ_RULES`] and [`READ_LINES`], changes.
    fn cached(&self, key: &str, fill: &dyn Fn(&Path) -> Compiled<()>) -> Compiled;
    /// Returns what the compiler said, if it succeeds.
    fn run_compiler(&self, compiler: &Program, writable: &[PathBuf], dir: &Path) -> Compiled<String>;
    fn execute(&self, launch: &Launch<'_>, stdout: &mut dyn Write) -> Result<Execution>;
    fn describe_ending(&self, execution: &Execution) -> String;
    fn declared_crates(&self) -> Declared<'_>;
    /// The crates that the user's own settings declare, whatever the workspace says.
    fn trusted_crates(&self) -> Result<BTreeMap<String, toml::Value>>;
    /// The settings file that an error about a declaration points to.
    fn settings_file(&self) -> PathBuf;
}

/// Writes a file of a build, with its folders.
pub fn place(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).writing(path)?;
    fs::write(path, content).writing(path)
}
