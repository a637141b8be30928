//! What builds and bundles need from a crate's `Cargo.toml`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use toml::Value;

use crate::files;
use crate::languages::bundle::{Crate, strings};
use crate::model::{Error, Result};

pub const MANIFEST: &str = "Cargo.toml";

pub struct Manifest {
    dir: PathBuf,
    table: Value,
    /// The folder of the workspace that it inherits from, and that workspace's table.
    pub workspace: Option<(PathBuf, Value)>,
}

fn read_table(dir: &Path) -> Result<Value> {
    let path = dir.join(MANIFEST);
    let text = files::read_text(&path)?;
    text.parse().map(Value::Table).map_err(|fault: toml::de::Error| {
        let place = fault.span().map_or(0, |span| span.start);
        Error::usage(fault.message()).in_file(&path).at(&text, place).help("correct the crate's manifest")
    })
}

fn entries<'a>(parent: &'a Value, table: &str) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    parent.get(table).and_then(Value::as_table).into_iter().flatten()
}

/// What a package needs in order to build, on any platform.
fn every_dependency(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let scopes = entries(table, "target").map(|(_, platform)| platform).chain([table]);
    scopes.flat_map(|scope| entries(scope, "dependencies").chain(entries(scope, "build-dependencies")))
}

/// The name by which code knows the package `name`, when its manifest is not at hand.
pub fn code_name(name: &str) -> String {
    if name == "ac-library-rs" { "ac_library".to_owned() } else { name.replace('-', "_") }
}

impl Manifest {
    pub fn read(dir: &Path) -> Result<Manifest> {
        let table = read_table(dir)?;
        let settings = entries(&table, "package").chain(every_dependency(&table)).map(|(_, value)| value);
        let inherits = settings.chain(table.get("lints")).any(|value| value.get("workspace").is_some());
        let workspace_in = |dir: &Path| Some((dir.to_owned(), read_table(dir).ok()?.get("workspace")?.clone()));
        let workspace = if inherits { dir.ancestors().find_map(workspace_in) } else { None };
        Ok(Manifest { dir: dir.to_owned(), table, workspace })
    }

    fn get(&self, table: &str, key: &str) -> Option<&Value> {
        self.table.get(table)?.get(key)
    }

    fn inherited(&self, table: &str, key: &str) -> Option<&Value> {
        self.workspace.as_ref()?.1.get(table)?.get(key)
    }

    pub fn package_name(&self) -> Option<&str> {
        self.get("package", "name")?.as_str()
    }

    pub fn library_name(&self) -> Option<&str> {
        self.get("lib", "name")?.as_str()
    }

    /// The name by which code knows the crate when it is declared as `declared`.
    pub fn code_name(&self, declared: &str) -> String {
        let own = if self.package_name() == Some(declared) { self.library_name() } else { None };
        own.unwrap_or(declared).replace('-', "_")
    }

    pub fn root_file(&self) -> PathBuf {
        self.dir.join(self.get("lib", "path").and_then(Value::as_str).unwrap_or("src/lib.rs"))
    }

    pub fn edition(&self) -> &str {
        let stated = self.get("package", "edition");
        stated.and_then(|own| own.as_str().or_else(|| self.inherited("package", "edition")?.as_str())).unwrap_or("2015")
    }

    /// Why the crate cannot become a module.
    pub fn obstacle(&self) -> Option<&'static str> {
        let has_script = match self.get("package", "build") {
            Some(script) => script.as_bool() != Some(false),
            None => self.dir.join("build.rs").is_file(),
        };
        if self.get("lib", "proc-macro").or(self.get("lib", "proc_macro")).and_then(Value::as_bool) == Some(true) {
            return Some("it is a procedural macro, which only a compiler can run");
        }
        has_script.then_some("it has a build script")
    }

    /// `asked`, or else the default features, with all that they turn on.
    pub fn features(&self, asked: Option<&[String]>) -> BTreeSet<String> {
        let mut waiting = asked.map_or(vec!["default".to_owned()], <[String]>::to_vec);
        let mut enabled = BTreeSet::new();
        while let Some(feature) = waiting.pop() {
            if !enabled.contains(&feature) {
                waiting.extend(strings(self.get("features", &feature)));
                enabled.insert(feature);
            }
        }
        enabled
    }

    /// Only a dependency that is given by path has a folder.
    fn dependency(&self, (name, own): (&String, &Value)) -> Crate {
        let mut known = match (&self.workspace, own.get("workspace").and(self.inherited("dependencies", name))) {
            (Some((dir, _)), Some(shared)) => Crate::declared(name, shared, dir),
            _ => Crate::declared(name, own, &self.dir),
        };
        known.features.get_or_insert_default().extend(strings(own.get("features")));
        known
    }

    /// Its dependencies with the features `enabled`.
    pub fn dependencies(&self, enabled: &BTreeSet<String>) -> Vec<Crate> {
        let turned_on = || enabled.iter().filter_map(|feature| feature.trim_start_matches("dep:").split('/').next());
        let is_on = |(name, entry): &(&String, &Value)| {
            entry.get("optional").and_then(Value::as_bool) != Some(true) || turned_on().any(|on| on == *name)
        };
        entries(&self.table, "dependencies").filter(is_on).map(|entry| self.dependency(entry)).collect()
    }

    /// The folders of the local crates that a build of it may need.
    pub fn local_dependencies(&self) -> impl Iterator<Item = PathBuf> {
        every_dependency(&self.table).filter_map(|entry| self.dependency(entry).dir)
    }
}
