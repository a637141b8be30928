//! Saves a finding under a name made from its content, so that finding it twice saves it once.

use std::fs;
use std::path::PathBuf;

use super::programs::{Failure, Programs};
use super::source::InputSource;
use super::{Difference, Finding, Summary};
use crate::compare::diff;
use crate::files;
use crate::inputs::items::count_tokens;
use crate::model::{CaseReport, Detail, IoContext, Result, Verdict, text};
use crate::workspace::problem::beside;

/// Also puts the finding in `summary`. Never changes a file that exists.
pub fn save(
    programs: &Programs,
    source: &InputSource,
    mut failure: Failure,
    original: &[u8],
    summary: &mut Summary,
) -> Result<()> {
    let (Programs { request, task, lineup, .. }, is_slowest) = (programs, source.schedule.options.slowest);
    let difference = if lineup.are_peers { drop_untrusted_answer(programs, &mut failure)? } else { None };
    // A case that may be invalid, or that blames nobody, must not make `judge run` fail from now on.
    let is_certain = !is_slowest && difference.is_none() && !task.has_doubtful_inputs();
    let folder = if is_certain { &task.regressions } else { &task.folder };
    let sanitized = programs.is_sanitized(&failure);
    let short_hash = |bytes: &[u8]| blake3::hash(bytes).to_hex()[..8].to_owned();
    let prefix = if is_slowest { "slowest" } else { "stress" };
    let base = format!("{prefix}-{}", short_hash(&failure.candidate.input));
    let path = |stem: &str, extension: &str| folder.join(format!("{stem}.{extension}"));
    let differs = |path: PathBuf, content: &[u8]| path.exists() && fs::read(path).ok().as_deref() != Some(content);
    let (mut stem, mut number) = (base.clone(), 1);
    // A case that the user edited, or whose answer has changed, keeps its name.
    while differs(path(&stem, "in"), &failure.candidate.input)
        || failure.answer.as_ref().is_some_and(|answer| differs(path(&stem, "ans"), answer))
    {
        number += 1;
        stem = format!("{base}-{number}");
    }
    let write = |extension: &str, content: &[u8]| {
        files::write_new(&path(&stem, extension), content).map(|_| request.show(&path(&stem, extension)))
    };
    // The input goes first: an answer alone is an error to every command that reads the folder.
    let input = write("in", &failure.candidate.input)?;
    let name = format!("{}/{stem}", beside::case_folder_name(folder));
    let mut case = CaseReport { name, ..failure.report };
    if let Some(detail) = &mut case.detail {
        detail.input_path = Some(input.clone());
    }
    (summary.found, summary.input) = (case.verdict.is_failure() || difference.is_some(), Some(input.clone()));
    if let Some(against) = failure.against.as_ref().filter(|_| !lineup.are_peers) {
        summary.reference = Some(against.name.clone());
    }
    let extension = format!("{}.original", short_hash(original));
    summary.finding = Some(Finding {
        solution: failure.solution.name.clone(),
        verdict: case.verdict,
        answer: failure.answer.map(|answer| write("ans", &answer)).transpose()?,
        original: if original == failure.candidate.input { input } else { write(&extension, original)? },
        origin: text::clip(&source.describe(failure.candidate.origin), 300),
        run: failure.candidate.run + 1,
        tokens: count_tokens(&failure.candidate.input),
        original_tokens: count_tokens(original),
        validated: programs.input_programs.can_validate() && !task.has_doubtful_inputs(),
        regression: is_certain && task.problem.testdata.is_some(),
        sanitized,
        difference,
        minimal: failure.is_minimal,
        case,
    });
    Ok(())
}

/// Takes out all that would pass one program's output off as the answer. A WA becomes a mere difference.
fn drop_untrusted_answer(programs: &Programs, failure: &mut Failure) -> Result<Option<Difference>> {
    let (Some(answer), Some(other)) = (failure.answer.take(), &failure.against) else { return Ok(None) };
    if failure.report.verdict != Verdict::Wa {
        return Ok(None);
    }
    let input = &failure.candidate.input;
    let output = match programs.output(&failure.solution.program, &programs.case_run(input, None)) {
        Ok((_, output)) => output,
        Err(error) if error.is_interrupted() => None,
        Err(error) => return Err(error),
    };
    let excerpt = |text: &[u8]| diff::excerpt(text, text.len() as u64).reading("an output");
    let diff = failure.report.detail.take().and_then(|detail| detail.diff);
    let line = diff.and_then(|diff| diff.rows.iter().find(|row| row.differs).map(|row| row.number()));
    failure.report.verdict = Verdict::Ran;
    failure.report.message = format!("its output differs from that of {}", other.name);
    failure.report.detail = Some(Box::new(Detail { input: Some(excerpt(input)?), ..Detail::default() }));
    let (output, other_output) = (output.as_deref().map(excerpt).transpose()?, excerpt(&answer)?);
    Ok(Some(Difference { other: other.name.clone(), line, output, other_output }))
}
