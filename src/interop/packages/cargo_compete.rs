//! cargo-compete's test suites, and the Cargo packages that tie them to solutions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use globset::GlobBuilder;
use serde::Deserialize;

use super::cph;
use super::documents::{self, malformed};
use super::folder::{self, DEPTH_CAP};
use super::package::{FileReader, Listing, Package, Read, Reader, unsupported};
use super::scratch::Tree;
use crate::files;
use crate::model::{
    Case, Check, Comparison, Error, JuryProgram, Limits, Mode, Problem, Protocol, Result, Solution, Source, Tolerance,
};

pub const READER: Reader =
    Reader { manifests: &["Cargo.toml", "compete.toml"], detect, read: Read::Project(read_project) };
pub const FILE_READER: FileReader = FileReader { extensions: &["yml", "yaml"], folder: "testcases", read: read_suite };

#[derive(Default, Deserialize)]
#[serde(default)]
struct Suite {
    #[serde(rename = "type")]
    kind: String,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Match>,
    cases: Vec<InlineCase>,
    extend: Vec<Extension>,
}

#[derive(Deserialize)]
struct InlineCase {
    name: Option<String>,
    #[serde(rename = "in")]
    input: String,
    out: Option<String>,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Match>,
}

#[derive(Deserialize)]
struct Extension {
    #[serde(rename = "type")]
    kind: String,
    path: Option<String>,
    #[serde(rename = "in")]
    input: Option<String>,
    out: Option<String>,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Match>,
}

#[derive(Deserialize)]
enum Match {
    Exact,
    Lines,
    SplitWhitespace,
    Float { relative_error: Option<f64>, absolute_error: Option<f64> },
    Checker { cmd: String },
}

fn detect(listing: &Listing<'_>) -> Result<bool> {
    let is_marked = |manifest: String| manifest.contains("metadata.cargo-compete");
    Ok(listing.has("Cargo.toml") && files::read_text(&listing.dir.join("Cargo.toml")).is_ok_and(is_marked))
}

/// One problem for each binary of the package that has a suite of cases.
fn read_project(package: &Package) -> Result<Vec<Problem>> {
    let path = package.dir.join("Cargo.toml");
    let manifest: toml::Value = documents::read_toml(&path)?;
    let bins = ["package", "metadata", "cargo-compete", "bin"].iter().try_fold(&manifest, |table, key| table.get(key));
    let targets = manifest.get("bin").and_then(toml::Value::as_array).map_or(&[][..], Vec::as_slice);
    let (mut problems, mut left_out) = (Vec::new(), Vec::new());
    for (name, bin) in bins.and_then(toml::Value::as_table).into_iter().flatten() {
        let alias = string(bin, "alias").unwrap_or(name);
        let Some(file) = package.find(&format!("testcases/{alias}.yml"))? else {
            left_out.push(format!("{alias} is left out: there is no testcases/{alias}.yml"));
            continue;
        };
        let suite: Suite = documents::read_yaml(&file)?;
        if suite.kind != "Batch" {
            left_out.push(format!("{alias} is left out: a suite of type `{}` has no cases", suite.kind));
            continue;
        }
        let target = targets.iter().find(|target| string(target, "name") == Some(name));
        let source = target.and_then(|target| string(target, "path"));
        let mut problem = convert(package, suite, &file, source)?;
        problem.id = format!("{}/{alias}", package.id);
        problem.url = string(bin, "problem").map(str::to_owned);
        problems.push(problem);
    }
    let Some(first) = problems.first_mut() else {
        return Err(Error::usage("none of its binaries has a test suite with cases")
            .in_file(path)
            .detail(left_out.join("\n"))
            .help("run `cargo compete retrieve testcases`, or name a suite's .yml file"));
    };
    first.warnings.append(&mut left_out);
    Ok(problems)
}

fn string<'a>(table: &'a toml::Value, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str()
}

fn read_suite(package: &Package, file: &Path) -> Result<Problem> {
    let suite: Suite = documents::read_yaml(file)?;
    match suite.kind.as_str() {
        "Batch" => convert(package, suite, file, None),
        "Interactive" | "Unsubmittable" => {
            Err(unsupported(&format!("cargo-compete suites of type `{}`, which have no cases", suite.kind), file))
        }
        _ => Err(malformed("it is not a cargo-compete test suite, which has `type: Batch`", file)),
    }
}

