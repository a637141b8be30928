//! The architecture's rules, checked on the source's tokens.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

type Segments = Vec<String>;

/// Adds every path in `tokens` to `found`, with groups such as `a::{b::C, d}` spelled out, in macros and attributes
/// too, and every start of such a path. One through `super` or `self` is made to start at `crate`; `module` is where the tokens stand.
fn collect_paths(tokens: TokenStream, prefix: &[String], module: &[String], found: &mut Vec<Segments>) {
    let mut path = prefix.to_vec();
    // Two colons continue a path. So does the start of a group's item, which continues the prefix.
    let mut colons = 2;
    let mut words: Vec<String> = Vec::new();
    for token in tokens {
        let continues = std::mem::take(&mut colons);
        match token {
            TokenTree::Punct(punct) => match punct.as_char() {
                ':' => colons = continues % 2 + 1,
                ',' => (path, colons) = (prefix.to_vec(), 2),
                mark @ ('*' | '!') => found.push(from_crate(&[&path[..], &[mark.to_string()]].concat(), module)),
                _ => words.clear(),
            },
            TokenTree::Ident(name) => {
                if continues != 2 {
                    path.clear();
                }
                path.push(name.to_string().trim_start_matches("r#").to_owned());
                if name == "as" && words.last().is_some_and(|word| ["crate", "super", "self"].contains(&&**word)) {
                    found.extend(found.last().map(|last| [&last[..], &["as".to_owned()]].concat()));
                } else {
                    found.push(from_crate(&path, module));
                }
                words.push(name.to_string());
            }
            TokenTree::Group(group) if continues == 2 && group.delimiter() == Delimiter::Brace => {
                collect_paths(group.stream(), &path, module, found);
            }
            TokenTree::Group(group) => {
                let inner = match &words[..] {
                    [.., keyword, name] if keyword == "mod" => [module, std::slice::from_ref(name)].concat(),
                    _ => module.to_vec(),
                };
                collect_paths(group.stream(), &[], &inner, found);
                words.clear();
            }
            TokenTree::Literal(_) => {}
        }
    }
}

fn from_crate(path: &[String], module: &[String]) -> Segments {
    let is_relative = path.len() > 1 && path[0] == "self" || path.first().is_some_and(|first| first == "super");
    if !is_relative {
        return path.to_vec();
    }
    let mut absolute = [&["crate".to_owned()], module].concat();
    for segment in path {
        match segment.as_str() {
            "self" => {}
            "super" => absolute.truncate(absolute.len().max(2) - 1),
            _ => absolute.push(segment.clone()),
        }
    }
    absolute
}

fn paths_in(code: &str, module: &[String]) -> Vec<Segments> {
    let mut found = Vec::new();
    collect_paths(code.parse().unwrap(), &[], module, &mut found);
    found
}

struct Module {
    folder: String,
    file: PathBuf,
    /// It is compiled only for unit tests.
    is_test: bool,
    paths: Vec<Segments>,
}

/// The crate's modules, by following `mod` items. Rust files that are only text for solutions are not among them.
fn modules() -> Vec<Module> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut pending: Vec<Segments> = layers().into_keys().map(|folder| vec![folder]).collect();
    let mut modules = Vec::new();
    while let Some(module) = pending.pop() {
        let dir = src.join(module.join("/"));
        let file = [dir.with_extension("rs"), dir.join("mod.rs")].into_iter().find(|file| file.exists()).unwrap();
        let code = fs::read_to_string(&file).unwrap();
        for item in syn::parse_file(&code).unwrap().items {
            if let syn::Item::Mod(syn::ItemMod { ident, content: None, .. }) = item {
                pending.push([&module[..], &[ident.to_string()]].concat());
            }
        }
        let is_test = module.last().is_some_and(|name| name == "tests");
        modules.push(Module { folder: module[0].clone(), file, is_test, paths: paths_in(&code, &module) });
    }
    modules
}

