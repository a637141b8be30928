//! A package's programs: telling them from other files, finding where they start, and making them stand alone.

use std::any::Any;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use regex::regex;

use super::{DEPTH_CAP, Package, Tree, folder};
use crate::files;
use crate::languages::cpp::Dialect;
use crate::languages::dependencies::Scan;
use crate::languages::{self, Script, ScriptWords, Support, bundle};
use crate::model::{Error, Result, Solution, Source, text};

/// Values of [`Source::language`], for what an extension does not tell.
pub const CPP17: &str = "cpp17";
pub const PYTHON2: &str = "python2";

/// The Kattis code of a file's language, which names the folders in `include/`.
pub fn language_code(path: &Path) -> Option<&str> {
    Some(match folder::extension(path) {
        same @ ("c" | "d" | "go" | "java" | "lisp" | "lua" | "php" | "scala" | "swift" | "zig") => same,
        "cc" | "cpp" | "cxx" | "c++" | "C" => "cpp",
        "rs" => "rust",
        "py" | "py3" => "python3",
        "py2" => PYTHON2,
        "kt" => "kotlin",
        "js" => "javascript",
        "ts" => "typescript",
        "cs" => "csharp",
        "hs" => "haskell",
        "cl" => "lisp",
        "ml" => "ocaml",
        "pas" => "pascal",
        "pl" => "prolog",
        "rb" => "ruby",
        _ => return None,
    })
}

pub fn support(path: &Path) -> &'static dyn Support {
    languages::support_for(language_code(path).map_or("", |code| code.trim_end_matches('3')))
}

pub fn is_cpp(path: &Path) -> bool {
    matches!((support(path) as &dyn Any).downcast_ref(), Some(Dialect::Cpp))
}

/// The program that is the file or folder `path`. `entry` names its main file or class.
pub fn program(path: &Path, entry: Option<&str>) -> Result<Source> {
    if !path.is_dir() || path.join("build").is_file() || path.join("run").is_file() {
        return Ok(Source::file(path));
    }
    if let [only] = folder::list(path)?.as_slice() {
        return program(&only.path, entry);
    }
    let mut companions = files::walk(path, DEPTH_CAP)?;
    let Some(main) = main_file(&companions, entry).cloned() else {
        let wanted = entry.map_or("no source file".to_owned(), |entry| format!("no entry point `{entry}`"));
        let help = "add its main file, or a `run` script";
        return Err(Error::usage(format!("this program has {wanted}")).in_file(path).help(help));
    };
    companions.retain(|other| *other != main);
    Ok(Source { path: main, language: None, companions, include_dirs: vec![path.to_owned()] })
}

fn main_file<'a>(paths: &'a [PathBuf], entry: Option<&str>) -> Option<&'a PathBuf> {
    let mut sources = paths.iter().filter(|path| language_code(path).is_some());
    let stem = |path: &Path| folder::file_stem(path).to_lowercase();
    if let Some(entry) = entry.map(str::to_lowercase) {
        let class = entry.rsplit('.').next().unwrap_or(&entry);
        let stems = [class, class.trim_end_matches("kt")];
        return sources.find(|path| folder::file_name(path).to_lowercase() == entry || stems.contains(&&*stem(path)));
    }
    let starts = |path: &Path| files::read_text(path).is_ok_and(|code| support(path).defines_main(&code));
    sources.min_by_key(|path| (stem(path) != "__main__", stem(path) != "main", !starts(path)))
}

/// The source files that lie in the package's own folder, other than the setter's programs and those `taken`.
pub fn loose_solutions(package: &Package, taken: &[String]) -> Result<Vec<Solution>> {
    let jury_name = regex!("^(?:gen|check|chk|spj|tpj|upj|val|verif|interact|judge|grader|mak|rand)");
    let mut solutions = Vec::new();
    for entry in package.entries.iter().cloned() {
        let is_jury = jury_name.is_match(&entry.name.to_lowercase());
        if !entry.is_dir && language_code(&entry.path).is_some() && !is_jury && !taken.contains(&entry.name) {
            folder::resolve(&entry.path, &package.boundary)?;
            solutions.push(Solution { name: entry.name, source: Source::file(entry.path), ..Solution::default() });
        }
    }
    solutions.sort_by(|a, b| text::natural_order(&a.name, &b.name));
    Ok(solutions)
}

