//! The `.prob` files that the cph editor extension keeps beside a solution.

use std::path::Path;

use serde::Deserialize;

use super::{Entry, FileReader, Package, Read, Reader, Scalar, documents, folder, unsupported};
use crate::model::{Check, Error, JuryProgram, Loaded, Problem, Protocol, Result, Source, Unreadable};

pub const READER: Reader =
    Reader { manifests: &[], detect: |dir| Ok(!prob_files(dir)?.is_empty()), read: Read::EditorFiles(read_folder) };
pub const FILE_READER: FileReader = FileReader { extensions: &["prob"], folder: ".cph", read: read_file };

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Prob {
    name: Option<String>,
    url: Option<String>,
    #[serde(default)]
    interactive: bool,
    time_limit: Option<Scalar>,
    memory_limit: Option<Scalar>,
    tests: Vec<Test>,
    src_path: Option<String>,
    custom_checker_path: Option<String>,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    #[serde(default)]
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    file_name: Option<String>,
}

fn prob_files(package: &Package) -> Result<Vec<Entry>> {
    folder::list_where(&package.dir.join(".cph"), |name| name.ends_with(".prob"))
}

fn read_folder(package: &Package) -> Result<Vec<Loaded>> {
    let mut problems: Vec<Loaded> = Vec::new();
    for Entry { name, path: file, .. } in prob_files(package)? {
        let mut loaded = folder::resolve(&file, &package.boundary).and_then(|_| read_file(package, &file));
        if let Ok(problem) = &mut loaded
            && problems.iter().flatten().any(|earlier| earlier.id == problem.id)
        {
            problem.id = format!("{}-{}", problem.id, problems.len() + 1);
        }
        problems.push(
            loaded.map_err(Unreadable::named(&folder::file_stem(Path::new(source_name(&name).unwrap_or(&name))))),
        );
    }
    Ok(problems)
}

/// The `a.cpp` in `.a.cpp_HASH.prob`.
fn source_name(prob: &str) -> Option<&str> {
    Some(prob.strip_prefix('.')?.rsplit_once('_')?.0)
}

/// The last part of a path from any system. The rest goes stale as soon as the folder moves.
fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn read_file(package: &Package, file: &Path) -> Result<Problem> {
    let prob: Prob = documents::read_json(file)?;
    if prob.interactive {
        return Err(unsupported("interactive problems from cph, which keeps no interactor", file));
    }
    let mut problem = package.problem();
    problem.title = prob.name;
    problem.url = prob.url.filter(|url| url.starts_with("http"));
    problem.rules.input_file = prob.input.and_then(|stream| stream.file_name);
    problem.rules.output_file = prob.output.and_then(|stream| stream.file_name);
    let (time, memory) = (("timeLimit", &prob.time_limit), ("memoryLimit", &prob.memory_limit));
    problem.rules.limits = documents::limits(problem.rules.limits, time, memory, "MiB", file)?;
    if let Some(checker) = prob.custom_checker_path.filter(|path| !path.is_empty()) {
        let source = Source::file(package.file(base_name(&checker), file)?);
        problem.rules.check = Check::Programs(vec![JuryProgram { source, protocol: Protocol::Oj }]);
    }

    let stem = folder::file_stem(file);
    let name = source_name(&stem).or(prob.src_path.as_deref().map(base_name)).unwrap_or(&stem);
    problem.id = folder::file_stem(Path::new(name));
    match package.solution(name)? {
        Some(solution) => problem.solutions.push(solution),
        None => problem.warnings.push(format!("the solution {name} is not beside the .cph folder")),
    }

    if prob.tests.is_empty() {
        return Err(Error::usage("it holds no test cases").in_file(file).help("add one in the editor"));
    }
    if prob.tests.iter().flat_map(|test| test.output.lines()).any(|line| line.starts_with([' ', '\t'])) {
        let warning = "an answer has blanks at the start of a line: cph ignores them, judge does not";
        problem.warnings.push(warning.to_owned());
    }
    for (number, Test { input, output }) in (1..).zip(&prob.tests) {
        // cph cannot tell an empty answer from one that was never filled in.
        let has_answer = problem.rules.check != Check::Usual || !output.trim().is_empty();
        problem.cases.push(package.inline_case(format!("sample/{number}"), input, has_answer.then_some(output))?);
    }
    Ok(problem)
}
