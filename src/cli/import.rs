use std::io::{self, IsTerminal};
use std::path::Path;

use super::{add, context, flags};
use crate::interop::paste::{self, PASTE_CAP};
use crate::interop::sites;
use crate::model::{Draft, Error, Result};
use crate::render::import::END_OF_INPUT;
use crate::workflows::editor::Editor;
use crate::workflows::import::{self, Options, Origin, Outcome};
use crate::workspace::Context;
use crate::{files, render, workflows};

/// Make problems from a pasted page, a URL or a package; nothing is overwritten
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
    /// The problem's id, or the folder for several [default: from its URL or its title]
    #[arg(long)]
    id: Option<String>,
    /// The solution's language [default: `language` in judge.toml]
    #[arg(short, long, alias = "language", value_name = "NAME")]
    lang: Option<String>,
    /// Save the page's code without trying it on the samples
    #[arg(long)]
    no_run: bool,
    /// Open the new solutions in your editor, unless they come from a package
    #[arg(long)]
    open: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    let options = Options { id: args.id.as_deref().map(|id| id.trim_end_matches('/')), language: args.lang.as_deref() };
    options.check(&context)?;
    let editor = args.open.then(|| Editor::of(&context)).transpose()?;
    let draft = match import::origin(&context, &args.source) {
        Origin::Url => sites::fetch_problem(&context.config, args.source.trim(), &context::interruption())?,
        Origin::Paste => return import_paste(context, &read_paste(&args.source)?, options, args.no_run, editor),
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
    editor.map_or(Ok(()), |editor| editor.open(&[imported.solution], &context::interruption()))?;
    Ok(0)
}

fn import_paste(
    mut context: Context,
    drafts: &[Draft],
    options: Options,
    no_run: bool,
    editor: Option<Editor>,
) -> Result<u8> {
    let (mut saved, mut exit_code) = (Vec::new(), 0);
    for (index, (draft, id)) in drafts.iter().zip(workflows::paste::ids(drafts, options.id)).enumerate() {
        render::paste::position(index + 1, drafts.len());
        match workflows::paste::save(&mut context, draft, Options { id: id.as_deref(), ..options }) {
            Ok(problem) => {
                render::import::imported(draft, &problem.imported, context.config.limits);
                saved.push(problem);
            }
            // One problem that cannot be saved must not lose the others.
            Err(error) => {
                render::print_error(&error);
                exit_code = exit_code.max(error.exit_code());
            }
        }
    }
    if !no_run && saved.iter().any(|problem| !problem.code.is_empty()) {
        let tried = context::start(&context, &flags::MachineFlags::default(), true).and_then(|(request, _)| {
            for problem in saved.iter().filter(|problem| !problem.code.is_empty()) {
                render::paste::tried(problem, &workflows::paste::try_code(&request, problem));
                request.cancel.check()?;
            }
            Ok(())
        });
        match tried {
            Err(error) if error.is_interrupted() => return Err(error),
            Err(error) => render::warn(&format!("the page's code was not run: {error}")),
            Ok(()) => {}
        }
    }
    render::paste::next(&saved);
    let solutions = Vec::from_iter(saved.into_iter().map(|problem| problem.imported.solution));
    editor.map_or(Ok(()), |editor| editor.open(&solutions, &context::interruption()))?;
    Ok(exit_code)
}

fn read_paste(source: &str) -> Result<Vec<Draft>> {
    if source == "-" && io::stdin().is_terminal() {
        render::note(&format!("Paste the problem, then press {END_OF_INPUT} on a line of its own."));
    }
    let (bytes, name) = (add::read_input(Path::new(source), PASTE_CAP)?, if source == "-" { "stdin" } else { source });
    paste::read_paste(&files::decode_page(&bytes, Path::new(name))?).map_err(|error| error.in_file(name))
}
