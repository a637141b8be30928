//! Compiles the very text that would be sent, alone and as the site would, and judges it afresh on the local cases.

use super::{Candidate, Event, FORCE_HELP, Submission};
use crate::files;
use crate::interop::sites::Job;
use crate::judging::build::{BuildOptions, Built};
use crate::judging::run::{self, Task};
use crate::model::{Error, Result, Solution, Source, Verdict, text};

impl Submission<'_> {
    /// The exit code, if the check stops the submission. A check with the same `flags` is not repeated.
    pub(super) fn check(&mut self, flags: Vec<String>) -> Result<Option<u8>> {
        let is_repeat = self.checked_flags.replace(flags.clone()).as_ref() == Some(&flags);
        let result = if is_repeat { Ok(0) } else { self.judge_locally(&flags) };
        self.request.cancel.check()?;
        match result {
            Ok(0) => {}
            _ if self.options.force => (self.notify)(Event::Forced { error: result.err().map(|why| why.to_string()) }),
            Err(error) if error.parts().help.is_none() => return Err(error.help(FORCE_HELP)),
            Err(error) => return Err(error),
            Ok(code) => {
                let reason = format!("it fails the local check{}", self.unusual_settings(&flags));
                (self.notify)(Event::Stopped { reason: self.record.reason.insert(reason) });
                return Ok(Some(code));
            }
        }
        Ok(None)
    }

    /// How it was compiled, as the end of a sentence, where that is not how `judge run` compiles it.
    fn unusual_settings(&self, flags: &[String]) -> String {
        let Candidate { site, job: Job { language, .. }, .. } = self.candidate;
        let mut settings = Vec::new();
        if language.compile.iter().any(|word| word.contains("{edition}")) {
            settings.extend(site.edition.iter().map(|edition| format!("edition {edition}")));
        }
        if flags != language.flags {
            settings.push(format!("`{}`", flags.join(" ")));
        }
        if !language.local_flags.is_empty() {
            settings.push("none of your `local_flags`".to_owned());
        }
        let settings = settings.join(" and ");
        if settings.is_empty() { settings } else { format!(", compiled as on {} with {settings}", site.name) }
    }

    /// Gives the exit code that `judge run` would.
    fn judge_locally(&mut self, flags: &[String]) -> Result<u8> {
        let (request, candidate) = (self.request, self.candidate);
        let Candidate { site, problem, job, solution, .. } = candidate;
        if site.has_workspace_flags && !request.executor.confines_files() {
            let help = format!("turn the sandbox on, or move `flags` of [sites.{}] to your own judge.toml", site.name);
            let message = "compiler flags from a workspace's judge.toml are used only in the sandbox";
            return Err(Error::usage(message).help(help));
        }
        let (file, dir) = (&solution.source.path, request.cache().temp_dir()?);
        let copy = dir.path().join(file.file_name().unwrap_or_default());
        files::write_new(&copy, job.code.as_bytes())?;
        // A file that is sent as it stands is judged under its own name, which its messages then carry.
        let is_unchanged = files::read_bytes(file).is_ok_and(|bytes| bytes == job.code.as_bytes());
        let path = if is_unchanged { file } else { &copy };
        let source = Source { language: Some(job.language.name.clone()), ..Source::file(path) };
        let build = BuildOptions {
            edition: site.edition.clone(),
            flags: Some(flags.to_vec()),
            alone_with_crates: Some(candidate.site_crates.clone()),
            cold: true,
            ..BuildOptions::solution(problem.rules.function.as_ref())
        };
        let shown = request.show(file);
        if let Built::Failed(messages) = request.build(&source, &build)? {
            self.record.local_verdict = Some(Verdict::Ce.to_string());
            let name = if candidate.inlined > 0 { format!("(bundle of {shown})") } else { shown };
            let messages = messages.replace(&request.show(path), &name);
            (self.notify)(Event::CompileFailed { name: &name, messages: &messages });
            return Ok(1);
        }
        if problem.cases.is_empty() {
            (self.notify)(Event::NoCases);
            return Ok(0);
        }
        let verb = if candidate.home.is_some() { "run" } else { "test" };
        let command = Some(format!("judge {verb} {}", text::shell_word(&shown)));
        // It must be accepted, whatever the problem expects of the file.
        let solutions = vec![Solution { name: solution.name.clone(), source, ..Solution::default() }];
        let task = Task { problem: problem.clone(), solutions, command };
        let report = run::run(request, &[task], &run::Options { fresh: true, build, ..run::Options::default() })?;
        (self.notify)(Event::Checked { report: &report });
        request.cancel.check()?;
        let judged = report.problems.iter().find_map(|problem| problem.solutions.first());
        self.record.local_verdict = judged.map(|solution| solution.verdict.to_string());
        Ok(report.exit_code())
    }
}
