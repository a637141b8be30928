//! Inputs and answers in one folder: oj's `test/`, and the data of Hydro, HUSTOJ and Luogu.

mod checkers;
mod hustoj;
mod hydro;
mod luogu;
mod pairing;

use std::path::Path;

use super::documents::{self, OtherKeys};
use super::folder::{self, Entry};
use super::package::{Package, Purpose};
use super::{points, programs};
use crate::model::{Problem, Result};
pub use pairing::has_cases;

pub const CONFIG_NAMES: [&str; 4] = ["config.yaml", "config.yml", "config.ini", "Config.ini"];

/// Whether a folder has a judge's settings, or a checker by a judge's name for it, beside its cases.
pub fn is_hosted(entries: &[Entry]) -> bool {
    let is_config = |entry: &Entry| CONFIG_NAMES.contains(&entry.name.as_str());
    if has_cases(entries) {
        return entries
            .iter()
            .any(|entry| is_config(entry) || hustoj::is_mark(&entry.name) || entry.name == luogu::CHECKER);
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
pub fn read_plain(package: &Package, data: &Path) -> Result<Problem> {
    // A folder of the user's own cases is no package, and may link to data elsewhere.
    if package.purpose == Purpose::Cases {
        return Ok(Problem { cases: pairing::cases(data)?, ..package.problem() });
    }
    folder::confine(data, &package.boundary)?;
    let (cases, solutions) = (pairing::cases(data)?, programs::loose_solutions(package, &[])?);
    Ok(Problem { scoring: points::by_names(&cases), cases, solutions, ..package.problem() })
}

/// The data in the subfolder `data`, which is empty unless this is a whole problem exported from Hydro.
pub fn read_hosted(outer: &Package, data: &str) -> Result<Problem> {
    outer.confine()?;
    let package = &Package { dir: outer.dir.join(data), ..outer.clone() };
    let mut problem = outer.problem();
    let mut taken = Vec::new();
    match package.first_of(&CONFIG_NAMES)? {
        Some(config) if folder::extension(&config) == "ini" => hydro::apply_ini(package, &config, &mut problem)?,
        Some(config) if luogu::is_config(&config)? => luogu::apply(package, Some(&config), &mut problem)?,
        Some(config) => taken = hydro::apply(package, &config, &mut problem)?,
        None if package.dir.join(luogu::CHECKER).is_file() => luogu::apply(package, None, &mut problem)?,
        None => hustoj::apply(package, &mut problem)?,
    }
    if !data.is_empty() {
        hydro::describe(outer, &mut problem)?;
    }
    // The first case's limits become the problem's, so that only cases that differ keep their own.
    problem.rules.limits = problem.cases.first().and_then(|case| case.limits).unwrap_or(problem.rules.limits);
    for case in &mut problem.cases {
        case.limits.take_if(|limits| *limits == problem.rules.limits);
    }
    problem.solutions = programs::loose_solutions(package, &taken)?;
    Ok(problem)
}
