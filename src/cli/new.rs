//! `judge new`.

use super::context::{self, show_written};
use crate::languages::function;
use crate::model::{Error, Result, text};
use crate::workspace::problem::Workspace;
use crate::workspace::scaffold::{self, Written};
use crate::{files, render};

/// Make a problem from a template; nothing is overwritten
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge new abc350/a
  judge new 推箱子 --lang python
  judge new two-sum --function 'twoSum(nums: int[], target: int) -> int[]'
  judge new two-sum --lang cpp      For an existing problem: add a solution in another language")]
pub struct Args {
    /// The problem's id; `/` nests it in a folder
    id: String,
    /// The solution's language [default: `language` in judge.toml]
    #[arg(short, long, alias = "language", value_name = "NAME")]
    lang: Option<String>,
    /// Make a LeetCode-style problem with this signature
    #[arg(long, value_name = "SIGNATURE")]
    function: Option<String>,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    let id = args.id.trim_end_matches('/');
    let language = scaffold::language(&context.config, args.lang.as_deref())?;
    let mut signature = args
        .function
        .map(|text| function::parse_signature(&text).map_err(|error| error.context("--function")))
        .transpose()?;
    scaffold::check_id(&context.workspace.clone().unwrap_or(Workspace { root: context.here.path().to_owned() }), id)?;

    let mut written = Written::default();
    let workspace = context.workspace_or_init(language, &mut written)?;
    let solution = scaffold::solution_path(&workspace, id, language);
    let is_new = !workspace.has(id);
    if !is_new {
        if args.lang.is_none() || solution.exists() {
            return Err(Error::usage(format!("the problem `{id}` exists already, and was left as it is"))
                .help("choose another id, or pass --lang to add a solution in another language"));
        }
        signature = signature.or(workspace.load(id, &context.config)?.rules.function);
    }
    scaffold::new_problem(&workspace, &context.config, id, language, signature.as_ref(), &mut written)?;
    show_written(&written);
    let id = text::shell_word(id);
    let add = if is_new { format!(", add a case with `judge add {id}`") } else { String::new() };
    render::say(&format!("\nNext: edit {}{add}, then `judge run {id}`.", files::shown(&solution)));
    Ok(0)
}
