//! A package's cases under names that a workspace judges in the same order.

use std::collections::{HashMap, HashSet};

use super::Import;
use crate::interop::packages::layout::{Layout, portable};
use crate::model::{Case, text};

/// The name in the workspace of each case, by its name in the package.
pub type Names<'a> = HashMap<&'a str, String>;

fn is_sample(case: &Case) -> bool {
    case.name.starts_with("sample") || case.name.starts_with("example")
}

/// Names below `folder` for `cases`, numbered when their own would collide or sort otherwise.
fn names_in(folder: &str, cases: &[Case]) -> Vec<String> {
    let own = |case: &Case| {
        let name =
            ["sample/", "secret/", "tests/", "invalid_input/"].iter().find_map(|top| case.name.strip_prefix(top));
        let parts = name.unwrap_or(&case.name).split('/').map(|part| portable(part, char::is_alphanumeric));
        parts.collect::<Vec<_>>().join("/")
    };
    let mut names: Vec<String> = cases.iter().map(own).collect();
    let distinct: HashSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let folders = || names.iter().flat_map(|name| name.match_indices('/').map(|(end, _)| name[..end].to_lowercase()));
    let is_clear = distinct.len() == names.len() && folders().all(|folder| !distinct.contains(&folder));
    if !is_clear || !names.is_sorted_by(|a, b| text::natural_order(a, b).is_lt()) {
        names = (1..).zip(names).map(|(number, name)| format!("{number}-{}", name.replace('/', "-"))).collect();
    }
    names.into_iter().map(|name| format!("{folder}/{name}")).collect()
}

pub fn lay_out<'a>(import: &mut Import<'a>) -> (Layout, Names<'a>) {
    let problem = import.problem;
    // A sample that comes after other cases stays among them, since order decides the verdict.
    let leading = problem.cases.iter().take_while(|case| is_sample(case)).count();
    let (samples, rest) = problem.cases.split_at(leading);
    let invalid = if import.manifest.validator.is_some() { &problem.jury_tests.invalid_inputs[..] } else { &[] };
    let (mut layout, mut names) = (Layout::default(), Names::new());
    for (folder, cases) in [("sample", samples), ("regression", rest), ("invalid", invalid)] {
        for (case, name) in cases.iter().zip(names_in(folder, cases)) {
            layout.put_case(format!("{name}.in"), &case.input, true);
            if let Some(answer) = &case.answer {
                layout.put_case(format!("{name}.ans"), answer, true);
            }
            names.insert(&case.name, name);
        }
    }
    let any = |test: fn(&Case) -> bool| problem.cases.iter().any(test);
    let is_generated = any(|case| case.input_source.is_some());
    let losses = [
        (is_generated, "generated cases are now stored files; their generators stay in the package"),
        (any(|case| !case.solution_args.is_empty()), "the cases' arguments for the solution are lost"),
        (any(|case| case.files.is_some()), "the files that cases lay in the solution's folder are lost"),
        (invalid.len() < problem.jury_tests.invalid_inputs.len(), "the invalid inputs are lost with the validator"),
        (!problem.jury_tests.known_outputs.is_empty(), "the outputs that test the checker are lost"),
    ];
    import.notes.extend(losses.into_iter().filter(|(is_lost, _)| *is_lost).map(|(_, note)| note.to_owned()));
    (layout, names)
}
