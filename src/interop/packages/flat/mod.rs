//! Inputs and answers in one folder: oj's `test/`, and the data of Hydro, HUSTOJ and Luogu.

mod checkers;
mod hustoj;
mod hydro;
mod luogu;
mod pairing;

use std::path::Path;

use super::documents::{self, OtherKeys};
use super::folder::{self, Entry};
use super::package::{Listing, Package, Purpose, Read, Reader};
use super::{points, programs};
use crate::model::{Problem, Result};
use pairing::has_cases;

const CONFIG_NAMES: [&str; 4] = ["config.yaml", "config.yml", "config.ini", "Config.ini"];

/// Test data with a judge's settings or checker beside it.
pub const HOSTED: Reader = Reader {
    manifests: &CONFIG_NAMES,
    detect: |dir| Ok(is_hosted(dir.entries)),
    read: Read::Problem(|package| read_hosted(package, &package.dir)),
};
/// A whole problem exported from Hydro.
pub const HYDRO_EXPORT: Reader = Reader {
    manifests: &["problem.yaml"],
    detect: |dir| Ok(dir.has("testdata") && dir.has("problem.yaml") && !dir.has("data")),
    read: Read::Problem(|package| hydro::describe(package, read_hosted(package, &package.dir.join("testdata"))?)),
};
pub const BARE: Reader = Reader {
    manifests: &[],
    detect: |dir| Ok(has_cases(dir.entries)),
    read: Read::BareCases(|package| read_plain(package, &package.dir)),
};
pub const OJ: Reader = Reader {
    manifests: &[],
    detect: |Listing { dir, purpose, .. }| {
        Ok(*purpose == Purpose::Whole && has_cases(&folder::list(&dir.join("test"))?))
    },
    read: Read::Problem(|package| read_plain(package, &package.dir.join("test"))),
};

fn is_hosted(entries: &[Entry]) -> bool {
    let is_config = |entry: &Entry| CONFIG_NAMES.contains(&entry.name.as_str());
    if has_cases(entries) {
        let is_mark = |entry: &Entry| is_config(entry) || hustoj::is_mark(&entry.name) || entry.name == luogu::CHECKER;
        return entries.iter().any(is_mark);
    }
    // Hydro's settings may name files of any name, in any subfolder.
    let lists_cases = |entry: &Entry| match entry.extension() {
        "ini" => entries.iter().any(|other| other.name.eq_ignore_ascii_case("input")),
        _ => documents::read_yaml::<OtherKeys>(&entry.path)
            .is_ok_and(|keys| keys.contains_key("subtasks") || keys.contains_key("cases")),
    };
    entries.iter().any(|entry| is_config(entry) && lists_cases(entry))
}

/// The cases at or below `data`, and the solutions in the package's own folder.
fn read_plain(package: &Package, data: &Path) -> Result<Problem> {
    // A folder of the user's own cases is no package, and may link to data elsewhere.
    if package.purpose == Purpose::Cases {
        return Ok(Problem { cases: pairing::cases(data)?, ..package.problem() });
    }
    folder::confine(data, &package.boundary)?;
    let (cases, solutions) = (pairing::cases(data)?, programs::loose_solutions(package, &[])?);
    Ok(Problem { scoring: points::by_names(&cases), cases, solutions, ..package.problem() })
}

fn read_hosted(outer: &Package, data: &Path) -> Result<Problem> {
    outer.confine()?;
    let package = &Package { dir: data.to_owned(), ..outer.clone() };
    let mut problem = outer.problem();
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
    Ok(problem)
}
