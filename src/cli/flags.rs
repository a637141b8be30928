//! Flags that several commands share. A doc comment on one of these structs would replace those commands' descriptions.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use super::context;
use crate::files::WorkingDir;
use crate::judging::build::BuildOptions;
use crate::judging::run;
use crate::model::{Bytes, Mode, Protocol, Report, Result, Tolerance, parse_size_limit, parse_time_limit, text};
use crate::render::{self, Console, Format};
use crate::workflows::overrides::Overrides;
use crate::workflows::targets::Choice;
use crate::workflows::test;
use crate::workspace::Context;
use crate::workspace::config::Config;
use crate::workspace::problem;

#[derive(Default, clap::Args)]
pub struct MachineFlags {
    /// How many programs to run at once [default: one per core]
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

#[derive(Default, clap::Args)]
pub struct JudgingFlags {
    /// Judge only these cases: a name, a folder such as `sample`, or a glob (repeatable)
    #[arg(long = "case", value_name = "GLOB")]
    pub case: Vec<String>,
    /// Stop at the first unexpected failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Stop each solution at its own first failure
    #[arg(long)]
    pub first_failure: bool,
    /// Ignore cached results and run every case again; builds stay cached
    #[arg(long)]
    pub fresh: bool,
    /// Build with overflow checks, sanitizers and line numbers, and allow five times the time and memory
    #[arg(long)]
    pub debug: bool,
    /// Print the result as one JSON document, and nothing else on stdout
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
        let (cases, build) = (self.case.clone(), BuildOptions { debug: self.debug, ..BuildOptions::default() });
        let JudgingFlags { fail_fast, first_failure, fresh, .. } = *self;
        run::Options { cases, fail_fast, first_failure, fresh, build, ..run::Options::default() }
    }
}

#[derive(Default, clap::Args)]
pub struct FileFlags {
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Also write the results as one self-contained web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write the results as a table for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
}

impl FileFlags {
    /// Prints and writes a finished report, and gives the exit code.
    pub fn conclude(&self, report: &Report, console: &Console) -> Result<u8> {
        console.finish(report);
        if console.json {
            render::print_json(report);
        }
        self.write(report)?;
        Ok(report.exit_code())
    }

    pub fn write(&self, report: &Report) -> Result<()> {
        let paths = [(Format::Junit, &self.junit), (Format::Html, &self.html), (Format::Csv, &self.csv)];
        let wanted = paths.into_iter().filter_map(|(format, path)| Some((format, path.as_deref()?)));
        render::write_files(report, &context::here()?, &Vec::from_iter(wanted))
    }
}

#[derive(clap::Args)]
pub struct ShardFlag {
    /// Run only shard K of N; `judge report` merges the shards
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    pub shard: Option<(usize, usize)>,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers.filter(|&(index, count)| (1..=count).contains(&index)).ok_or("write it like 2/4, with K from 1 to N")
}

// What `problem.toml` would say, for a file that has none or to override it.
#[derive(Default, clap::Args)]
#[command(next_help_heading = "The problem")]
pub struct ProblemFlags {
    /// CPU time per case, such as 2s or 500ms [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    pub time_limit: Option<Duration>,
    /// Resident memory per case [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit)]
    pub memory_limit: Option<Bytes>,
    /// Output size per case [default: 64MiB, or twice the size of the answer if that is more]
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit)]
    pub output_limit: Option<Bytes>,
    #[arg(long, value_name = "MODE", conflicts_with = "checker", help = compare_help())]
    pub compare: Option<Mode>,
    /// The absolute or relative error allowed in numbers, such as 1e-6
    #[arg(long, value_name = "ERROR", allow_hyphen_values = true, conflicts_with = "checker")]
    pub tolerance: Option<Tolerance>,
    /// Let `Yes` equal `YES`
    #[arg(long, conflicts_with = "checker")]
    pub ignore_case: bool,
    /// The source file of a checker, or the name of a stock checker such as wcmp
    #[arg(long, value_name = "FILE")]
    pub checker: Option<String>,
    /// The source file of an interactor
    #[arg(long, value_name = "FILE")]
    pub interactor: Option<PathBuf>,
    /// The protocol of the checker or interactor: testlib, kattis, hustoj, cms, oj, polygon, polygon-percent,
    /// hydro, lemon, syzoj or upj [default: testlib]
    #[arg(long, value_name = "NAME")]
    pub protocol: Option<Protocol>,
    /// The signature of a LeetCode-style solution, such as 'twoSum(nums: int[], target: int) -> int[]'
    #[arg(long, value_name = "SIGNATURE")]
    pub function: Option<String>,
    /// The file that the solution reads instead of stdin
    #[arg(long, value_name = "NAME", value_parser = problem::plain_file_name)]
    pub input_file: Option<String>,
    /// The file that the solution writes instead of stdout
    #[arg(long, value_name = "NAME", value_parser = problem::plain_file_name)]
    pub output_file: Option<String>,
}