fn convert(package: &Package, suite: Suite, file: &Path, source: Option<&str>) -> Result<Problem> {
    let mut problem = package.problem();
    problem.rules.limits.time = time_limit(suite.timelimit.as_deref(), file)?.unwrap_or(problem.rules.limits.time);
    problem.rules.limits.memory = crate::model::Bytes::mib(1024);
    problem.rules.check = check(package, suite.matching.as_ref(), file)?.unwrap_or_default();
    let name = source.map_or_else(|| format!("src/bin/{}.rs", folder::file_stem(file)), str::to_owned);
    if let Some(path) = package.find(&name)? {
        problem.solutions.push(Solution { name, source: Source::file(path), ..Solution::default() });
    }

    let limits = problem.rules.limits;
    let adjusted = |case: Case, time: &Option<String>, matching: &Option<Match>| -> Result<Case> {
        let limits = time_limit(time.as_deref(), file)?.map(|time| Limits { time, ..limits });
        Ok(Case { limits, check: check(package, matching.as_ref(), file)?, ..case })
    };
    let texts = suite.cases.iter().enumerate().map(|(index, case)| {
        let is_unique =
            |name: &&String| suite.cases.iter().filter(|other| other.name.as_ref() == Some(name)).count() == 1;
        let name = case.name.as_ref().filter(is_unique).cloned().unwrap_or_else(|| (index + 1).to_string());
        // A command needs no answer, and a case without one would not be checked.
        let is_checked = matches!(case.matching.as_ref().or(suite.matching.as_ref()), Some(Match::Checker { .. }));
        (format!("sample/{name}"), case.input.clone(), case.out.clone().or(is_checked.then(String::new)))
    });
    for (case, written) in cph::inline_cases(package, texts.collect())?.into_iter().zip(&suite.cases) {
        problem.cases.push(adjusted(case, &written.timelimit, &written.matching)?);
    }
    for extension in &suite.extend {
        if extension.kind != "Text" {
            problem
                .warnings
                .push(format!("the cases of `extend: {}` are not fetched, and are left out", extension.kind));
            continue;
        }
        for case in text_cases(package, extension, file)? {
            problem.cases.push(adjusted(case, &extension.timelimit, &extension.matching)?);
        }
    }
    Ok(problem)
}

fn time_limit(text: Option<&str>, file: &Path) -> Result<Option<Duration>> {
    let parse = |text: &str| {
        let time = humantime::parse_duration(text).map_err(|cause| format!("`{text}` is not a duration: {cause}"))?;
        crate::model::parse_duration(&format!("{}ms", time.as_millis()))
    };
    text.map(parse).transpose().map_err(documents::bad_value("timelimit", file))
}

fn check(package: &Package, matching: Option<&Match>, file: &Path) -> Result<Option<Check>> {
    let compare = |mode, tolerance| Ok(Some(Check::Compare(Comparison { mode, tolerance })));
    match matching {
        None => Ok(None),
        Some(Match::Exact) => compare(Mode::Exact, None),
        Some(Match::Lines) => compare(Mode::Lines, None),
        Some(Match::SplitWhitespace) => compare(Mode::Tokens, None),
        Some(&Match::Float { relative_error: relative, absolute_error: absolute }) => {
            for bound in relative.into_iter().chain(absolute) {
                Tolerance::either(bound).map_err(documents::bad_value("match", file))?;
            }
            compare(Mode::Lines, Some(Tolerance { absolute: absolute.or(Some(0.0)), relative }))
        }
        Some(Match::Checker { cmd }) => {
            // 126 and above mean that the command could not run or was killed, which says nothing of the output.
            let run = "#!/bin/sh\nINPUT=$1 ACTUAL_OUTPUT=$2 EXPECTED_OUTPUT=$3 bash \"$(dirname \"$0\")/command\"\n\
                       status=$?\n[ $status -eq 0 ] || [ $status -ge 126 ] || status=1\nexit $status\n";
            let tree = Tree::from([("run".to_owned(), run.into()), ("command".to_owned(), cmd.clone().into())]);
            let source = Source::file(package.scratch.folder(&tree)?);
            Ok(Some(Check::Programs(vec![JuryProgram { source, protocol: Protocol::Oj }])))
        }
    }
}

/// The files that an `extend` item's two globs match, paired by stem.
fn text_cases(package: &Package, extension: &Extension, file: &Path) -> Result<Vec<Case>> {
    let dir = file.with_file_name(extension.path.as_deref().unwrap_or("."));
    if !dir.is_dir() {
        return Ok(Vec::new());
    }
    let dir = folder::resolve(&dir, &package.boundary)?;
    folder::confine(&dir, &package.boundary)?;
    let all = files::walk(&dir, DEPTH_CAP)?;
    let matching = |pattern: &str| -> Result<Vec<(String, PathBuf)>> {
        let glob = GlobBuilder::new(pattern.trim_start_matches('/')).literal_separator(true).build();
        let glob = glob.map_err(|cause| malformed(cause, file))?.compile_matcher();
        let found = all.iter().filter(|path| glob.is_match(files::relative_name(path, &dir)));
        Ok(found.map(|path| (folder::file_stem(path), path.clone())).collect())
    };
    let answers: BTreeMap<_, _> = matching(extension.out.as_deref().unwrap_or("/out/*.txt"))?.into_iter().collect();
    let case = |(stem, input): (String, PathBuf)| Case {
        name: format!("{}/{stem}", folder::file_name(&dir)),
        answer: answers.get(&stem).cloned(),
        input,
        ..Case::default()
    };
    Ok(matching(extension.input.as_deref().unwrap_or("/in/*.txt"))?.into_iter().map(case).collect())
}
