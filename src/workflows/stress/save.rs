//! Saves a finding under a name made from its content, so that finding it twice saves it once.

use std::fs;
use std::path::PathBuf;

use super::programs::{Failure, Programs};
use super::schedule::Schedule;
use super::{Finding, Summary, Task};
use crate::files;
use crate::inputs::items::count_tokens;
use crate::model::{CaseReport, Result, text};

/// Also puts the finding in `summary`. Never changes a file that exists.
pub fn save(schedule: &Schedule, failure: Failure, original: &[u8], summary: &mut Summary) -> Result<()> {
    let Programs { request, task: Task { folder, solutions, .. }, input_programs, .. } = schedule.programs;
    let short_hash = |bytes: &[u8]| blake3::hash(bytes).to_hex()[..8].to_owned();
    let prefix = if schedule.options.slowest { "slowest" } else { "stress" };
    let base = format!("{prefix}-{}", short_hash(&failure.input));
    let path = |stem: &str, extension: &str| folder.join(format!("{stem}.{extension}"));
    let differs = |path: PathBuf, content: &[u8]| path.exists() && fs::read(path).ok().as_deref() != Some(content);
    let (mut stem, mut number) = (base.clone(), 1);
    // A case that the user edited, or whose answer has changed, keeps its name.
    while differs(path(&stem, "in"), &failure.input)
        || failure.answer.as_ref().is_some_and(|answer| differs(path(&stem, "ans"), answer))
    {
        number += 1;
        stem = format!("{base}-{number}");
    }
    let write = |extension: &str, content: &[u8]| {
        files::write_new(&path(&stem, extension), content).map(|_| request.show(&path(&stem, extension)))
    };
    // The input goes first: an answer alone is an error to every command that reads the folder.
    let input = write("in", &failure.input)?;
    let name = format!("{}/{stem}", folder.file_name().unwrap_or_default().display());
    let mut case = CaseReport { name, ..failure.report };
    if let Some(detail) = &mut case.detail {
        detail.input_path = Some(input.clone());
    }
    (summary.found, summary.input) = (case.verdict.is_failure(), Some(input.clone()));
    let extension = format!("{}.original", short_hash(original));
    summary.finding = Some(Finding {
        solution: solutions[failure.solution].name.clone(),
        verdict: case.verdict,
        answer: failure.answer.map(|answer| write("ans", &answer)).transpose()?,
        original: if original == failure.input { input } else { write(&extension, original)? },
        origin: text::clip(&schedule.origin(failure.run), 300),
        tokens: count_tokens(&failure.input),
        original_tokens: count_tokens(original),
        validated: input_programs.can_validate(),
        minimal: failure.is_minimal,
        case,
    });
    Ok(())
}
