//! `judge watch`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::{self, interruption};
use super::flags::{self, FileFlags, JudgingFlags, ProblemFlags};
use super::listen;
use crate::interop::companion::{Arrival, Listener};
use crate::model::{Error, Report, Result};
use crate::render::{self, Console, ConsoleOptions};
use crate::workflows::test;
use crate::workflows::watch::{self, Frontend, WatchEvent};
use crate::workspace::Context;
use crate::workspace::scaffold::{self, Written};

/// Judge again on every save
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge watch push-box
  judge watch a.cpp --cases tests   One file; no workspace is needed
  judge watch --listen              Create and watch each problem that is clicked in the browser")]
pub struct Args {
    /// A problem, a folder of problems, `all`, or one solution [default: the current folder's problem, else all]
    #[arg(value_name = "ID|FILE")]
    target: Option<String>,
    /// A folder or zip of cases for FILE
    #[arg(long, value_name = "DIR", requires = "target")]
    cases: Option<PathBuf>,
    /// The language of FILE where its extension does not say it; with --listen, that of new solutions
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Watch the whole workspace, and add problems to it from the Competitive Companion browser extension
    #[arg(long, conflicts_with_all = ["target", "json"])]
    listen: bool,
    /// The port for --listen; 0 takes any free one [default: the first free port that the extension sends to]
    #[arg(long, requires = "listen")]
    port: Option<u16>,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    files: FileFlags,
    #[command(flatten)]
    problem: ProblemFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let cancel = interruption();
    let listener = if args.listen { Some(start_listening(&args)?) } else { None };
    let options = test::Options {
        cases: args.cases.clone(),
        language: args.lang.clone(),
        overrides: args.problem.overrides(&context::here()?),
        command: flags::own_command().replacen("judge watch", "judge test", 1),
        run: args.judging.options(),
    };
    let console = Console::new(ConsoleOptions { json: args.judging.json, verbose: args.judging.machine.verbose });
    let target = args.target.clone();
    match watch::watch(target.as_deref(), listener, options, Arc::new(Terminal { args, console }), cancel) {
        // Ctrl-C is how a watch is meant to end, so it is no error to print.
        Err(error) if error.is_interrupted() => Ok(error.exit_code()),
        outcome => outcome.map(|()| 0),
    }
}

fn start_listening(args: &Args) -> Result<Listener> {
    let context = context::context(None)?;
    let language = scaffold::language(&context.config, args.lang.as_deref())?;
    let listener = Listener::bind(args.port, &interruption())?;
    let mut written = Written::default();
    context.workspace_or_init(language, &mut written)?;
    context::show_written(&written);
    render::note(&format!("listening on localhost:{} for Competitive Companion", listener.port()));
    Ok(listener)
}

struct Terminal {
    args: Args,
    console: Console,
}

impl Frontend for Terminal {
    fn load_context(&self) -> Result<Context> {
        let mut context = context::context(self.args.target.as_deref().map(Path::new))?;
        self.args.judging.machine.apply(&mut context.config);
        Ok(context)
    }

    fn receive(&self, arrival: Arrival) -> Result<Option<PathBuf>> {
        Ok(listen::take(&context::context(None)?, arrival, self.args.lang.as_deref())?.map(|new| new.solution))
    }

    fn notify(&self, event: WatchEvent<'_>) {
        self.console.notify_watch(event);
    }

    fn show_report(&self, report: &Report) -> Result<()> {
        self.args.files.conclude(report, &self.console).map(|_| ())
    }

    fn show_error(&self, error: &Error) {
        render::print_error(error);
    }
}
