//! The source files that a folder stands for, and those in it that are no solutions.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use regex::regex;
use walkdir::{DirEntry, WalkDir};

use crate::files;
use crate::interop::packages;
use crate::interop::verification::TestFile;
use crate::judging::{Request, build};
use crate::model::{IoContext, Problem, Result, Solution, Source, text};

const BUILD_FOLDERS: [&str; 4] = ["build", "target", "node_modules", "CMakeFiles"];
/// Files by which Cargo, CMake and Python mark a folder as theirs.
const BUILD_MARKS: [&str; 3] = ["CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg"];

pub enum Entry {
    Source,
    /// A folder that is not entered, and why.
    Closed(&'static str),
}

/// What lies in and below `dir`, in natural order and without hidden files. The folder of the `cases` is not entered.
pub fn below(request: &Request, dir: &Path, cases: Option<&Path>) -> Vec<(PathBuf, Result<Entry>)> {
    let is_visible = |path: &Path| path == dir || !files::is_litter(&name_of(path));
    let walker = WalkDir::new(dir).min_depth(1).follow_links(true).into_iter();
    let mut walker = walker.filter_entry(|entry: &DirEntry| is_visible(entry.path()));
    let mut found = Vec::new();
    while let Some(entry) = walker.next() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                if let Some(why) = why_closed(entry.path(), cases) {
                    walker.skip_current_dir();
                    found.push((entry.into_path(), Ok(Entry::Closed(why))));
                }
            }
            Ok(entry) if entry.file_type().is_file() && is_source(request, entry.path()) => {
                found.push((entry.into_path(), Ok(Entry::Source)));
            }
            Ok(_) => {}
            // A link back to a folder above leads to nothing new.
            Err(failure) if failure.loop_ancestor().is_some() => {}
            Err(failure) => {
                let path = failure.path().unwrap_or(dir).to_owned();
                if is_visible(&path) && (path.is_dir() || is_source(request, &path)) {
                    let error = Err(io::Error::from(failure)).reading(&path);
                    found.push((path, error));
                }
            }
        }
    }
    found.sort_by(|(a, _), (b, _)| text::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    found
}

fn name_of(path: &Path) -> String {
    files::name_text(path.file_name().unwrap_or_default())
}

fn why_closed(dir: &Path, cases: Option<&Path>) -> Option<&'static str> {
    if cases == Some(dir) {
        Some("holds the cases")
    } else if BUILD_FOLDERS.contains(&&*name_of(dir)) || BUILD_MARKS.iter().any(|mark| dir.join(mark).exists()) {
        Some("build output")
    } else {
        None
    }
}

/// A program in a language that is not set up counts too, so that it is reported.
fn is_source(request: &Request, path: &Path) -> bool {
    request.config().languages.recognise(path).is_some()
        || packages::language_code(path).is_some()
        || (is_named_as_test(path) && matches!(TestFile::read(path), Ok(Some(_))))
}

/// As in `lca.test.cpp`.
pub fn is_named_as_test(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.as_encoded_bytes().ends_with(b".test"))
}

/// Why the `file` that was found in `dir` is no solution, by its name or its code.
pub fn why_no_solution(file: &Path, dir: &Path) -> Option<&'static str> {
    // Only whole names count: `valid_parentheses.py` and `generate-matrix.cpp` are solutions.
    let jury = regex!(
        r"(?x)^(?:
            (?:(?:in|out)put_|data_?)?(?:gen|generator|maker|checker|validator|verifier|interactor|grader)s?
            | check | chk | [stu]pj | val | interactive_lib | make_?data | gen[-_](?:rand|random|max|small|big|large)
        )[-_]?[0-9]*$"
    );
    let below = files::relative_name(&file.with_extension(""), dir).to_lowercase();
    let uses_testlib = |code: String| regex!(r#"(?m)^\s*#\s*include\s*["<][^\n]*testlib\.h"#).is_match(&code);
    if below.split('/').any(|part| jury.is_match(part)) || files::read_text(file).is_ok_and(uses_testlib) {
        Some(JURY)
    } else if below.split('/').any(|part| part == Solution::PAGE_FOLDER) {
        Some("code from an imported page")
    } else if matches!(below.rsplit('/').next(), Some("template" | "__init__")) {
        Some("a template or a package's own file")
    } else {
        None
    }
}

pub const JURY: &str = "a checker, generator or other program of the jury";

pub fn is_of_jury(file: &Path, problem: &Problem) -> bool {
    let checkers = problem.rules.check.programs().iter().chain(&problem.rules.interactor).map(|it| &it.source);
    let generators = problem.cases.iter().filter_map(|case| case.input_source.as_ref()?.generator());
    let validators = problem.validators.iter().map(|validator| &validator.source);
    let graders = problem.rules.graders.paths();
    checkers.chain(generators).chain(validators).map(|source| &source.path).chain(graders).any(|path| path == file)
}

/// Those of `paths` that have no `main` and that another includes or imports, each with one such user.
pub fn modules<'a>(request: &Request, paths: impl Iterator<Item = &'a Path>) -> HashMap<PathBuf, &'a Path> {
    let mut users = HashMap::new();
    for path in paths {
        let used = build::local_files(request, &Source::file(path));
        users.extend(used.into_iter().filter(|used| used != path).map(|used| (used, path)));
    }
    users.retain(|path, _| match (request.config().languages.recognise(path), files::read_text(path)) {
        (Some(language), Ok(code)) => !language.support.defines_main(&code),
        _ => false,
    });
    users
}
