//! Telling programs from other files, and finding where one of several files starts.

use std::path::{Path, PathBuf};

use super::folder::{self, DEPTH_CAP};
use super::package::Package;
use crate::files;
use crate::languages::{self, Support};
use crate::model::{Error, Result, Solution, Source, text};

/// Languages by their Kattis code, which names the folders in `include/`, with their extensions.
const LANGUAGES: [(&str, &[&str]); 23] = [
    ("c", &["c"]),
    ("cpp", &["cc", "cpp", "cxx", "c++", "C"]),
    ("rust", &["rs"]),
    ("python3", &["py", "py3"]),
    ("python2", &["py2"]),
    ("java", &["java"]),
    ("kotlin", &["kt"]),
    ("go", &["go"]),
    ("javascript", &["js"]),
    ("typescript", &["ts"]),
    ("csharp", &["cs"]),
    ("d", &["d"]),
    ("haskell", &["hs"]),
    ("lisp", &["lisp", "cl"]),
    ("lua", &["lua"]),
    ("ocaml", &["ml"]),
    ("pascal", &["pas"]),
    ("php", &["php"]),
    ("prolog", &["pl"]),
    ("ruby", &["rb"]),
    ("scala", &["scala"]),
    ("swift", &["swift"]),
    ("zig", &["zig"]),
];

/// How the names of a setter's own programs begin, in folders that have no manifest to say so.
const JURY_PREFIXES: [&str; 13] =
    ["gen", "check", "chk", "spj", "tpj", "upj", "val", "verif", "interact", "judge", "grader", "mak", "rand"];

/// The Kattis code of a file's language.
pub fn language_code(path: &Path) -> Option<&'static str> {
    LANGUAGES.iter().find(|(_, extensions)| extensions.contains(&folder::extension(path))).map(|&(code, _)| code)
}

/// The built-in language of a file.
pub fn support(path: &Path) -> &'static dyn Support {
    languages::support_for(language_code(path).map_or("", |code| code.trim_end_matches('3')))
}

/// Whether `dir` builds or runs itself.
pub fn is_scripted(dir: &Path) -> bool {
    dir.join("build").is_file() || dir.join("run").is_file()
}

/// The program that is the file or folder `path`. `entry` names its main file or class.
pub fn program(path: &Path, entry: Option<&str>) -> Result<Source> {
    if !path.is_dir() || is_scripted(path) {
        return Ok(Source::file(path));
    }
    if let [only] = folder::list(path)?.as_slice() {
        return program(&only.path, entry);
    }
    let mut companions = files::walk(path, DEPTH_CAP)?;
    let main = main_file(&companions, entry).ok_or_else(|| {
        let wanted = entry.map_or("no source file".to_owned(), |entry| format!("no entry point `{entry}`"));
        Error::usage(format!("this program has {wanted}")).in_file(path).help("add its main file, or a `run` script")
    })?;
    let main = companions.remove(main);
    Ok(Source { path: main, language: None, companions, include_dirs: vec![path.to_owned()] })
}

fn main_file(paths: &[PathBuf], entry: Option<&str>) -> Option<usize> {
    let mut sources = (0..paths.len()).filter(|&index| language_code(&paths[index]).is_some());
    let stem = |index: usize| folder::file_stem(&paths[index]).to_lowercase();
    if let Some(entry) = entry.map(str::to_lowercase) {
        let class = entry.rsplit('.').next().unwrap_or(&entry);
        return sources.find(|&index| {
            folder::file_name(&paths[index]).to_lowercase() == entry
                || [class, class.trim_end_matches("kt")].contains(&stem(index).as_str())
        });
    }
    let starts =
        |index: usize| files::read_text(&paths[index]).is_ok_and(|code| support(&paths[index]).defines_main(&code));
    sources.min_by_key(|&index| (stem(index) != "__main__", stem(index) != "main", !starts(index)))
}

/// The source files that lie in the package's own folder, other than the setter's programs and those `taken`.
pub fn loose_solutions(package: &Package, taken: &[String]) -> Result<Vec<Solution>> {
    let mut solutions = Vec::new();
    for entry in folder::list(&package.dir)? {
        let is_jury = JURY_PREFIXES.iter().any(|prefix| entry.name.to_lowercase().starts_with(prefix));
        if !entry.is_dir && language_code(&entry.path).is_some() && !is_jury && !taken.contains(&entry.name) {
            folder::resolve(&entry.path, &package.boundary)?;
            solutions.push(Solution { name: entry.name, source: Source::file(entry.path), ..Solution::default() });
        }
    }
    solutions.sort_by(|a, b| text::natural_order(&a.name, &b.name));
    Ok(solutions)
}
