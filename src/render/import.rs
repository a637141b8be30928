//! What is said of new, imported and exported problems.

use std::path::Path;

use super::{say, shown, table, warn};
use crate::interop::packages::Exported;
use crate::model::text::{clip, count, shell_word};
use crate::model::{Draft, Limits, show_duration};
use crate::workflows::import::{Imported, Progress};
use crate::workflows::scaffold::NewProblem;
use crate::workspace::scaffold::Written;

pub const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

pub fn written(Written { created, kept }: &Written) {
    for (verb, path) in created.iter().map(|path| ("created", path)).chain(kept.iter().map(|path| ("kept", path))) {
        say(&format!("{verb:7} {}", shown(path)));
    }
}

fn notes(notes: &[String]) {
    for note in notes {
        say(&format!("note: {note}"));
    }
}

/// `dir` is the workspace as the user typed it.
pub fn initialised(files: &Written, dir: Option<&Path>) {
    written(files);
    let enter = dir.map_or(String::new(), |dir| format!("`cd {}`, ", shell_word(&dir.to_string_lossy())));
    let own = "`judge new ID` or `judge import FILE` for a problem of your own";
    say(&format!("\nNext: {enter}`judge run all`, then {own}."));
}

pub fn new_problem(id: &str, problem: &NewProblem) {
    written(&problem.written);
    let id = shell_word(id);
    let add = if problem.is_new { format!(", add a case with `judge add {id}`") } else { String::new() };
    say(&format!("\nNext: edit {}{add}, then `judge run {id}`.", shown(&problem.solution)));
}

/// What was found in a draft, and what was made of it. `defaults` are the limits of a problem that states none.
pub fn imported(draft: &Draft, imported: &Imported, defaults: Limits) {
    let limit = |stated: Option<String>, usual: String| stated.unwrap_or(format!("not stated; the default is {usual}"));
    let facts = [
        ("problem", Some(format!("{}{}", imported.id, if imported.is_new { "" } else { " (it exists already)" }))),
        ("title", Some(draft.title.as_deref().map_or("not found".to_owned(), |title| clip(title, 200)))),
        ("url", draft.url.as_deref().map(|url| clip(url, 200))),
        ("time limit", Some(limit(draft.time_limit.map(show_duration), show_duration(defaults.time)))),
        ("memory limit", Some(limit(draft.memory_limit.map(|limit| limit.to_string()), defaults.memory.to_string()))),
        ("input file", draft.input_file.clone()),
        ("output file", draft.output_file.clone()),
        ("function", draft.function.as_ref().map(ToString::to_string)),
        ("compare", draft.comparison.map(|comparison| comparison.to_string())),
        ("samples", Some(draft.samples.len().to_string())),
    ];
    table(&[], &facts.into_iter().filter_map(|(name, value)| Some(vec![name.to_owned(), value?])).collect::<Vec<_>>());
    say("");
    let preview = |data: &str| clip(&clip(data.trim_end(), 60).replace('\n', " ↵ "), 48);
    let mut rows = Vec::new();
    for (sample, case) in draft.samples.iter().zip(&imported.samples) {
        let name = format!("{} {}", if case.is_new { "added" } else { "kept " }, case.name);
        rows.push(vec![name, preview(&sample.input), sample.answer.as_deref().map_or("(none)".to_owned(), preview)]);
    }
    if !rows.is_empty() {
        table(&["case", "input", "answer"], &rows);
        say("");
    }
    written(&imported.written);
    notes(&imported.notes);
    if rows.is_empty() {
        warn(&format!("no sample was found; add one with `judge add {}`", shell_word(&imported.id)));
    }
}

pub fn next_after_draft(Imported { id, solution, .. }: &Imported) {
    say(&format!("\nNext: edit {}, then `judge run {}`.", shown(solution), shell_word(id)));
}

pub fn package_progress(progress: Progress<'_>) {
    match progress {
        Progress::WorkspaceReady(files) => written(files),
        Progress::Created { dir, cases, solutions, notes: lost } => {
            say(&format!("created {}, with {} and {}", shown(dir), count(cases, "case"), count(solutions, "solution")));
            notes(lost);
        }
    }
}

pub fn next_after_package(ids: &[String]) {
    say(&format!("\nNext: `judge run {}`.", ids.iter().map(|id| shell_word(id)).collect::<Vec<_>>().join(" ")));
}

/// A problem came from the browser, as number `position` of a contest's `total`. A contest's gets one line.
pub fn received(draft: &Draft, problem: &Imported, (position, total): (usize, usize), defaults: Limits) {
    if total == 1 {
        say("\nReceived problem.");
        return imported(draft, problem, defaults);
    }
    let (time, memory) = (draft.time_limit.unwrap_or(defaults.time), draft.memory_limit.unwrap_or(defaults.memory));
    let facts = format!("{}, {}, {memory}", count(draft.samples.len(), "sample"), show_duration(time));
    let title = clip(&draft.title.as_deref().unwrap_or_default().replace('\n', " "), 40);
    let state = if problem.is_new { "" } else { "; it exists already" };
    say(&format!("problem {position} of {total}  {}  {title}  ({facts}{state})", shown(&problem.solution)));
    notes(&problem.notes);
}

pub fn exported(output: &Path, exported: &Exported) {
    say(&format!("created {} with {}", output.display(), count(exported.cases, "case")));
    notes(&exported.notes);
}
