//! A package's tree of groups as `[[subtask]]` tables, and its expectations as `[expect]`.

use toml_edit::{Array, ArrayOfTables, InlineTable, Item, Table, Value, value};

use super::Import;
use super::cases::Names;
use crate::model::{Aggregate, Expectation, Group, Member, SCORE_SLACK, Scope, Verdict};

struct Subtask<'a> {
    name: String,
    /// The groups of the package that it is, or is part of.
    origins: Vec<&'a str>,
    points: f64,
    is_sum: bool,
    cases: Vec<&'a str>,
    needs: Vec<&'a str>,
}

fn cases_below(group: &Group) -> Vec<(&str, f64)> {
    let members = group.flatten().into_iter().flat_map(|group| &group.members);
    members
        .filter_map(
            |member| if let Member::Case { name, points } = member { Some((name.as_str(), *points)) } else { None },
        )
        .collect()
}

/// Adds the subtasks of `group`, which lies within the groups `above`. Returns whether they score as it does.
fn flatten<'a>(group: &'a Group, above: &[&'a Group], subtasks: &mut Vec<Subtask<'a>>) -> bool {
    let chain = [above, &[group]].concat();
    let mut add = |name: String, points, is_sum, cases: &[(&'a str, f64)]| {
        let origins = chain.iter().map(|group| group.name.as_str()).collect();
        let needs = chain.iter().flat_map(|group| &group.needs).map(String::as_str).collect();
        let points = if chain.iter().any(|group| group.ignored) { 0.0 } else { points };
        subtasks.push(Subtask {
            name,
            origins,
            points,
            is_sum,
            cases: cases.iter().map(|case| case.0).collect(),
            needs,
        });
    };
    let name = group.name.strip_prefix("secret/").unwrap_or(&group.name);
    if group.aggregate != Aggregate::Sum {
        let cases = cases_below(group);
        add(name.to_owned(), group.best(), group.aggregate != Aggregate::Min, &cases);
        return group.aggregate != Aggregate::Max && cases.windows(2).all(|pair| pair[0].1 == pair[1].1);
    }
    // Cases that share a subtask's points do so equally, so each worth gets a subtask of its own.
    let own = group.members.iter().filter_map(|member| {
        if let Member::Case { name, points } = member { Some((name.as_str(), *points)) } else { None }
    });
    let own: Vec<(&str, f64)> = own.collect();
    let runs: Vec<_> = own.chunk_by(|a, b| a.1 == b.1).collect();
    for (number, run) in (1..).zip(&runs) {
        let name = if runs.len() == 1 { name.to_owned() } else { format!("{name}-{number}") };
        add(name, run[0].1 * run.len() as f64, true, run);
    }
    let mut is_faithful =
        group.reject_score == 0.0 && (!group.stop_at_failure || group.members.len() == 1 || group.best() == 0.0);
    for member in &group.members {
        if let Member::Group(inner) = member {
            is_faithful &= flatten(inner, &chain, subtasks);
        }
    }
    is_faithful
}

fn number(number: f64) -> Value {
    if (number - number.round()).abs() < SCORE_SLACK { Value::from(number.round() as i64) } else { Value::from(number) }
}

pub fn declare(import: &mut Import<'_>, names: &Names<'_>, solutions: &[Option<String>]) {
    let problem = import.problem;
    let mut subtasks = Vec::new();
    if problem.scoring.as_ref().is_some_and(|root| !flatten(root, &[], &mut subtasks)) {
        import.notes.push("the groups' ways of scoring are only approximated by `min` and `sum` subtasks".to_owned());
    }
    subtasks.retain(|subtask| !subtask.cases.is_empty());
    for index in 0..subtasks.len() {
        if subtasks[..index].iter().any(|earlier| earlier.name == subtasks[index].name) {
            subtasks[index].name += &format!("-{}", index + 1);
        }
    }
    let mut tables = ArrayOfTables::new();
    for (index, subtask) in subtasks.iter().enumerate() {
        let mut table = Table::new();
        table["name"] = value(&subtask.name);
        table["points"] = value(number(subtask.points));
        table["score"] = value(if subtask.is_sum { "sum" } else { "min" });
        table["cases"] = value(patterns(&subtask.cases, names));
        let is_needed = |other: &&Subtask<'_>| subtask.needs.iter().any(|need| other.origins.contains(need));
        let needs: Array = subtasks[..index].iter().filter(is_needed).map(|other| &other.name).collect();
        if !needs.is_empty() {
            table["needs"] = value(needs);
        }
        if let Some(later) = subtasks[index + 1..].iter().find(is_needed) {
            import.notes.push(format!("subtask {} no longer needs {}, which comes after it", subtask.name, later.name));
        }
        tables.push(table);
    }
    if !tables.is_empty() {
        import.manifest["subtask"] = Item::ArrayOfTables(tables);
    }
    for (solution, name) in
        problem.solutions.iter().zip(solutions).filter(|(solution, _)| !solution.expect.0.is_empty())
    {
        let Some(name) = name else { continue };
        let (expect, is_whole) = expectation(&solution.expect);
        if !is_whole {
            import
                .notes
                .push(format!("{name} was declared `{}`; only its verdict and score are kept", solution.expect));
        }
        import.table("expect")[name] = value(expect);
    }
}

/// The folder, when the cases are all that it holds, and else their names.
fn patterns(cases: &[&str], names: &Names<'_>) -> Array {
    let own: Vec<&String> = cases.iter().filter_map(|case| names.get(case)).collect();
    let folder = own.first().and_then(|name| name.rfind('/').map(|end| &name[..=end])).unwrap_or("");
    let is_within = |name: &&String| name.starts_with(folder);
    if own.iter().all(is_within) && names.values().filter(is_within).count() == own.len() {
        return Array::from_iter([format!("{folder}*")]);
    }
    own.into_iter().collect()
}

/// The verdicts that the rules leave open, their score, and whether no demand on single cases or groups is dropped.
fn expectation(expect: &Expectation) -> (Value, bool) {
    use Verdict::*;
    let mut open = vec![Ac, Wa, Tle, Re, Mle, Ole];
    let mut score = None;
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
    let verdict = match open[..] {
        [] => Value::from(Ac.code()),
        [only] => Value::from(only.code()),
        _ => open.iter().map(|verdict| verdict.code()).collect(),
    };
    let is_whole = expect.0.iter().all(|rule| (rule.scope == Scope::All || rule.imperfect) && rule.message.is_none());
    let Some((low, high)) = score else { return (verdict, is_whole) };
    let score = if low == high { number(low) } else { [number(low), number(high)].into_iter().collect() };
    (InlineTable::from_iter([("verdict", verdict), ("score", score)]).into(), is_whole)
}
