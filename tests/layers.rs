//! The architecture's rules, checked on the source text.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

/// Each source file's top module and its text, without its unit tests.
fn sources() -> Vec<(String, String, String)> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = walkdir::WalkDir::new(&src).min_depth(2).into_iter().map(|entry| entry.unwrap().into_path());
    // The Rust driver is text that goes into solutions, not a part of this crate.
    let is_driver = |path: &Path| path.starts_with(src.join("languages/rust/driver"));
    let is_module = |path: &Path| {
        path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs") && !is_driver(path)
    };
    let read = |path: &Path| {
        let below = path.strip_prefix(&src).unwrap();
        let text = std::fs::read_to_string(path).unwrap();
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        (
            below.iter().next().unwrap().display().to_string(),
            below.display().to_string(),
            code.collect::<Vec<_>>().join("\n"),
        )
    };
    paths.filter(|path| is_module(path)).map(|path| read(&path)).collect()
}

/// Each module's layer, from the comments in `lib.rs`.
fn layers() -> BTreeMap<String, u32> {
    let mut layer = 0;
    let mut modules = BTreeMap::new();
    for line in include_str!("../src/lib.rs").lines() {
        if let Some(rest) = line.strip_prefix("// Layer ") {
            layer = rest[..1].parse().unwrap();
        } else if let Some(name) = line.strip_prefix("mod ") {
            modules.insert(name.trim_end_matches(';').to_owned(), layer);
        }
    }
    modules
}

#[test]
fn imports_point_downward_and_make_no_cycle() {
    let layers = layers();
    let import = Regex::new(r"\bcrate::(?:(\w+)|\{([^;]*)\};)").unwrap();
    let mut edges = BTreeSet::new();
    for (module, file, code) in sources() {
        for found in import.captures_iter(&code) {
            let names = found.get(1).or(found.get(2)).unwrap().as_str().split(',').map(str::trim);
            for name in names.filter(|name| layers.contains_key(*name) && *name != module) {
                assert!(layers[name] <= layers[&module], "{file} imports {name}, from a higher layer");
                edges.insert((module.clone(), name.to_owned()));
            }
        }
    }
    assert!(edges.contains(&("judging".to_owned(), "exec".to_owned())));
    // Modules that import nothing are peeled off until none is left.
    while let Some((_, leaf)) = edges.iter().find(|(_, to)| edges.iter().all(|(from, _)| from != to)).cloned() {
        edges.retain(|(_, to)| *to != leaf);
    }
    assert!(edges.is_empty(), "these imports lead into a cycle: {edges:?}");
}

#[test]
fn clap_printing_and_processes_stay_in_their_modules() {
    let rules = [
        (r"\bclap\w*::", &["cli"][..]),
        (r"(?m)^\s*e?print(ln)?!", &["cli", "render"]),
        (r"process::Command|\blibc::", &["exec"]),
    ];
    for (pattern, allowed) in rules {
        let pattern = Regex::new(pattern).unwrap();
        for (module, file, code) in sources() {
            assert!(allowed.contains(&module.as_str()) || !pattern.is_match(&code), "{file} matches {pattern}");
        }
    }
}