fn compare_help() -> String {
    let names = itertools::join(Mode::named().into_iter().map(Mode::name), ", ");
    format!("How to compare output: {names} [default: lines, or json for a function]")
}

impl ProblemFlags {
    /// Also tells the user which programs' protocol is a guess.
    pub fn overrides(&self, here: &WorkingDir) -> Overrides {
        let overrides = Overrides {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            compare: self.compare,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case,
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            protocol: self.protocol,
            function: self.function.clone(),
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
        };
        for path in overrides.with_guessed_protocol(here) {
            let name = path.display();
            render::note(&format!("{name} is taken to follow the testlib convention; --protocol names another"));
        }
        overrides
    }
}

// The arguments that name one problem, or one file and its cases.
#[derive(clap::Args)]
pub struct ChoiceFlags {
    /// A problem or a solution file [default: the current folder's problem]
    #[arg(value_name = "ID|FILE")]
    pub target: Option<String>,
    /// The folder of FILE's cases [default: where `judge test` finds them]
    #[arg(long, value_name = "DIR", requires = "target")]
    cases: Option<PathBuf>,
    /// The language of FILE, such as `pypy` [default: chosen by its extension]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
}

impl ChoiceFlags {
    pub fn context(&self) -> Result<Context> {
        context::context(self.target.as_deref().map(AsRef::as_ref))
    }

    pub fn choice(&self, overrides: Overrides) -> Choice {
        Choice { target: self.target.clone(), cases: self.cases.clone(), language: self.lang.clone(), overrides }
    }
}

// The arguments that `run` and `verify` share.
#[derive(clap::Args)]
pub struct RunFlags {
    /// `all`, problem ids, solution files or packages from other judges [default: the problems of the current folder, or all]
    #[arg(value_name = "ID|PATH")]
    pub targets: Vec<String>,
    #[command(flatten)]
    pub judging: JudgingFlags,
}

// The flags that `test` and `watch` share. Each calls its operand `target`.
#[derive(clap::Args)]
pub struct TestFlags {
    /// The cases for FILE: a folder or zip of NAME.in and NAME.ans (or NAME.out) files, or a package from another judge
    #[arg(long, value_name = "DIR", requires = "target")]
    cases: Option<PathBuf>,
    /// The language of FILE, such as `pypy` [default: chosen by its extension]
    #[arg(long, value_name = "NAME")]
    pub lang: Option<String>,
    #[command(flatten)]
    pub judging: JudgingFlags,
    #[command(flatten)]
    pub files: FileFlags,
    #[command(flatten)]
    problem: ProblemFlags,
}

impl TestFlags {
    pub fn options(&self, here: &WorkingDir) -> test::Options {
        let (cases, language, overrides) = (self.cases.clone(), self.lang.clone(), self.problem.overrides(here));
        test::Options { cases, language, overrides, command: test_command(), run: self.judging.options() }
    }
}

/// `judge test` with the arguments that the user typed, less those that pick cases or outputs, for a rerun of one case.
fn test_command() -> String {
    let mut words = vec!["judge test".to_owned()];
    let mut args = std::env::args_os().skip(2).map(|arg| arg.to_string_lossy().into_owned());
    while let Some(arg) = args.next() {
        let (flag, has_value) = arg.split_once('=').map_or((arg.as_str(), false), |(flag, _)| (flag, true));
        let takes_value = ["--case", "--shard", "--junit", "--html", "--csv"].contains(&flag);
        if takes_value && !has_value {
            args.next();
        } else if !takes_value && !["--json", "--fail-fast", "--first-failure"].contains(&flag) {
            words.push(text::shell_word(&arg));
        }
    }
    words.join(" ")
}

pub fn problem_flags() -> Vec<clap::Arg> {
    <ProblemFlags as clap::Args>::augment_args(clap::Command::new("")).get_arguments().cloned().collect()
}

/// [`typed`] as text for a command, each word after a space.
pub fn retyped(flags: &[clap::Arg]) -> String {
    typed(flags).iter().map(|word| format!(" {}", text::shell_word(word))).collect()
}

/// Those of the user's arguments that are one of the long `flags`, each with its value.
pub fn typed(flags: &[clap::Arg]) -> Vec<String> {
    let mut words = Vec::new();
    let mut args = std::env::args_os().skip(2).map(|arg| arg.to_string_lossy().into_owned());
    while let Some(arg) = args.next() {
        let name = arg.strip_prefix("--").and_then(|rest| rest.split('=').next());
        let Some(flag) = flags.iter().find(|flag| name.is_some() && flag.get_long() == name) else { continue };
        let value = if flag.get_action().takes_values() && !arg.contains('=') { args.next() } else { None };
        words.extend([arg].into_iter().chain(value));
    }
    words
}
