//! Pairing inputs with answers by name, in the ways that Hydro knows beyond `NAME.in`.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::files;
use crate::interop::packages::folder::{self, Entry};
use crate::model::{Case, Result};
use crate::workspace::problem;

/// What a lower-case name such as `input1.txt`, `1.txt` or `sum.in1` may be.
struct Candidate {
    name: String,
    answers: Vec<String>,
    /// Without an answer it is a note, or a case by the usual rule.
    needs_answer: bool,
}

fn candidate(name: &str) -> Option<Candidate> {
    let (stem, extension) = name.rsplit_once('.')?;
    let output = stem.replace("input", "output");
    if let Some(number) = extension.strip_prefix("in").filter(|rest| rest.parse::<u32>().is_ok()) {
        let answers = ["out", "ou", "ans"].map(|kind| [stem, &output].map(|stem| format!("{stem}.{kind}{number}")));
        return Some(Candidate { name: format!("{stem}{number}"), answers: answers.concat(), needs_answer: false });
    }
    let mut answers = match extension {
        "txt" if stem.ends_with(|c: char| c.is_ascii_digit()) => vec![format!("{stem}.out"), format!("{stem}.ans")],
        "in" if output != stem => Vec::new(),
        _ => return None,
    };
    if output != stem {
        answers.extend(["txt", "out", "ans"].map(|kind| format!("{output}.{kind}")));
    }
    Some(Candidate { name: stem.to_owned(), answers, needs_answer: extension == "in" || output == stem })
}

fn unusual_cases(entries: &[Entry]) -> Vec<Case> {
    let files = || entries.iter().filter(|entry| !entry.is_dir).map(|entry| (entry.name.to_lowercase(), &entry.path));
    let inputs: Vec<_> = files().filter_map(|(name, path)| Some((candidate(&name)?, path))).collect();
    if inputs.is_empty() {
        return Vec::new();
    }
    let by_name: HashMap<_, _> = files().collect();
    let mut cases = Vec::new();
    for (Candidate { name, answers, needs_answer }, input) in inputs {
        // `1.txt` beside `1.in` is a note.
        let is_note = by_name.get(&format!("{name}.in")).is_some_and(|usual| *usual != input);
        let answer = answers.iter().find_map(|answer| by_name.get(answer)).map(|&path| path.clone());
        if !is_note && (answer.is_some() || !needs_answer) {
            cases.push(Case { name, input: input.clone(), answer, ..Case::default() });
        }
    }
    cases
}

pub fn has_cases(entries: &[Entry]) -> bool {
    let is_input = |name: String| name.ends_with(".in") || name.ends_with(".in.txt");
    entries.iter().any(|entry| !entry.is_dir && is_input(entry.name.to_lowercase()))
        || !unusual_cases(entries).is_empty()
}

/// Every case at or below `dir`, in natural order.
pub fn cases(dir: &Path) -> Result<Vec<Case>> {
    let mut cases = unusual_cases(&folder::list(dir)?);
    let taken: HashSet<_> =
        cases.iter().flat_map(|case| [&case.input].into_iter().chain(&case.answer)).cloned().collect();
    let mut rest = files::walk(dir, folder::DEPTH_CAP)?;
    rest.retain(|path| !taken.contains(path));
    cases.extend(problem::pair(dir, rest)?);
    problem::sort_cases(&mut cases, dir)?;
    Ok(cases)
}
