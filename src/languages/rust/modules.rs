//! The files that Rust code names with `mod` and the `include` macros.
//!
//! It goes by tokens, so that it also reads the inside of a macro call, and code that does not parse.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{MAX_NESTING, SYNTAX};
use crate::languages::dependencies::{Reference, Scan, folder_of};
use crate::languages::source::Tokens;

/// Each reference, by the byte offset of its `mod` or its macro's name.
pub fn scan(scan: &Scan) -> BTreeMap<usize, Reference> {
    let mut found = BTreeMap::new();
    if !["mod", "include"].iter().any(|word| scan.code.contains(word)) {
        return found;
    }
    let bare = SYNTAX.code_only(scan.code);
    let tokens = Tokens::new(&bare);
    let beside = folder_of(scan.file);
    // For each `mod name { ... }` that the scan is inside: the token after it, and its folder.
    let mut open: Vec<(usize, PathBuf)> = Vec::new();
    let mut stated_path = None;
    for index in tokens.all() {
        while open.pop_if(|(end, _)| *end <= index).is_some() {}
        match [tokens.text(index), tokens.text(index + 1)] {
            ["path", "="] if tokens.before(index) == "[" => stated_path = string_at(scan.code, &tokens, index + 2),
            ["include" | "include_str" | "include_bytes", "!"] => {
                if let Some(name) = string_at(scan.code, &tokens, index + 3) {
                    found.insert(tokens.offset(index), Reference::to([beside.join(name)]));
                }
            }
            ["mod", _] => {
                let name_index = if tokens.text(index + 2) == "#" { index + 3 } else { index + 1 };
                let (name, stated) = (tokens.text(name_index), stated_path.take());
                let inline_dir = open.last().map(|(_, dir)| dir.as_path());
                let dir = inline_dir.or(scan.module_dir).unwrap_or(beside);
                let stated = stated.map(|path| inline_dir.unwrap_or(beside).join(path));
                match tokens.text(name_index + 1) {
                    "{" if open.len() < MAX_NESTING => {
                        open.push((tokens.after(name_index + 1), stated.unwrap_or_else(|| dir.join(name))));
                    }
                    ";" => {
                        let file = stated.map_or_else(|| module_file(dir, name), |path| Reference::to([path]));
                        found.insert(tokens.offset(index), file);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    found
}

fn module_file(dir: &Path, name: &str) -> Reference {
    let own_dir = dir.join(name);
    Reference { candidates: vec![dir.join(format!("{name}.rs")), own_dir.join("mod.rs")], module_dir: Some(own_dir) }
}

/// The value of the string literal that starts at token `start`.
fn string_at(code: &str, tokens: &Tokens, start: usize) -> Option<String> {
    let end = (start..tokens.all().end).find(|&index| !matches!(tokens.text(index), "r" | "#" | "\""))?;
    let literal: syn::LitStr = syn::parse_str(&code[tokens.bytes(start..end)]).ok()?;
    Some(literal.value())
}
