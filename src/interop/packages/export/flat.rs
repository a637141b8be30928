//! The flat numbered zip that Hydro, HUSTOJ and Luogu take.

use std::fmt::Write;

use super::{Export, Target, mebibytes, quoted, validators};
use crate::interop::packages::folder;
use crate::interop::packages::standalone::Standalone;
use crate::model::{Aggregate, Check, Error, JuryProgram, Mode, Protocol, Result, show_duration};

pub fn lay_out(export: &mut Export<'_>, target: Target) -> Result<()> {
    let problem = export.problem;
    if problem.rules.passes.is_some_and(|passes| passes > 1) {
        return Err(beyond("a multi-pass problem"));
    }
    for (number, case) in (1..).zip(export.cases.clone()) {
        export.put_case(case, &format!("{number}"), "out");
    }
    if target == Target::Hydro {
        let config = hydro_config(export)?;
        export.layout.put("config.yaml", config);
        return Ok(());
    }
    let limits = format!("{} and {}", show_duration(problem.rules.limits.time), problem.rules.limits.memory);
    export.notes.push(format!("set the limits on the site: {limits}"));
    if problem.rules.interactor.is_some() {
        return Err(beyond("an interactor").help("use `--format hydro` or `--format kattis`"));
    }
    if problem.scoring.is_some() || problem.rules.input_file.is_some() || problem.rules.output_file.is_some() {
        export
            .notes
            .push("subtasks and file names for input and output are not in it; `--format hydro` keeps them".to_owned());
    }
    match &problem.rules.check {
        Check::Programs(checkers) => {
            let (stem, site) = match checkers[0].protocol {
                Protocol::Testlib => ("checker", "Luogu"),
                Protocol::Hustoj => ("spj", "HUSTOJ"),
                _ => return Err(beyond("a checker of this convention")),
            };
            let name = put_program(export, &checkers[0], stem)?;
            export.notes.push(format!("turn on the special judge: {name} is named and called as {site} expects"));
        }
        _ => note_comparison(export),
    }
    Ok(())
}

fn beyond(what: &str) -> Error {
    Error::usage(format!("flat test data cannot hold {what}")).help("use `--format kattis`")
}

fn note_comparison(export: &mut Export<'_>) {
    let rule = match &export.problem.rules.check {
        Check::Stock(name) => format!("testlib's {name}"),
        _ => match validators::comparison(export.problem) {
            usual if usual == Default::default() => return,
            other => format!("`{other}`"),
        },
    };
    export.notes.push(format!("the site compares line by line, not by {rule}; give it a checker there"));
}

/// Returns the file's name.
fn put_program(export: &mut Export<'_>, program: &JuryProgram, stem: &str) -> Result<String> {
    let standalone = Standalone::of(&program.source, export.library)?;
    let code = standalone.single_file().ok_or_else(|| beyond("a jury program of several files"))?;
    let extension = match (crate::interop::packages::programs::language_code(&program.source.path), stem) {
        (Some("cpp"), "spj") => "cc",
        (Some("cpp"), _) => "cpp",
        _ => folder::extension(&program.source.path),
    };
    if stem == "checker" && extension != "cpp" {
        export.notes.push("Luogu takes only a C++ checker".to_owned());
    }
    export.layout.put(format!("{stem}.{extension}"), code);
    Ok(format!("{stem}.{extension}"))
}

fn hydro_config(export: &mut Export<'_>) -> Result<String> {
    let problem = export.problem;
    let mut config = format!(
        "time: {}ms\nmemory: {}m\n",
        problem.rules.limits.time.as_millis(),
        mebibytes(problem.rules.limits.memory)
    );
    match (&problem.rules.input_file, &problem.rules.output_file) {
        (None, None) => {}
        (Some(input), Some(output))
            if input.ends_with(".in") && input.strip_suffix(".in") == output.strip_suffix(".out") =>
        {
            config += &format!("filename: {}\n", quoted(&input[..input.len() - 3]));
        }
        _ => export
            .notes
            .push("Hydro's files for input and output are NAME.in and NAME.out, so it uses the streams".to_owned()),
    }
    match (&problem.rules.interactor, &problem.rules.check) {
        (Some(interactor), Check::Usual) if interactor.protocol == Protocol::Testlib => {
            config += &format!("type: interactive\ninteractor: {}\n", put_program(export, interactor, "interactor")?);
        }
        (Some(_), _) => return Err(beyond("an interactor other than a testlib one that rules alone")),
        (None, Check::Programs(checkers)) => {
            let kind = match checkers[0].protocol {
                Protocol::Testlib => "testlib",
                Protocol::Kattis => "kattis",
                Protocol::Hustoj => "hustoj",
                _ => return Err(beyond("a checker of this convention")),
            };
            config += &format!("checker_type: {kind}\nchecker: {}\n", put_program(export, &checkers[0], "chk")?);
        }
        (None, Check::Stock(name)) => {
            config += &format!(
                "checker_type: testlib\nchecker: {}\n",
                crate::compare::stock::stock_name(name).map_err(Error::usage)?
            );
        }
        (None, _) => match validators::comparison(problem) {
            exact if exact.mode == Mode::Exact => config += "checker_type: strict\n",
            tokens if tokens.mode == Mode::Tokens && tokens.tolerance.is_none() => {
                config += "checker_type: testlib\nchecker: wcmp\n"
            }
            _ => note_comparison(export),
        },
    }

    let mut subtasks = export.subtasks();
    // Hydro takes a score of 0 for none, and gives the subtask a share of the rest.
    subtasks.retain(|(group, _)| group.best() > 0.0);
    let unlisted =
        (0..export.cases.len()).filter(|place| subtasks.iter().all(|(_, cases)| !cases.contains(place))).count();
    if !subtasks.is_empty() {
        config += "subtasks:\n";
        export.notes.extend(
            (unlisted > 0).then(|| format!("Hydro does not run the cases that are worth no points ({unlisted})")),
        );
    }
    for (id, (group, cases)) in (1..).zip(&subtasks) {
        let kind = if group.aggregate == Aggregate::Sum { "sum" } else { "min" };
        let needs = (1..).zip(&subtasks).filter(|(_, (other, _))| group.needs.contains(&other.name));
        let needs: Vec<u32> = needs.map(|(id, _)| id).collect();
        let points = crate::model::show_score(group.best());
        let _ = writeln!(config, "  - id: {id}\n    score: {points}\n    type: {kind}\n    if: {needs:?}\n    cases:");
        for number in cases.iter().map(|place| place + 1) {
            let _ = writeln!(config, "      - {{input: {number}.in, output: {number}.out}}");
        }
    }
    Ok(config)
}
