//! The values under `[expect]`.

use serde::Deserialize;
use toml::{Spanned, Table, Value};

use crate::model::{Expectation, Member, Problem, Result, Rule, Scope, Verdict, text};
use crate::workspace::config::document::Document;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ExpectTable {
    verdict: Option<Value>,
    score: Option<Value>,
    groups: Table,
}

fn verdicts(value: &Value) -> Result<Vec<Verdict>, String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let form = "this is not a verdict; write it like `\"WA\"` or `[\"WA\", \"TLE\"]`";
    let verdict = |item: &Value| match item.as_str().ok_or(form)?.parse()? {
        Verdict::Je | Verdict::Skip => {
            Err("JE and SKIP say nothing about a solution; declare AC, WA, TLE, MLE, OLE, RE or CE".to_owned())
        }
        verdict => Ok(verdict),
    };
    if items.is_empty() { Err(form.to_owned()) } else { items.iter().map(verdict).collect() }
}

fn score_range(value: &Value) -> Result<(f64, f64), String> {
    let number = |value: &Value| {
        value.as_float().filter(|number| number.is_finite()).or(value.as_integer().map(|whole| whole as f64))
    };
    let range = match value.as_array().map(Vec::as_slice) {
        Some([low, high]) => number(low).zip(number(high)),
        _ => number(value).map(|score| (score, score)),
    };
    range
        .filter(|(low, high)| low <= high)
        .ok_or("this is not a score; write a number, or a range like `[20, 40]`".to_owned())
}

fn rules(table: ExpectTable, problem: &Problem) -> Result<Vec<Rule>, String> {
    let members = problem.scoring.iter().flat_map(|root| &root.members);
    let subtasks: Vec<&str> = members
        .filter_map(|member| if let Member::Group(group) = member { Some(group.name.as_str()) } else { None })
        .collect();
    if subtasks.is_empty() && (table.score.is_some() || !table.groups.is_empty()) {
        return Err("the problem has no subtasks to score; add [[subtask]] tables".to_owned());
    }
    let mut rules = Vec::new();
    if table.verdict.is_some() || table.score.is_some() {
        let verdict = table.verdict.as_ref().map_or(Ok(Vec::new()), verdicts)?;
        rules.push(Rule { verdict, score: table.score.as_ref().map(score_range).transpose()?, ..Rule::default() });
    }
    for (name, value) in table.groups {
        if !subtasks.contains(&name.as_str()) {
            return Err(format!("there is no subtask `{name}`; {}", text::suggest(&name, subtasks)));
        }
        let rule = Rule { scope: Scope::Group(name), ..Rule::default() };
        rules.push(match score_range(&value) {
            Ok(range) => Rule { score: Some(range), ..rule },
            Err(_) => Rule { verdict: verdicts(&value)?, ..rule },
        });
    }
    if rules.is_empty() {
        return Err("this declares nothing; give a `verdict`, a `score` or `groups`".to_owned());
    }
    Ok(rules)
}

pub fn read(value: &Spanned<Value>, problem: &Problem, document: &Document) -> Result<Expectation> {
    let table = match value.get_ref() {
        Value::Table(_) => document.convert(value)?,
        verdict => ExpectTable { verdict: Some(verdict.clone()), ..ExpectTable::default() },
    };
    document.check(value, rules(table, problem)).map(Expectation)
}
