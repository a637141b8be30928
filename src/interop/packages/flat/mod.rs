//! Inputs and answers in one folder: oj's `test/`, and the data of Hydro, HUSTOJ and Luogu.

mod checkers;
mod hustoj;
mod hydro;
mod luogu;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::{Entry, OtherKeys, Package, Read, Reader, documents, folder, points, programs};
use crate::files;
use crate::model::{Case, Problem, Result};
use crate::workspace::problem;

const CONFIG_NAMES: [&str; 4] = ["config.yaml", "config.yml", "config.ini", "Config.ini"];

/// Test data with a judge's settings or checker beside it.
pub const HOSTED: Reader = Reader { manifests: &CONFIG_NAMES, detect: is_hosted, read: Read::Problem(read_hosted) };
/// A whole problem exported from Hydro.
pub const HYDRO_EXPORT: Reader = Reader {
    manifests: &["problem.yaml"],
    detect: |dir| Ok(dir.has("testdata") && dir.has("problem.yaml") && !dir.has("data")),
    read: Read::Problem(hydro::read_export),
};
pub const BARE: Reader = Reader {
    manifests: &[],
    detect: |dir| Ok(has_cases(&dir.entries)),
    read: Read::BareCases(|package| read_plain(package, &package.dir)),
};
pub const OJ: Reader = Reader {
    manifests: &[],
    detect: |package| Ok(!package.cases_only && has_cases(&folder::list(&package.dir.join("test"))?)),
    read: Read::Problem(|package| read_plain(package, &package.dir.join("test"))),
};

fn is_hosted(Package { entries, .. }: &Package) -> Result<bool> {
    let is_config = |entry: &Entry| CONFIG_NAMES.contains(&entry.name.as_str());
    if has_cases(entries) {
        let is_mark = |entry: &Entry| is_config(entry) || hustoj::is_mark(&entry.name) || entry.name == luogu::CHECKER;
        return Ok(entries.iter().any(is_mark));
    }
    // Hydro's settings may name files of any name, in any subfolder.
    let has_list = |keys: OtherKeys| keys.contains_key("subtasks") || keys.contains_key("cases");
    let lists_cases = |entry: &Entry| match entry.extension() {
        "ini" => entries.iter().any(|other| other.name.eq_ignore_ascii_case("input")),
        _ => documents::read_yaml(&entry.path).is_ok_and(has_list),
    };
    Ok(entries.iter().any(|entry| is_config(entry) && lists_cases(entry)))
}

/// The cases at or below `data`, and the solutions in the package's own folder.
fn read_plain(package: &Package, data: &Path) -> Result<Problem> {
    // A folder of the user's own cases is no package, and may link to data elsewhere.
    if package.cases_only {
        return noting_unused(data, Problem { cases: pair_cases(data)?, ..package.problem() });
    }
    folder::confine(data, &package.boundary)?;
    let (cases, solutions) = (pair_cases(data)?, programs::loose_solutions(package, &[])?);
    noting_unused(data, Problem { scoring: points::by_names(&cases), cases, solutions, ..package.problem() })
}

fn noting_unused(data: &Path, mut problem: Problem) -> Result<Problem> {
    problem.warnings.extend(problem::unused_data(data, &files::walk(data, folder::DEPTH_CAP)?, &problem.cases));
    Ok(problem)
}

fn read_hosted(package: &Package) -> Result<Problem> {
    package.confine()?;
    let mut problem = package.problem();
    let mut taken = Vec::new();
    match package.first_of(&CONFIG_NAMES)? {
        Some(config) if folder::extension(&config) == "ini" => hydro::apply_ini(package, &config, &mut problem)?,
        Some(config) if luogu::is_config(&config)? => luogu::apply(package, Some(&config), &mut problem)?,
        Some(config) => taken = hydro::apply(package, &config, &mut problem)?,
        None if package.dir.join(luogu::CHECKER).is_file() => luogu::apply(package, None, &mut problem)?,
        None => hustoj::apply(package, &mut problem)?,
    }
    // The first case's limits become the problem's, so that only cases that differ keep their own.
    problem.rules.limits = problem.cases.first().and_then(|case| case.limits).unwrap_or(problem.rules.limits);
    for case in &mut problem.cases {
        case.limits.take_if(|limits| *limits == problem.rules.limits);
    }
    problem.solutions = programs::loose_solutions(package, &taken)?;
    noting_unused(&package.dir, problem)
}

/// The case's name and its answer's possible names, for a lower-case name such as `input1.txt`, `1.txt` or `sum.in1`.
fn unusual_input(name: &str) -> Option<(String, Vec<String>)> {
    let (stem, extension) = name.rsplit_once('.')?;
    let output = stem.replace("input", "output");
    if let Some(number) = extension.strip_prefix("in").filter(|rest| rest.parse::<u32>().is_ok()) {
        let answers = ["out", "ou", "ans"].map(|kind| [stem, &output].map(|stem| format!("{stem}.{kind}{number}")));
        return Some((format!("{stem}{number}"), answers.concat()));
    }
    let mut answers = match extension {
        "txt" if stem.ends_with(|c: char| c.is_ascii_digit()) => vec![format!("{stem}.out"), format!("{stem}.ans")],
        "in" if output != stem => Vec::new(),
        _ => return None,
    };
    if output != stem {
        answers.extend(["txt", "out", "ans"].map(|kind| format!("{output}.{kind}")));
    }
    Some((stem.to_owned(), answers))
}

/// The cases that Hydro pairs up in other ways than `NAME.in` with `NAME.out`.
fn unusual_cases(entries: &[Entry]) -> Vec<Case> {
    let files = || entries.iter().filter(|entry| !entry.is_dir).map(|entry| (entry.name.to_lowercase(), &entry.path));
    let by_name: HashMap<_, _> = files().collect();
    let mut cases = Vec::new();
    for (file, input) in files() {
        let Some((name, answers)) = unusual_input(&file) else { continue };
        // `1.txt` beside `1.in` is a note.
        let is_note = by_name.get(&format!("{name}.in")).is_some_and(|usual| *usual != input);
        let answer = answers.iter().find_map(|answer| by_name.get(answer)).map(|&path| path.clone());
        // Without an answer these are notes, or cases by the usual rule.
        let needs_answer = file.ends_with(".in") || (file.ends_with(".txt") && !file.contains("input"));
        if !is_note && (answer.is_some() || !needs_answer) {
            cases.push(Case { name, input: input.clone(), answer, ..Case::default() });
        }
    }
    cases
}

fn has_cases(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| !entry.is_dir && problem::is_input(&entry.path)) || !unusual_cases(entries).is_empty()
}

/// Every case at or below `dir`, in natural order.
fn pair_cases(dir: &Path) -> Result<Vec<Case>> {
    let mut cases = unusual_cases(&folder::list(dir)?);
    let taken: HashSet<_> =
        cases.iter().flat_map(|case| [&case.input].into_iter().chain(&case.answer)).cloned().collect();
    let mut rest = files::walk(dir, folder::DEPTH_CAP)?;
    rest.retain(|path| !taken.contains(path));
    cases.extend(problem::pair(dir, &rest)?);
    problem::sort_cases(&mut cases, dir)?;
    Ok(cases)
}
