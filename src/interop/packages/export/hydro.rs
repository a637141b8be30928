//! Flat test data with Hydro's `config.yaml`.

use super::flat::{self, cannot_hold, put_program};
use super::{Export, Subtask, Writer, mebibytes, quoted, validators};
use crate::compare::stock::stock_name;
use crate::model::{Aggregate, Check, Comparison, Error, Mode, Protocol, Result, show_score};

const HELP: &str = "The same with Hydro's config.yaml: limits, subtasks and checker";
pub const WRITER: Writer = Writer { name: "hydro", aliases: &[], help: HELP, lay_out, ..flat::WRITER };

fn lay_out(export: &mut Export<'_>) -> Result<()> {
    flat::put_cases(export)?;
    let rules = &export.problem.rules;
    let mut config =
        format!("time: {}ms\nmemory: {}m\n", rules.limits.time.as_millis(), mebibytes(rules.limits.memory));
    if let Some(stem) = rules.input_file.as_ref().and_then(|input| input.strip_suffix(".in"))
        && rules.output_file == Some(format!("{stem}.out"))
    {
        config += &format!("filename: {}\n", quoted(stem));
    } else if rules.input_file.is_some() || rules.output_file.is_some() {
        export.note("Hydro's files for input and output are NAME.in and NAME.out, so it uses the streams");
    }
    config += &(jury_keys(export)? + &subtask_keys(export));
    export.layout.put("config.yaml", config);
    Ok(())
}

fn jury_keys(export: &mut Export<'_>) -> Result<String> {
    let problem = export.problem;
    let (kind, checker) = match (&problem.rules.interactor, &problem.rules.check, validators::comparison(problem)) {
        (Some(interactor), Check::Usual, _) if interactor.protocol == Protocol::Testlib => {
            return Ok(format!("type: interactive\ninteractor: {}\n", put_program(export, interactor, "interactor")?));
        }
        (Some(_), ..) => return Err(cannot_hold("an interactor other than a testlib one that rules alone")),
        (_, Check::Programs(checkers), _) => match checkers[0].protocol {
            known @ (Protocol::Testlib | Protocol::Kattis | Protocol::Hustoj) => {
                (known.name(), put_program(export, &checkers[0], "chk")?)
            }
            _ => return Err(cannot_hold("a checker of this convention")),
        },
        (_, Check::Stock(name), _) => ("testlib", stock_name(name).map_err(Error::usage)?.to_owned()),
        (.., Comparison { mode: Mode::Exact, .. }) => return Ok("checker_type: strict\n".to_owned()),
        (.., Comparison { mode: Mode::Tokens, tolerance: None }) => ("testlib", "wcmp".to_owned()),
        _ => {
            flat::note_comparison(export);
            return Ok(String::new());
        }
    };
    Ok(format!("checker_type: {kind}\nchecker: {checker}\n"))
}

fn subtask_keys(export: &mut Export<'_>) -> String {
    let mut subtasks = export.subtasks();
    // Hydro takes a score of 0 for none, and gives the subtask a share of the rest.
    subtasks.retain(|subtask| subtask.group.best() > 0.0);
    if subtasks.is_empty() {
        return String::new();
    }
    let unlisted =
        (0..export.cases.len()).filter(|index| subtasks.iter().all(|subtask| !subtask.cases.contains(index)));
    if let count @ 1.. = unlisted.count() {
        export.note(format!("Hydro does not run the cases that are worth no points ({count})"));
    }
    let mut keys = "subtasks:\n".to_owned();
    for (id, Subtask { group, cases }) in (1..).zip(&subtasks) {
        let kind = if group.aggregate == Aggregate::Sum { "sum" } else { "min" };
        let needs: Vec<_> =
            (1..=subtasks.len()).filter(|id| group.needs.contains(&subtasks[id - 1].group.name)).collect();
        let points = show_score(group.best());
        keys += &format!("  - id: {id}\n    score: {points}\n    type: {kind}\n    if: {needs:?}\n    cases:\n");
        keys.extend(cases.iter().map(|index| format!("      - {{input: {0}.in, output: {0}.out}}\n", index + 1)));
    }
    keys
}
