use std::io::{self, IsTerminal};
use std::path::Path;

use super::{add, context, flags};
use crate::interop::paste::{self, PASTE_CAP};
use crate::interop::sites::Found;
use crate::model::{Draft, Error, Result};
use crate::render::import::END_OF_INPUT;
use crate::workflows::editor::Editor;
use crate::workflows::import::{self, Options, Origin, Outcome};
use crate::workspace::Context;
use crate::{files, render, workflows};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge import -                    Paste the page, then press Ctrl-D (Ctrl-Z and Enter on Windows)
  judge import problem.md --id week1/a --lang cpp
  judge import https://open.kattis.com/problems/hello
  judge import leetcode 1 add-two-numbers     By number or slug; leetcode-cn is the Chinese site
  judge import leetcode daily
  judge import leetcode weekly-contest-400
  judge import package.zip")]
pub struct Args {
    /// A text, Markdown or HTML file, `-` for stdin, a problem's URL, a package, or a site's name
    source: String,
    /// After a site's name: the problems on it
    #[arg(value_name = "PROBLEM")]
    names: Vec<String>,
    /// Read every operand as a problem on this site
    #[arg(long, value_name = "NAME")]
    site: Option<String>,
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
    if let Some((site, names)) = args.names_on_site()? {
        let found = Found::named(&context.config, site, &names, &context::interruption())?;
        return import_found(context, found, options, editor);
    }
    match import::origin(&context, &args.source) {
        Origin::Url => {
            let found = Found::at(&context.config, args.source.trim(), &context::interruption())?;
            import_found(context, found, options, editor)
        }
        Origin::Paste => import_paste(context, &read_paste(&args.source)?, options, args.no_run, editor),
        Origin::Package => {
            let (request, _) = context::start(&context, &flags::MachineFlags::default(), false)?;
            let Outcome { ids, errors } =
                import::package(&request, args.source.as_ref(), options, render::import::package_progress)?;
            errors.iter().for_each(render::print_error);
            if !ids.is_empty() {
                render::import::next_after_package(&ids);
            }
            Ok(errors.iter().map(Error::exit_code).max().unwrap_or(0))
        }
    }
}

impl Args {
    fn names_on_site(&self) -> Result<Option<(&str, Vec<String>)>> {
        match &self.site {
            Some(site) => Ok(Some((site, [&self.source].into_iter().chain(&self.names).cloned().collect()))),
            None if self.names.is_empty() => Ok(None),
            None if self.source.contains("://") || self.source == "-" || Path::new(&self.source).is_file() => {
                Err(Error::usage(format!("unexpected argument `{}`", self.names[0]))
                    .help("import one file or address at a time; only a site's name can have problems after it"))
            }
            None => Ok(Some((&self.source, self.names.clone()))),
        }
    }
}

fn import_found(mut context: Context, found: Found, options: Options, editor: Option<Editor>) -> Result<u8> {
    let drafts = found.drafts();
    let (total, mut saved, mut exit_code) = (drafts.len(), Vec::new(), 0);
    for (draft, position) in drafts.zip(1..) {
        let result = draft.and_then(|draft| {
            let id = options.id.map(|id| if total == 1 { id.to_owned() } else { import::id_in_folder(id, &draft) });
            let imported =
                workflows::paste::save(&mut context, &draft, Options { id: id.as_deref(), ..options })?.imported;
            if total == 1 {
                render::import::imported(&draft, &imported, context.config.limits);
            } else {
                render::import::received(&draft, &imported, (position, total), context.config.limits);
            }
            Ok(imported)
        });
        match result {
            Ok(imported) => saved.push(imported),
            Err(error) if total == 1 || error.is_interrupted() => return Err(error),
            Err(error) => {
                exit_code = exit_code.max(error.exit_code());
                render::print_error(&error.context(format!("problem {position} of {total}")));
            }
        }
    }
    if let Some(first) = saved.first() {
        render::import::next_after_draft(first);
    }
    let solutions = Vec::from_iter(saved.into_iter().map(|problem| problem.solution));
    editor.map_or(Ok(()), |editor| editor.open(&solutions, &context::interruption()))?;
    Ok(exit_code)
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
    // A mistyped file name must not be sent to a site, so this only suggests it.
    if let Some(words) = regex::regex!(r"^(?:(leetcode(?:-cn)?)(?:[:/]|$))?(\w[\w-]*)?$").captures(source)
        && !Path::new(source).exists()
    {
        let (site, name) =
            (words.get(1).map_or("leetcode", |it| it.as_str()), words.get(2).map_or("1", |it| it.as_str()));
        let help = format!("for a problem on a site, name the site and then the problem: `judge import {site} {name}`");
        return Err(Error::usage("there is no such file").in_file(source).help(help));
    }
    let (bytes, name) = (add::read_input(Path::new(source), PASTE_CAP)?, if source == "-" { "stdin" } else { source });
    paste::read_paste(&files::decode_page(&bytes, Path::new(name))?).map_err(|error| error.in_file(name))
}
