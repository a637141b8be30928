//! Compiles the very text that would be sent, alone and as the site would, and judges it afresh on the local cases.

use super::candidate::Candidate;
use crate::files;
use crate::interop::sites::Choice;
use crate::judging::Request;
use crate::judging::build::{BuildOptions, Built};
use crate::judging::run::{self, Task};
use crate::model::{Error, Result, Verdict, text};
use crate::render::{self, Console};

pub struct LocalCheck<'a> {
    request: &'a Request,
    console: &'a Console,
    candidate: &'a Candidate,
    json: bool,
    /// The flags of the last check, and its verdict.
    flags: Option<Vec<String>>,
    pub verdict: Option<Verdict>,
}

impl<'a> LocalCheck<'a> {
    pub fn new(request: &'a Request, console: &'a Console, candidate: &'a Candidate, json: bool) -> LocalCheck<'a> {
        LocalCheck { request, console, candidate, json, flags: None, verdict: None }
    }

    /// How it was compiled, as the end of a sentence, where that is not how `judge run` compiles it.
    pub fn settings(&self) -> String {
        let Candidate { site, language, .. } = self.candidate;
        let edition =
            site.edition.iter().filter(|_| language.family == "rust").map(|edition| format!("edition {edition}"));
        let flags =
            self.flags.iter().filter(|&flags| *flags != language.flags).map(|flags| format!("`{}`", flags.join(" ")));
        match edition.chain(flags).collect::<Vec<_>>().join(" and ") {
            settings if settings.is_empty() => settings,
            settings => format!(", compiled as on {} with {settings}", site.name),
        }
    }

    /// Gives the exit code that `judge run` would. It does nothing when `choice` calls for the flags of the last check.
    pub fn run(&mut self, choice: Option<&Choice>) -> Result<u8> {
        let (request, candidate) = (self.request, self.candidate);
        let Candidate { site, language, problem, file, .. } = candidate;
        let flags = site.flags(language, choice);
        if self.flags.replace(flags.clone()).as_ref() == Some(&flags) {
            return Ok(0);
        }
        if site.has_workspace_flags && !request.is_sandboxed() {
            return Err(Error::usage("compiler flags from a workspace's judge.toml are used only in the sandbox")
                .help(format!(
                    "turn the sandbox on, or move `flags` of [sites.{}] to your own judge.toml",
                    site.name
                )));
        }
        let dir = request.cache().temp_dir()?;
        let copy = dir.path().join(file.file_name().unwrap_or_default());
        files::write_new(&copy, candidate.job.code.as_bytes())?;
        // A file that is sent as it stands is judged under its own name, which its messages then carry.
        let is_unchanged = files::read_bytes(file).is_ok_and(|bytes| bytes == candidate.job.code.as_bytes());
        let solution = candidate.as_solution(if is_unchanged { file.clone() } else { copy });
        let build = BuildOptions {
            edition: site.edition.clone(),
            flags: Some(flags),
            alone_with_crates: Some(candidate.site_crates.clone()),
            ..BuildOptions::solution(problem.rules.function.as_ref())
        };
        let shown = files::shown(file);
        if let Built::Failed(messages) = request.build(&solution.source, &build)? {
            self.console.clear();
            self.verdict = Some(Verdict::Ce);
            let name = if candidate.inlined > 0 { format!("(bundle of {shown})") } else { shown };
            let messages = messages.replace(&files::shown(&solution.source.path), &name);
            render::print_error(&Error::usage(format!("CE: {name} does not compile alone")).detail(messages));
            return Ok(1);
        }
        if problem.cases.is_empty() {
            self.console.clear();
            render::warn("it compiles, but there are no local cases to judge it on");
            return Ok(0);
        }
        let verb = if candidate.home.is_some() { "run" } else { "test" };
        let command = Some(format!("judge {verb} {}", text::shell_word(&shown)));
        let task = Task { problem: problem.clone(), solutions: vec![solution], command };
        let report = run::run(request, &[task], &run::Options { fresh: true, build, ..run::Options::default() })?;
        self.console.finish(&report);
        let solutions = || report.problems.iter().flat_map(|problem| &problem.solutions);
        self.verdict = solutions().next().map(|solution| solution.verdict);
        if self.json {
            let failed = solutions().flat_map(|solution| &solution.cases).find(|case| case.verdict.is_failure());
            failed.inspect(|case| render::note(&format!("{} {}: {}", case.verdict, case.name, case.message)));
            report.problems.iter().flat_map(|problem| &problem.errors).for_each(|error| render::note(&error.message));
        }
        Ok(report.exit_code())
    }
}
