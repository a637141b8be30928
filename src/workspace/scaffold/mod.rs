//! Making workspaces, problems and cases. Nothing here overwrites a file of the user's.

mod cargo;

use std::fs;
use std::path::{Path, PathBuf};

use regex::{Captures, regex};
use serde::Serialize;

pub use self::cargo::sync_cargo_manifest;
use crate::files;
use crate::languages::cpp::Dialect;
use crate::languages::python::Python;
use crate::languages::rust::Rust;
use crate::languages::{Language, Support};
use crate::model::{Error, IoContext, Result, Signature};
use crate::workspace::config::{self, Config};
use crate::workspace::problem::{Manifest, RESERVED, Workspace, plain_file_name, taken_names};

const USUAL_LANGUAGES: [&dyn Support; 3] = [&Rust, &Dialect::Cpp, &Python];
/// The sample that the built-in templates solve, so that a new problem runs at once.
const PLACEHOLDER_INPUT: &str = "20 22\n";
const PLACEHOLDER_ANSWER: &str = "42\n";

#[derive(Debug, Default, Serialize)]
pub struct Written {
    pub created: Vec<PathBuf>,
    pub kept: Vec<PathBuf>,
}

impl Written {
    /// Writes `path` unless it exists.
    pub fn create(&mut self, path: PathBuf, content: &str) -> Result<()> {
        let list = if files::write_new(&path, content.as_bytes())? { &mut self.created } else { &mut self.kept };
        list.push(path);
        Ok(())
    }
}

/// The language for new solutions: the one asked for, the configured one, or the first usual one that is installed.
pub fn language<'a>(config: &'a Config, asked: Option<&str>) -> Result<&'a Language> {
    if let Some(name) = asked.or(config.language.as_deref()) {
        return config.languages.named(name);
    }
    let is_found = |tools: &str| tools.split('|').any(|tool| which::which(tool).is_ok());
    let mut usual = USUAL_LANGUAGES.iter().filter_map(|support| config.languages.named(support.facts().name).ok());
    let installed = usual.find(|language| language.tool_names().all(is_found));
    installed.map_or_else(|| config.languages.named(Rust.facts().name), Ok)
}

pub fn init(workspace: &Workspace, language: &Language, written: &mut Written) -> Result<()> {
    let settings = include_str!("templates/judge.toml.txt")
        .replace("{layout}", if workspace.is_flat { "layout = \"flat\"" } else { "# layout = \"flat\"" })
        .replace("{language}", &language.name)
        .replace("{extension}", language.extension());
    written.create(workspace.root.join(config::FILE_NAME), &settings)?;
    init_store(workspace, written)
}

/// Makes the folders of the problems and their test data.
pub fn init_store(workspace: &Workspace, written: &mut Written) -> Result<()> {
    fs::create_dir_all(workspace.problems_dir()).writing(workspace.problems_dir())?;
    written.create(workspace.all_testdata_dir().join(".gitignore"), "generated/\n")?;
    // A checkout that turned LF into CRLF would change the cases' hashes.
    written.create(workspace.all_testdata_dir().join(".gitattributes"), "* -text\n")
}

/// Refuses an id that is reserved, is not a portable path, or would nest one problem in another.
pub fn check_id(workspace: &Workspace, id: &str) -> Result<()> {
    let error = |why: &str| Error::usage(format!("`{id}` cannot be a problem id: {why}")).help("choose another name");
    for part in id.split('/') {
        if RESERVED.contains(&part) || part == "solutions" {
            return Err(error(&format!("`{part}` is reserved")));
        }
        if plain_file_name(part).is_err() || part.ends_with([' ', '.', '~']) || part.starts_with(['-', ' ']) {
            let help = "use letters, digits, `-` and `_`, with `/` between a contest and a problem";
            return Err(error("it is not a plain folder name").help(help));
        }
    }
    if let Some(outer) = id.match_indices('/').map(|(end, _)| &id[..end]).find(|outer| workspace.has(outer)) {
        return Err(error(&format!("`{outer}` is a problem, and cannot hold others")));
    }
    if !workspace.has(id) && workspace.problem_dir(id).is_dir() && !workspace.matching(id)?.is_empty() {
        return Err(error("it is a folder of other problems"));
    }
    Ok(())
}

/// Starting code: an empty function for a `signature`, else the user's template, else a program that adds two numbers.
pub fn template(config: &Config, language: &Language, signature: Option<&Signature>) -> Result<String> {
    if let Some(code) = signature.and_then(|signature| language.support.function_template(signature)) {
        return Ok(code);
    }
    match own_template(config, language) {
        Some(path) => files::read_text(path),
        None => Ok(files::unix_lines(language.support.facts().template.unwrap_or(""))),
    }
}

