//! `[[subtask]]` tables.

use serde::Deserialize;
use toml::{Spanned, Value};

use super::CaseFilter;
use crate::model::{Aggregate, Group, Member, Problem, Result, text};
use crate::workspace::config::document::Document;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SubtaskTable {
    name: Spanned<String>,
    points: Spanned<f64>,
    cases: Spanned<Value>,
    #[serde(default)]
    score: Score,
    #[serde(default)]
    needs: Vec<Spanned<String>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Score {
    /// The worst case decides.
    #[default]
    Min,
    /// The cases share the points equally.
    Sum,
}

pub fn scoring(tables: &[Spanned<SubtaskTable>], problem: &mut Problem, document: &Document) -> Result<Option<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut covered = vec![false; problem.cases.len()];
    for table in tables.iter().map(Spanned::get_ref) {
        let (name, points) = (table.name.get_ref(), *table.points.get_ref());
        if name.is_empty() || groups.iter().any(|group| group.name == *name) {
            return Err(document.error(&table.name, "each subtask needs a name of its own").help("rename this one"));
        }
        if !(0.0..=1e9).contains(&points) {
            return Err(document.error(&table.points, "these points are out of range").help("use a number from 0 up"));
        }
        if let Some(unknown) = table.needs.iter().find(|need| groups.iter().all(|group| group.name != *need.get_ref()))
        {
            let earlier = text::suggest(unknown.get_ref(), groups.iter().map(|group| group.name.as_str()));
            return Err(document
                .error(unknown, format!("no subtask above this one is called `{}`", unknown.get_ref()))
                .help(earlier));
        }
        let patterns = document.words(&table.cases)?;
        let filter = CaseFilter::new(&patterns);
        let names = problem.cases.iter().map(|case| case.name.as_str());
        if let Some(idle) = filter.idle_pattern(names.clone()).or(patterns.is_empty().then_some("")) {
            return Err(document
                .error(&table.cases, format!("no case matches `{idle}`"))
                .help(text::suggest(idle, names)));
        }
        let chosen: Vec<(usize, &str)> = names.enumerate().filter(|(_, name)| filter.matches(name)).collect();
        let aggregate = match table.score {
            Score::Min => Aggregate::Min,
            Score::Sum => Aggregate::Sum,
        };
        chosen.iter().for_each(|&(index, _)| covered[index] = true);
        let cases = chosen.iter().map(|&(_, name)| name.to_owned()).collect();
        let needs = table.needs.iter().map(|need| need.get_ref().clone()).collect();
        groups.push(Group { needs, ..Group::subtask(name, points, aggregate, cases) });
    }
    if groups.is_empty() {
        return Ok(None);
    }
    let is_stored_extra = |name: &str| name.starts_with("sample/") || name.starts_with("regression/");
    if let Some((case, _)) =
        problem.cases.iter().zip(covered).find(|(case, covered)| !covered && !is_stored_extra(&case.name))
    {
        problem.warnings.push(format!("{} belongs to no subtask, so it scores nothing", case.name));
    }
    Ok(Some(Group { members: groups.into_iter().map(Member::Group).collect(), ..Group::default() }))
}
