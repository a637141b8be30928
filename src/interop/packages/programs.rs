//! Telling programs from other files, and finding where one of several files starts.

use std::any::Any;
use std::path::{Path, PathBuf};

use super::{DEPTH_CAP, Package, folder};
use crate::files;
use crate::languages::cpp::Dialect;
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

/// Values of [`Source::language`], for what an extension does not tell.
pub const CPP17: &str = "cpp17";
pub const PYTHON2: &str = "python2";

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
    let mut solutions = Vec::new();
    for entry in package.entries.iter().cloned() {
        let is_jury = JURY_PREFIXES.iter().any(|prefix| entry.name.to_lowercase().starts_with(prefix));
        if !entry.is_dir && language_code(&entry.path).is_some() && !is_jury && !taken.contains(&entry.name) {
            folder::resolve(&entry.path, &package.boundary)?;
            solutions.push(Solution { name: entry.name, source: Source::file(entry.path), ..Solution::default() });
        }
    }
    solutions.sort_by(|a, b| text::natural_order(&a.name, &b.name));
    Ok(solutions)
}
