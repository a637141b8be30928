//! Reads saved results, and puts the shards of one run back together.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::files;
use crate::model::{Bytes, Error, IoContext, ProblemReport, Report, Result, Shard, SolutionReport, text};

const LARGEST: Bytes = Bytes::mib(1024);
const HOW_TO_SAVE: &str = "save results with `judge run all --shard K/N --json > FILE`, keeping stderr out of the file";

/// The one run that `paths` hold: a whole report, or each of its shards once.
pub fn merge(paths: &[PathBuf]) -> Result<Report> {
    let mut shards = Vec::new();
    for path in paths {
        let mut report = read(path)?;
        match report.shard.take() {
            Some(shard) => shards.push((shard, path.as_path(), report)),
            None if paths.len() == 1 => return Ok(totalled(report)),
            None => {
                return Err(Error::usage("this is a whole run, not a shard")
                    .in_file(path)
                    .help("pass it alone, or pass only files that were made with --shard"));
            }
        }
    }
    check_complete(&shards)?;
    shards.sort_by_key(|(shard, ..)| shard.index);

    let mut whole = Report::new(Vec::new());
    let mut places: HashMap<String, usize> = HashMap::new();
    for (shard, path, report) in shards {
        whole.interrupted |= report.interrupted;
        whole.wall_ms = whole.wall_ms.max(report.wall_ms);
        let known = places.clone();
        for problem in report.problems {
            match known.get(&problem.id) {
                Some(&place) => absorb(&mut whole.problems[place], problem).map_err(|error| error.in_file(path))?,
                None => {
                    places.insert(problem.id.clone(), whole.problems.len());
                    whole.problems.push(ProblemReport { partial: shard.partial.contains(&problem.id), ..problem });
                }
            }
        }
    }
    for problem in &mut whole.problems {
        let scoring = problem.scoring.take();
        for solution in &mut problem.solutions {
            solution.cases.sort_by_key(|case| case.index);
            solution.conclude(scoring.as_ref(), problem.partial || whole.interrupted);
        }
    }
    Ok(totalled(whole))
}

fn totalled(report: Report) -> Report {
    Report { ok: report.exit_code() == 0, ..report }
}

fn read(path: &Path) -> Result<Report> {
    let bytes = files::read_capped(File::open(path).reading(path)?, LARGEST, path)?;
    let (json, _) = files::decode(&bytes, path)?;
    let flawed = |message: String| Error::usage(message).in_file(path).help(HOW_TO_SAVE);
    if json.trim().is_empty() {
        return Err(flawed("it is empty, so the run that should have written it did not get that far".to_owned()));
    }
    let report: Report =
        serde_json::from_str(&json).map_err(|cause| flawed(format!("these are not judge's results: {cause}")))?;
    match &report.shard {
        _ if report.version != 1 => Err(Error::usage(format!("its format is version {}, not 1", report.version))
            .in_file(path)
            .help("use the same release of judge on every machine")),
        Some(Shard { index, count, .. }) if !(1..=*count).contains(index) => {
            Err(flawed(format!("there is no shard {index} of {count}")))
        }
        None if report.problems.is_empty() => Err(flawed("it holds no results".to_owned())),
        _ => Ok(report),
    }
}

fn check_complete(shards: &[(Shard, &Path, Report)]) -> Result<()> {
    let Some((first, first_path, _)) = shards.first() else { return Err(Error::usage("there is nothing to merge")) };
    let mut seen = HashMap::new();
    for (shard, path, _) in shards {
        if (shard.count, &shard.plan) != (first.count, &first.plan) {
            return Err(Error::usage(format!("this shard is from another run than {}", files::shown(first_path)))
                .in_file(path)
                .help("run every shard on the same files, with the same arguments and the same N"));
        }
        if let Some(twin) = seen.insert(shard.index, path) {
            return Err(Error::usage(format!(
                "shard {}/{} is also in {}",
                shard.index,
                shard.count,
                files::shown(twin)
            ))
            .in_file(path)
            .help("pass each shard once"));
        }
    }
    let mut missing = (1..=first.count).filter(|index| !seen.contains_key(index));
    let Some(next) = missing.next() else { return Ok(()) };
    let named: Vec<String> = [next].into_iter().chain(missing.take(9)).map(|index| index.to_string()).collect();
    let count = first.count - seen.len();
    let more = if count > named.len() { ", ..." } else { "" };
    Err(Error::usage(format!("{} of {} missing: {}{more}", text::count(count, "shard"), first.count, named.join(", ")))
        .help(format!("run it with `--shard {next}/{} --json`, and pass its file too", first.count)))
}

/// Adds another shard's part of the same problem.
fn absorb(whole: &mut ProblemReport, part: ProblemReport) -> Result<()> {
    fn add_new<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
        for item in more {
            if !list.contains(&item) {
                list.push(item);
            }
        }
    }
    let declared = |solution: &SolutionReport| (solution.path.clone(), solution.expect.clone());
    if !whole.solutions.iter().map(declared).eq(part.solutions.iter().map(declared)) || whole.scoring != part.scoring {
        return Err(Error::usage(format!("this shard has another version of `{}` than the others", part.id))
            .help("run every shard on the same files"));
    }
    if (whole.time_limit_ms, whole.memory_limit_kib) != (part.time_limit_ms, part.memory_limit_kib) {
        add_new(&mut whole.warnings, vec!["the shards were judged under different limits".to_owned()]);
    }
    add_new(&mut whole.errors, part.errors);
    add_new(&mut whole.warnings, part.warnings);
    for (whole, part) in whole.solutions.iter_mut().zip(part.solutions) {
        whole.reference |= part.reference;
        whole.compile_error = whole.compile_error.take().or(part.compile_error);
        whole.cases.extend(part.cases);
    }
    Ok(())
}
