//! What requests share: the worker threads, the launchers, the cache, and the limit on programs running at once.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use parking_lot::{Condvar, FairMutex, Mutex};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::cache::Cache;
use crate::exec::Launchers;
use crate::files::home;
use crate::model::{Bytes, Error, Result};
use crate::workspace::config::Config;

/// Work stealing nests one problem's preparation inside another's.
const WORKER_STACK: usize = 32 << 20;
const MAX_JOBS: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineSettings {
    pub jobs: usize,
    pub cache_dir: PathBuf,
    pub cache_size: Bytes,
}

impl EngineSettings {
    pub fn of(config: &Config) -> Result<EngineSettings> {
        let jobs = config.jobs.map_or_else(default_jobs, NonZeroUsize::get).min(MAX_JOBS);
        Ok(EngineSettings { jobs, cache_dir: home::cache_dir()?, cache_size: config.cache_size })
    }
}

/// Every core of a small machine; on a larger one, a core is left for the harness and the user.
fn default_jobs() -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    if cores <= 4 { cores } else { cores - 1 }
}

pub struct Engine {
    pub(super) settings: EngineSettings,
    /// Declared before the cache, so that their processes end before their folders go.
    pub(super) launchers: Arc<Launchers>,
    pub(super) cache: Cache,
    pub(super) pool: ThreadPool,
    /// Held while waiting for jobs, so that work which needs them all is not overtaken.
    turn: FairMutex<()>,
    free_jobs: Mutex<usize>,
    job_freed: Condvar,
}

impl Engine {
    pub fn start(settings: EngineSettings) -> Result<Arc<Engine>> {
        let cache = Cache::open(&settings.cache_dir, settings.cache_size)?;
        let jobs = settings.jobs;
        let pool = ThreadPoolBuilder::new().num_threads(jobs).stack_size(WORKER_STACK).build();
        let failed = |cause| Error::system(format!("cannot start {jobs} workers: {cause}")).help("pass a smaller -j");
        Ok(Arc::new(Engine {
            settings,
            launchers: Arc::new(Launchers::new(cache.scratch())),
            cache,
            pool: pool.map_err(failed)?,
            turn: FairMutex::default(),
            free_jobs: Mutex::new(jobs),
            job_freed: Condvar::new(),
        }))
    }

    /// The `kept` engine, or a new one in its place if the settings have changed or the cache folder was deleted.
    pub fn reuse(kept: &mut Option<Arc<Engine>>, settings: EngineSettings) -> Result<Arc<Engine>> {
        let engine = match kept.take() {
            Some(engine) if engine.settings == settings && engine.cache.scratch().is_dir() => engine,
            _ => Engine::start(settings)?,
        };
        Ok(kept.insert(engine).clone())
    }

    /// Waits for one of the jobs, or for all of them when the work must run `alone`.
    pub(super) fn take_jobs(&self, alone: bool) -> Jobs<'_> {
        let count = if alone { self.settings.jobs } else { 1 };
        let _turn = self.turn.lock();
        let mut free = self.free_jobs.lock();
        self.job_freed.wait_while(&mut free, |free| *free < count);
        *free -= count;
        Jobs { engine: self, count }
    }
}

/// Gives its jobs back when dropped.
pub(super) struct Jobs<'a> {
    engine: &'a Engine,
    count: usize,
}

impl Drop for Jobs<'_> {
    fn drop(&mut self) {
        *self.engine.free_jobs.lock() += self.count;
        self.engine.job_freed.notify_one();
    }
}
