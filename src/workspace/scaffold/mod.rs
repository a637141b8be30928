//! Making workspaces, problems and cases. Nothing here overwrites a file of the user's.

mod cargo;
mod cases;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use self::cargo::sync_cargo_manifest;
pub use self::cases::{Added, add_case};
use crate::files;
use crate::languages::Language;
use crate::model::{Error, IoContext, JudgingRules, Result, Signature};
use crate::workspace::config::{self, Config};
use crate::workspace::problem::{MANIFEST, Manifest, RESERVED, Workspace, check_file_name};

/// The sample that the built-in templates solve, so that a new problem runs at once.
const PLACEHOLDER_INPUT: &str = "20 22\n";
const PLACEHOLDER_ANSWER: &str = "42\n";

/// The files that a command made, and those that it left as they were.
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
    let is_installed = |name: &&str| {
        config.languages.named(name).is_ok_and(|language| {
            language.tool_names().all(|tools| tools.split('|').any(|tool| which::which(tool).is_ok()))
        })
    };
    let name =
        asked.or(config.language.as_deref()).or_else(|| ["rust", "cpp", "python"].into_iter().find(is_installed));
    config.languages.named(name.unwrap_or("rust"))
}

/// Makes `root` a workspace.
pub fn init(root: &Path, language: &Language, written: &mut Written) -> Result<Workspace> {
    let workspace = Workspace { root: root.to_owned() };
    fs::create_dir_all(workspace.problems_dir()).writing(workspace.problems_dir())?;
    let settings = include_str!("templates/judge.toml.txt")
        .replace("{language}", &language.name)
        .replace("{extension}", language.extension());
    written.create(root.join(config::FILE_NAME), &settings)?;
    written.create(root.join("testdata").join(".gitignore"), "generated/\n")?;
    // A checkout that turned LF into CRLF would change the cases' hashes.
    written.create(root.join("testdata").join(".gitattributes"), "* -text\n")?;
    Ok(workspace)
}

/// Refuses an id that is reserved, is not a portable path, or would nest one problem in another.
pub fn check_id(workspace: &Workspace, id: &str) -> Result<()> {
    let error = |why: &str| Error::usage(format!("`{id}` cannot be a problem id: {why}")).help("choose another name");
    for part in id.split('/') {
        if RESERVED.contains(&part) || part == "solutions" {
            return Err(error(&format!("`{part}` is reserved")));
        }
        if check_file_name(part).is_err() || part.ends_with([' ', '.', '~']) || part.starts_with(['-', ' ']) {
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

fn own_template<'a>(config: &'a Config, language: &Language) -> Option<&'a PathBuf> {
    config.templates.get(&language.name).or_else(|| config.templates.get(&language.family))
}

/// Where the first solution in `language` goes.
pub fn solution_path(workspace: &Workspace, id: &str, language: &Language) -> PathBuf {
    let stem = language.support.facts().main_stem;
    workspace.problem_dir(id).join("solutions").join(format!("{stem}.{}", language.extension()))
}

/// A new `problem.toml`: what `manifest` states, and then the other common keys as comments.
pub fn manifest_text(manifest: &Manifest) -> Result<String> {
    Ok(format!("{}\n{}", manifest.to_toml()?, include_str!("templates/problem.toml.txt")))
}

/// Makes a problem that runs at once, or adds what an existing one lacks.
pub fn new_problem(
    workspace: &Workspace,
    config: &Config,
    id: &str,
    language: &Language,
    signature: Option<&Signature>,
    written: &mut Written,
) -> Result<()> {
    check_id(workspace, id)?;
    let is_new = !workspace.has(id);
    let code = template(config, language, signature)?;
    let dir = workspace.problem_dir(id);
    let title = id.rsplit('/').next().unwrap_or(id);
    let rules = JudgingRules { function: signature.cloned(), ..JudgingRules::default() };
    let manifest = Manifest { title: Some(title.to_owned()), ..Manifest::from_rules(&rules).with_limits(None, None) };
    written.create(dir.join(MANIFEST), &manifest_text(&manifest)?)?;
    written.create(dir.join("statement.md"), &format!("# {title}\n"))?;
    written.create(solution_path(workspace, id, language), &code)?;
    if is_new && signature.is_none() && !workspace.testdata_dir(id).exists() {
        let (input, answer) = cases::placeholder_paths(workspace, id);
        written.create(input, PLACEHOLDER_INPUT)?;
        // The user's own template does not add numbers, so it has no answer to meet.
        if own_template(config, language).is_none() && language.support.facts().template.is_some() {
            written.create(answer, PLACEHOLDER_ANSWER)?;
        }
    }
    sync_cargo_manifest(workspace, config, written)
}
