//! cargo-compete's test suites, and the Cargo packages that tie them to solutions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{DEPTH_CAP, FileReader, Package, Read, Reader, Tree, documents, folder, malformed, unsupported};
use crate::files;
use crate::model::{
    Bytes, Case, Check, Comparison, Error, JuryProgram, Limits, Loaded, Mode, Problem, Protocol, Result, Source,
    Tolerance, Unreadable, parse_duration,
};

pub const READER: Reader =
    Reader { manifests: &["Cargo.toml", "compete.toml"], detect, read: Read::Project(read_project) };
pub const FILE_READER: FileReader = FileReader { extensions: &["yml", "yaml"], folder: "testcases", read: read_suite };

#[derive(Default, Deserialize)]
#[serde(default)]
struct Suite {
    r#type: String,
    timelimit: Option<String>,
    r#match: Option<Match>,
    cases: Vec<InlineCase>,
    extend: Vec<Extension>,
}

#[derive(Deserialize)]
struct InlineCase {
    name: Option<String>,
    r#in: String,
    out: Option<String>,
    timelimit: Option<String>,
    r#match: Option<Match>,
}

#[derive(Deserialize)]
struct Extension {
    r#type: String,
    path: Option<String>,
    r#in: Option<String>,
    out: Option<String>,
    timelimit: Option<String>,
    r#match: Option<Match>,
}

#[derive(Deserialize)]
enum Match {
    Exact,
    Lines,
    SplitWhitespace,
    Float { relative_error: Option<f64>, absolute_error: Option<f64> },
    Checker { cmd: String },
}

fn detect(package: &Package) -> Result<bool> {
    let is_marked = |manifest: String| manifest.contains("metadata.cargo-compete");
    Ok(package.has("Cargo.toml") && files::read_text(&package.dir.join("Cargo.toml")).is_ok_and(is_marked))
}

/// One problem for each binary of the package that has a suite of cases.
fn read_project(package: &Package) -> Result<Vec<Loaded>> {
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
        let suite = documents::read_yaml::<Suite>(&file);
        if let Some(suite) = suite.as_ref().ok().filter(|suite| suite.r#type != "Batch") {
            left_out.push(format!("{alias} is left out: a suite of type `{}` has no cases", suite.r#type));
            continue;
        }
        let target = targets.iter().find(|target| string(target, "name") == Some(name));
        let source = target.and_then(|target| string(target, "path"));
        let (id, url) = (format!("{}/{alias}", package.id), string(bin, "problem").map(str::to_owned));
        let problem = suite.and_then(|suite| convert(package, suite, &file, source)).map_err(Unreadable::named(&id));
        problems.push(problem.map(|problem| Problem { id, url, ..problem }));
    }
    if problems.is_empty() {
        let error = Error::usage("none of its binaries has a test suite with cases").detail(left_out.join("\n"));
        return Err(error.in_file(path).help("run `cargo compete retrieve testcases`, or name a suite's .yml file"));
    }
    if let Some(first) = problems.iter_mut().flatten().next() {
        first.warnings.append(&mut left_out);
    }
    Ok(problems)
}

fn string<'a>(table: &'a toml::Value, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str()
}

fn read_suite(package: &Package, file: &Path) -> Result<Problem> {
    let suite: Suite = documents::read_yaml(file)?;
    match suite.r#type.as_str() {
        "Batch" => convert(package, suite, file, None),
        kind @ ("Interactive" | "Unsubmittable") => {
            Err(unsupported(&format!("cargo-compete suites of type `{kind}`, which have no cases"), file))
        }
        _ => Err(malformed("it is not a cargo-compete test suite, which has `type: Batch`", file)),
    }
}

fn convert(package: &Package, suite: Suite, file: &Path, source: Option<&str>) -> Result<Problem> {
    let mut problem = package.problem();
    let usual = Limits { memory: Bytes::mib(1024), ..Limits::default() };
    let limits = with_time_limit(usual, &suite.timelimit, file)?.unwrap_or(usual);
    problem.rules.limits = limits;
    problem.rules.check = check(package, &suite.r#match, file)?.unwrap_or_default();
    let name = source.map_or_else(|| format!("src/bin/{}.rs", folder::file_stem(file)), str::to_owned);
    problem.solutions.extend(package.solution(&name)?);

    let adjusted = |case: Case, time: &Option<String>, matching: &Option<Match>| -> Result<Case> {
        Ok(Case { limits: with_time_limit(limits, time, file)?, check: check(package, matching, file)?, ..case })
    };
    for (number, InlineCase { name, r#in: input, out, timelimit, r#match: matching }) in (1..).zip(&suite.cases) {
        let name = match name {
            Some(own) if suite.cases.iter().filter(|other| other.name == *name).count() == 1 => format!("sample/{own}"),
            _ => format!("sample/{number}"),
        };
        // A command needs no answer, and a case without one would not be checked.
        let is_checked = matches!(matching.as_ref().or(suite.r#match.as_ref()), Some(Match::Checker { .. }));
        let case = package.inline_case(name, input, out.as_deref().or(is_checked.then_some("")))?;
        problem.cases.push(adjusted(case, timelimit, matching)?);
    }
    for extension @ Extension { r#type: kind, timelimit, r#match: matching, .. } in &suite.extend {
        if kind != "Text" {
            problem.warnings.push(format!("the cases of `extend: {kind}` are not fetched, and are left out"));
            continue;
        }
        for case in text_cases(package, extension, file)? {
            problem.cases.push(adjusted(case, timelimit, matching)?);
        }
    }
    Ok(problem)
}

fn with_time_limit(limits: Limits, text: &Option<String>, file: &Path) -> Result<Option<Limits>> {
    let Some(text) = text else { return Ok(None) };
    let time = humantime::parse_duration(text).map_err(|cause| format!("`{text}` is not a duration: {cause}"));
    let time = time.and_then(|time| parse_duration(&format!("{}ms", time.as_millis())));
    Ok(Some(Limits { time: time.map_err(documents::bad_value("timelimit", file))?, ..limits }))
}

fn check(package: &Package, matching: &Option<Match>, file: &Path) -> Result<Option<Check>> {
    let compare = |mode, tolerance| Ok(Some(Check::Compare(Comparison::new(mode, tolerance))));
    match matching.as_ref() {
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
            let source = Source::file(package.store(&tree)?);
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
        let glob = documents::glob(pattern.trim_start_matches('/'), file)?;
        let found = all.iter().filter(|path| glob.is_match(files::relative_name(path, &dir)));
        Ok(found.map(|path| (folder::file_stem(path), path.clone())).collect())
    };
    let answers: BTreeMap<_, _> = matching(extension.out.as_deref().unwrap_or("/out/*.txt"))?.into_iter().collect();
    let case = |(stem, input): (String, PathBuf)| {
        let name = format!("{}/{stem}", folder::file_name(&dir));
        Case { name, input, answer: answers.get(&stem).cloned(), ..Case::default() }
    };
    Ok(matching(extension.r#in.as_deref().unwrap_or("/in/*.txt"))?.into_iter().map(case).collect())
}
