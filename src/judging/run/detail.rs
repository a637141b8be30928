//! What a report shows beside a verdict: excerpts, the diff, stderr and hints.

use std::io::{Read, Seek, SeekFrom};
use std::sync::atomic::Ordering;

use super::{CaseJudge, CaseRun, Outcome};
use crate::cache::{Bucket, key_of};
use crate::compare::{Mismatch, diff};
use crate::files;
use crate::judging::cases::{Data, Reader};
use crate::languages::cpp;
use crate::model::{Bytes, Comparison, Detail, Ending, Excerpt, Execution, IoContext, Program, Result, Verdict};

/// The most bytes of failed outputs that are kept for one problem.
const KEPT_OUTPUTS: Bytes = Bytes::mib(128);
/// An output this small is all on the screen already.
const SHOWN_WHOLE: u64 = 64;
/// The characters of stderr that a report holds, from each end.
const STDERR_ENDS: usize = 2000;

const SANDBOX_HINT: &str =
    "the sandbox keeps a solution to its own folder and off the network; `--no-sandbox` turns it off";

fn excerpt(data: Data<'_>) -> Result<Excerpt> {
    diff::excerpt(data.open()?, data.size()).reading("a case file")
}

fn stderr(program: &Program, execution: &Execution) -> String {
    let text = program.in_users_terms(&execution.stderr_text());
    if text.len() <= 2 * STDERR_ENDS {
        return text;
    }
    let (head_end, tail_start) = (STDERR_ENDS, text.len() - STDERR_ENDS);
    format!("{}\n…\n{}", &text[..text.floor_char_boundary(head_end)], &text[text.floor_char_boundary(tail_start)..])
}

/// The input, stderr, and hints that need no output.
pub fn basics(program: &Program, run: &CaseRun<'_>, execution: &Execution) -> Result<Detail> {
    let mut start = Vec::new();
    run.input.open()?.take(1 << 16).read_to_end(&mut start).reading("a case file")?;
    let mut hints = Vec::from_iter(input_hint(&start).map(str::to_owned));
    let stderr = stderr(program, execution);
    if ["Permission denied", "Operation not permitted"].iter().any(|sign| stderr.contains(sign)) {
        hints.push(SANDBOX_HINT.to_owned());
    }
    Ok(Detail { input: Some(excerpt(run.input)?), stderr, hints, ..Detail::default() })
}

fn input_hint(start: &[u8]) -> Option<&'static str> {
    if std::str::from_utf8(start).is_err_and(|flaw| flaw.error_len().is_some()) {
        Some("the input is not UTF-8 (it may be GBK); if the solution expects UTF-8, save the case in that encoding")
    } else if start.trim_ascii_end().contains(&b'\r') && !start.trim_ascii_end().contains(&b'\n') {
        Some("the input's lines end in CR alone, so programs see one line; save it with LF")
    } else if start.windows(2).any(|pair| pair == "\u{a0}".as_bytes()) {
        Some("the input holds no-break spaces, as text from a web page often does; programs do not read them as spaces")
    } else {
        None
    }
}

impl CaseJudge<'_> {
    /// The detail for a run. `output` is asked for only when it is to be shown.
    pub(super) fn explain<'o>(
        &self,
        program: &Program,
        run: &CaseRun<'_>,
        outcome: &Outcome,
        mismatch: Option<(Comparison, &Mismatch)>,
        output: impl FnOnce() -> Result<Box<dyn Reader + 'o>>,
    ) -> Result<Option<Box<Detail>>> {
        let (execution, verdict) = (&outcome.execution, outcome.report.verdict);
        if verdict == Verdict::Ac {
            if execution.stderr.is_empty() {
                return Ok(None);
            }
            return Ok(Some(Box::new(Detail { stderr: stderr(program, execution), ..Detail::default() })));
        }
        let scratch = self.request.cache().scratch();
        let mut detail = basics(program, run, execution)?;
        let has_crashed = verdict == Verdict::Re && matches!(execution.ending, Ending::Signalled(_));
        let language = || self.request.config().languages.named(&program.language);
        let habits = self.habit_hints(program, outcome);
        if !habits.is_empty() {
            detail.hints.retain(|hint| hint != SANDBOX_HINT);
            detail.hints.extend(habits);
        } else if has_crashed && !program.debug && language().is_ok_and(|row| cpp::sanitizes(&row.debug_flags)) {
            detail.hints.push("`--debug` rebuilds with sanitizers, which name the line".to_owned());
        }
        let mut output = output()?;
        let size = output.seek(SeekFrom::End(0)).and_then(|size| output.rewind().map(|()| size)).reading(scratch)?;
        match (mismatch, run.answer) {
            (Some((comparison, mismatch)), Some(answer)) if verdict == Verdict::Wa => {
                detail.diff =
                    Some(diff::explain(comparison, mismatch, &mut answer.open()?, &mut output).reading(scratch)?);
            }
            (_, answer) => {
                if size > 0 || verdict == Verdict::Wa {
                    detail.output = Some(diff::excerpt(&mut output, size).reading(scratch)?);
                }
                if matches!(verdict, Verdict::Wa | Verdict::Je) {
                    detail.answer = answer.map(excerpt).transpose()?;
                }
            }
        }
        if size > SHOWN_WHOLE
            && matches!(verdict, Verdict::Wa | Verdict::Ran | Verdict::Je)
            && self.kept.fetch_add(size, Ordering::Relaxed) < KEPT_OUTPUTS.0
        {
            let cache = self.request.cache();
            let path = cache.path(Bucket::Outputs, &format!("{}.out", &key_of(&(program, run.case))[..16]));
            // The verdict stands without the copy.
            if output.rewind().is_ok() && files::write_cached(&path, output).is_ok() {
                cache.grew_by(size);
                detail.output_path = Some(path.display().to_string());
            }
        }
        Ok(Some(Box::new(detail)))
    }
}
