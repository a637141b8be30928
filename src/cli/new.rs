use super::context;
use crate::languages::function;
use crate::model::Result;
use crate::render;
use crate::workflows::editor::Editor;
use crate::workflows::scaffold;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge new abc350/a abc350/b
  judge new 推箱子 --lang python
  judge new two-sum --function 'twoSum(nums: int[], target: int) -> int[]'
  judge new two-sum --lang cpp      For an existing problem: add a solution in another language")]
pub struct Args {
    /// The problems' ids; `/` nests one in a folder
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
    /// The solution's language [default: `language` in judge.toml]
    #[arg(short, long, alias = "language", value_name = "NAME")]
    lang: Option<String>,
    /// Make a LeetCode-style problem with this signature
    #[arg(long, value_name = "SIGNATURE")]
    function: Option<String>,
    /// Open the new solutions in your editor
    #[arg(long)]
    open: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    let editor = args.open.then(|| Editor::of(&context)).transpose()?;
    let signature = args.function.as_deref().map(function::parse_signature).transpose();
    let signature = signature.map_err(|error| error.context("--function"))?;
    let (mut solutions, mut code) = (Vec::new(), 0);
    // One id that is refused does not hold back the others.
    for id in &args.ids {
        match scaffold::new(&context, id.trim_end_matches('/'), args.lang.as_deref(), signature.clone()) {
            Ok(problem) => {
                if args.ids.len() == 1 {
                    render::import::new_problem(&problem.name, &problem);
                } else {
                    render::import::written(&problem.written);
                }
                solutions.push(problem.solution);
            }
            Err(error) => {
                render::print_error(&error);
                code = code.max(error.exit_code());
            }
        }
    }
    editor.map_or(Ok(()), |editor| editor.open(&solutions, &context::interruption()))?;
    Ok(code)
}
