//! Hints for a failure that comes of a habit which works on another judge, or on the user's own machine.

use super::{CaseJudge, Outcome};
use crate::files;
use crate::judging::classify::may_be_stack_overflow;
use crate::languages::Failure;
use crate::model::{Program, Verdict};

const RECURSION: &str = "most of that memory was stack, so look for a recursion that is endless or too deep";

impl CaseJudge<'_> {
    pub(super) fn habit_hints(&self, program: &Program, outcome: &Outcome) -> Vec<String> {
        let (execution, verdict, rules) = (&outcome.execution, outcome.report.verdict, self.spec.rules);
        let mut hints = Vec::new();
        if verdict == Verdict::Mle && (execution.is_mostly_stack || may_be_stack_overflow(execution)) {
            hints.push(RECURSION.to_owned());
        }
        let language = self.request.config().languages.named(&program.language);
        if let (true, Ok(language), Ok(code)) = (verdict.is_failure(), language, files::read_text(&program.source)) {
            let usual = if program.debug { &language.debug_flags } else { &language.flags };
            let flags = &[&usual[..], &language.local_flags].concat();
            let uses_files = rules.input_file.is_some() || rules.output_file.is_some();
            hints.extend(language.support.habits(&Failure { code: &code, flags, uses_files, verdict, execution }));
        }
        hints
    }
}
