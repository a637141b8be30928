//! A Polygon testset: its cases, how to make the missing ones, and its groups and points.

use itertools::Itertools;
use roxmltree::Node;

use super::xml::{Manifest, all};
use crate::interop::packages::{folder, points};
use crate::model::{Aggregate, Case, Group, InputSource, Member, Problem, Result};

pub fn validator_args(test: Node, testset: Option<&str>) -> Vec<String> {
    let named = [("--testset", test.attribute("testset").or(testset)), ("--group", test.attribute("group"))];
    let given = named.into_iter().filter_map(|(flag, value)| Some([flag, value.filter(|value| !value.is_empty())?]));
    given.flatten().map(str::to_owned).collect()
}

pub fn add(manifest: &Manifest, root: Node, testset: Node, problem: &mut Problem) -> Result<()> {
    let tests = all(testset, "tests/test");
    let declared = manifest.content(testset, "test-count")?;
    if declared != tests.len().to_string() {
        let message = format!("<test-count> is {declared}, but {} tests are listed", tests.len());
        return Err(manifest.error(testset, message));
    }
    let generated = manifest.package.generated_dir();
    for (number, &test) in (1..).zip(&tests) {
        let folder = if test.attribute("sample") == Some("true") { "sample" } else { "tests" };
        let input = manifest.numbered(testset, "input-path-pattern", number)?;
        // An answer is worth nothing without the very input that it was made from.
        let answer = input.as_ref().and(manifest.numbered(testset, "answer-path-pattern", number)?);
        if answer.is_none() && problem.reference().is_none() {
            return Err(manifest.error(test, format!("test {number} has no answer, and no solution is tagged `main`")));
        }
        problem.cases.push(Case {
            name: format!("{folder}/{number:02}"),
            input_source: if input.is_some() { None } else { Some(input_source(manifest, root, test, number)?) },
            input: input.unwrap_or_else(|| generated.join(format!("{number:02}.in"))),
            answer_is_generated: answer.is_none(),
            answer: Some(answer.unwrap_or_else(|| generated.join(format!("{number:02}.ans")))),
            validator_args: validator_args(test, testset.attribute("name")),
            ..Case::default()
        });
    }
    problem.generated_dir = problem.cases.iter().any(|case| case.answer_is_generated).then_some(generated);
    problem.scoring = scoring(manifest, testset, &tests, &problem.cases)?;
    Ok(())
}

fn input_source(manifest: &Manifest, root: Node, test: Node, number: usize) -> Result<InputSource> {
    let command = test.attribute("cmd").unwrap_or("");
    // Polygon's scripts have double quotes and no other shell syntax.
    let parts = command.split('"').zip([false, true].into_iter().cycle());
    let mut words =
        parts.flat_map(|(part, is_quoted)| if is_quoted { vec![part] } else { part.split_whitespace().collect() });
    let name = words.next().ok_or_else(|| manifest.error(test, format!("the input of test {number} is missing")))?;
    let is_it = |executable: &Node| {
        let paths = all(*executable, "source").into_iter().filter_map(|source| source.attribute("path"));
        paths.map(std::path::Path::new).any(|path| folder::file_stem(path) == name.trim_end_matches(".exe"))
    };
    let executable = all(root, "files/executables/executable").into_iter().find(is_it);
    let executable =
        executable.ok_or_else(|| manifest.error(test, format!("the package has no generator `{name}`")))?;
    let file = test.attribute("from-file").map(str::to_owned);
    if file.as_deref().is_some_and(|file| folder::enclosed(file).is_none()) {
        return Err(manifest.error(test, "`from-file` leads outside the generator's folder"));
    }
    let args = words.map(str::to_owned).collect();
    Ok(InputSource::Run { source: super::program(manifest, executable)?, args, file })
}

fn scoring(manifest: &Manifest, testset: Node, tests: &[Node], cases: &[Case]) -> Result<Option<Group>> {
    let declared = all(testset, "groups/group");
    if tests.iter().chain(&declared).all(|node| node.attribute("points").is_none()) {
        return Ok(None);
    }
    let names = tests.iter().map(|test| test.attribute("group").unwrap_or("")).unique().collect_vec();
    let mut members = Vec::new();
    for &name in &names {
        let mut worth = Vec::new();
        for (&test, case) in tests.iter().zip(cases).filter(|(test, _)| test.attribute("group").unwrap_or("") == name) {
            worth.push((case.name.clone(), manifest.number(test, "points")?.unwrap_or(0.0)));
        }
        let node = declared.iter().copied().find(|group| group.attribute("name") == Some(name));
        let stated = node.map(|node| manifest.number(node, "points")).transpose()?.flatten();
        let sum: f64 = worth.iter().map(|(_, points)| points).sum();
        let is_complete = node.is_some_and(|node| node.attribute("points-policy") == Some("complete-group"));
        let mut group = if is_complete || sum == 0.0 {
            let aggregate = if is_complete { Aggregate::Min } else { Aggregate::Sum };
            let points = stated.filter(|&points| points > 0.0).unwrap_or(sum);
            Group::subtask(name, points, aggregate, worth.into_iter().map(|(name, _)| name).collect())
        } else {
            let members = worth.into_iter().map(|(name, points)| Member::Case { name, points }).collect();
            Group { name: name.to_owned(), members, ..Group::default() }
        };
        for dependency in node.map(|node| all(node, "dependencies/dependency")).unwrap_or_default() {
            let need = dependency.attribute("group").filter(|need| names.contains(need));
            group.needs.push(need.ok_or_else(|| manifest.error(dependency, "no test is in this group"))?.to_owned());
        }
        if name.is_empty() {
            members.append(&mut group.members);
        } else {
            members.push(Member::Group(group));
        }
    }
    Ok(Some(points::root(members)))
}