/// Each folder's layer, from the comments in `lib.rs`.
fn layers() -> BTreeMap<String, u32> {
    let mut layer = 0;
    let mut folders = BTreeMap::new();
    for line in include_str!("../src/lib.rs").lines() {
        if let Some((number, _)) = line.strip_prefix("// Layer ").and_then(|rest| rest.split_once(':')) {
            layer = number.parse().unwrap();
        } else if let Some(name) = line.strip_prefix("mod ") {
            folders.insert(name.trim_end_matches(';').to_owned(), layer);
        }
    }
    folders
}

/// The paths by which code in `folder` reaches anything but itself and the layers below it.
fn upward(folder: &str, paths: &[Segments]) -> Vec<String> {
    let layers = layers();
    // The root itself, under an alias or a glob, is in no layer, and would lead anywhere.
    let is_allowed = |to: &String| to == folder || layers.get(to).is_some_and(|&layer| layer < layers[folder]);
    let from_root = paths.iter().filter(|path| path.len() == 2 && path[0] == "crate");
    from_root.filter(|path| !is_allowed(&path[1])).map(|path| path.join("::")).collect()
}

#[test]
fn every_folder_has_a_layer() {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name != "lib.rs" && name != "main.rs" && !name.starts_with('.'));
    names.sort();
    assert_eq!(names, Vec::from_iter(layers().into_keys()));
}

#[test]
fn a_folder_imports_only_from_lower_layers() {
    let modules = modules();
    assert!(modules.iter().any(|module| module.folder == "judging" && !upward("model", &module.paths).is_empty()));
    for Module { folder, file, paths, .. } in modules {
        assert_eq!(upward(&folder, &paths), [""; 0], "in {}", file.display());
    }
}

#[test]
fn no_spelling_of_an_import_gets_past_the_check() {
    let module = ["judging".to_owned(), "run".to_owned()];
    for (code, caught) in [
        ("use crate::{model::Case, cli::Args};", "crate::cli"),
        ("use crate::{model::{Case, text}, {render::{self as r}}};", "crate::render"),
        ("use {std::fs, crate::interop::id};", "crate::interop"),
        ("use super::super::cli;", "crate::cli"),
        ("mod inner { use super::super::super::{exec, render}; }", "crate::render"),
        ("fn f(x: crate::cli::Args) {}", "crate::cli"),
        ("fn f() { assert!(crate :: render::say()) }", "crate::render"),
        ("use crate as root;", "crate::as"),
        ("use super::super::{self as root};", "crate::as"),
        ("use crate::*;", "crate::*"),
    ] {
        assert_eq!(upward("judging", &paths_in(code, &module)), [caught], "{code}");
    }
    let allowed = "use crate::{exec, model::Case}; use super::build; pub(crate) const TEXT: &str = \"crate::cli\";";
    assert_eq!(upward("judging", &paths_in(allowed, &module)), [""; 0]);
}

#[test]
fn the_process_and_the_terminal_are_used_only_where_they_belong() {
    let rules: [(&[&str], &[&str]); 6] = [
        (&["clap", "clap_complete", "clap_mangen", "ctrlc", "env::current_dir", "env::set_current_dir"], &["cli"]),
        (&["io::stdin", "process::exit"], &["cli"]),
        // A launcher knows itself by its arguments.
        (&["env::args", "env::args_os"], &["cli", "exec"]),
        (&["print::!", "println::!", "eprint::!", "eprintln::!", "io::stdout", "io::stderr"], &["render"]),
        (&["process::Command", "libc", "rustix", "windows_sys"], &["exec"]),
        (&["chardetng"], &["files"]),
    ];
    for Module { folder, file, paths, .. } in modules().into_iter().filter(|module| !module.is_test) {
        for (names, _) in rules.iter().filter(|(_, allowed)| !allowed.contains(&folder.as_str())) {
            for path in paths.iter().map(|path| format!("::{}::", path.join("::"))) {
                assert!(
                    !names.iter().any(|name| path.contains(&format!("::{name}::"))),
                    "{path} in {}",
                    file.display()
                );
            }
        }
    }
}
