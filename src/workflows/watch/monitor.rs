//! Hears of saves and stops the round in progress. It watches folders, since many editors save by renaming.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::{Saved, Scope};
use crate::files;
use crate::interop::companion::{Arrival, Listener};
use crate::model::{Cancel, Error, Result};

/// One save is several events. It is over when none has come for this long.
const QUIET: Duration = Duration::from_millis(10);
/// A file that is written without a pause still gets judged.
const LONGEST_BURST: Duration = Duration::from_secs(1);
/// How often an idle watch looks for Ctrl-C.
const IDLE_POLL: Duration = Duration::from_millis(100);
/// How deep a new folder is searched for files that came before it was watched.
const DEEPEST: usize = 8;

enum Signal {
    Saved(PathBuf),
    /// A folder has appeared that may need a watch of its own.
    Folder(PathBuf),
    Arrived(Arrival),
}

/// What calls for another round.
#[derive(Default)]
pub struct Wake {
    pub saved: Saved,
    pub arrivals: Vec<Arrival>,
}

#[derive(Default)]
struct Shared {
    scope: Scope,
    round: Cancel,
}

/// The side of the monitor that other threads hold.
#[derive(Clone)]
struct Bell {
    shared: Arc<Mutex<Shared>>,
    signals: Sender<Signal>,
}

impl Bell {
    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sending fails only once nobody is watching.
    fn ring(&self, signal: Signal) {
        let shared = self.shared();
        if !matches!(signal, Signal::Folder(_) | Signal::Arrived(Arrival::Refused(_))) {
            shared.round.raise();
        }
        let _ = self.signals.send(signal);
    }

    fn hear(&self, event: Event) {
        let is_new = matches!(event.kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)));
        for path in event.paths {
            if is_new && path.is_dir() {
                self.ring(Signal::Folder(path));
            } else if self.shared().scope.covers(&path) {
                self.ring(Signal::Saved(path));
            }
        }
    }
}

pub struct Monitor {
    watcher: RecommendedWatcher,
    watched: BTreeMap<PathBuf, RecursiveMode>,
    bell: Bell,
    signals: Receiver<Signal>,
    interruption: Cancel,
}

impl Monitor {
    pub fn new(interruption: Cancel) -> Result<Monitor> {
        let (sender, signals) = mpsc::channel();
        let bell = Bell { shared: Arc::default(), signals: sender };
        let ear = bell.clone();
        // Reading a file must not count, or judging would set itself off.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(
            move |event: notify::Result<Event>| event.map_or((), |event| ear.hear(event)),
            config,
        );
        Ok(Monitor { watcher: watcher.map_err(refused)?, watched: BTreeMap::new(), bell, signals, interruption })
    }

    /// Wakes for what the browser sends, too.
    pub fn listen(&self, listener: Listener) {
        let bell = self.bell.clone();
        thread::spawn(move || {
            std::iter::from_fn(|| listener.receive()).for_each(|arrival| bell.ring(Signal::Arrived(arrival)))
        });
    }

    /// Watches `more` from now on.
    pub fn cover(&mut self, more: Scope) -> Result<()> {
        let mut shared = self.bell.shared();
        shared.scope.add(more);
        let trees = shared.scope.folders().map(|folder| (folder.clone(), RecursiveMode::Recursive));
        // A folder's parent tells when it is made, or replaced by another.
        let parents = shared.scope.folders().chain(&shared.scope.files).filter_map(|path| path.parent());
        let mut wanted: BTreeMap<PathBuf, RecursiveMode> =
            parents.map(|parent| (parent.to_owned(), RecursiveMode::NonRecursive)).collect();
        wanted.extend(trees);
        drop(shared);
        for (folder, mode) in wanted {
            if self.is_watched(&folder, mode) {
                continue;
            }
            let Some(nearest) = folder.ancestors().find(|folder| folder.is_dir()) else { continue };
            let mode = if nearest == folder { mode } else { RecursiveMode::NonRecursive };
            if !self.is_watched(nearest, mode) {
                self.watcher.watch(nearest, mode).map_err(|cause| refused(cause).in_file(nearest))?;
                self.watched.insert(nearest.to_owned(), mode);
            }
        }
        Ok(())
    }

    fn is_watched(&self, folder: &Path, mode: RecursiveMode) -> bool {
        self.watched.get(folder) == Some(&mode)
            || folder.ancestors().any(|above| self.watched.get(above) == Some(&RecursiveMode::Recursive))
    }

    /// The flag of a round that starts now. The next save raises it, and so does Ctrl-C.
    pub fn begin_round(&self) -> Cancel {
        let round = self.interruption.child();
        self.bell.shared().round = round.clone();
        round
    }

    /// Waits until a save is complete, or the browser has sent something. Ctrl-C is an error.
    /// When a save `has_begun`, it waits only for the rest of it.
    pub fn wait(&mut self, has_begun: bool) -> Result<Wake> {
        let mut wake = Wake::default();
        let mut since = has_begun.then(Instant::now);
        loop {
            self.interruption.check()?;
            match self.signals.recv_timeout(if since.is_some() { QUIET } else { IDLE_POLL }) {
                Ok(Signal::Saved(path)) => drop(wake.saved.insert(path)),
                Ok(Signal::Folder(path)) => wake.saved.extend(self.adopt(&path)?),
                Ok(Signal::Arrived(arrival)) => wake.arrivals.push(arrival),
                Err(RecvTimeoutError::Timeout) if since.is_none() => {}
                Err(_) => return Ok(wake),
            }
            let is_woken = !wake.saved.is_empty() || !wake.arrivals.is_empty();
            if is_woken && since.get_or_insert_with(Instant::now).elapsed() > LONGEST_BURST {
                return Ok(wake);
            }
        }
    }

    /// Watches a new folder if it is in scope, and gives the files in it that are.
    fn adopt(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        self.watched.retain(|watched, _| !watched.starts_with(folder));
        self.cover(Scope::default())?;
        let scope = &self.bell.shared().scope;
        let is_near = |path: &PathBuf| path.starts_with(folder) || folder.starts_with(path);
        if !scope.folders().chain(&scope.files).any(is_near) {
            return Ok(Vec::new());
        }
        Ok(files::walk(folder, DEEPEST).unwrap_or_default().into_iter().filter(|path| scope.covers(path)).collect())
    }
}

fn refused(cause: notify::Error) -> Error {
    Error::system(format!("cannot watch for changes: {cause}"))
        .help("watch one problem rather than all; on Linux, raising the fs.inotify limits with sysctl helps too")
}
