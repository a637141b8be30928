//! Writing a problem as a package for another judge.

mod flat;
mod kattis;
mod statement;
mod validators;

use std::path::Path;

use super::layout::{self, Layout};
use super::{archive, readiness};
use crate::judging::Request;
use crate::languages::bundle;
use crate::model::{Case, Error, Member, Problem, Result, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Kattis,
    /// Numbered inputs and answers, and a checker where a name alone says how to call it.
    Flat,
    /// The same with Hydro's `config.yaml`.
    Hydro,
}

impl Target {
    /// Where a problem goes when the user does not say.
    pub fn usual_name(self, id: &str) -> String {
        match self {
            Target::Kattis => kattis::short_name(id),
            Target::Flat | Target::Hydro => format!("{}.zip", id.replace('/', "-")),
        }
    }
}

/// A package being put together.
struct Export<'a> {
    problem: &'a Problem,
    library: &'a bundle::Options,
    /// The cases that another judge can judge.
    cases: Vec<&'a Case>,
    layout: Layout,
    notes: Vec<String>,
}

pub struct Exported {
    pub cases: usize,
    /// What the package does differently, and what is left to do by hand.
    pub notes: Vec<String>,
}

/// Writes `problem` as a zip if `path` is named like one and else as a folder.
pub fn export(request: &Request, problem: &Problem, target: Target, path: &Path) -> Result<Exported> {
    layout::refuse_existing(path)?;
    readiness::generate(request, problem)?;
    let library = &readiness::library(request);
    let has_jury =
        problem.rules.interactor.is_some() || matches!(problem.rules.check, crate::model::Check::Programs(_));
    let (cases, unanswered): (Vec<&Case>, Vec<&Case>) =
        problem.cases.iter().partition(|case| has_jury || case.answer.is_some());
    if cases.is_empty() {
        return Err(Error::usage(format!(
            "`{}` has no case with an answer, so there is nothing to export",
            problem.id
        ))
        .help("add one with `judge add`, or add a [[generate]] recipe"));
    }
    let mut export = Export { problem, library, cases, layout: Layout::default(), notes: Vec::new() };
    if let Some(first) = unanswered.first() {
        let count = text::count(unanswered.len(), "case");
        export.notes.push(format!("left out: {count} with no answer, such as {}", first.name));
    }
    match target {
        Target::Kattis => {
            // Its wrong solutions are filed by the verdicts that they get.
            kattis::lay_out(
                &mut export,
                &readiness::judge(request, problem, |solution| !solution.expect.is_accepted())?,
            )?;
        }
        Target::Flat | Target::Hydro => flat::lay_out(&mut export, target)?,
    }
    if problem.rules.function.is_some() {
        export.notes.push(
            "the other judge calls no function: a submission reads the arguments, a JSON value a line".to_owned(),
        );
    }
    if archive::is_archive(path) {
        export.layout.write_zip(path)?
    } else {
        export.layout.write_folder(path)?
    }
    Ok(Exported { cases: export.cases.len(), notes: export.notes })
}

impl<'a> Export<'a> {
    /// `stem` with `.in`, and with `answer_extension`. An answer that the jury does not need is empty.
    fn put_case(&mut self, case: &Case, stem: &str, answer_extension: &str) {
        self.layout.put_case(format!("{stem}.in"), &case.input, self.problem.rules.keeps_bytes());
        match &case.answer {
            Some(answer) => {
                self.layout.put_case(format!("{stem}.{answer_extension}"), answer, self.problem.rules.keeps_bytes())
            }
            None => self.layout.put(format!("{stem}.{answer_extension}"), ""),
        }
    }

    /// Each subtask that has a case to export, with the places of those cases in `cases`.
    fn subtasks(&self) -> Vec<(&'a crate::model::Group, Vec<usize>)> {
        let groups = self.problem.scoring.iter().flat_map(|root| root.flatten().into_iter().skip(1));
        let places: std::collections::HashMap<&str, usize> =
            self.cases.iter().map(|case| case.name.as_str()).zip(0..).collect();
        let place = |member: &Member| {
            if let Member::Case { name, .. } = member { places.get(name.as_str()).copied() } else { None }
        };
        let subtasks = groups.map(|group| (group, group.members.iter().filter_map(place).collect::<Vec<_>>()));
        subtasks.filter(|(_, cases)| !cases.is_empty()).collect()
    }
}

/// `text` as a YAML string.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn mebibytes(size: crate::model::Bytes) -> u64 {
    size.0.div_ceil(1 << 20)
}
