//! The command line: arguments in, an exit code out. Each subcommand has a file with its `Args` and its `run`.

mod add;
mod bundle;
mod cases;
mod clean;
mod completions;
mod context;
mod describe;
mod doctor;
mod exec;
mod export;
mod fix;
mod flags;
mod generate;
mod grade;
mod import;
mod init;
mod list;
mod listen;
mod login;
mod man;
mod new;
mod play;
mod relay;
mod report;
mod run;
mod serve;
mod stress;
mod submit;
mod test;
mod verify;
mod watch;

use std::env;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::render;

/// Judges competitive-programming solutions: runs them on sample and generated cases, finds failing inputs, and submits.
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    arg_required_else_help = true,
    max_term_width = 110,
    after_help = "\
Examples:
  judge test a.cpp --cases tests/   Judge one file; no workspace needed
  judge init                        Make a workspace here
  judge import problem.txt          Make a problem from a pasted page
  judge run all                     Judge every solution of every problem

Exit codes: 0 as expected, 1 an unexpected result, 2 bad usage or set-up, 3 the jury or the harness failed, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Only the arguments of the command that is named are built, since all of them would take longer than a small case.
#[derive(Subcommand)]
#[command(defer = true)]
#[allow(clippy::large_enum_variant, reason = "there is one value, made once")]
enum Command {
    /// Build solutions, regenerate stale cases, and judge
    Run(run::Args),
    /// Judge files against a folder or zip of cases; no workspace is needed
    Test(test::Args),
    /// Grade a folder of people, and print one table of scores
    Grade(grade::Args),
    /// Build a solution and run it on your own input, with no time limit and no sandbox
    Exec(exec::Args),
    /// Judge again whenever a file is saved
    Watch(watch::Args),
    /// Find an input on which a solution fails, shrink it, and save it
    Stress(stress::Args),
    /// Draft an input description from the statement, or else from the samples
    Describe(describe::Args),
    /// Regenerate cases and answers, and update generated.lock
    Gen(generate::Args),
    /// Check a problem itself: its inputs, generators, solutions, checker and time limit
    Verify(verify::Args),
    /// Play the solution's side of an interactive problem by hand
    Play(play::Args),
    /// Make a workspace with an example problem; nothing is overwritten
    Init(init::Args),
    /// Make a problem from a template; nothing is overwritten
    New(new::Args),
    /// Add a case to a problem, or to a file of your own
    Add(add::Args),
    /// List a problem's cases, or show, edit or remove one, or accept an output as its answer
    Cases(cases::Args),
    /// List the workspace's problems
    List(list::Args),
    /// Make problems from a pasted page, a site or a package; nothing is overwritten
    Import(import::Args),
    /// Receive problems and contests from the Competitive Companion browser extension
    Listen(listen::Args),
    /// Write a problem as a package for another judge
    Export(export::Args),
    /// Repair no-break spaces, curly quotes and full-width punctuation in pasted code
    Fix(fix::Args),
    /// Print a solution as one file, with the local code that it uses
    Bundle(bundle::Args),
    /// Check a solution locally, send it to its online judge, and wait for the verdict
    Submit(submit::Args),
    /// Log in to an online judge, for `submit` and `import`
    Login(login::Args),
    /// Merge the results of shards, or show saved results again
    Report(report::Args),
    /// Speak JSON-RPC on stdin and stdout, for an editor
    Serve(serve::Args),
    /// Try the compilers, and show the limits, sandbox, cache and logins of this machine, with a remedy for whatever is missing
    Doctor(doctor::Args),
    /// Remove the cache and the generated files listed in generated.lock; nothing else is touched
    Clean(clean::Args),
    /// Print a shell completion script
    Completions(completions::Args),
    /// Print the man page, which covers every command
    Man(man::Args),
}

pub fn main() -> ExitCode {
    relay::serve_if_relay();
    render::set_working_dir(context::here().unwrap_or_default());
    // Before the arguments are parsed, there is less memory to share.
    if env::args_os().nth(1).is_some_and(|name| ["run", "test", "stress", "gen"].iter().any(|busy| name == *busy)) {
        crate::exec::fork_launchers();
    }
    let outcome = match Cli::parse().command {
        Command::Run(args) => run::run(args),
        Command::Test(args) => test::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Exec(args) => exec::run(args),
        Command::Watch(args) => watch::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Describe(args) => describe::run(args),
        Command::Gen(args) => generate::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Play(args) => play::run(args),
        Command::Init(args) => init::run(args),
        Command::New(args) => new::run(args),
        Command::Add(args) => add::run(args),
        Command::Cases(args) => cases::run(args),
        Command::List(args) => list::run(args),
        Command::Import(args) => import::run(args),
        Command::Listen(args) => listen::run(args),
        Command::Export(args) => export::run(args),
        Command::Fix(args) => fix::run(args),
        Command::Bundle(args) => bundle::run(args),
        Command::Submit(args) => submit::run(args),
        Command::Login(args) => login::run(args),
        Command::Report(args) => report::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Clean(args) => clean::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Man(args) => man::run(args),
    };
    let code = outcome.inspect_err(render::print_error).unwrap_or_else(|error| error.exit_code());
    ExitCode::from(if render::stdout_failed() { 3 } else { code })
}
