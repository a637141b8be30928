mod keys;

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use self::keys::Keys;
use super::listen::Inbox;
use super::{context, flags};
use crate::interop::companion::Arrival;
use crate::model::{Error, Report, Result};
use crate::render::{self, Console};
use crate::workflows::watch::{self, Frontend, Order, WatchEvent};
use crate::workspace::Context;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge watch push-box
  judge watch a.cpp --cases tests   One file; no workspace is needed
  judge watch --listen              Create and watch each problem that the browser sends

On a terminal, single keys rerun, show, add and edit a case, accept an output, stress-test and submit.")]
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
    /// With --listen, open each new solution in your editor
    #[arg(long, requires = "listen")]
    open: bool,
    /// Print each round below the last, and take no keys, even on a terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    flags: flags::TestFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let (target, test) = (args.target.clone(), args.flags.options(&context::here()?));
    let options = watch::Options { target, listen: args.listen, port: args.port, test };
    let console = Console::new(args.flags.judging.json, args.flags.judging.machine.verbose);
    let is_terminal =
        io::stdin().is_terminal() && render::stdout_is_terminal() && env::var_os("TERM") != Some("dumb".into());
    let has_screen = is_terminal && !args.plain && !console.json;
    let keys = has_screen.then(|| Mutex::new(Keys::new(args.target.clone(), args.flags.judging.debug)));
    let inbox =
        args.listen.then(|| Inbox::new(&context::context(None)?, args.flags.lang.clone(), args.open).map(Mutex::new));
    let terminal = Terminal { args, console, keys, inbox: inbox.transpose()? };
    match watch::watch(options, Arc::new(terminal), context::interruption()) {
        // Ctrl-C is how a watch is meant to end, so it is no error to print.
        Err(error) if error.is_interrupted() => Ok(error.exit_code()),
        outcome => outcome.map(|()| 0),
    }
}

struct Terminal {
    args: Args,
    console: Console,
    /// With none, the rounds are printed one after another.
    keys: Option<Mutex<Keys>>,
    inbox: Option<Mutex<Inbox>>,
}

impl Frontend for Terminal {
    fn load_context(&self) -> Result<Context> {
        let mut context = context::context(self.args.target.as_deref().map(Path::new))?;
        self.args.flags.judging.machine.apply(&mut context.config);
        Ok(context)
    }

    fn receive(&self, arrival: Arrival) -> Result<Option<PathBuf>> {
        self.keys.iter().for_each(|keys| keys.lock().release());
        self.inbox.as_ref().map_or(Ok(None), |inbox| inbox.lock().take(&context::context(None)?, arrival))
    }

    fn take_order(&self) -> Result<Option<Order>> {
        self.keys.as_ref().map_or(Ok(None), |keys| keys.lock().take_order())
    }

    fn notify(&self, event: WatchEvent<'_>) {
        if let Some(keys) = &self.keys {
            let mut keys = keys.lock();
            if matches!(event, WatchEvent::Changed(_) | WatchEvent::Idle) {
                keys.release();
                self.console.clear();
            }
            if keys.screen.absorb(&event) {
                return;
            }
        }
        self.console.notify_watch(event);
    }

    fn show_report(&self, report: &Report) -> Result<()> {
        let files = &self.args.flags.files;
        let Some(keys) = &self.keys else { return files.conclude(report, &self.console).map(drop) };
        keys.lock().screen.set_report(report);
        files.write(report)
    }

    fn show_error(&self, error: &Error) {
        if let Some(keys) = &self.keys {
            let mut keys = keys.lock();
            keys.release();
            keys.screen.set_error(error);
        }
        render::print_error(error);
    }
}
