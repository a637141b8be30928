//! The flat numbered zip that Hydro, HUSTOJ and Luogu take.

use super::{Export, Writer, validators};
use crate::interop::packages::{Standalone, folder, programs};
use crate::model::{Check, Comparison, Error, JuryProgram, Protocol, Result, show_duration};

pub const WRITER: Writer = Writer {
    name: "flat",
    aliases: &["luogu", "hustoj"],
    help: "Numbered inputs and answers, for Hydro, HUSTOJ and Luogu",
    default_output: |id| format!("{}.zip", id.replace('/', "-")),
    needs_verdicts: false,
    lay_out,
};

fn lay_out(export: &mut Export<'_>) -> Result<()> {
    put_cases(export)?;
    let rules = &export.problem.rules;
    let (time, memory) = (show_duration(rules.limits.time), rules.limits.memory);
    export.note(format!("set the limits on the site: {time} and {memory}"));
    if rules.interactor.is_some() {
        return Err(cannot_hold("an interactor").help("use `--format hydro` or `--format kattis`"));
    }
    if export.problem.scoring.is_some() || rules.input_file.is_some() || rules.output_file.is_some() {
        export.note("subtasks and file names for input and output are not in it; `--format hydro` keeps them");
    }
    let Check::Programs(checkers) = &rules.check else {
        note_comparison(export);
        return Ok(());
    };
    let (stem, site) = match checkers[0].protocol {
        Protocol::Testlib => ("checker", "Luogu"),
        Protocol::Hustoj => ("spj", "HUSTOJ"),
        _ => return Err(cannot_hold("a checker of this convention")),
    };
    let name = put_program(export, &checkers[0], stem)?;
    export.note(format!("turn on the special judge: {name} is named and called as {site} expects"));
    Ok(())
}

pub fn put_cases(export: &mut Export<'_>) -> Result<()> {
    if export.problem.rules.passes.is_some_and(|passes| passes > 1) {
        return Err(cannot_hold("a multi-pass problem"));
    }
    for (number, case) in (1..).zip(export.cases.clone()) {
        export.put_case(case, &format!("{number}"), "out");
    }
    Ok(())
}

pub fn cannot_hold(what: &str) -> Error {
    Error::usage(format!("flat test data cannot hold {what}")).help("use `--format kattis`")
}

pub fn note_comparison(export: &mut Export<'_>) {
    let rule = match (&export.problem.rules.check, validators::comparison(export.problem)) {
        (Check::Stock(name), _) => format!("testlib's {name}"),
        (_, usual) if usual == Comparison::default() => return,
        (_, other) => format!("`{other}`"),
    };
    export.note(format!("the site compares line by line, not by {rule}; give it a checker there"));
}

/// Returns the file's name.
pub fn put_program(export: &mut Export<'_>, program: &JuryProgram, stem: &str) -> Result<String> {
    let standalone = Standalone::of(&program.source, export.library)?;
    let code = standalone.single_file().ok_or_else(|| cannot_hold("a jury program of several files"))?;
    let is_cpp = programs::is_cpp(&program.source.path);
    let cpp_extension = if stem == "spj" { "cc" } else { "cpp" };
    let extension = if is_cpp { cpp_extension } else { folder::extension(&program.source.path) };
    if stem == "checker" && !is_cpp {
        export.note("Luogu takes only a C++ checker");
    }
    export.layout.put(format!("{stem}.{extension}"), code);
    Ok(format!("{stem}.{extension}"))
}
