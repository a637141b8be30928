//! Cases that lie in a folder as `NAME.in` and `NAME.ans`, and picking among cases by name.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};
use regex::regex;

use crate::files;
use crate::model::{Case, Error, Result, text};

/// `name`, if it can only ever name a file directly inside a folder.
pub fn plain_file_name(name: &str) -> Result<String, String> {
    let is_forbidden = |c: char| c.is_control() || "/\\:*?\"<>|".contains(c);
    if name.is_empty() || name.len() > 200 || name.starts_with('.') || name.contains(is_forbidden) {
        return Err(format!("`{name}` is not a plain file name; use letters, digits, `-` and `_`, with no folder"));
    }
    Ok(name.to_owned())
}

/// A case file's name, and its extension in lower case. Notepad adds `.txt` to a name, and Explorer then hides it.
pub(super) fn split_extension(file: &str) -> (&str, String) {
    match file.rsplit_once('.').unwrap_or_default() {
        (rest, extension) if extension.eq_ignore_ascii_case("txt") => split_extension(rest),
        (name, extension) => (name, extension.to_ascii_lowercase()),
    }
}

/// Whether [`pair`] takes this file for an input.
pub fn is_input(path: &Path) -> bool {
    split_extension(&path.file_name().unwrap_or_default().to_string_lossy()).1 == "in"
}

/// The names that the inputs and answers directly in `dir` have taken.
pub fn taken_names(dir: &Path) -> HashSet<String> {
    let case_name = |file: String| {
        let (name, extension) = split_extension(&file);
        ["in", "ans", "out"].contains(&extension.as_str()).then(|| name.to_owned())
    };
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries.filter_map(|entry| case_name(files::name_text(&entry.file_name()))).collect()
}

/// A warning about the `paths` below `dir` that are named like test data, and belong to none of `cases`.
pub fn unused_data(dir: &Path, paths: &[PathBuf], cases: &[Case]) -> Option<String> {
    let used: HashSet<&PathBuf> = cases.iter().flat_map(|case| [&case.input].into_iter().chain(&case.answer)).collect();
    let like_input = regex!(r"(?i)(^|[/._-])(in|inp|input)([/._-].*\d|\d*)(\.txt|\.dat)?$");
    let names = paths.iter().filter(|path| !used.contains(path)).map(|path| files::relative_name(path, dir));
    let names: Vec<String> = names.filter(|name| like_input.is_match(name)).collect();
    if names.is_empty() {
        return None;
    }
    let names = text::first_few(&names, 3).join(", ");
    Some(format!("no case uses {names}, so it is not judged; a case is NAME.in with NAME.ans or NAME.out"))
}

/// The cases that `paths`, which lie at or below `dir`, make up: in natural order, and named by their paths from it.
/// `.out` is read as `.ans`.
pub fn pair(dir: &Path, paths: &[PathBuf]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    let mut answers: HashMap<String, PathBuf> = HashMap::new();
    for path in paths.iter().cloned() {
        let relative = files::relative_name(&path, dir);
        let (name, extension) = split_extension(&relative);
        match extension.as_str() {
            "in" => cases.push(Case { name: name.to_owned(), input: path, ..Case::default() }),
            // `a.out` is a compiler's default output, not an answer.
            "out" if is_executable(&path) => {}
            "out" if answers.contains_key(name) => {}
            "ans" | "out" => _ = answers.insert(name.to_owned(), path),
            _ => {}
        }
    }
    sort_cases(&mut cases, dir)?;
    for case in &mut cases {
        case.answer = answers.remove(&case.name);
    }
    let Some((name, orphan)) = answers.into_iter().min() else { return Ok(cases) };
    Err(Error::usage("this answer has no input").in_file(orphan).help(format!("add `{name}.in`, or remove the answer")))
}

/// Puts the cases of `dir` in natural order, and refuses two of one name.
pub fn sort_cases(cases: &mut [Case], dir: &Path) -> Result<()> {
    cases.sort_by(|a, b| text::natural_order(&a.name, &b.name));
    let Some([first, second]) = cases.windows(2).find(|pair| pair[0].name == pair[1].name) else { return Ok(()) };
    let message = format!("it is the same case as {}", files::relative_name(&first.input, dir));
    Err(Error::usage(message).in_file(&second.input).help("rename or remove one of the two"))
}

/// Whether the file starts as a program does on Linux, macOS or Windows.
fn is_executable(path: &Path) -> bool {
    let mut start = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && matches!(&start, b"\x7fELF" | b"\xcf\xfa\xed\xfe" | b"\xca\xfe\xba\xbe" | b"MZ\x90\0")
}

/// Patterns for case names. One matches the whole name, its last part, or a folder that holds the case.
#[derive(Clone, Debug, Default)]
pub struct CaseFilter(Vec<Pattern>);

/// Its text, and its glob if it is one.
type Pattern = (String, Option<GlobMatcher>);

impl CaseFilter {
    /// A pattern that is no valid glob still matches the case of exactly that name.
    pub fn new(patterns: &[String]) -> CaseFilter {
        let compile = |text: &String| {
            let glob = if text.contains(['*', '?', '[', '{']) { Glob::new(text).ok() } else { None };
            (text.trim_end_matches('/').to_owned(), glob.map(|glob| glob.compile_matcher()))
        };
        CaseFilter(patterns.iter().map(compile).collect())
    }

    /// With no patterns, every case matches.
    pub fn matches(&self, name: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|pattern| matches(pattern, name))
    }

    /// A pattern that matches none of `names`.
    pub fn idle_pattern<'a>(&self, names: impl Iterator<Item = &'a str> + Clone) -> Option<&str> {
        Some(&self.0.iter().find(|pattern| !names.clone().any(|name| matches(pattern, name)))?.0)
    }
}

fn matches((literal, glob): &Pattern, name: &str) -> bool {
    let folders = name.match_indices('/').map(|(end, _)| &name[..end]);
    let mut forms = [name].into_iter().chain(name.rsplit('/').next()).chain(folders);
    forms.any(|form| form == literal || glob.as_ref().is_some_and(|glob| glob.is_match(form)))
}
