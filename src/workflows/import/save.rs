//! Turning a draft into a problem of the workspace. No code, case or setting of the user's is ever changed.

use std::path::PathBuf;

use toml::{Table, Value};

use super::place::{choose_id, manifest_of, stored_samples};
use crate::files;
use crate::languages::Language;
use crate::model::{Draft, Mode, Result, Sample, text, to_millis};
use crate::workspace::config::Config;
use crate::workspace::problem::{MANIFEST, Workspace, plain_file_name};
use crate::workspace::scaffold::{self, MANIFEST_GUIDE, Written};

pub struct Destination<'a> {
    pub workspace: &'a Workspace,
    pub config: &'a Config,
    /// The id that the user chose.
    pub id: Option<&'a str>,
    /// The language that the user chose. It adds a solution to a problem that has others.
    pub language: Option<&'a Language>,
}

#[derive(Debug)]
pub struct Imported {
    pub id: String,
    pub is_new: bool,
    /// The solution to work on.
    pub solution: PathBuf,
    /// Each of the draft's samples: the name of its case, and whether that was added just now.
    pub samples: Vec<(String, bool)>,
    /// The draft's notes, and those from saving it.
    pub notes: Vec<String>,
}

pub fn save(draft: &Draft, to: &Destination, written: &mut Written) -> Result<Imported> {
    let Destination { workspace, config, .. } = *to;
    let id = match to.id {
        Some(id) => scaffold::check_id(workspace, id).map(|()| id.to_owned())?,
        None => choose_id(workspace, draft)?,
    };
    let (dir, is_new) = (workspace.problem_dir(&id), !workspace.has(&id));
    let mut notes = draft.notes.clone();
    let settings = settings(draft, &mut notes);
    written.create(dir.join(MANIFEST), &format!("{settings}\n{MANIFEST_GUIDE}"))?;
    note_missing_settings(&settings, &manifest_of(workspace, &id), &mut notes);
    write_statement(draft, dir.join("statement.md"), &id, written)?;
    let solution = write_solution(draft, to, &id, written)?;
    let samples = add_samples(&draft.samples, workspace, &id, &mut notes)?;
    scaffold::sync_cargo_manifest(workspace, config, written)?;
    if draft.interactive {
        notes.push("the problem is interactive: its samples are transcripts, and prove nothing until problem.toml names an `interactor`".to_owned());
    }
    Ok(Imported { id, is_new, solution, samples, notes })
}

/// Whether two texts differ at most in blanks at line ends and in blank lines at the end.
pub(super) fn same_text(a: &str, b: &str) -> bool {
    a.trim_end().lines().map(str::trim_end).eq(b.trim_end().lines().map(str::trim_end))
}

fn settings(draft: &Draft, notes: &mut Vec<String>) -> String {
    let mut file_name = |name: &Option<String>| {
        let refused = |why| notes.push(format!("the standard stream is used instead of the site's file: {why}"));
        plain_file_name(&text::clip(name.as_deref()?, 201)).map_err(refused).ok()
    };
    let one_line = |text: &str| text::clip(&text.replace(char::is_control, " "), 2000).trim().to_owned();
    let time =
        |millis: f64| if millis % 1000.0 == 0.0 { format!("{}s", millis / 1000.0) } else { format!("{millis}ms") };
    let memory = |bytes: u64| {
        if bytes.is_multiple_of(1 << 20) {
            format!("{}MiB", bytes >> 20)
        } else {
            format!("{}KiB", bytes.div_ceil(1024))
        }
    };
    let mode =
        draft.comparison.map(|comparison| comparison.mode).filter(|mode| !matches!(mode, Mode::Lines | Mode::Json));
    let entries = [
        ("title", draft.title.as_deref().map(one_line)),
        ("url", draft.url.as_deref().map(one_line)),
        ("time_limit", draft.time_limit.map(to_millis).map(time)),
        ("memory_limit", draft.memory_limit.map(|limit| memory(limit.0))),
        ("input_file", file_name(&draft.input_file)),
        ("output_file", file_name(&draft.output_file)),
        ("function", draft.function.as_ref().map(ToString::to_string)),
        ("compare", mode.map(|mode| mode.name().to_owned())),
    ];
    let line = |(key, value): (&str, Option<String>)| Some(format!("{key} = {}\n", Value::from(value?)));
    let tolerance = draft
        .comparison
        .and_then(|comparison| comparison.tolerance)
        .and_then(|bound| bound.absolute.or(bound.relative));
    entries.into_iter().filter_map(line).chain(tolerance.map(|bound| format!("tolerance = {bound:e}\n"))).collect()
}

