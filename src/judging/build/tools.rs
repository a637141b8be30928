//! Finding a compiler or interpreter behind its shims, and remembering which one it is.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::cache::{Bucket, Cache, Key, Stamp};
use crate::exec;
use crate::languages::Language;
use crate::model::{Error, Result};

const PROBE_TIMEOUT: Duration = Duration::from_secs(60);
/// What version managers read to choose the tool behind a shim: variables, and files below the home folder.
const SHIM_VARIABLES: [&str; 9] = [
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "PYENV_VERSION",
    "PYENV_ROOT",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "JAVA_HOME",
    "GOROOT",
    "DEVELOPER_DIR",
];
const SHIM_FILES: [&str; 4] = [".rustup/settings.toml", ".pyenv/version", ".tool-versions", ".config/mise/config.toml"];

const PYTHON_PROBE: &str = "import sys, site; assert sys.version_info[0] == 3; \
    print(sys.executable, ' '.join(sys.version.split()), sys.prefix, sys.base_prefix, \
    *site.getsitepackages(), site.getusersitepackages(), sep='\\n')";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tool {
    /// The executable itself, past any shim.
    pub path: PathBuf,
    pub version: String,
    /// The folders that it says it loads from.
    homes: Vec<PathBuf>,
    installation: Option<PathBuf>,
    /// Those of the executable and of each home, so that an upgrade or a new package is noticed.
    stamps: Vec<Option<Stamp>>,
}

impl Tool {
    fn new(path: PathBuf, version: &str, homes: Vec<PathBuf>) -> Tool {
        let mut tool = Tool {
            installation: installation(&path),
            path,
            version: version.trim().to_owned(),
            homes,
            stamps: Vec::new(),
        };
        tool.stamps = tool.current_stamps();
        tool
    }

    fn current_stamps(&self) -> Vec<Option<Stamp>> {
        [&self.path].into_iter().chain(&self.homes).map(|path| Stamp::of(path).ok()).collect()
    }

    /// What the sandbox must let it read.
    pub fn readable(&self) -> impl Iterator<Item = PathBuf> {
        let present = self.homes.iter().zip(&self.stamps[1..]).filter(|(_, stamp)| stamp.is_some());
        present.map(|(home, _)| home).chain(&self.installation).cloned()
    }
}

/// The folder that holds the `bin` of `executable`, or just the file where that folder holds the user's own things.
fn installation(executable: &Path) -> Option<PathBuf> {
    let real = fs::canonicalize(executable).ok()?;
    let home = dirs::home_dir().unwrap_or_default();
    let is_personal =
        |root: &Path| home.starts_with(root) || [".local", ".cargo"].iter().any(|name| root == home.join(name));
    let root =
        real.parent().filter(|bin| bin.ends_with("bin")).and_then(Path::parent).filter(|root| !is_personal(root));
    Some(root.unwrap_or(&real).to_owned())
}

/// The lines that `tool` prints. It runs at the top of the file system, where no workspace can pick a toolchain.
fn ask(tool: &Path, args: &[&str]) -> Option<Vec<String>> {
    let command: Vec<OsString> = [tool.into()].into_iter().chain(args.iter().map(OsString::from)).collect();
    let output =
        exec::run_tool(&command, tool.ancestors().last()?, b"", PROBE_TIMEOUT).ok().filter(|output| output.success)?;
    let text = if output.stdout.is_empty() { output.stderr } else { output.stdout };
    Some(String::from_utf8_lossy(&text).lines().map(str::to_owned).collect())
}

/// Runs a tool of a known kind to learn what it is. `None` means that it does not work.
fn probe(found: PathBuf) -> Option<Tool> {
    let name = found.file_stem()?.to_string_lossy().into_owned();
    let in_bin = |root: &str| Path::new(root).join("bin").join(format!("{name}{}", env::consts::EXE_SUFFIX));
    let (path, version, homes) = match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-') {
        "rustc" => {
            let sysroot = ask(&found, &["--print", "sysroot"])?.pop()?;
            let path = Some(in_bin(&sysroot)).filter(|real| real.is_file()).unwrap_or(found);
            (path.clone(), ask(&path, &["--version"])?.pop()?, vec![sysroot])
        }
        "python" | "py" | "pypy" => {
            let mut lines = ask(&found, &["-X", "utf8", "-c", PYTHON_PROBE])?.into_iter();
            (lines.next()?.into(), format!("Python {}", lines.next()?), lines.collect())
        }
        "go" => {
            let mut lines = ask(&found, &["env", "GOROOT", "GOVERSION"])?.into_iter();
            let root = lines.next()?;
            (Some(in_bin(&root)).filter(|real| real.is_file()).unwrap_or(found), lines.next()?, vec![root])
        }
        "node" | "nodejs" => {
            let mut lines = ask(&found, &["-p", "process.execPath + '\\nNode.js ' + process.version"])?.into_iter();
            (lines.next()?.into(), lines.next()?, Vec::new())
        }
        "java" | "javac" => (found.clone(), ask(&found, &["-version"])?.into_iter().next()?, Vec::new()),
        "gcc" | "g++" | "cc" | "c++" | "clang" | "clang++" => {
            (found.clone(), ask(&found, &["--version"])?.into_iter().next()?, Vec::new())
        }
        _ => (found, String::new(), Vec::new()),
    };
    Some(Tool::new(path, &version, homes.into_iter().map(PathBuf::from).collect()))
}

fn locate(name: &str, untrusted: bool, cache: &Cache) -> Option<Tool> {
    let found = which::which(name).ok()?;
    if untrusted && Path::new(name).components().count() > 1 {
        // Probing would run the workspace's own program outside the sandbox.
        return Some(Tool::new(found, "", Vec::new()));
    }
    let home = dirs::home_dir().unwrap_or_default();
    let moved = [("RUSTUP_HOME", "settings.toml"), ("PYENV_ROOT", "version")]
        .map(|(variable, file)| Path::new(&env::var_os(variable).unwrap_or_default()).join(file));
    let key = Key::new("tool")
        .with_fields((&found, Stamp::of(&found).ok(), SHIM_VARIABLES.map(env::var_os)))
        .with_fields(SHIM_FILES.map(|file| Stamp::of(&home.join(file)).ok()))
        .with_fields(moved.map(|file| Stamp::of(&file).ok().filter(|_| file.is_absolute())))
        .finish();
    if let Some(tool) = cache.recall::<Tool>(Bucket::Records, &key).filter(|tool| tool.stamps == tool.current_stamps())
    {
        return Some(tool);
    }
    let tool = probe(found)?;
    cache.remember(Bucket::Records, &key, &tool);
    Some(tool)
}

/// The tools found so far by this command.
#[derive(Default)]
pub struct Toolbox(Mutex<HashMap<String, Option<Tool>>>);

impl Toolbox {
    /// The first of `names`, separated by `|`, that is installed and works.
    pub fn find(&self, names: &str, language: &Language, cache: &Cache) -> Result<Tool> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let search = || names.split('|').find_map(|name| locate(name, language.untrusted, cache));
        known.entry(names.to_owned()).or_insert_with(search).clone().ok_or_else(|| {
            let wanted = names.replace('|', "` or `");
            let what = if language.install.is_empty() { "it" } else { &language.install };
            Error::usage(format!("{} needs `{wanted}`, which is not on the PATH or does not run", language.name))
                .help(format!("install {what}"))
        })
    }
}
