//! The parts of Cargo's JSON that are read: its metadata, and its reports of what it built.

use std::path::PathBuf;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Metadata {
    pub packages: Vec<Package>,
    pub resolve: Resolve,
}

#[derive(Deserialize)]
pub struct Package {
    pub id: String,
    pub manifest_path: PathBuf,
    pub name: String,
    pub targets: Vec<Target>,
}

#[derive(Deserialize)]
pub struct Target {
    pub kind: Vec<String>,
}

#[derive(Deserialize)]
pub struct Resolve {
    pub root: String,
    pub nodes: Vec<Node>,
}

#[derive(Deserialize)]
pub struct Node {
    pub id: String,
    pub features: Vec<String>,
    pub deps: Vec<Edge>,
}

#[derive(Deserialize)]
pub struct Edge {
    /// As code names it.
    pub name: String,
    pub pkg: String,
}

#[derive(Deserialize)]
pub struct Artifact {
    pub package_id: String,
    pub target: Target,
    pub profile: Profile,
    pub filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
pub struct Profile {
    pub opt_level: String,
}

impl Target {
    pub fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|own| own == kind)
    }
}

impl Artifact {
    /// What only build scripts and macros use is not optimised, and a solution needs none of it.
    pub fn library(&self) -> Option<&PathBuf> {
        let extension = if self.target.is("proc-macro") { std::env::consts::DLL_EXTENSION } else { "rlib" };
        let is_wanted = self.target.is("proc-macro") || self.profile.opt_level != "0";
        self.filenames.iter().find(|file| is_wanted && file.extension().is_some_and(|own| own == extension))
    }
}