fn note_missing_settings(found: &str, kept: &Table, notes: &mut Vec<String>) {
    let is_missing = |line: &&str| line.split_once(" = ").is_some_and(|(key, _)| !kept.contains_key(key));
    let note = |line| format!("problem.toml is left as it is, without `{line}`");
    notes.extend(found.lines().filter(is_missing).map(note));
}

fn write_statement(draft: &Draft, path: PathBuf, id: &str, written: &mut Written) -> Result<()> {
    let heading = |title: &str| format!("# {}\n", title.replace(char::is_control, " ").replace('<', "\\<"));
    let name = id.rsplit('/').next().unwrap_or(id);
    if draft.statement.is_empty() {
        return written.create(path, &heading(draft.title.as_deref().unwrap_or(name)));
    }
    // The lone heading that `judge new` and the browser leave is nobody's work.
    let stubs = [Some(name), draft.title.as_deref()].map(|title| title.map(heading));
    if files::read_text(&path).is_ok_and(|old| old != draft.statement && stubs.contains(&Some(old))) {
        files::write_atomic(&path, draft.statement.as_bytes())?;
        written.created.push(path);
        return Ok(());
    }
    written.create(path, &draft.statement)
}

fn write_solution(draft: &Draft, to: &Destination, id: &str, written: &mut Written) -> Result<PathBuf> {
    let folder = to.workspace.problem_dir(id).join("solutions");
    let present = if folder.is_dir() { files::walk(&folder, 1)? } else { Vec::new() };
    let is_wanted = |language: &Language| to.language.is_none_or(|wanted| wanted.family == language.family);
    if let Some(path) = present.into_iter().find(|path| to.config.languages.recognise(path).is_some_and(is_wanted)) {
        written.kept.push(path.clone());
        return Ok(path);
    }
    let language = to.language.map_or_else(|| scaffold::language(to.config, None), Ok)?;
    let code = match draft.snippets.iter().find(|(name, _)| *name == language.name || *name == language.family) {
        Some((_, snippet)) => format!("{}\n", files::unix_lines(snippet).trim_end_matches('\n')),
        None => scaffold::template(to.config, language, draft.function.as_ref())?,
    };
    let path = scaffold::solution_path(to.workspace, id, language);
    written.create(path.clone(), &code).map(|()| path)
}

fn add_samples(
    samples: &[Sample],
    workspace: &Workspace,
    id: &str,
    notes: &mut Vec<String>,
) -> Result<Vec<(String, bool)>> {
    let stored = stored_samples(workspace, id)?;
    let mut cases = Vec::new();
    for sample in samples {
        if let Some(known) = stored.iter().find(|known| same_text(&known.input, &sample.input)) {
            if sample.answer.as_ref().is_some_and(|answer| !same_text(answer, &known.answer)) {
                notes.push(format!("{} has the same input and another answer, and is left as it is", known.name));
            }
            cases.push((known.name.clone(), false));
            continue;
        }
        let answer = sample.answer.as_deref().map(str::as_bytes);
        let added = scaffold::add_case(workspace, id, "sample", None, sample.input.as_bytes(), answer)?;
        // A real sample can be the very one that a template starts with, which has just made way.
        if added.replaced_placeholder
            && let [(name, is_added)] = &mut cases[..]
        {
            let (input, answer) = (samples[0].input.as_bytes(), samples[0].answer.as_deref().map(str::as_bytes));
            (*name, *is_added) = (scaffold::add_case(workspace, id, "sample", None, input, answer)?.name, true);
        }
        cases.push((added.name, true));
    }
    Ok(cases)
}