/// A program in a form that needs nothing from where it lay.
pub struct Standalone {
    pub files: Tree,
    /// Empty when the files have `build` or `run` scripts.
    pub main: String,
    pub edition: Option<String>,
}

impl Standalone {
    /// Local headers and modules go into the main file, found with the help of `library`.
    pub fn of(source: &Source, library: &bundle::Options) -> Result<Standalone> {
        let read = |path: &Path, name| files::read_bytes(path).map(|content| (name, content));
        if source.path.is_dir() {
            let paths = files::walk(&source.path, DEPTH_CAP)?;
            let files = paths.iter().map(|path| read(path, files::relative_name(path, &source.path)));
            return Ok(Standalone { files: files.collect::<Result<_>>()?, main: String::new(), edition: None });
        }
        let (language, support) = (language_code(&source.path), support(&source.path));
        let mut options = library.clone();
        let beside = source.companions.iter().filter_map(|path| path.parent().map(Path::to_owned));
        options.include_dirs.splice(..0, source.include_dirs.iter().cloned().chain(beside));
        let bundle::Bundle { mut code, inlined, .. } = support.bundle(&source.path, &options)?;
        let mut files = Tree::new();
        for path in &source.companions {
            let is_inlined = |other: &PathBuf| folder::real_path(other).ok() == folder::real_path(path).ok();
            let is_unit = language_code(path) == language;
            match support.facts().bundler {
                _ if inlined.iter().any(is_inlined) => {}
                Some(it) if it.joins_units && is_unit => code += &format!("\n{}", support.bundle(path, &options)?.code),
                // The bundle holds every header and module that the program uses.
                Some(_) if is_unit || folder::extension(path).starts_with('h') => {}
                _ => files.extend([read(path, folder::file_name(path))?]),
            }
        }
        let main = folder::file_name(&source.path);
        files.insert(main.clone(), files::unix_lines(&code).into());
        Ok(Standalone { files, main, edition: library.edition.clone() })
    }

    pub fn single_file(&self) -> Option<&[u8]> {
        if self.files.len() == 1 { self.files.get(&self.main).map(Vec::as_slice) } else { None }
    }

    /// A folder that builds it, so that it can answer to another convention: its `run` script is `body`, in which the
    /// shell function `program` starts it.
    pub fn wrapped(self, body: &str) -> Result<Tree> {
        let Script { build, start } = self.script()?;
        let mut tree = Tree::from_iter(self.files.into_iter().map(|(name, code)| (format!("source/{name}"), code)));
        tree.insert("build".into(), format!("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")/source\"\n{build}\n").into());
        let here = r#"here=$(cd "$(dirname "$0")" && pwd)"#;
        tree.insert("run".into(), format!("#!/bin/sh\n{here}\nprogram() {{ {start} \"$@\"; }}\n\n{body}").into());
        Ok(tree)
    }

    fn script(&self) -> Result<Script> {
        let Standalone { files, main, edition } = self;
        if main.is_empty() {
            let build = "[ ! -f build ] || { chmod +x build && ./build; }\nchmod +x run".to_owned();
            return Ok(Script { build, start: "\"$here/source/run\"".to_owned() });
        }
        let (support, language) = (support(Path::new(main)), language_code(Path::new(main)));
        // A file that another includes must not be compiled a second time.
        let mut included = HashSet::new();
        for (name, content) in files {
            let references = support.references(&Scan::of(&String::from_utf8_lossy(content), Path::new(name)));
            included.extend(references.iter().flat_map(|it| &it.candidates).map(|path| folder::file_name(path)));
        }
        let is_unit = |file| language_code(file) == language && !included.contains(&folder::file_name(file));
        let sources = files.keys().filter(|name| *name == main || is_unit(Path::new(*name)));
        let words = ScriptWords {
            sources: sources.map(|name| quoted(&format!("./{name}"))).join(" "),
            main: quoted(main),
            main_stem: quoted(&folder::file_stem(Path::new(main))),
            edition: quoted(edition.as_deref().unwrap_or("2021")),
        };
        (support.facts().script)(&words).ok_or_else(|| {
            Error::usage(format!("no build script can be written for `{}`", text::clip(main, 80)))
                .help("write it in C, C++, Rust, Python, Go, Java, Kotlin or JavaScript")
        })
    }
}

/// `word` as one argument in a script, whatever system writes it.
pub fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}
