//! Test groups as subtasks, by the legacy graders' rules or by those of 2025-09.

use super::data::{Folder, Node, Settings};
use super::metadata::Metadata;
use crate::interop::packages::points::ROOT;
use crate::interop::packages::{Scalar, documents, malformed, unsupported, words};
use crate::model::{Aggregate, Group, GroupVerdict, Member, Result};

pub fn groups(data: &Folder, metadata: &Metadata, warnings: &mut Vec<String>) -> Result<Group> {
    let root = if metadata.has_graders { graded(data)? } else { aggregated(data)? };
    if metadata.minimises {
        warnings.push("`objective: min`: a lower score is the better one".to_owned());
    }
    Ok(Group { name: ROOT.to_owned(), ..root })
}

pub fn has_grader_keys(folder: &Folder) -> bool {
    let Settings { grader_flags, accept_score, on_reject, .. } = &folder.settings;
    grader_flags.is_some() || accept_score.is_some() || on_reject.is_some() || folder.folders().any(has_grader_keys)
}

/// Whether some group would pass although one of its cases fails.
pub fn overrides_verdicts(folder: &Folder) -> bool {
    let mut flags = words(&folder.settings.grader_flags).into_iter();
    flags.any(|flag| flag.contains("accept") || flag == "ignore_sample") || folder.folders().any(overrides_verdicts)
}

fn graded(folder: &Folder) -> Result<Group> {
    let (settings, file) = (&folder.settings, &folder.file);
    if settings.grading.as_deref().is_some_and(|grading| grading != "default") {
        return Err(unsupported("custom graders (`grading: custom`)", file));
    }
    let score = |value: &Option<Scalar>, key| value.as_ref().map(|it| documents::number(&it.0, key, file)).transpose();
    let mut group = Group {
        name: folder.name.clone(),
        stop_at_failure: match settings.on_reject.as_deref() {
            None | Some("break") => true,
            Some("continue") => false,
            Some(other) => return Err(malformed(format!("`on_reject` is `break` or `continue`, not `{other}`"), file)),
        },
        reject_score: score(&settings.reject_score, "reject_score")?.unwrap_or(0.0),
        verdict: GroupVerdict::WorstFailure,
        max_score: words(&settings.range).get(1).and_then(|high| documents::number(high, "range", file).ok()),
        ..Group::default()
    };
    let mut ignored = None;
    for flag in words(&settings.grader_flags) {
        match flag.as_str() {
            "worst_error" | "no_errors" => group.verdict = GroupVerdict::WorstFailure,
            "first_error" => group.verdict = GroupVerdict::FirstFailure,
            "always_accept" => group.verdict = GroupVerdict::AlwaysAccept,
            "sum" => group.aggregate = Aggregate::Sum,
            "avg" => group.aggregate = Aggregate::Mean,
            "min" => group.aggregate = Aggregate::Min,
            "max" => group.aggregate = Aggregate::Max,
            "accept_if_any_accepted" => group.accept_if_any = true,
            "ignore_sample" => ignored = Some("sample"),
            _ => return Err(malformed(format!("the default grader does not know the flag `{flag}`"), file)),
        }
    }
    let points = score(&settings.accept_score, "accept_score")?.unwrap_or(1.0);
    for child in &folder.children {
        group.members.push(match child {
            Node::Case(case) => Member::Case { name: case.name.clone(), points },
            Node::Folder(below) if below.cases().is_empty() => continue,
            Node::Folder(below) => Member::Group(Group { ignored: ignored == Some(&*below.name), ..graded(below)? }),
        });
    }
    Ok(group)
}

fn aggregated(data: &Folder) -> Result<Group> {
    let mut root = Group::default();
    for folder in data.folders().filter(|folder| !folder.cases().is_empty()) {
        root.members.push(Member::Group(if folder.name == "sample" {
            Group { name: folder.name.clone(), members: cases(folder, 0.0), ignored: true, ..Group::default() }
        } else {
            secret_group(folder, data)?
        }));
    }
    Ok(root)
}

fn cases(folder: &Folder, points: f64) -> Vec<Member> {
    folder.cases().into_iter().map(|case| Member::Case { name: case.name.clone(), points }).collect()
}

/// `secret`, or one of the groups in it.
fn secret_group(folder: &Folder, data: &Folder) -> Result<Group> {
    let (settings, file, is_secret) = (&folder.settings, &folder.file, folder.name == "secret");
    let max_score = match settings.max_score.as_ref().map(|score| score.0.as_str()) {
        None if is_secret => Some(100.0),
        None | Some("unbounded") => None,
        Some(score) => Some(documents::number(score, "max_score", file)?),
    };
    let rule = settings.score_aggregation.as_deref().unwrap_or(if is_secret { "sum" } else { "pass-fail" });
    let (aggregate, points) = match (rule, max_score) {
        ("sum", _) => (Aggregate::Sum, max_score.unwrap_or(0.0) / folder.cases().len() as f64),
        ("min", _) | ("pass-fail", Some(_)) => (Aggregate::Min, max_score.unwrap_or(0.0)),
        ("pass-fail", None) => return Err(malformed("a pass-fail group needs a `max_score`", file)),
        _ => return Err(malformed(format!("`score_aggregation` is `pass-fail`, `sum` or `min`, not `{rule}`"), file)),
    };
    let has_groups = is_secret && rule != "pass-fail" && folder.folders().any(|below| below.file.is_file());
    let members = if has_groups {
        let group = |child: &Node| match child {
            Node::Folder(below) if below.file.is_file() => secret_group(below, data).map(Member::Group),
            _ => Err(malformed("data/secret holds test groups, so it may hold nothing else", &folder.path)
                .help("move the other cases into a folder with a test_group.yaml")),
        };
        folder.children.iter().map(group).collect::<Result<_>>()?
    } else {
        cases(folder, points)
    };
    let (name, needs) = (folder.name.clone(), needs(folder, data)?);
    Ok(Group { name, members, aggregate, max_score, needs, ..Group::default() })
}

fn needs(folder: &Folder, data: &Folder) -> Result<Vec<String>> {
    let all = || data.folders().flat_map(|top| [top].into_iter().chain(top.folders()));
    let mut needs = Vec::new();
    for name in words(&folder.settings.require_pass) {
        let named = all().find(|other| other.name == name || other.name == format!("secret/{name}"));
        match named.filter(|other| other.name < folder.name && other.name != "secret") {
            Some(other) if !other.cases().is_empty() => needs.push(other.name.clone()),
            None if name != "sample" => {
                let message = format!("`require_pass` names `{name}`, which is no earlier group");
                return Err(malformed(message, &folder.file));
            }
            _ => {}
        }
    }
    Ok(needs)
}
