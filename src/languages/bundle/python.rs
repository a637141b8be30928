//! Python: local modules travel as strings, and a small importer runs them as the modules that they were.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regex::regex;

use super::{Bundle, Options, folder_of, real_path, within_cap};
use crate::files;
use crate::languages::source;
use crate::model::Result;

const IMPORTER: &str = include_str!("importer.py");

pub fn bundle(file: &Path, code: &str, options: &Options) -> Result<Bundle> {
    let shared = options.include_dirs.iter().map(PathBuf::as_path);
    let roots: Vec<&Path> = std::iter::once(folder_of(file)).chain(shared).collect();
    let main = real_path(file)?;
    let mut bundle = Bundle::default();
    let mut sources = BTreeMap::new();
    let mut wanted = imports(code, &[]);
    while let Some(name) = wanted.pop() {
        let is_provided = name.first().is_some_and(|top| options.provided.contains(top));
        let Some((key, path)) = find(&name, &roots).filter(|(key, _)| !is_provided && !sources.contains_key(key))
        else {
            continue;
        };
        let real = real_path(&path)?;
        if real == main {
            continue;
        }
        let text = files::read_text(&path)?;
        let package = if key.ends_with("/__init__.py") { &name[..] } else { &name[..name.len() - 1] };
        wanted.extend(imports(&text, package));
        // A folder without `__init__.py` is a package all the same.
        for parent in (1..name.len()).map(|length| &name[..length]) {
            match find(parent, &roots) {
                Some(_) => wanted.push(parent.to_vec()),
                None => drop(sources.insert(format!("{}/__init__.py", parent.join("/")), String::new())),
            }
        }
        sources.insert(key, text);
        within_cap(sources.values().map(String::len).sum(), file)?;
        bundle.inlined.push(real);
    }
    if regex!(r"sys\.path\.(?:append|insert)|import_module\(|__import__\(").is_match(&source::code_only("python", code))
    {
        let note = "a module that is found at run time is not bundled; list its folder under `include` in judge.toml";
        bundle.notes.push(note.to_owned());
    }
    let entry = |(key, text): (&String, &String)| {
        format!(
            "\"{key}\": '''\\\n{}''',\n",
            format!("{}\n", text.trim_end_matches('\n')).replace('\\', r"\\").replace("'''", r"\'\'\'")
        )
    };
    let entries: String = sources.iter().map(entry).collect();
    let (head, body) = code.split_at(preamble_length(code));
    let head = regex!(r"(?m)^(#.*coding[:=] ?)[-A-Za-z0-9_.]+").replace(head, "${1}utf-8");
    bundle.code = format!("{head}{IMPORTER}\n\n_import_from_bundle({{\n{entries}}})\n\n{body}");
    Ok(bundle)
}

/// The file of the module with this dotted name, and its key in the bundle.
fn find(name: &[String], roots: &[&Path]) -> Option<(String, PathBuf)> {
    let stem = Some(name.join("/")).filter(|stem| !stem.is_empty())?;
    let keys = [format!("{stem}/__init__.py"), format!("{stem}.py")];
    let candidates = roots.iter().flat_map(|root| keys.iter().map(move |key| (key.clone(), root.join(key))));
    candidates.into_iter().find(|(_, path)| path.is_file())
}

/// The dotted names that `code`, a module of `package`, may import. In `from a import b`, `b` may be a module too.
fn imports(code: &str, package: &[String]) -> Vec<Vec<String>> {
    let bare = source::code_only("python", code).replace("\\\n", " ");
    let statement =
        regex!(r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]*(\.*)[ \t]*([^\s]*)[ \t]+)?import\b[ \t]*(\([^)]*\)|[^\n;]*)");
    let parts = |dotted: &str| dotted.split('.').filter(|part| !part.is_empty()).map(str::to_owned).collect::<Vec<_>>();
    let mut names = Vec::new();
    for found in statement.captures_iter(&bare) {
        let mut base = match found.get(1).map_or(0, |dots| dots.len()) {
            0 => Vec::new(),
            dots => package[..(package.len() + 1).saturating_sub(dots)].to_vec(),
        };
        base.extend(parts(found.get(2).map_or("", |module| module.as_str())));
        let mut listed: Vec<&str> =
            found[3].trim_matches(['(', ')']).split(',').filter_map(|item| item.split_whitespace().next()).collect();
        listed.retain(|item| *item != "*");
        names.extend(listed.iter().map(|item| [base.clone(), parts(item)].concat()));
        names.push(base);
    }
    // `from package import *` imports the modules that `__all__` lists.
    if let Some(listed) = regex!(r"(?m)^__all__[^=\n]*=\s*[\[(]([^\])]*)").captures(code) {
        let items = listed[1].split(|c: char| !c.is_alphanumeric() && c != '_').filter(|item| !item.is_empty());
        names.extend(items.filter(|_| !package.is_empty()).map(|item| [package, &[item.to_owned()]].concat()));
    }
    names.retain(|name| name.iter().all(|part| part.chars().all(|c| c.is_alphanumeric() || c == '_')));
    names
}

/// The length of what has to come first: the opening comments, the docstring and imports from `__future__`.
fn preamble_length(code: &str) -> usize {
    let preamble =
        regex!(r#"^(?:[ \t]*\n|[rRuU]?["']+\s*["']+[ \t]*\n|from __future__ import[ \t]*(?:\([^)]*\))?[^\n]*\n)*"#);
    preamble.find(&source::code_only("python", code)).map_or(0, |found| found.end())
}
