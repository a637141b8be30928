//! Flags that several commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::context::existing;
use crate::files;
use crate::judging::build::BuildOptions;
use crate::judging::run;
use crate::languages::function;
use crate::model::{
    Bytes, Check, Comparison, Error, JuryProgram, Mode, Problem, Protocol, Report, Result, Source, Tolerance,
    parse_size_limit, parse_time_limit, text,
};
use crate::render::{self, Console};
use crate::workspace::config::Config;
use crate::workspace::problem;

#[derive(Clone, Default, clap::Args)]
pub struct MachineFlags {
    /// Programs to run at once [default: one a core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Run programs without the sandbox
    #[arg(long)]
    pub no_sandbox: bool,
    /// List every case, and say why each program is compiled
    #[arg(short, long)]
    pub verbose: bool,
}

impl MachineFlags {
    pub fn apply(&self, config: &mut Config) {
        config.jobs = self.jobs.or(config.jobs);
        config.sandbox &= !self.no_sandbox;
    }
}

#[derive(Clone, Default, clap::Args)]
pub struct JudgingFlags {
    /// Judge only these cases: a name, a folder such as `sample`, or a glob (repeatable)
    #[arg(long = "case", value_name = "GLOB")]
    pub case: Vec<String>,
    /// Stop at the first unexpected failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Run every case again; builds stay cached
    #[arg(long)]
    pub fresh: bool,
    /// Build with overflow checks, sanitizers and line numbers, and allow five times the time and memory
    #[arg(long)]
    pub debug: bool,
    /// Print one JSON document on stdout, and nothing else there
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub machine: MachineFlags,
}

impl JudgingFlags {
    pub fn options(&self) -> run::Options {
        if self.debug {
            render::note("debug build: the time and memory limits are five times the stated ones");
        }
        let build = BuildOptions { debug: self.debug, ..BuildOptions::default() };
        run::Options {
            cases: self.case.clone(),
            fail_fast: self.fail_fast,
            fresh: self.fresh,
            build,
            ..run::Options::default()
        }
    }
}

#[derive(Clone, Default, clap::Args)]
pub struct FileFlags {
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Also write the results as one self-contained web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

impl FileFlags {
    /// Prints and writes a finished report, and gives the exit code.
    pub fn conclude(&self, report: &Report, console: &Console, json: bool) -> Result<u8> {
        console.finish(report);
        if json {
            render::print_json(report);
        }
        render::write_files(report, self.junit.as_deref(), self.html.as_deref())?;
        Ok(report.exit_code())
    }
}

/// What `problem.toml` would say, for a file that has none or to override it.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "The problem")]
pub struct ProblemFlags {
    /// CPU time a case, such as 2s or 500ms [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    pub time_limit: Option<Duration>,
    /// Resident memory [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit)]
    pub memory_limit: Option<Bytes>,
    /// Output [default: 64MiB, or twice the answer]
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit)]
    pub output_limit: Option<Bytes>,
    /// lines, tokens, exact, unordered, json, json-unordered or json-unordered-deep [default: lines; json for a function]
    #[arg(long, value_name = "MODE", conflicts_with = "checker")]
    pub compare: Option<Mode>,
    /// The absolute or relative error allowed in numbers, such as 1e-6
    #[arg(long, value_name = "ERROR", allow_hyphen_values = true, conflicts_with = "checker")]
    pub tolerance: Option<Tolerance>,
    /// A checker's source, or a stock checker's name such as wcmp
    #[arg(long, value_name = "FILE")]
    pub checker: Option<String>,
    /// An interactor's source
    #[arg(long, value_name = "FILE")]
    pub interactor: Option<PathBuf>,
    /// Their convention: testlib, kattis, hustoj, cms or oj [default: testlib]
    #[arg(long, value_name = "NAME")]
    pub protocol: Option<Protocol>,
    /// The signature of a LeetCode-style solution, such as 'twoSum(nums: int[], target: int) -> int[]'
    #[arg(long, value_name = "SIGNATURE")]
    pub function: Option<String>,
    /// The file that the solution reads in place of stdin
    #[arg(long, value_name = "NAME", value_parser = problem::plain_file_name)]
    pub input_file: Option<String>,
    /// The file that the solution writes in place of stdout
    #[arg(long, value_name = "NAME", value_parser = problem::plain_file_name)]
    pub output_file: Option<String>,
}