/// A template's `code` with `{{title}}`, `{{url}}` and `{{date}}` filled in.
pub fn fill_in(code: &str, title: &str, url: &str) -> String {
    let value = |found: &Captures<'_>| match &found[1] {
        "title" => harmless(title),
        "url" => harmless(url),
        _ => chrono::Local::now().date_naive().to_string(),
    };
    regex!(r"\{\{(title|url|date)\}\}").replace_all(code, value).into_owned()
}

/// A web page's `text` without what could end the comment or the string that it is put in.
fn harmless(text: &str) -> String {
    let line =
        regex!(r#"[\x00-\x1f\x7f-\x9f\u2028\u2029\\]"#).replace_all(text, " ").replace('"', "”").replace('\'', "’");
    line.replace("*/", "* /").replace("/*", "/ *")
}

fn own_template<'a>(config: &'a Config, language: &Language) -> Option<&'a PathBuf> {
    config.templates.get(&language.name).or_else(|| config.templates.get(&language.family))
}

pub fn solution_path(workspace: &Workspace, id: &str, language: &Language) -> PathBuf {
    if workspace.is_flat && !workspace.problem_dir(id).join("solutions").is_dir() {
        return workspace.flat_stem(&format!("{id}.{}", language.extension()));
    }
    let stem = language.support.facts().main_stem;
    workspace.problem_dir(id).join("solutions").join(format!("{stem}.{}", language.extension()))
}

/// A new `problem.toml`: what `manifest` states, and then the other common keys as comments.
pub fn manifest_text(manifest: &Manifest) -> Result<String> {
    Ok(format!("{}\n{}", manifest.to_toml()?, include_str!("templates/problem.toml.txt")))
}

/// Gives a new problem the sample that lets it run at once.
pub fn add_placeholder(testdata: &Path, config: &Config, language: &Language, written: &mut Written) -> Result<()> {
    written.create(testdata.join("sample").join("1.in"), PLACEHOLDER_INPUT)?;
    // The user's own template does not add numbers, so it has no answer to meet.
    if own_template(config, language).is_none() && language.support.facts().template.is_some() {
        written.create(testdata.join("sample").join("1.ans"), PLACEHOLDER_ANSWER)?;
    }
    Ok(())
}

#[derive(Serialize)]
pub struct Added {
    /// The name in reports, such as `regression/2`.
    pub name: String,
    pub input: PathBuf,
    /// The template's untouched sample made way for this case.
    pub replaced_placeholder: bool,
}

/// The template's sample would fail every real solution, so it goes when a real case comes, unless it was edited.
fn remove_placeholder(testdata: &Path) -> Result<bool> {
    let [input, answer] = ["1.in", "1.ans"].map(|name| testdata.join("sample").join(name));
    let holds = |path: &PathBuf, text: &str| fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes());
    let is_alone = files::walk(testdata, 2).is_ok_and(|all| all.iter().all(|path| *path == input || *path == answer));
    if !(is_alone && holds(&input, PLACEHOLDER_INPUT) && (holds(&answer, PLACEHOLDER_ANSWER) || !answer.exists())) {
        return Ok(false);
    }
    files::remove_if_present(&answer).and_then(|_| files::remove_if_present(&input)).writing(&input)
}

/// Stores a case in `folder` (`sample` or `regression`) of the test `data`, as `name` or under the first free number.
pub fn add_case(data: &Path, folder: &str, name: Option<&str>, input: &[u8], answer: Option<&[u8]>) -> Result<Added> {
    name.map(plain_file_name).transpose().map_err(Error::usage)?;
    let replaced_placeholder = remove_placeholder(data)?;
    let added = add_case_in(&data.join(folder), "", name, input, answer)?;
    Ok(Added { name: format!("{folder}/{}", added.name), replaced_placeholder, ..added })
}

/// Stores a case in `dir`, after `prefix`, as `name` or under the first free number.
pub fn add_case_in(dir: &Path, prefix: &str, name: Option<&str>, input: &[u8], answer: Option<&[u8]>) -> Result<Added> {
    let name = name.map(plain_file_name).transpose().map_err(Error::usage)?;
    let (taken, mut number) = (taken_names(dir), 1);
    loop {
        let stem = format!("{prefix}{}", name.clone().unwrap_or_else(|| number.to_string()));
        let path = |extension: &str| dir.join(format!("{stem}.{extension}"));
        // The input goes first: alone it is a case that is not checked, while an answer alone is an error.
        if !taken.contains(&stem) && files::write_new(&path("in"), input)? {
            if let Some(Err(error)) = answer.map(|answer| files::write_new(&path("ans"), answer)) {
                fs::remove_file(path("in")).ok();
                return Err(error);
            }
            return Ok(Added { input: path("in"), name: stem, replaced_placeholder: false });
        }
        if name.is_some() {
            let message = format!("there is a case `{stem}` already");
            return Err(Error::usage(message).in_file(dir).help("choose another name"));
        }
        number += 1;
    }
}
