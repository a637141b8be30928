//! Making workspaces, problems and cases on request.

use std::path::{Path, PathBuf};

use crate::files::{self, WorkingDir};
use crate::model::{Error, JudgingRules, Result, Signature};
use crate::workspace::Context;
use crate::workspace::config::Config;
use crate::workspace::problem::{MANIFEST, Manifest, Workspace};
use crate::workspace::scaffold::{self, Written};

const EXAMPLE: &str = "a-plus-b";
/// The line between a pasted input and its answer.
pub const DIVIDER: &str = "---";

/// Makes the absolute `root` a workspace, with an example problem if it has none.
pub fn init(root: &Path, language: Option<&str>) -> Result<Written> {
    let config = Config::load(Some(root))?;
    let mut written = Written::default();
    let workspace = scaffold::init(root, scaffold::language(&config, language)?, &mut written)?;
    if !workspace.ids()?.is_empty() {
        scaffold::sync_cargo_manifest(&workspace, &config, &mut written)?;
        return Ok(written);
    }
    let context = Context { here: WorkingDir::new(root.to_owned()), workspace: Some(workspace), config };
    let example = new(&context, EXAMPLE, language, None)?.written;
    Ok(Written { created: [written.created, example.created].concat(), kept: [written.kept, example.kept].concat() })
}

/// Refuses a bad `id` before a workspace is made for it.
pub(super) fn check_id(context: &Context, id: &str) -> Result<()> {
    scaffold::check_id(&context.workspace.clone().unwrap_or(Workspace { root: context.here.path().to_owned() }), id)
}

pub struct NewProblem {
    /// False when a problem that existed gained a solution.
    pub is_new: bool,
    pub solution: PathBuf,
    pub written: Written,
}

/// Makes a problem that runs at once, or adds a solution in the `asked` language to one that exists.
pub fn new(context: &Context, id: &str, asked: Option<&str>, mut function: Option<Signature>) -> Result<NewProblem> {
    let (config, mut written) = (&context.config, Written::default());
    let language = scaffold::language(config, asked)?;
    check_id(context, id)?;
    let workspace = context.workspace_or_init(language, &mut written)?;
    let (is_new, solution) = (!workspace.has(id), scaffold::solution_path(&workspace, id, language));
    if !is_new {
        if asked.is_none() || solution.exists() {
            return Err(Error::usage(format!("the problem `{id}` exists already, and was left as it is"))
                .help("choose another id, or pass --lang to add a solution in another language"));
        }
        function = function.or(workspace.load(id, config)?.rules.function);
    }
    let code = scaffold::template(config, language, function.as_ref())?;
    let (dir, testdata) = (workspace.problem_dir(id), workspace.testdata_dir(id));
    let (title, rules) = (id.rsplit('/').next().unwrap_or(id), JudgingRules { function, ..JudgingRules::default() });
    let manifest = Manifest { title: Some(title.to_owned()), ..Manifest::from_rules(&rules).with_limits(None, None) };
    written.create(dir.join(MANIFEST), &scaffold::manifest_text(&manifest)?)?;
    written.create(dir.join("statement.md"), &format!("# {title}\n"))?;
    written.create(solution.clone(), &code)?;
    if is_new && rules.function.is_none() && !testdata.exists() {
        scaffold::add_placeholder(&testdata, config, language, &mut written)?;
    }
    scaffold::sync_cargo_manifest(&workspace, config, &mut written)?;
    Ok(NewProblem { is_new, solution, written })
}

/// A case file as it is stored: text as UTF-8 with LF after every line, and anything else as it is.
/// `on_converted` is told the name of any other encoding that the text had.
pub fn tidy_case(bytes: Vec<u8>, name: &Path, on_converted: impl FnOnce(&str)) -> Vec<u8> {
    let Some((text, encoding)) = files::decode(&bytes, name).ok().filter(|(_, found)| !found.is_single_byte()) else {
        return bytes;
    };
    if encoding != encoding_rs::UTF_8 {
        on_converted(encoding.name());
    }
    files::unix_lines(&text).lines().flat_map(|line| [line, "\n"]).collect::<String>().into()
}

pub fn split_paste(paste: Vec<u8>) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    if paste.trim_ascii().is_empty() {
        return Err(Error::usage("stdin was empty, so no case was added").help("paste the input, or pass --input FILE"));
    }
    let lines: Vec<&[u8]> = paste.split_inclusive(|&byte| byte == b'\n').collect();
    let mut dividers = (0..lines.len()).filter(|&index| lines[index].trim_ascii() == DIVIDER.as_bytes());
    let Some(at) = dividers.next() else { return Ok((paste, None)) };
    if let Some(line) = dividers.next().map(|index| index + 1) {
        let message = format!("line {line} is a second `{DIVIDER}`, so it is not clear where the answer starts");
        return Err(Error::usage(message).help("pass --input FILE and --answer FILE"));
    }
    Ok((lines[..at].concat(), Some(lines[at + 1..].concat())))
}