impl ProblemFlags {
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let case_limits = problem.cases.iter_mut().filter_map(|case| case.limits.as_mut());
        for limits in case_limits.chain([&mut problem.rules.limits]) {
            limits.time = self.time_limit.unwrap_or(limits.time);
            limits.memory = self.memory_limit.unwrap_or(limits.memory);
            limits.output = self.output_limit.or(limits.output);
        }
        problem.derived_time = problem.derived_time.filter(|_| self.time_limit.is_none());
        if let Some(check) = self.check(&problem.rules.check)? {
            problem.rules.check = check;
            problem.cases.iter_mut().for_each(|case| case.check = None);
        }
        if let Some(path) = &self.interactor {
            problem.rules.interactor = Some(self.jury_program(path)?);
        }
        if self.protocol.is_some() && self.checker.is_none() && self.interactor.is_none() {
            return Err(
                Error::usage("--protocol has no program to apply to").help("add --checker FILE or --interactor FILE")
            );
        }
        if let Some(text) = &self.function {
            problem.rules.function =
                Some(function::parse_signature(text).map_err(|error| error.context("--function"))?);
        }
        problem.rules.input_file = self.input_file.clone().or(problem.rules.input_file.take());
        problem.rules.output_file = self.output_file.clone().or(problem.rules.output_file.take());
        Ok(())
    }

    fn jury_program(&self, path: &Path) -> Result<JuryProgram> {
        let source = Source::file(existing(path)?);
        // Under a wrong guess, a checker that always exits 0 would accept anything.
        let uses_testlib = || files::read_text(&source.path).is_ok_and(|code| code.contains("testlib"));
        if self.protocol.is_none() && !uses_testlib() {
            render::note(&format!(
                "{} is taken to follow the testlib convention; --protocol names another",
                path.display()
            ));
        }
        Ok(JuryProgram { source, protocol: self.protocol.unwrap_or(Protocol::Testlib) })
    }

    fn check(&self, stated: &Check) -> Result<Option<Check>> {
        let old = if let Check::Compare(old) = stated { Some(*old) } else { None };
        let old_tolerance = if let Check::UsualWithin(tolerance) = stated {
            Some(*tolerance)
        } else {
            old.and_then(|old| old.tolerance)
        };
        Ok(Some(match (&self.checker, self.compare.or(old.map(|old| old.mode)), self.tolerance) {
            (Some(name), ..) if problem::checker_name(name) && !Path::new(name).exists() => {
                Check::Stock(crate::compare::stock::stock_name(name).map_err(Error::usage)?.to_owned())
            }
            (Some(path), ..) => Check::Programs(vec![self.jury_program(Path::new(path))?]),
            (None, _, None) if self.compare.is_none() => return Ok(None),
            (None, Some(Mode::Exact), Some(_)) => {
                return Err(Error::usage("an exact comparison has no tolerance")
                    .help("pass --compare lines, or drop --tolerance"));
            }
            (None, Some(mode), tolerance) => Check::Compare(Comparison {
                mode,
                tolerance: tolerance.or(old_tolerance.filter(|_| mode != Mode::Exact)),
            }),
            (None, None, tolerance) => tolerance.map_or(Check::Usual, Check::UsualWithin),
        }))
    }
}

/// This command as the user typed it, without the flags that pick cases or outputs, for a rerun of one case.
pub fn own_command() -> String {
    let mut words = vec!["judge".to_owned()];
    let mut args = std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned());
    while let Some(arg) = args.next() {
        let (flag, has_value) = arg.split_once('=').map_or((arg.as_str(), false), |(flag, _)| (flag, true));
        match flag {
            "--case" | "--shard" | "--junit" | "--html" if !has_value => drop(args.next()),
            "--case" | "--shard" | "--junit" | "--html" | "--json" | "--fail-fast" => {}
            _ => words.push(text::shell_word(&arg)),
        }
    }
    words.join(" ")
}
