//! Making workspaces and problems on request.

use std::path::{Path, PathBuf};

use crate::files::WorkingDir;
use crate::model::{Error, JudgingRules, Result, Signature};
use crate::workspace::Context;
use crate::workspace::config::{Config, FILE_NAME, Layout};
use crate::workspace::problem::{MANIFEST, Manifest, Workspace};
use crate::workspace::scaffold::{self, Written};

const EXAMPLE: &str = "a-plus-b";

/// Makes the absolute `root` a workspace. Unless it is flat or has problems, it gets an example.
pub fn init(root: &Path, language: Option<&str>, flat: bool) -> Result<Written> {
    let config = Config::load(Some(root))?;
    let mut written = Written::default();
    let workspace = Workspace::new(root, if flat { Layout::Flat } else { config.layout });
    scaffold::init(&workspace, scaffold::language(&config, language)?, &mut written)?;
    if flat && !Workspace::new(root, Config::load(Some(root))?.layout).is_flat {
        let error = Error::usage("this file is left as it is, so the workspace is not flat yet");
        return Err(error.in_file(root.join(FILE_NAME)).help("put `layout = \"flat\"` at its top"));
    }
    if workspace.is_flat || !workspace.ids()?.is_empty() {
        scaffold::sync_cargo_manifest(&workspace, &config, &mut written)?;
        return Ok(written);
    }
    let context = Context { here: WorkingDir::new(root.to_owned()), workspace: Some(workspace), config };
    let example = new(&context, EXAMPLE, language, None)?.written;
    Ok(Written { created: [written.created, example.created].concat(), kept: [written.kept, example.kept].concat() })
}

/// Refuses a bad `id` before a workspace is made for it.
pub(super) fn check_id(context: &Context, id: &str) -> Result<()> {
    let workspace = context.intended_workspace();
    scaffold::check_id(&workspace, &workspace.id_from(context.here.path(), id))
}

pub struct NewProblem {
    /// What to call it from the current folder.
    pub name: String,
    /// False when a problem that existed gained a solution.
    pub is_new: bool,
    pub solution: PathBuf,
    pub written: Written,
}

/// Makes a problem that runs at once, or adds a solution in the `asked` language to one that exists.
pub fn new(context: &Context, name: &str, asked: Option<&str>, mut function: Option<Signature>) -> Result<NewProblem> {
    let (config, mut written) = (&context.config, Written::default());
    // Where problems are files, `a.cpp` names both the problem and the language.
    let by_extension = config.languages.recognise(name.as_ref()).filter(|_| context.intended_workspace().is_flat);
    let name = by_extension.and(name.rsplit_once('.')).map_or(name, |(stem, _)| stem);
    let asked = asked.or(by_extension.map(|language| language.name.as_str()));
    let language = scaffold::language(config, asked)?;
    check_id(context, name)?;
    let workspace = context.workspace_or_init(language, &mut written)?;
    let id = &workspace.id_from(context.here.path(), name);
    let present = workspace.flat_solutions(id, config).into_iter().next().filter(|_| asked.is_none());
    let solution = present.unwrap_or_else(|| scaffold::solution_path(&workspace, id, language));
    let (is_new, is_written) = (!workspace.has(id), solution.exists());
    if !is_new {
        if asked.is_none() || is_written {
            return Err(Error::usage(format!("the problem `{id}` exists already, and was left as it is"))
                .help("choose another id, or pass --lang to add a solution in another language"));
        }
        function = function.or(workspace.load(id, config)?.rules.function);
    }
    let code = scaffold::template(config, language, function.as_ref())?;
    let (dir, testdata) = (workspace.problem_dir(id), workspace.testdata_dir(id));
    let (title, rules) = (id.rsplit('/').next().unwrap_or(id), JudgingRules { function, ..JudgingRules::default() });
    let manifest = Manifest { title: Some(title.to_owned()), ..Manifest::from_rules(&rules).with_limits(None, None) };
    let known = Manifest::read_lenient(&dir);
    let code = scaffold::fill_in(&code, known.title.as_deref().unwrap_or(title), known.url.as_deref().unwrap_or(""));
    written.create(dir.join(MANIFEST), &scaffold::manifest_text(&manifest)?)?;
    written.create(dir.join("statement.md"), &format!("# {title}\n"))?;
    written.create(solution.clone(), &code)?;
    if is_new && !is_written && rules.function.is_none() && !testdata.exists() {
        scaffold::add_placeholder(&testdata, config, language, &mut written)?;
    }
    scaffold::sync_cargo_manifest(&workspace, config, &mut written)?;
    Ok(NewProblem { name: name.to_owned(), is_new, solution, written })
}
