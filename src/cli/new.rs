use super::context;
use crate::languages::function;
use crate::model::Result;
use crate::render;
use crate::workflows::scaffold;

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
    let signature = args.function.as_deref().map(function::parse_signature).transpose();
    let signature = signature.map_err(|error| error.context("--function"))?;
    render::import::new_problem(id, &scaffold::new(&context, id, args.lang.as_deref(), signature)?);
    Ok(0)
}
