//! `problems/Cargo.toml`, which lets rust-analyzer, rustfmt and clippy see the Rust files of the problems.
//!
//! They are examples rather than binaries, so that `cargo run` and `cargo install` at the root stay unambiguous.

use std::collections::HashSet;
use std::path::Path;

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use super::Written;
use crate::files;
use crate::languages::Support;
use crate::languages::rust::{self, Rust};
use crate::model::{Error, IoContext, Result};
use crate::workspace::config::Config;
use crate::workspace::problem::Workspace;

const MARK: &str =
    "# `judge init` and `judge new` keep the examples below current. `judge` itself compiles each file alone.";
const ROOT_MANIFEST: &str = "[workspace]\nmembers = [\"problems\"]\nresolver = \"2\"\n";
const WRAPPERS: &str = ".wrappers";

/// A name that Cargo accepts for a target, made of `path` and not among `taken`.
fn target_name(path: &str, taken: &mut HashSet<String>) -> String {
    let words = path.trim_end_matches(".rs").replace("/solutions/", "/");
    let words: Vec<&str> = words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let base = words.join("-").to_lowercase();
    let base = if base.starts_with(|c: char| c.is_ascii_alphabetic()) { base } else { format!("p-{base}") };
    let numbered = (2..).map(|number| format!("{base}-{number}"));
    [base.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or(base)
}

/// Lists every Rust program in the manifest. A manifest that the user wrote is left alone.
pub fn sync_cargo_manifest(workspace: &Workspace, config: &Config, written: &mut Written) -> Result<()> {
    let dir = workspace.problems_dir();
    let path = dir.join("Cargo.toml");
    let old = if path.exists() { Some(files::read_text(&path)?) } else { None };
    if old.as_ref().is_some_and(|text| !text.contains(MARK)) {
        return Ok(());
    }
    let examples = examples(&dir)?;
    if examples.is_empty() && old.is_none() {
        return Ok(());
    }
    let package = format!("name = \"problems\"\nversion = \"0.0.0\"\nedition = \"{}\"", config.rust_edition);
    let fresh = format!("{MARK}\n[package]\n{package}\npublish = false\n");
    let parsed = old.as_ref().unwrap_or(&fresh).parse::<DocumentMut>();
    let help = "correct it, or delete it and run `judge init`";
    let mut manifest = parsed.map_err(|cause| Error::usage(cause.to_string()).in_file(&path).help(help))?;
    for (name, mut dependency) in config.crates.clone() {
        if let Some(toml::Value::String(place)) = dependency.get_mut("path")
            && let Ok(below) = Path::new(place).strip_prefix(&workspace.root)
        {
            *place = format!("../{}", files::relative_name(below, Path::new("")));
        }
        let table = manifest.entry("dependencies").or_insert(toml_edit::table()).as_table_mut();
        if let (Some(table), Ok(item)) = (table, dependency.to_string().parse()) {
            table[&name] = Item::Value(item);
        }
    }
    manifest["example"] = Item::ArrayOfTables(examples);
    let text = manifest.to_string();
    if let Some(old) = old {
        return if old == text { Ok(()) } else { files::write_atomic(&path, text.as_bytes()) };
    }
    written.create(path, &text)?;
    written.create(workspace.root.join("Cargo.toml"), ROOT_MANIFEST)?;
    written.create(workspace.root.join(".gitignore"), "/target\n")
}

/// A target for each program, and for each function-style file through a wrapper.
fn examples(dir: &Path) -> Result<ArrayOfTables> {
    let (mut examples, mut taken, mut wrappers) = (ArrayOfTables::new(), HashSet::new(), Vec::new());
    let paths = files::walk_except(dir, 12, Some(&dir.join("target")))?;
    for file in paths.iter().filter(|file| file.extension().is_some_and(|extension| extension == rust::EXTENSION)) {
        let Ok(code) = files::read_text(file) else { continue };
        let mut path = files::relative_name(file, dir);
        let wrapper = rust::cargo_wrapper(&code, &format!("../{path}"));
        if wrapper.is_none() && !<dyn Support>::defines_main(&Rust, &code) {
            continue;
        }
        let name = target_name(&path, &mut taken);
        if let Some(wrapper) = wrapper {
            path = format!("{WRAPPERS}/{name}.rs");
            if !files::read_text(&dir.join(&path)).is_ok_and(|old| old == wrapper) {
                files::write_atomic(&dir.join(&path), wrapper.as_bytes())?;
            }
            wrappers.push(dir.join(&path));
        }
        examples.push(Table::from_iter([("name", value(name)), ("path", value(path))]));
    }
    let present = files::walk(&dir.join(WRAPPERS), 1).unwrap_or_default();
    for stale in present.iter().filter(|path| !wrappers.contains(path)) {
        std::fs::remove_file(stale).writing(stale)?;
    }
    Ok(examples)
}
