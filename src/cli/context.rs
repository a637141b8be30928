//! What only the command line knows: the current folder, Ctrl-C and the terminal.

use std::env;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use super::flags::MachineFlags;
use crate::files::WorkingDir;
use crate::interop::sites;
use crate::judging::{Engine, EngineSettings, Request};
use crate::model::{Cancel, Error, IoContext, Result};
use crate::render::Console;
use crate::workspace::Context;

/// The flag that Ctrl-C, TERM and HUP raise. From the first call on, the first of them only raises it, and
/// a second one ends the process.
pub fn interruption() -> Cancel {
    static CANCEL: LazyLock<Cancel> = LazyLock::new(|| {
        let cancel = Cancel::default();
        let raised = cancel.clone();
        // Without a handler the signal ends the process, and its programs end with it.
        ctrlc::set_handler(move || if raised.is_raised() { std::process::exit(130) } else { raised.raise() }).ok();
        cancel
    });
    CANCEL.clone()
}

/// Waits for `work`, which reads the terminal, or for Ctrl-C, which would not end the reading.
pub fn until_interrupted<T: Send + 'static>(
    cancel: &Cancel,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work()).ok());
    loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => cancel.check()?,
            Err(RecvTimeoutError::Disconnected) => return Err(Error::system("reading stdin failed")),
            Ok(outcome) => return outcome,
        }
    }
}

pub fn here() -> Result<WorkingDir> {
    env::current_dir().map(WorkingDir::new).reading(".").map_err(|error| error.help("change to a folder that exists"))
}

/// The context of the current folder, or of the workspace that holds `target`.
pub fn context(target: Option<&Path>) -> Result<Context> {
    let context = Context::load(here()?, target)?;
    sites::check_kinds(&context.config)?;
    Ok(context)
}

/// A request that reports to the terminal and stops on Ctrl-C.
pub fn start(context: &Context, flags: &MachineFlags, json: bool) -> Result<(Request, Arc<Console>)> {
    let console = Arc::new(Console::new(json, flags.verbose));
    let mut context = context.clone();
    flags.apply(&mut context.config);
    let engine = Engine::start(EngineSettings::of(&context.config)?)?;
    Ok((engine.request(context, interruption(), console.clone())?, console))
}
