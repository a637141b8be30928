//! `[[subtask]]` tables.

use std::collections::HashSet;

use super::CaseFilter;
use super::manifest::{Score, SubtaskTable};
use crate::model::{Aggregate, Group, Member, Problem, Result, text};
use crate::workspace::config::document::Document;

pub fn scoring(tables: &[SubtaskTable], problem: &mut Problem, document: &Document) -> Result<Option<Group>> {
    if tables.is_empty() {
        return Ok(None);
    }
    let mut names = problem.cases.iter().map(|case| case.name.as_str());
    let (mut groups, mut covered) = (Vec::<Group>::new(), HashSet::new());
    for SubtaskTable { name, points, cases, score, needs } in tables {
        let earlier: Vec<&str> = groups.iter().map(|group| group.name.as_str()).collect();
        if name.get_ref().is_empty() || earlier.contains(&name.get_ref().as_str()) {
            return Err(document.error(name, "each subtask needs a name of its own").help("rename this one"));
        }
        if !(0.0..=1e9).contains(points.get_ref()) {
            return Err(document.error(points, "these points are out of range").help("use a number from 0 up"));
        }
        if let Some(need) = needs.iter().find(|need| !earlier.contains(&need.get_ref().as_str())) {
            let help = text::suggest(need.get_ref(), earlier);
            return Err(document.error(need, format!("no subtask above this one is called `{need}`")).help(help));
        }
        let patterns = document.words(cases)?;
        let filter = CaseFilter::new(&patterns);
        if let Some(idle) = if patterns.is_empty() { Some("") } else { filter.idle_pattern(names.clone()) } {
            return Err(document.error(cases, format!("no case matches `{idle}`")).help(text::suggest(idle, names)));
        }
        let chosen: Vec<String> = names.clone().filter(|name| filter.matches(name)).map(str::to_owned).collect();
        covered.extend(chosen.clone());
        let aggregate = if *score == Score::Sum { Aggregate::Sum } else { Aggregate::Min };
        let needs = needs.iter().map(ToString::to_string).collect();
        groups.push(Group { needs, ..Group::subtask(name.get_ref(), *points.get_ref(), aggregate, chosen) });
    }
    let may_be_unscored = |name: &str| name.starts_with("sample/") || name.starts_with("regression/");
    if let Some(name) = names.find(|name| !covered.contains(*name) && !may_be_unscored(name)) {
        problem.warnings.push(format!("{name} belongs to no subtask, so it scores nothing"));
    }
    Ok(Some(Group { members: groups.into_iter().map(Member::Group).collect(), ..Group::default() }))
}
