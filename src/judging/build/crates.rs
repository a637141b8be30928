//! The crates that a workspace declares for its Rust solutions: which ones a source names, and their cached build.

mod cargo;
mod local;
mod messages;

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use toml::Value;

use super::BuildOptions;
use super::compile::Compiled;
use super::tree::Tree;
use crate::cache::Key;
use crate::judging::Request;
use crate::languages::Language;
use crate::languages::bundle::Crate;
use crate::model::{IoContext, Result};

use self::cargo::Project;
use self::local::Snapshot;

/// The file in a build that gives each crate's name and library, as `name=file` a line.
const EXTERNS: &str = "externs.txt";

/// What rustc needs in order to use some crates.
#[derive(Default)]
pub struct Crates {
    pub args: Vec<OsString>,
    pub readable: Vec<PathBuf>,
    /// The hash of everything that they are built from.
    pub key: String,
    /// The compiler's messages, when one of them does not compile.
    pub refusal: Option<String>,
}

/// The declared crates that `tree` names, built.
pub fn provide(request: &Request, language: &Language, tree: &Tree, options: &BuildOptions) -> Result<Crates> {
    let declared = &request.config().crates;
    if declared.is_empty() {
        return Ok(Crates::default());
    }
    let roots = path_roots(tree);
    let is_allowed = |name: &str| {
        options.alone_with_crates.as_ref().is_none_or(|allowed| allowed.iter().any(|it| stem(it) == stem(name)))
    };
    let is_named = |name: &str, dependency: &Value| {
        let library = local::folder_of(dependency).and_then(local::library_name);
        roots.contains(&stem(name)) || library.is_some_and(|library| roots.contains(&stem(&library)))
    };
    let used: Vec<&str> =
        declared.iter().filter(|(name, it)| is_allowed(name) && is_named(name, it)).map(|(name, _)| &**name).collect();
    if used.is_empty() {
        return Ok(Crates::default());
    }
    let Some(rustc) = request.tools_of(language)?.into_iter().next() else { return Ok(Crates::default()) };
    let snapshot = Snapshot::of(request, used.iter().copied())?;
    let project = Project::new(request, rustc, options.debug);
    let key = Key::new("crates").with(project.key()).with_fields(&used).with(snapshot.key()).finish();
    let built = request.once(&key, || match request.cache().entry(&key) {
        Some(dir) => Ok(Compiled::Into(dir)),
        None => project.build(&used, snapshot, &key),
    })?;
    Ok(match built {
        Compiled::Into(dir) => Crates { args: rustc_args(&dir)?, readable: vec![dir], key, refusal: None },
        Compiled::Refused(messages) => Crates { key, refusal: Some(messages), ..Crates::default() },
    })
}

impl Request {
    /// The declared crates and all that they depend on, fetched if need be. Nothing is built.
    pub fn resolved_crates(&self) -> Result<Vec<Crate>> {
        if self.config().crates.is_empty() {
            return Ok(Vec::new());
        }
        let rustc = self.tools_of(self.config().languages.named("rust")?)?.into_iter().next();
        rustc.map_or(Ok(Vec::new()), |rustc| Project::new(self, rustc, false).resolve())
    }
}

/// What a package's name and its library's usually share: `ac-library-rs` is used as `ac_library`, `md-5` as `md5`.
fn stem(name: &str) -> String {
    let parts = name.split(['-', '_']).filter(|part| !matches!(*part, "rs" | "rust"));
    parts.collect()
}

/// The stems of the words that could name a crate: those before `::`, or after `use` or `extern crate`.
fn path_roots(tree: &Tree) -> HashSet<String> {
    let mut roots = HashSet::new();
    for content in tree.files.values().chain(tree.outside.values()) {
        let code = crate::languages::support_for("rust").bare(&String::from_utf8_lossy(content));
        let mut previous = "";
        for piece in code.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_' && c != ':') {
            let path = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
            let root = path.split(':').find(|part| !part.is_empty() && path.contains(&format!("{part}::")));
            roots.extend(root.or(matches!(previous, "use" | "crate").then_some(path)).map(stem));
            previous = if path.is_empty() { previous } else { path };
        }
    }
    roots
}

fn rustc_args(dir: &Path) -> Result<Vec<OsString>> {
    let joined = |prefix: &str, path: &Path| [prefix.as_ref(), path.as_os_str()].join("=".as_ref());
    let mut args = vec!["-L".into(), joined("dependency", dir)];
    let externs = fs::read_to_string(dir.join(EXTERNS)).reading(dir)?;
    for (name, file) in externs.lines().filter_map(|line| line.split_once('=')) {
        args.extend(["--extern".into(), joined(name, &dir.join(file))]);
    }
    Ok(args)
}
