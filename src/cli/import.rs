//! `judge import`.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::context::{self, existing, interruption, show_written};
use super::flags::MachineFlags;
use crate::interop::paste::PASTE_CAP;
use crate::interop::{packages, sites};
use crate::model::{Draft, IoContext, Result, Sample, show_duration, text};
use crate::workflows::import::{self, Destination, Imported};
use crate::workflows::targets;
use crate::workspace::Context;
use crate::workspace::problem::Workspace;
use crate::workspace::scaffold::{self, Written};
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
    let id = args.id.as_deref().map(|id| id.trim_end_matches('/'));
    // Mistakes in the arguments show before anything is pasted or fetched.
    scaffold::language(&context.config, args.lang.as_deref())?;
    if let Some(id) = id {
        scaffold::check_id(
            &context.workspace.clone().unwrap_or(Workspace { root: context.here.path().to_owned() }),
            id,
        )?;
    }
    let path = Path::new(&args.source);
    let draft = if args.source.contains("://") && !path.exists() {
        sites::fetch_problem(&context.config, args.source.trim(), &interruption())?
    } else if args.source != "-" && (path.is_dir() || packages::is_package(path)) {
        return import_package(&context, &existing(path)?, id, args.lang.as_deref());
    } else {
        read_paste(&args.source)?
    };
    let imported = save_and_show(&context, &draft, id, args.lang.as_deref())?;
    let (solution, id) = (files::shown(&imported.solution), text::shell_word(&imported.id));
    render::say(&format!("\nNext: edit {solution}, then `judge run {id}`."));
    Ok(0)
}

fn import_package(context: &Context, path: &Path, id: Option<&str>, language: Option<&str>) -> Result<u8> {
    let (request, console) = context::start(context, &MachineFlags::default(), false)?;
    let problems = targets::package(&request, path)?;
    let mut written = Written::default();
    let workspace = context.workspace_or_init(scaffold::language(&context.config, language)?, &mut written)?;
    show_written(&written);
    let mut ids: Vec<String> = Vec::new();
    for problem in &problems {
        let own = crate::interop::id::portable_id(&problem.id).unwrap_or_else(|| "problem".to_owned());
        let wanted = match id {
            Some(id) if problems.len() == 1 => id.to_owned(),
            Some(id) => format!("{id}/{own}"),
            None => own,
        };
        let id = crate::interop::id::numbered_ids(&wanted).find(|id| !ids.contains(id)).unwrap_or_default();
        let notes = packages::import_package(&request, problem, &workspace, &id);
        console.clear();
        let notes = notes?;
        let contents = [text::count(problem.cases.len(), "case"), text::count(problem.solutions.len(), "solution")];
        render::say(&format!("created {}, with {}", files::shown(&workspace.problem_dir(&id)), contents.join(" and ")));
        notes.iter().for_each(|note| render::say(&format!("note: {note}")));
        ids.push(id);
    }
    let ids: Vec<String> = ids.iter().map(|id| text::shell_word(id)).collect();
    render::say(&format!("\nNext: `judge run {}`.", ids.join(" ")));
    Ok(0)
}

fn read_paste(source: &str) -> Result<Draft> {
    let name = Path::new(if source == "-" { "stdin" } else { source });
    let bytes = if source == "-" {
        if io::stdin().is_terminal() {
            let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            render::note(&format!("Paste the problem, then press {keys} on a line of its own."));
        }
        files::read_capped(io::stdin().lock(), PASTE_CAP, name)?
    } else {
        files::read_capped(std::fs::File::open(name).reading(name)?, PASTE_CAP, name)?
    };
    crate::interop::paste::read_paste(&files::decode(&bytes, name)?.0).map_err(|error| error.in_file(name))
}

/// Makes the problem, and the workspace if there is none, and shows what was found.
pub fn save_and_show(context: &Context, draft: &Draft, id: Option<&str>, language: Option<&str>) -> Result<Imported> {
    let chosen = scaffold::language(&context.config, language)?;
    let mut written = Written::default();
    let workspace = context.workspace_or_init(chosen, &mut written)?;
    let to = Destination { workspace: &workspace, config: &context.config, id, language: language.map(|_| chosen) };
    let imported = import::save(draft, &to, &mut written)?;
    show(context, draft, &imported);
    show_written(&written);
    imported.notes.iter().for_each(|note| render::say(&format!("note: {note}")));
    if draft.samples.is_empty() {
        render::warn(&format!("no sample was found; add one with `judge add {}`", text::shell_word(&imported.id)));
    }
    Ok(imported)
}

fn show(context: &Context, draft: &Draft, imported: &Imported) {
    let limit = |stated: Option<String>, usual: String| stated.unwrap_or(format!("not stated; the default is {usual}"));
    let usual = context.config.limits;
    let facts = [
        ("problem", Some(format!("{}{}", imported.id, if imported.is_new { "" } else { " (it exists already)" }))),
        ("title", Some(draft.title.as_deref().map_or("not found".to_owned(), |title| text::clip(title, 200)))),
        ("url", draft.url.as_deref().map(|url| text::clip(url, 200))),
        ("time limit", Some(limit(draft.time_limit.map(show_duration), show_duration(usual.time)))),
        ("memory limit", Some(limit(draft.memory_limit.map(|limit| limit.to_string()), usual.memory.to_string()))),
        ("input file", draft.input_file.clone()),
        ("output file", draft.output_file.clone()),
        ("function", draft.function.as_ref().map(ToString::to_string)),
        ("compare", draft.comparison.map(|comparison| comparison.to_string())),
        ("samples", Some(draft.samples.len().to_string())),
    ];
    let rows: Vec<Vec<String>> =
        facts.into_iter().filter_map(|(name, value)| Some(vec![name.to_owned(), value?])).collect();
    render::table(&[], &rows);
    let preview = |data: &str| text::clip(&text::clip(data.trim_end(), 60).replace('\n', " ↵ "), 48);
    let row = |(sample, (name, is_added)): (&Sample, &(String, bool))| {
        let answer = sample.answer.as_deref().map_or("(none)".to_owned(), preview);
        vec![format!("{} {name}", if *is_added { "added" } else { "kept " }), preview(&sample.input), answer]
    };
    if !draft.samples.is_empty() {
        render::say("");
        render::table(
            &["case", "input", "answer"],
            &draft.samples.iter().zip(&imported.samples).map(row).collect::<Vec<_>>(),
        );
    }
    render::say("");
}
