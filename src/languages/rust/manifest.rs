//! What the bundler needs from a crate's `Cargo.toml`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::files;
use crate::languages::bundle::{Crate, strings};
use crate::model::{Error, Result};

pub struct Manifest {
    dir: PathBuf,
    table: Table,
    /// The `[workspace]` table that it inherits from, and that table's folder.
    workspace: Option<(PathBuf, Value)>,
}

fn read_table(dir: &Path) -> Result<Table> {
    let path = dir.join("Cargo.toml");
    let text = files::read_text(&path)?;
    text.parse().map_err(|fault: toml::de::Error| {
        let place = fault.span().map_or(0, |span| span.start);
        Error::usage(fault.message()).in_file(&path).at(&text, place).help("correct the crate's manifest")
    })
}

/// The name by which code knows the package `name`, when its manifest is not at hand.
pub fn code_name(name: &str) -> String {
    if name == "ac-library-rs" { "ac_library".to_owned() } else { name.replace('-', "_") }
}

impl Manifest {
    pub fn read(dir: &Path) -> Result<Manifest> {
        let workspace =
            dir.ancestors().find_map(|dir| Some((dir.to_owned(), read_table(dir).ok()?.remove("workspace")?)));
        Ok(Manifest { dir: dir.to_owned(), table: read_table(dir)?, workspace })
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

    /// The name by which code knows the crate when it is declared as `declared`.
    pub fn code_name(&self, declared: &str) -> String {
        match self.get("lib", "name").and_then(Value::as_str) {
            Some(own) if self.package_name() == Some(declared) => own,
            _ => declared,
        }
        .replace('-', "_")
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
        match self.get("lib", "proc-macro").or(self.get("lib", "proc_macro")).and_then(Value::as_bool) {
            Some(true) => Some("it is a procedural macro, which only a compiler can run"),
            _ => has_script.then_some("it has a build script"),
        }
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

    /// Its dependencies with the features `enabled`. Only one that is given by path has a folder.
    pub fn dependencies(&self, enabled: &BTreeSet<String>) -> Vec<Crate> {
        let is_on = |(name, entry): &(&String, &Value)| {
            let turns_on =
                |feature: &String| feature.trim_start_matches("dep:").split('/').next() == Some(name.as_str());
            entry.get("optional").and_then(Value::as_bool) != Some(true) || enabled.iter().any(turns_on)
        };
        let dependency = |(name, own): (&String, &Value)| {
            let shared = own.get("workspace").and(self.inherited("dependencies", name));
            let (base, entry) =
                shared.zip(self.workspace.as_ref()).map_or((&self.dir, own), |(entry, (dir, _))| (dir, entry));
            let mut known = Crate::declared(name, entry, base);
            known.features.get_or_insert_default().extend(strings(own.get("features")));
            known
        };
        self.table
            .get("dependencies")
            .and_then(Value::as_table)
            .into_iter()
            .flatten()
            .filter(is_on)
            .map(dependency)
            .collect()
    }
}
