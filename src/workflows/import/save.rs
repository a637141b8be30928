//! Turning a draft into a problem of the workspace. No code, case or setting of the user's is ever changed.

use std::path::PathBuf;

use super::Options;
use super::place::{choose_id, same_text, stored_samples};
use crate::files;
use crate::languages::Language;
use crate::model::{Check, Comparison, Draft, JudgingRules, Mode, Result, Sample, text};
use crate::workspace::Context;
use crate::workspace::config::Config;
use crate::workspace::problem::{MANIFEST, Manifest, Workspace, plain_file_name};
use crate::workspace::scaffold::{self, Written};

#[derive(Debug)]
pub struct Imported {
    pub id: String,
    pub is_new: bool,
    /// The solution to work on.
    pub solution: PathBuf,
    /// The case of each of the draft's samples.
    pub samples: Vec<SampleCase>,
    pub written: Written,
    /// The draft's notes, and those from saving it.
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub struct SampleCase {
    pub name: String,
    pub is_new: bool,
}

/// Makes the problem or adds what it lacks, and makes the workspace if there is none.
pub fn save(context: &Context, draft: &Draft, options: Options) -> Result<Imported> {
    let (config, mut written, mut notes) = (&context.config, Written::default(), draft.notes.clone());
    let language = scaffold::language(config, options.language)?;
    let workspace = &context.workspace_or_init(language, &mut written)?;
    let id = options.id.map_or_else(|| choose_id(workspace, draft), |id| Ok(id.to_owned()))?;
    scaffold::check_id(workspace, &id)?;
    let (dir, is_new) = (workspace.problem_dir(&id), !workspace.has(&id));

    let manifest = manifest(draft, &mut notes);
    written.create(dir.join(MANIFEST), &scaffold::manifest_text(&manifest)?)?;
    let (mut missing, kept) = (manifest.to_toml()?, Manifest::read_lenient(&dir).to_toml()?);
    missing.retain(|key, _| !kept.contains_key(key));
    notes.extend(missing.to_string().lines().map(|line| format!("problem.toml is left as it is, without `{line}`")));
    write_statement(draft, dir.join("statement.md"), &id, &mut written)?;

    let folder = dir.join("solutions");
    let present = if folder.is_dir() { files::walk(&folder, 1)? } else { Vec::new() };
    let is_wanted = |other: &Language| options.language.is_none() || other.family == language.family;
    let present = present.into_iter().find(|path| config.languages.recognise(path).is_some_and(is_wanted));
    let solution = present.clone().unwrap_or_else(|| scaffold::solution_path(workspace, &id, language));
    match present {
        Some(path) => written.kept.push(path),
        None => written.create(solution.clone(), &starting_code(draft, config, language)?)?,
    }
    let samples = add_samples(&draft.samples, workspace, &id, &mut notes)?;
    scaffold::sync_cargo_manifest(workspace, config, &mut written)?;
    if draft.interactive {
        notes.push("the problem is interactive: its samples are transcripts, and prove nothing until problem.toml names an `interactor`".to_owned());
    }
    Ok(Imported { id, is_new, solution, samples, written, notes })
}

/// What the draft states, and nothing that would be the default.
fn manifest(draft: &Draft, notes: &mut Vec<String>) -> Manifest {
    let [input_file, output_file] = [&draft.input_file, &draft.output_file].map(|name| {
        let refused = |why| notes.push(format!("the standard stream is used instead of the site's file: {why}"));
        plain_file_name(&text::clip(name.as_deref()?, 201)).map_err(refused).ok()
    });
    let check = match draft.comparison.unwrap_or_default() {
        Comparison { mode: Mode::Lines | Mode::Json, tolerance } => tolerance.map_or(Check::Usual, Check::UsualWithin),
        other => Check::Compare(other),
    };
    let rules = JudgingRules { input_file, output_file, function: draft.function.clone(), check, ..Default::default() };
    let one_line = |text: &String| text::clip(&text.replace(char::is_control, " "), 2000).trim().to_owned();
    let (title, url) = (draft.title.as_ref().map(one_line), draft.url.as_ref().map(one_line));
    Manifest { title, url, ..Manifest::from_rules(&rules).with_limits(draft.time_limit, draft.memory_limit) }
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

fn starting_code(draft: &Draft, config: &Config, language: &Language) -> Result<String> {
    match draft.snippets.iter().find(|(name, _)| *name == language.name || *name == language.family) {
        Some((_, snippet)) => Ok(format!("{}\n", files::unix_lines(snippet).trim_end_matches('\n'))),
        None => scaffold::template(config, language, draft.function.as_ref()),
    }
}

fn add_samples(
    samples: &[Sample],
    workspace: &Workspace,
    id: &str,
    notes: &mut Vec<String>,
) -> Result<Vec<SampleCase>> {
    let add = |Sample { input, answer }: &Sample| {
        scaffold::add_case(workspace, id, "sample", None, input.as_bytes(), answer.as_deref().map(str::as_bytes))
    };
    let stored = stored_samples(workspace, id)?;
    let mut cases = Vec::new();
    for sample in samples {
        if let Some(known) = stored.iter().find(|known| same_text(&known.input, &sample.input)) {
            if sample.answer.as_ref().is_some_and(|answer| !same_text(answer, &known.answer)) {
                notes.push(format!("{} has the same input and another answer, and is left as it is", known.name));
            }
            cases.push(SampleCase { name: known.name.clone(), is_new: false });
            continue;
        }
        let added = add(sample)?;
        // A real sample can be the very one that a template starts with, which has just made way.
        if added.replaced_placeholder && cases.len() == 1 {
            cases[0] = SampleCase { name: add(&samples[0])?.name, is_new: true };
        }
        cases.push(SampleCase { name: added.name, is_new: true });
    }
    Ok(cases)
}
