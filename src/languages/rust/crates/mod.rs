//! The crates that a workspace declares for its Rust solutions: which ones a source names, and their cached build.

mod cargo;
mod local;
mod rename;

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::hash::{Hash, Hasher};
use std::path::Path;

use toml::Value;

use self::cargo::{CratesSpec, Project, ProjectSpec};
use self::local::LocalCrates;
use super::SYNTAX;
use super::manifest::Manifest;
use crate::cache;
use crate::languages::Tool;
use crate::languages::build::{BuildHost, BuildSpec, Compiled, Extras, Snapshot, Toolchain};
use crate::languages::bundle::Crate;
use crate::languages::source::is_in_name;
use crate::model::{IoContext, Result};

/// The file in a build that gives each crate's name and library, as `name=file` a line.
const EXTERNS: &str = "externs.txt";

/// The `[crates]` table, and the workspace that it applies in.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub crates: &'a BTreeMap<String, Value>,
    /// One workspace's build scripts get no hand in another's crates.
    pub root: Option<&'a Path>,
}

// Written out because a TOML value has no hash.
impl Hash for Declared<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Declared { crates, root } = self;
        (Vec::from_iter(crates.iter().map(|(name, entry)| (name, entry.to_string()))), root).hash(state);
    }
}

pub fn provide(spec: &BuildSpec, allowed: Option<&[String]>, host: &dyn BuildHost) -> Compiled<Extras> {
    let Toolchain { tools, debug, sandboxed, .. } = &spec.toolchain;
    let declared = host.declared_crates();
    let mut used = named_crates(declared, spec.snapshot);
    used.retain(|name| allowed.is_none_or(|allowed| allowed.iter().any(|it| stem(it) == stem(name))));
    let (Some(rustc), [_, ..]) = (tools.first(), &used[..]) else { return Ok(Extras::default()) };
    let project = ProjectSpec { declared, rustc, debug: *debug, sandboxed: *sandboxed };
    let local = LocalCrates::default().with(declared, used.iter().copied())?;
    let spec = CratesSpec { project, used, local };
    let key = cache::key_of(&spec);
    let dir = match host.cache().entry(&key) {
        Some(dir) => dir,
        None => {
            let project = Project::lock(host, project)?;
            host.cached(&key, &|dir| project.build(&spec, dir))?
        }
    };

    let joined = |prefix: &str, path: &Path| [prefix.as_ref(), path.as_os_str()].join("=".as_ref());
    let mut args = vec!["-L".into(), joined("dependency", &dir)];
    let externs = fs::read_to_string(dir.join(EXTERNS)).reading(&dir)?;
    for (name, file) in externs.lines().filter_map(|line| line.split_once('=')) {
        args.extend(["--extern".into(), joined(name, &dir.join(file))]);
    }
    Ok(Extras { args, readable: vec![dir], ..Extras::default() })
}

/// The declared crates and all that they depend on, fetched if need be. Nothing is built.
pub fn resolve_crates(rustc: &Tool, sandboxed: bool, host: &dyn BuildHost) -> Result<Vec<Crate>> {
    Project::lock(host, ProjectSpec { declared: host.declared_crates(), rustc, debug: false, sandboxed })?.resolve()
}

fn named_crates<'a>(declared: Declared<'a>, snapshot: &Snapshot) -> Vec<&'a str> {
    let roots = LazyCell::new(|| path_roots(snapshot));
    let is_named = |name: &str, dependency: &Value| {
        let manifest = local::folder_of(dependency).and_then(|folder| Manifest::read(folder).ok());
        let library = manifest.as_ref().and_then(Manifest::library_name);
        roots.contains(&stem(name)) || library.is_some_and(|library| roots.contains(&stem(library)))
    };
    declared.crates.iter().filter(|(name, entry)| is_named(name, entry)).map(|(name, _)| name.as_str()).collect()
}

/// What a package's name and its library's usually share: `ac-library-rs` is used as `ac_library`, `md-5` as `md5`.
fn stem(name: &str) -> String {
    name.split(['-', '_']).filter(|part| !matches!(*part, "rs" | "rust")).collect()
}

/// The stems of the words that could name a crate: those before `::`, or after `use` or `extern crate`.
fn path_roots(snapshot: &Snapshot) -> HashSet<String> {
    let mut roots = HashSet::new();
    for content in snapshot.files.values().chain(snapshot.outside.values()) {
        let code = SYNTAX.code_only(&String::from_utf8_lossy(content));
        let mut previous = "";
        for path in code.split(|c| !is_in_name(c) && c != ':').filter(|path| !path.is_empty()) {
            let root = path.split(':').find(|part| !part.is_empty() && path.contains(&format!("{part}::")));
            roots.extend(root.or(matches!(previous, "use" | "crate").then_some(path)).map(stem));
            previous = path;
        }
    }
    roots
}
