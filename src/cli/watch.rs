use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{context, flags, listen};
use crate::interop::companion::Arrival;
use crate::model::{Error, Report, Result};
use crate::render::{self, Console};
use crate::workflows::watch::{self, Frontend, WatchEvent};
use crate::workspace::Context;

/// Judge again whenever a file is saved
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge watch push-box
  judge watch a.cpp --cases tests   One file; no workspace is needed
  judge watch --listen              Create and watch each problem that the browser sends")]
pub struct Args {
    /// A problem, a folder of problems, `all`, or one solution [default: the current folder's problem, or all]
    #[arg(value_name = "ID|FILE")]
    target: Option<String>,
    /// Watch the whole workspace, and add problems from the Competitive Companion browser extension; --lang then sets
    /// the language of their solutions
    #[arg(long, conflicts_with_all = ["target", "json"])]
    listen: bool,
    /// The port for --listen; 0 picks any free port [default: the first free port that the extension sends to]
    #[arg(long, requires = "listen")]
    port: Option<u16>,
    #[command(flatten)]
    flags: flags::TestFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let (target, test) = (args.target.clone(), args.flags.options(&context::here()?));
    let options = watch::Options { target, listen: args.listen, port: args.port, test };
    let console = Console::new(args.flags.judging.json, args.flags.judging.machine.verbose);
    match watch::watch(options, Arc::new(Terminal { args, console }), context::interruption()) {
        // Ctrl-C is how a watch is meant to end, so it is no error to print.
        Err(error) if error.is_interrupted() => Ok(error.exit_code()),
        outcome => outcome.map(|()| 0),
    }
}

struct Terminal {
    args: Args,
    console: Console,
}

impl Frontend for Terminal {
    fn load_context(&self) -> Result<Context> {
        let mut context = context::context(self.args.target.as_deref().map(Path::new))?;
        self.args.flags.judging.machine.apply(&mut context.config);
        Ok(context)
    }

    fn receive(&self, arrival: Arrival) -> Result<Option<PathBuf>> {
        Ok(listen::take(&context::context(None)?, arrival, self.args.flags.lang.as_deref())?.map(|new| new.solution))
    }

    fn notify(&self, event: WatchEvent<'_>) {
        self.console.notify_watch(event);
    }

    fn show_report(&self, report: &Report) -> Result<()> {
        self.args.flags.files.conclude(report, &self.console).map(drop)
    }

    fn show_error(&self, error: &Error) {
        render::print_error(error);
    }
}
