//! A package's tree of groups as `[[subtask]]` tables, and its expectations as `[expect]`.

use super::{Import, Names};
use crate::model::Verdict::{Ac, Mle, Ole, Re, Tle, Wa};
use crate::model::{Aggregate, Group, Member, Scope, Solution};

struct Subtask<'a> {
    name: String,
    /// The group of the package that it is or is part of, and those around that.
    groups: Vec<&'a Group>,
    points: f64,
    cases: Vec<&'a str>,
    aggregate: Aggregate,
}

/// The cases directly in `group`, with their points.
fn own_cases(group: &Group) -> impl Iterator<Item = (&str, f64)> {
    group.members.iter().filter_map(|member| match member {
        Member::Case { name, points } => Some((name.as_str(), *points)),
        Member::Group(_) => None,
    })
}

/// Adds the subtasks of `group`, which lies within the groups `above`. Returns whether they score as it does.
fn flatten<'a>(group: &'a Group, above: &[&'a Group], subtasks: &mut Vec<Subtask<'a>>) -> bool {
    let groups = [above, &[group]].concat();
    let aggregate = if group.aggregate == Aggregate::Min { Aggregate::Min } else { Aggregate::Sum };
    let mut add = |name: String, points, cases: &[(&'a str, f64)]| {
        let points = if groups.iter().any(|group| group.ignored) { 0.0 } else { points };
        let cases = cases.iter().map(|case| case.0).collect();
        subtasks.push(Subtask { name, groups: groups.clone(), points, cases, aggregate });
    };
    let name = group.name.strip_prefix("secret/").unwrap_or(&group.name);
    if group.aggregate != Aggregate::Sum {
        let cases: Vec<_> = group.flatten().into_iter().flat_map(own_cases).collect();
        add(name.to_owned(), group.best(), &cases);
        return group.aggregate != Aggregate::Max && cases.windows(2).all(|pair| pair[0].1 == pair[1].1);
    }
    // Cases that share a subtask's points do so equally, so each worth gets a subtask of its own.
    let own: Vec<_> = own_cases(group).collect();
    for (number, run) in (1..).zip(own.chunk_by(|a, b| a.1 == b.1)) {
        let name = if run.len() == own.len() { name.to_owned() } else { format!("{name}-{number}") };
        add(name, run[0].1 * run.len() as f64, run);
    }
    let mut is_faithful =
        group.reject_score == 0.0 && (!group.stop_at_failure || group.members.len() == 1 || group.best() == 0.0);
    for member in &group.members {
        if let Member::Group(inner) = member {
            is_faithful &= flatten(inner, &groups, subtasks);
        }
    }
    is_faithful
}

pub fn declare_subtasks(import: &mut Import<'_>, names: &Names<'_>) {
    let mut subtasks = Vec::new();
    if import.problem.scoring.as_ref().is_some_and(|root| !flatten(root, &[], &mut subtasks)) {
        import.notes.push("the groups' ways of scoring are only approximated by `min` and `sum` subtasks".to_owned());
    }
    subtasks.retain(|subtask| !subtask.cases.is_empty());
    for index in 0..subtasks.len() {
        if subtasks[..index].iter().any(|earlier| earlier.name == subtasks[index].name) {
            subtasks[index].name += &format!("-{}", index + 1);
        }
    }
    for (index, Subtask { name, groups, points, cases, aggregate }) in subtasks.iter().enumerate() {
        let needs: Vec<&String> = groups.iter().flat_map(|group| &group.needs).collect();
        let is_needed = |other: &&Subtask<'_>| other.groups.iter().any(|group| needs.contains(&&group.name));
        let earlier = subtasks[..index].iter().filter(is_needed).map(|other| other.name.as_str());
        import.manifest.add_subtask(name, *points, *aggregate, patterns(cases, names), earlier.collect());
        if let Some(later) = subtasks[index + 1..].iter().find(is_needed) {
            import.notes.push(format!("subtask {name} no longer needs {}, which comes after it", later.name));
        }
    }
}

/// The folder, when the cases are all that it holds, and else their names.
fn patterns(cases: &[&str], names: &Names<'_>) -> Vec<String> {
    let own: Vec<String> = cases.iter().filter_map(|case| names.get(case)).cloned().collect();
    let folder = own.first().and_then(|name| name.rfind('/').map(|end| &name[..=end])).unwrap_or("");
    let is_within = |name: &String| name.starts_with(folder);
    let is_folder = own.iter().all(is_within) && names.values().filter(|name| is_within(name)).count() == own.len();
    if is_folder { vec![format!("{folder}*")] } else { own }
}

/// Declares of `solution`, called `name` in the workspace, the verdicts that its rules leave open and their score.
pub fn declare_solution(import: &mut Import<'_>, Solution { expect, is_reference, .. }: &Solution, name: &str) {
    if *is_reference && import.manifest.reference.is_none() {
        import.manifest.set_reference(name);
    }
    if expect.0.is_empty() {
        return;
    }
    let (mut open, mut score) = (vec![Ac, Wa, Tle, Re, Mle, Ole], None);
    for rule in &expect.0 {
        if rule.imperfect || (!rule.required.is_empty() && !rule.required.contains(&Ac)) {
            open.retain(|&verdict| verdict != Ac);
        }
        if rule.scope == Scope::All {
            open.retain(|verdict| rule.permitted.is_empty() || rule.permitted.contains(verdict));
            open = if rule.verdict.is_empty() { open } else { rule.verdict.clone() };
            score = score.or(rule.score);
        }
    }
    import.manifest.add_expectation(name, if open.is_empty() { &[Ac] } else { &open }, score);
    if expect.0.iter().any(|rule| (rule.scope != Scope::All && !rule.imperfect) || rule.message.is_some()) {
        import.notes.push(format!("{name} was declared `{expect}`; only its verdict and score are kept"));
    }
}
