//! What one command needs in order to build and run programs.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::cache::Cache;
use crate::exec::{self, Executor, Launch};
use crate::files::home;
use crate::judging::build::Compiled;
use crate::judging::build::{Tool, Toolbox};
use crate::languages::Language;
use crate::model::{Cancel, Error, Event, Execution, Observer, Result};
use crate::workspace::config::Config;

/// Work stealing nests one problem's preparation inside another's.
const WORKER_STACK: usize = 32 << 20;

/// How the command line asks for the machine to be used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Machine {
    pub jobs: Option<NonZeroUsize>,
    pub no_sandbox: bool,
    /// Say why each program is compiled.
    pub verbose: bool,
}

pub struct Request {
    pub config: Config,
    /// Declared before the cache, so that its processes end before their folders go.
    pub executor: Executor,
    pub cache: Cache,
    pub cancel: Cancel,
    pub pool: ThreadPool,
    pub sandbox: bool,
    pub verbose: bool,
    observer: Arc<dyn Observer>,
    noticed: Mutex<HashSet<String>>,
    tools: Toolbox,
    builds: Mutex<HashMap<String, Arc<OnceLock<Result<Compiled>>>>>,
    /// Read while a program runs, and written by one that must run alone.
    gate: RwLock<()>,
}

/// Every core of a small machine; on a larger one, a core is left for the harness and the user.
fn usual_jobs() -> usize {
    match std::thread::available_parallelism().map_or(1, NonZeroUsize::get) {
        cores @ ..=4 => cores,
        cores => cores - 1,
    }
}

impl Request {
    pub fn open(config: Config, machine: Machine, cancel: Cancel, observer: Arc<dyn Observer>) -> Result<Request> {
        let cache = Cache::open(config.cache_size)?;
        let sandbox = config.sandbox && !machine.no_sandbox;
        let secret = [home::cache_dir()?, home::config_dir()?]
            .into_iter()
            .chain(config.root.clone())
            .chain(std::env::current_dir().ok().filter(|here| here.parent().is_some()));
        let executor = Executor::new(exec::Settings {
            scratch: cache.scratch().to_owned(),
            sandbox,
            secret: secret.collect(),
            cancel: cancel.clone(),
        });
        let jobs = machine.jobs.or(config.jobs).map_or_else(usual_jobs, NonZeroUsize::get);
        let pool =
            ThreadPoolBuilder::new().num_threads(jobs.min(512)).stack_size(WORKER_STACK).build().map_err(|cause| {
                Error::system(format!("cannot start {jobs} workers: {cause}")).help("pass a smaller -j")
            })?;
        let gaps = executor.gaps();
        let request = Request {
            config,
            sandbox: sandbox && cfg!(target_os = "linux"),
            executor,
            cache,
            cancel,
            pool,
            verbose: machine.verbose,
            observer,
            noticed: Mutex::default(),
            tools: Toolbox::default(),
            builds: Mutex::default(),
            gate: RwLock::default(),
        };
        for notice in request.config.warnings.iter().chain(&gaps) {
            request.notice(notice);
        }
        Ok(request)
    }

    pub fn jobs(&self) -> usize {
        self.pool.current_num_threads()
    }

    pub fn notify(&self, event: Event<'_>) {
        self.observer.notify(event);
    }

    /// Tells the user something, once.
    pub fn notice(&self, message: &str) {
        if self.noticed.lock().unwrap_or_else(PoisonError::into_inner).insert(message.to_owned()) {
            self.notify(Event::Notice(message));
        }
    }

    /// The tools of `language`, the compiler first.
    pub fn tools_of(&self, language: &Language) -> Result<Vec<Tool>> {
        language.tool_names().map(|names| self.tools.find(names, language, &self.cache)).collect()
    }

    /// Does `work`, which runs programs and must not use the pool: beside other such work, or `alone`.
    pub fn gated<T>(&self, alone: bool, work: impl FnOnce() -> T) -> T {
        let _exclusive = alone.then(|| self.gate.write().unwrap_or_else(PoisonError::into_inner));
        let _shared = (!alone).then(|| self.gate.read().unwrap_or_else(PoisonError::into_inner));
        work()
    }

    /// Runs one program in a fresh slot.
    pub fn execute(&self, launch: &Launch<'_>, stdout: &mut dyn Write) -> Result<Execution> {
        self.gated(false, || self.executor.slot()?.run(launch, stdout))
    }

    /// Does the build called `key` once, however many threads ask for it.
    pub fn once(&self, key: &str, build: impl FnOnce() -> Result<Compiled>) -> Result<Compiled> {
        let cell =
            self.builds.lock().unwrap_or_else(PoisonError::into_inner).entry(key.to_owned()).or_default().clone();
        cell.get_or_init(build).clone()
    }
}

/// Keeps the start of a program's messages and drops the rest.
#[derive(Default)]
pub struct Head(Vec<u8>);

impl Head {
    /// What the program said: its stderr, then this.
    pub fn after_stderr(&self, execution: &Execution) -> String {
        execution.stderr_text() + &String::from_utf8_lossy(&self.0)
    }
}

impl Write for Head {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const KEPT: usize = 1 << 16;
        self.0.extend(bytes.iter().take(KEPT - self.0.len()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
