//! What a report shows beside a verdict: excerpts, the diff, stderr and hints.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::atomic::Ordering;

use super::{CaseJudge, CaseRun};
use crate::cache::{Bucket, key_of};
use crate::compare::{Mismatch, diff};
use crate::files;
use crate::judging::cases::{Data, Reader};
use crate::model::{Bytes, Comparison, Detail, Ending, Excerpt, Execution, IoContext, Program, Result, Verdict};

/// The most bytes of failed outputs that are kept for one problem.
const KEPT_OUTPUTS: Bytes = Bytes::mib(128);
/// An output this small is all on the screen already.
const SHOWN_WHOLE: u64 = 64;
/// The characters of stderr that a report holds, from each end.
const STDERR_ENDS: usize = 2000;

/// How a run went.
pub struct Observed<'a> {
    pub execution: &'a Execution,
    pub verdict: Verdict,
    pub mismatch: Option<(Comparison, &'a Mismatch)>,
}

fn excerpt(data: Data<'_>) -> Result<Excerpt> {
    diff::excerpt(data.open()?, data.size()).reading("a case file")
}

pub fn stderr(program: &Program, execution: &Execution) -> String {
    let text = program.in_users_terms(&execution.stderr_text());
    if text.len() <= 2 * STDERR_ENDS {
        return text;
    }
    format!(
        "{}\n…\n{}",
        &text[..text.floor_char_boundary(STDERR_ENDS)],
        &text[text.floor_char_boundary(text.len() - STDERR_ENDS)..]
    )
}

/// The input, stderr, and hints that need no output.
pub fn basics(program: &Program, run: &CaseRun<'_>, execution: &Execution) -> Result<Detail> {
    let mut detail =
        Detail { input: Some(excerpt(run.input)?), stderr: stderr(program, execution), ..Detail::default() };
    let mut start = Vec::new();
    run.input.open()?.take(1 << 16).read_to_end(&mut start).reading("a case file")?;
    if std::str::from_utf8(&start).is_err_and(|flaw| flaw.error_len().is_some()) {
        detail.hints.push(
            "the input is not UTF-8 (it may be GBK); if the solution expects UTF-8, save the case in that encoding"
                .to_owned(),
        );
    } else if start.trim_ascii_end().contains(&b'\r') && !start.trim_ascii_end().contains(&b'\n') {
        detail.hints.push("the input's lines end in CR alone, so programs see one line; save it with LF".to_owned());
    } else if start.windows(2).any(|pair| pair == "\u{a0}".as_bytes()) {
        detail.hints.push(
            "the input holds no-break spaces, as text from a web page often does; programs do not read them as spaces"
                .to_owned(),
        );
    }
    if ["Permission denied", "Operation not permitted"].iter().any(|sign| detail.stderr.contains(sign)) {
        detail.hints.push(
            "the sandbox keeps a solution to its own folder and off the network; `--no-sandbox` turns it off"
                .to_owned(),
        );
    }
    Ok(detail)
}

impl CaseJudge<'_> {
    /// The detail for a run. `output` is asked for only when it is to be shown.
    pub(super) fn explain(
        &self,
        program: &Program,
        run: &CaseRun<'_>,
        Observed { execution, verdict, mismatch }: Observed<'_>,
        output: impl FnOnce() -> Result<Box<dyn Reader>>,
    ) -> Result<Option<Box<Detail>>> {
        if verdict == Verdict::Ac {
            if execution.stderr.is_empty() {
                return Ok(None);
            }
            return Ok(Some(Box::new(Detail { stderr: stderr(program, execution), ..Detail::default() })));
        }
        let scratch = self.request.cache().scratch();
        let mut detail = basics(program, run, execution)?;
        let has_crashed = verdict == Verdict::Re && matches!(execution.ending, Ending::Signalled(_));
        if has_crashed && !program.debug && matches!(program.language.as_str(), "c" | "cpp" | "cpp17") {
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
        if size > SHOWN_WHOLE && matches!(verdict, Verdict::Wa | Verdict::Ran | Verdict::Je) {
            detail.output_path = self.keep(program, run, &mut *output, size).ok().flatten();
        }
        Ok(Some(Box::new(detail)))
    }

    /// Saves a whole output in the cache, while there is room, and gives its path.
    fn keep(
        &self,
        program: &Program,
        run: &CaseRun<'_>,
        output: &mut dyn Reader,
        size: u64,
    ) -> io::Result<Option<String>> {
        if self.kept.fetch_add(size, Ordering::Relaxed) >= KEPT_OUTPUTS.0 {
            return Ok(None);
        }
        let key = key_of(&(program, run.case));
        let path = self.request.cache().path(Bucket::Outputs, &format!("{}.out", &key[..16]));
        output.rewind()?;
        files::write_cached(&path, output).map_err(io::Error::other)?;
        self.request.cache().grew_by(size);
        Ok(Some(path.display().to_string()))
    }
}
