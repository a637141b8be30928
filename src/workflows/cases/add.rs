//! Adding a case where `judge test` will find it.

use std::path::{Path, PathBuf};

use crate::interop::packages::is_package;
use crate::model::{Error, Result, text};
use crate::workflows::targets::{self, Choice};
use crate::workspace::Context;
use crate::workspace::config::Layout;
use crate::workspace::problem::{MANIFEST, Manifest, Workspace, beside, taken_names};
use crate::workspace::scaffold::{self, Added, Written};

pub struct NewCase<'a> {
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
    pub name: Option<&'a str>,
    pub is_sample: bool,
}

/// Where new cases go. It is known before the user types one, so that a mistake in the command loses nothing.
pub enum Destination {
    /// The problem of a flat solution may not exist yet.
    Problem { workspace: Workspace, id: String },
    /// A folder of the user's own cases. Their names start with `stem` if other files keep cases there too.
    Folder { dir: PathBuf, stem: Option<String> },
}

impl Destination {
    pub fn of(context: &Context, choice: &Choice) -> Result<Destination> {
        let in_workspace = |id| Ok(Destination::Problem { workspace: context.workspace()?.clone(), id });
        let Some(file) = choice.file(context)? else {
            return in_workspace(targets::problem_id(context, choice.target.as_deref())?);
        };
        if let Some(cases) = &choice.cases {
            return Ok(Destination::Folder { dir: plain_folder(context.here.existing(cases)?)?, stem: None });
        }
        if let Some(id) = targets::home_id(context, &file) {
            return in_workspace(id);
        }
        if choice.language.is_none() {
            context.config.languages.for_file(&file)?;
        }
        match targets::find_cases(context, &file) {
            Some(place) => Ok(Destination::near(context, &file, plain_folder(place)?)),
            None => Destination::first_of(context, &file),
        }
    }

    fn near(context: &Context, file: &Path, dir: PathBuf) -> Destination {
        let stem = stem_of(file);
        if dir.join(&stem).is_dir() {
            return Destination::Folder { dir: dir.join(stem), stem: None };
        }
        let (sources, names) =
            (beside::sources(file.parent().unwrap_or(file), &context.config.languages), taken_names(&dir));
        let is_shared =
            sources.iter().any(|source| names.iter().any(|name| beside::is_named_after(name, &stem_of(source))));
        Destination::Folder { dir, stem: is_shared.then_some(stem) }
    }

    /// For a file that has no cases yet.
    fn first_of(context: &Context, file: &Path) -> Result<Destination> {
        let dir = file.parent().unwrap_or(file);
        let is_wanted = context.config.layout == Layout::Flat;
        let workspace = context.workspace.clone().or_else(|| is_wanted.then(|| Workspace::new(dir, Layout::Flat)));
        let Some((id, workspace)) = workspace.and_then(|workspace| Some((workspace.flat_id(file)?, workspace))) else {
            return Ok(Destination::Folder { dir: dir.to_owned(), stem: Some(stem_of(file)) });
        };
        scaffold::check_id(&workspace, &id)?;
        Ok(Destination::Problem { workspace, id })
    }

    pub fn add(&self, NewCase { input, answer, name, is_sample }: NewCase<'_>) -> Result<Added> {
        match self {
            Destination::Problem { workspace, id } => {
                if !workspace.has(id) {
                    let mut written = Written::default();
                    scaffold::init_store(workspace, &mut written)?;
                    written.create(
                        workspace.problem_dir(id).join(MANIFEST),
                        &scaffold::manifest_text(&Manifest::default())?,
                    )?;
                }
                let folder = if is_sample { "sample" } else { "regression" };
                scaffold::add_case(&workspace.testdata_dir(id), folder, name, input, answer)
            }
            Destination::Folder { dir, stem: None } => scaffold::add_case_in(dir, "", name, input, answer),
            Destination::Folder { dir, stem: Some(stem) } => {
                let runs_together = name.is_some() || stem.ends_with(|c: char| c.is_ascii_digit());
                scaffold::add_case_in(
                    dir,
                    &format!("{stem}{}", if runs_together { "-" } else { "" }),
                    name,
                    input,
                    answer,
                )
            }
        }
    }
}

fn stem_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn plain_folder(place: PathBuf) -> Result<PathBuf> {
    if place.is_dir() && !is_package(&place) {
        return Ok(place);
    }
    let help =
        format!("make it a problem of your own with `judge import {}`", text::shell_word(&place.to_string_lossy()));
    Err(Error::usage("the cases are in another tool's format, which judge does not change").in_file(place).help(help))
}
