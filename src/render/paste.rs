//! What is said of a pasted page's problems and of its code.

use super::{import, say, shown, table, warn};
use crate::model::text::{clip, count, shell_word};
use crate::model::{Result, SolutionReport, Verdict};
use crate::workflows::paste::{Doubt, SampleResults, Saved};

pub fn position(number: usize, total: usize) {
    if total > 1 {
        say(&format!("{}Problem {number} of {total}.", if number > 1 { "\n" } else { "" }));
    }
}

pub fn tried(saved: &Saved, results: &Result<SampleResults>) {
    say("");
    let results = match results {
        Ok(results) => results,
        Err(error) if error.is_interrupted() => return,
        Err(error) => return say(&format!("note: the page's code for {} was not run: {error}", saved.imported.id)),
    };
    let outcomes = results.programs.iter().map(|program| match program {
        Ok(report) => [report.verdict.to_string(), outcome(report)],
        Err(error) => [Verdict::Skip.to_string(), error.to_string()],
    });
    let rows = saved.code.iter().zip(outcomes).map(|(path, [verdict, words])| vec![shown(path), verdict, words]);
    table(&["the page's code", "verdict", "on the samples"], &rows.collect::<Vec<_>>());
    let ran = || results.programs.iter().flatten().filter(|report| report.verdict != Verdict::Ce);
    for doubt in &results.doubts {
        warn(&doubted(doubt));
    }
    if results.doubts.is_empty() && ran().next().is_some() && ran().all(|report| report.verdict.is_failure()) {
        warn("none of the page's code passes, so either it is wrong or a sample was misread; check the samples");
    }
}

fn outcome(report: &SolutionReport) -> String {
    let failed: Vec<&str> =
        report.cases.iter().filter(|case| case.verdict.is_failure()).map(|case| &*case.name).collect();
    let passed = report.cases.iter().filter(|case| case.verdict == Verdict::Ac).count();
    match report.verdict {
        Verdict::Ce => "does not compile".to_owned(),
        _ if !failed.is_empty() => format!("fails {}", clip(&failed.join(", "), 60)),
        _ if passed == 0 => "runs, with no answer to compare".to_owned(),
        _ => format!("passes {}", count(passed, "sample")),
    }
}

fn doubted(doubt: &Doubt) -> String {
    let same = doubt.output.lines().zip(doubt.answer.lines()).take_while(|(a, b)| a.trim_end() == b.trim_end()).count();
    let lines = |text: &str| {
        let lines: Vec<String> = text.trim_end().lines().skip(same).map(|line| format!("`{line}`")).collect();
        if lines.is_empty() { "nothing".to_owned() } else { clip(&lines.join(", "), 80) }
    };
    let who = if doubt.programs > 1 {
        format!("all {} programs print", doubt.programs)
    } else {
        "the page's code prints".to_owned()
    };
    let place = if same > 0 { format!("from line {}, ", same + 1) } else { String::new() };
    let facts = format!("{place}{who} {} where the sample has {}", lines(&doubt.output), lines(&doubt.answer));
    let (case, file) = (&doubt.case, shown(&doubt.answer_path));
    if doubt.is_lost_line_break() {
        format!("{case} seems to have lost a line break: {facts}; correct {file}")
    } else if doubt.differs_only_in_blanks() {
        format!("{case} seems to have lost or gained blanks: {facts}; correct {file}")
    } else {
        format!("{case} or the page's code is wrong: {facts}; check {file} and its input")
    }
}

pub fn next(saved: &[Saved]) {
    match saved {
        [] => {}
        [only] => import::next_after_draft(&only.imported),
        [first, ..] => {
            let id = shell_word(&first.imported.id);
            say(&format!(
                "\nImported {}. Next: edit {}, then `judge run {id}`.",
                count(saved.len(), "problem"),
                shown(&first.imported.solution)
            ));
        }
    }
}
