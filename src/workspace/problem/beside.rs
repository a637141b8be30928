//! Cases that lie among a user's own files, where only their names tell which file they belong to.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use regex::regex;

use super::pairing::{Paired, entries_of, inputs, is_input, pair, pair_foreign, split_extension};
use crate::files;
use crate::languages::Languages;
use crate::model::{Case, Result, text};

const STRESS_FOLDER: &str = "stress-cases";
const MAX_DEPTH: usize = 32;

fn stem_of(file: &Path) -> String {
    files::name_text(file.file_stem().unwrap_or_default())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn files_in(dir: &Path) -> Vec<PathBuf> {
    entries_of(dir).filter(|path| !path.is_dir()).sorted().collect()
}

/// The source files directly in `dir`.
pub fn sources(dir: &Path, languages: &Languages) -> Vec<PathBuf> {
    files_in(dir).into_iter().filter(|path| languages.recognise(path).is_some()).collect()
}

/// Whether the case `name` is the file's `stem`, or that and more that is not the same word or number: for `a`, the
/// cases `a1`, `A-big` and `a/1`, and not `ab1`.
pub fn is_named_after(name: &str, stem: &str) -> bool {
    let (name, stem) = (name.to_lowercase(), stem.to_lowercase());
    let (Some(rest), Some(last)) = (name.strip_prefix(&stem), stem.chars().last()) else { return false };
    // `2.in` is the second case more often than it is the case of `2.cpp`.
    let is_short_number = regex!(r"^[0-9]{1,2}$").is_match(&stem);
    let continues = |next: char| next.is_alphabetic() || (next.is_ascii_digit() && last.is_ascii_digit());
    !is_short_number && !rest.starts_with(continues)
}

/// The cases in `file`'s own folder that are named after it.
pub fn named_cases(file: &Path) -> Result<Paired> {
    let (stem, dir) = (stem_of(file), folder_of(file));
    let name = |path: &Path| split_extension(&files::relative_name(path, dir)).0.to_owned();
    let mut paths = files_in(dir);
    let inputs = paths.iter().filter(|path| is_input(path)).map(|path| name(path));
    let own: HashSet<String> = inputs.filter(|name| is_named_after(name, &stem)).collect();
    paths.retain(|path| own.contains(&name(path)));
    pair(dir, &paths)
}

/// The cases at or below `dir`, a folder of solutions. A subfolder with source files of its own is another program's,
/// and so is a workspace's `testdata`.
pub fn loose_cases(dir: &Path, testdata: Option<&Path>, languages: &Languages) -> Result<Paired> {
    let (sources, mut paths): (Vec<_>, Vec<_>) =
        files::walk_except(dir, MAX_DEPTH, testdata)?.into_iter().partition(|path| languages.recognise(path).is_some());
    let others: HashSet<&Path> = sources.iter().map(|path| folder_of(path)).filter(|folder| *folder != dir).collect();
    let is_anothers = |path: &mut PathBuf| path.ancestors().any(|folder| others.contains(folder));
    let left_out = inputs(dir, &paths.extract_if(.., is_anothers).collect_vec());
    let left_out = left_out.iter().map(|path| files::relative_name(folder_of(path), dir)).unique().collect_vec();
    let mut paired = pair_foreign(dir, &paths)?;
    if !left_out.is_empty() {
        let names = text::first_few(&left_out, 3).join(", ");
        paired.warnings.push(format!("the cases in {names} lie with other source files, so they are not judged"));
    }
    Ok(paired)
}

/// Where `judge stress` saves what it finds for a `file` that belongs to no problem.
pub fn stress_folder(file: &Path) -> PathBuf {
    folder_of(file).join(STRESS_FOLDER).join(file.file_stem().unwrap_or_default())
}

/// What the names of the cases in `folder` start with, such as `regression` or `stress-cases/a`.
pub fn case_folder_name(folder: &Path) -> String {
    let parent = folder_of(folder);
    files::relative_name(folder, if parent.ends_with(STRESS_FOLDER) { folder_of(parent) } else { parent })
}

pub fn stress_cases(file: &Path) -> Result<Vec<Case>> {
    Ok(pair(folder_of(file), &files_in(&stress_folder(file)))?.cases)
}

/// Drops those of `cases` that are plainly another file's. In doubt a case stays, since losing it could hide a failure.
pub fn keep_own(cases: &mut Vec<Case>, file: &Path, languages: &Languages) {
    cases.retain(|case| case.name.strip_prefix(STRESS_FOLDER).is_none_or(|rest| rest.matches('/').count() <= 1));
    let others: Vec<String> = sources(folder_of(file), languages).iter().map(|path| stem_of(path)).collect();
    retain_by_name(cases, &stem_of(file), &others);
}

fn retain_by_name(cases: &mut Vec<Case>, stem: &str, stems: &[String]) {
    let is_own = |case: &Case| is_named_after(&case.name, stem);
    let owner = |case: &Case| stems.iter().find(|other| is_named_after(&case.name, other));
    let is_contest_letter = regex!("^[A-Za-z][0-9]?$").is_match(stem);
    // With the cases of only one other file, this may be a second solution of that problem.
    let owners: HashSet<_> = cases.iter().filter_map(owner).collect();
    if cases.iter().any(is_own) || is_contest_letter || owners.len() > 1 {
        // The other problem's solution may not be written yet.
        let has_own_letter = is_contest_letter && cases.iter().any(is_own);
        let is_other_letter = |case: &Case| has_own_letter && regex!("^[A-Za-z][0-9_.-]*$").is_match(&case.name);
        cases.retain(|case| is_own(case) || (owner(case).is_none() && !is_other_letter(case)));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn kept(stem: &str, stems: &str, names: &str) -> String {
        let mut cases = Vec::from_iter(names.split(' ').map(|name| Case { name: name.into(), ..Case::default() }));
        retain_by_name(&mut cases, stem, &Vec::from_iter(stems.split(' ').map(str::to_owned)));
        itertools::join(cases.iter().map(|case| &case.name), " ")
    }

    #[test]
    fn only_what_is_plainly_another_files_is_dropped() {
        assert_eq!(kept("a", "a b", "a1 A-2 a/3 b1 b/2 c1 1 big"), "a1 A-2 a/3 1 big");
        assert_eq!(kept("c", "a c", "a1 a2"), "");
        assert_eq!(kept("a", "a a2", "a1 a2"), "a1 a2");
        assert_eq!(kept("p1", "p1 p10", "p1 p1_2 p10 p10_2"), "p1 p1_2");
        assert_eq!(kept("brute", "brute sum", "sum1 sum2"), "sum1 sum2");
        assert_eq!(kept("sol", "gen sol", "1 gen1"), "1 gen1");
        assert_eq!(kept("1", "1 2", "1 2 3"), "1 2 3");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_file_keeps_its_own_and_the_numbered_cases(stem in "[ab题]{1,2}[0-2]?", others in "[ab]{1,2}[0-2]?( [ab0-2]{1,2}){0,3}", n in 0u8..99) {
            let names = format!("{stem}-{n} {n} b7");
            let expected = format!("{stem}-{n} {n}");
            prop_assert!(kept(&stem, &others, &names).starts_with(&expected));
        }
    }
}
