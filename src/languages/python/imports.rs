//! The modules that Python code imports, and where their files lie.

use std::path::Path;

use regex::regex;

use super::SYNTAX;
use crate::languages::dependencies::{Reference, Scan, folder_of};
use crate::languages::source::is_in_name;

pub const PACKAGE_FILE: &str = "__init__.py";

pub struct Import {
    /// The number of leading dots.
    pub level: usize,
    pub name: Vec<String>,
}

fn parse(dotted: &str) -> Option<Import> {
    let name: Vec<String> = dotted.split('.').filter(|part| !part.is_empty()).map(str::to_owned).collect();
    let level = dotted.len() - dotted.trim_start_matches('.').len();
    name.iter().all(|part| part.chars().all(is_in_name)).then_some(Import { level, name })
}

/// What `code`, the text of `file`, may import. In `from a import b`, `b` may be a module too.
pub fn imports(code: &str, file: &Path) -> Vec<Import> {
    let bare = SYNTAX.code_only(code).replace("\\\r\n", " ").replace("\\\n", " ");
    let mut dotted = Vec::new();
    let statement = regex!(r"(?m)(?:^|[;:])[ \t]*(?:from([^\n;:]*?)(?-u:\b))?import(?-u:\b)[ \t]*(\([^)]*|[^\n;]*)");
    for found in statement.captures_iter(&bare) {
        let listed = found[2].trim_start_matches('(').split(',').filter_map(|item| item.split_whitespace().next());
        if let Some(package) = found.get(1) {
            let package: String = package.as_str().split_whitespace().collect();
            dotted.extend(listed.map(|item| format!("{}.{item}", package.strip_suffix('.').unwrap_or(&package))));
            dotted.push(package);
        } else {
            dotted.extend(listed.map(str::to_owned));
        }
    }
    // `from package import *` imports the modules that the package's `__all__` lists.
    if file.ends_with(PACKAGE_FILE)
        && let Some(listed) = regex!(r"(?m)^__all__[^=\n]*=\s*[\[(]([^\])]*)").captures(code)
    {
        dotted.extend(listed[1].split(|c| !is_in_name(c)).map(|item| format!(".{item}")));
    }
    dotted.iter().filter_map(|name| parse(name)).collect()
}

/// The module with this dotted name, below one of `roots`.
pub fn module(name: &[String], roots: &[&Path]) -> Reference {
    let dirs = roots.iter().map(|root| root.join(name.join("/")));
    Reference::to(dirs.flat_map(|dir| [dir.join(PACKAGE_FILE), dir.with_extension("py")]))
}

/// Where absolute imports start.
pub fn roots<'a>(main_dir: &'a Path, include_dirs: &'a [impl AsRef<Path>]) -> Vec<&'a Path> {
    [main_dir].into_iter().chain(include_dirs.iter().map(AsRef::as_ref)).collect()
}

pub fn references(scan: &Scan) -> Vec<Reference> {
    let mut found = Vec::new();
    for Import { level, name } in imports(scan.code, scan.file) {
        let roots = match level {
            0 => roots(scan.main_dir, scan.include_dirs),
            _ => folder_of(scan.file).ancestors().nth(level - 1).into_iter().collect(),
        };
        // Each package on the way is imported too.
        found.extend((1..=name.len()).map(|length| module(&name[..length], &roots)));
    }
    found
}
