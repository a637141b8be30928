use std::io::{self, IsTerminal};
use std::path::Path;

use super::{add, context, flags};
use crate::interop::paste::{self, PASTE_CAP};
use crate::interop::sites;
use crate::model::{Draft, Error, Result};
use crate::render::import::END_OF_INPUT;
use crate::workflows::import::{self, Options, Origin, Outcome};
use crate::{files, render};

/// Make a problem from a pasted page, a URL or a package; nothing is overwritten
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge import -                    Paste the page, then press Ctrl-D (Ctrl-Z and Enter on Windows)
  judge import problem.md --id week1/a --lang cpp
  judge import https://open.kattis.com/problems/hello
  judge import package.zip")]
pub struct Args {
    /// A text, Markdown or HTML file, `-` for stdin, a problem's URL, or a package
    source: String,
    /// The problem's id [default: from its URL or its title]
    #[arg(long)]
    id: Option<String>,
    /// The solution's language [default: `language` in judge.toml]
    #[arg(short, long, alias = "language", value_name = "NAME")]
    lang: Option<String>,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    let options = Options { id: args.id.as_deref().map(|id| id.trim_end_matches('/')), language: args.lang.as_deref() };
    options.check(&context)?;
    let draft = match import::origin(&context, &args.source) {
        Origin::Url => sites::fetch_problem(&context.config, args.source.trim(), &context::interruption())?,
        Origin::Paste => read_paste(&args.source)?,
        Origin::Package => {
            let (request, _) = context::start(&context, &flags::MachineFlags::default(), false)?;
            let Outcome { ids, errors } =
                import::package(&request, args.source.as_ref(), options, render::import::package_progress)?;
            errors.iter().for_each(render::print_error);
            if !ids.is_empty() {
                render::import::next_after_package(&ids);
            }
            return Ok(errors.iter().map(Error::exit_code).max().unwrap_or(0));
        }
    };
    let imported = import::save(&context, &draft, options)?;
    render::import::imported(&draft, &imported, context.config.limits);
    render::import::next_after_draft(&imported);
    Ok(0)
}

fn read_paste(source: &str) -> Result<Draft> {
    if source == "-" && io::stdin().is_terminal() {
        render::note(&format!("Paste the problem, then press {END_OF_INPUT} on a line of its own."));
    }
    let (bytes, name) = (add::read_input(Path::new(source), PASTE_CAP)?, if source == "-" { "stdin" } else { source });
    paste::read_paste(&files::decode_page(&bytes, Path::new(name))?).map_err(|error| error.in_file(name))
}
