//! Kattis/ICPC problem packages: legacy, 2023-07-draft and 2025-09.

mod data;
mod metadata;
mod programs;
mod scoring;
mod submissions;

use std::path::{Path, PathBuf};

use super::documents::malformed;
use super::folder;
use super::package::{Listing, Package, Purpose, Read, Reader};
use crate::model::{Case, Check, Comparison, Error, JuryProgram, KnownOutput, Problem, Protocol, Result, Validator};
use data::Item;
use metadata::{Metadata, Version};

pub const READER: Reader = Reader { manifests: &["problem.yaml"], detect, read: Read::Problem(read) };

fn detect(dir: &Listing<'_>) -> Result<bool> {
    Ok(dir.has("problem.yaml") || dir.has("domjudge-problem.ini") || (dir.has("submissions") && dir.has("data")))
}

fn read(package: &Package) -> Result<Problem> {
    package.confine()?;
    let mut problem = package.problem();
    problem.rules.verbatim = true;
    let mut metadata = Metadata::read(package, &mut problem)?;
    problem.statement = statement(package)?;
    let validator_names = add_validators(package, &metadata, &mut problem)?;
    add_output_validators(package, &metadata, &mut problem)?;

    let data = data::read(package, &metadata, &mut problem.warnings)?;
    metadata.has_graders |= metadata.version == Version::Draft && scoring::has_grader_keys(&data.judged);
    let judged = data.judged.cases();
    if let (None, Check::Usual, Some(first)) = (&problem.rules.interactor, &problem.rules.check, judged.first()) {
        problem.rules.check = default_check(&first.output_args(&metadata), &package.dir)?;
    }
    for item in judged {
        let case = case(item, &metadata, &validator_names, &mut problem)?;
        problem.cases.push(case);
    }
    for item in &data.invalid_inputs {
        let case = case(item, &metadata, &validator_names, &mut problem)?;
        problem.jury_tests.invalid_inputs.push(case);
    }
    for (item, output, valid) in &data.known_outputs {
        let case = case(item, &metadata, &validator_names, &mut problem)?;
        problem.jury_tests.known_outputs.push(KnownOutput { case, output: output.clone(), valid: *valid });
    }
    let is_tolerant = |check: &Check| matches!(check, Check::Compare(Comparison { tolerance: Some(_), .. }));
    if problem.cases.iter().map(|case| problem.rules.check_for(case)).any(is_tolerant) {
        problem.warnings.push("as in every Kattis package, the float tolerance applies to integers too".to_owned());
    }

    if metadata.is_scored {
        problem.scoring = Some(scoring::groups(&data.judged, &metadata, &mut problem.warnings)?);
    } else if scoring::overrides_verdicts(&data.judged) {
        problem.warnings.push("`grader_flags` are ignored in a pass-fail problem: every case has to pass".to_owned());
    }
    submissions::add(package, &metadata, &mut problem)?;
    if package.purpose == Purpose::Cases && package.dir.join("include").is_dir() {
        problem.warnings.push("include/ is only added to the package's own submissions".to_owned());
    }
    Ok(problem)
}

/// Markdown before TeX, and English before other languages.
fn statement(package: &Package) -> Result<Option<PathBuf>> {
    let mut entries = programs::list(package, &["statement", "problem_statement"])?;
    entries.retain(|entry| entry.name.starts_with("problem.") && ["md", "tex"].contains(&entry.extension()));
    let is_english = |entry: &folder::Entry| ["problem", "problem.en"].contains(&entry.stem());
    Ok(entries.into_iter().min_by_key(|entry| (!is_english(entry), entry.extension() != "md")).map(|entry| entry.path))
}

/// Returns the names by which test groups know the input validators.
fn add_validators(package: &Package, metadata: &Metadata, problem: &mut Problem) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in programs::list(package, &["input_validators", "input_format_validators"])? {
        if ["ctd", "viva"].contains(&entry.extension()) {
            let name = &entry.name;
            problem.warnings.push(format!("the input validator {name} is not run: judge has no checktestdata or VIVA"));
        } else if programs::is_program(&entry) {
            let source = programs::jury(package, metadata, &entry.path)?;
            problem.validators.push(Validator { source, valid_exit: 42, ..Validator::default() });
            names.push(entry.stem().to_owned());
        }
    }
    if package.dir.join("static_validator").is_dir() {
        problem.warnings.push("static_validator/ is not supported: it is not run, and awards no points".to_owned());
    }
    Ok(names)
}

fn add_output_validators(package: &Package, metadata: &Metadata, problem: &mut Problem) -> Result<()> {
    let single = package.dir.join("output_validator");
    let mut paths = if single.is_dir() {
        vec![single]
    } else {
        let entries = programs::list(package, &["output_validators"])?;
        entries.into_iter().filter(programs::is_program).map(|entry| entry.path).collect()
    };
    if metadata.version == Version::Legacy && !metadata.has_custom_validator && !paths.is_empty() {
        problem.warnings.push("the output validator is not used: problem.yaml lacks `validation: custom`".to_owned());
        paths.clear();
    }
    let needs_one = metadata.is_interactive || problem.rules.passes.is_some();
    if (paths.is_empty() && (needs_one || metadata.has_custom_validator)) || (paths.len() > 1 && needs_one) {
        return Err(Error::usage(format!("the problem needs one output validator, and has {}", paths.len()))
            .in_file(&metadata.path)
            .help("put it in output_validator/, or for a legacy package in output_validators/"));
    }
    let program =
        |path: &_| Ok(JuryProgram { source: programs::jury(package, metadata, path)?, protocol: Protocol::Kattis });
    let mut found = paths.iter().map(|path| program(path.as_path())).collect::<Result<Vec<_>>>()?;
    if metadata.is_interactive {
        problem.rules.interactor = found.pop();
    } else if !found.is_empty() {
        problem.rules.check = Check::Programs(found);
    }
    Ok(())
}

fn case(item: &Item, metadata: &Metadata, validator_names: &[String], problem: &mut Problem) -> Result<Case> {
    let mut case = item.case.clone();
    case.solution_args = item.solution_args();
    case.validator_args = [item.input_args(None), case.solution_args.clone()].concat();
    for (validator, name) in problem.validators.iter_mut().zip(validator_names) {
        let args = [item.input_args(Some(name)), case.solution_args.clone()].concat();
        if args != case.validator_args {
            validator.case_args.insert(case.name.clone(), args);
        }
    }
    let args = item.output_args(metadata);
    if matches!(problem.rules.check, Check::Compare(_)) {
        case.check = Some(default_check(&args, &problem.dir)?).filter(|check| *check != problem.rules.check);
    } else {
        case.checker_args = args;
    }
    Ok(case)
}

/// The default output validator under these flags.
fn default_check(flags: &[String], dir: &Path) -> Result<Check> {
    let help = "correct the output validator's flags, in problem.yaml or in the test group's .yaml file";
    Comparison::from_kattis_flags(&flags.join(" ")).map(Check::Compare).map_err(|why| malformed(why, dir).help(help))
}
