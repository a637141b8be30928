//! Learns of saves and stops the round in progress. It watches folders, since many editors save by renaming.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{iter, thread};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use super::{Frontend, Order, Saved, Scope};
use crate::files;
use crate::interop::companion::{Arrival, Listener};
use crate::model::{Cancel, Error, Result};

/// One save is several events. It is over when none has come for this long.
const QUIET: Duration = Duration::from_millis(10);
/// A file that is written without a pause still gets judged.
const MAX_BURST: Duration = Duration::from_secs(1);
/// How often an idle watch looks for Ctrl-C and other keys.
const IDLE_POLL: Duration = Duration::from_millis(30);
/// How deep a new folder is searched for files that came before it was watched.
const MAX_DEPTH: usize = 8;

enum Signal {
    Saved(PathBuf),
    /// A folder has appeared that may need a watch of its own.
    Folder(PathBuf),
    Arrived(Arrival),
}

/// What ends a wait.
pub enum Wake {
    Saved(Saved),
    Ordered(Order),
}

/// The side of the monitor that other threads hold.
struct Shared {
    scope: Mutex<Scope>,
    round: Mutex<Cancel>,
    signals: Sender<Signal>,
}

impl Shared {
    /// Sending fails only once nobody is watching.
    fn send(&self, signal: Signal) {
        let round = self.round.lock();
        if !matches!(signal, Signal::Folder(_) | Signal::Arrived(Arrival::Refused(_))) {
            round.raise();
        }
        let _ = self.signals.send(signal);
    }

    fn handle(&self, event: Event) {
        let is_new = matches!(event.kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)));
        for path in event.paths {
            if is_new && path.is_dir() {
                self.send(Signal::Folder(path));
            } else if self.scope.lock().covers(&path) {
                self.send(Signal::Saved(path));
            }
        }
    }
}

pub struct Monitor {
    watcher: RecommendedWatcher,
    watched: BTreeMap<PathBuf, RecursiveMode>,
    shared: Arc<Shared>,
    signals: Receiver<Signal>,
    interruption: Cancel,
}

impl Monitor {
    pub fn new(interruption: Cancel) -> Result<Monitor> {
        let (sender, signals) = mpsc::channel();
        let shared = Arc::new(Shared { scope: Mutex::default(), round: Mutex::default(), signals: sender });
        let handler = shared.clone();
        let on_event = move |event: notify::Result<Event>| event.map_or((), |event| handler.handle(event));
        // Reading a file must not count, or judging would set itself off.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(on_event, config).map_err(watch_error)?;
        Ok(Monitor { watcher, watched: BTreeMap::new(), shared, signals, interruption })
    }

    /// Also wakes for what the browser sends.
    pub fn listen(&self, listener: Listener) {
        let (shared, arrivals) = (self.shared.clone(), iter::from_fn(move || listener.receive()));
        thread::spawn(move || arrivals.for_each(|arrival| shared.send(Signal::Arrived(arrival))));
    }

    /// Watches `more` from now on.
    pub fn cover(&mut self, more: Scope) -> Result<()> {
        let mut scope = self.shared.scope.lock();
        scope.add(more);
        // A folder's parent tells when it is made, or replaced by another.
        let parents = scope.folders().chain(&scope.files).filter_map(|path| path.parent());
        let mut wanted = BTreeMap::from_iter(parents.map(|parent| (parent.to_owned(), RecursiveMode::NonRecursive)));
        wanted.extend(scope.folders().map(|folder| (folder.clone(), RecursiveMode::Recursive)));
        drop(scope);
        for (folder, mode) in wanted {
            if self.is_watched(&folder, mode) {
                continue;
            }
            let Some(nearest) = folder.ancestors().find(|folder| folder.is_dir()) else { continue };
            let mode = if nearest == folder { mode } else { RecursiveMode::NonRecursive };
            if !self.is_watched(nearest, mode) {
                self.watcher.watch(nearest, mode).map_err(|cause| watch_error(cause).in_file(nearest))?;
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
        *self.shared.round.lock() = round.clone();
        round
    }

    /// Waits until a save is complete, or for an order. The solution of a problem that the browser sends counts as saved, once
    /// `frontend` has received it. Ctrl-C is an error.
    pub fn wait(&mut self, frontend: &dyn Frontend) -> Result<Wake> {
        let (mut saved, mut since) = (Saved::new(), None);
        loop {
            self.interruption.check()?;
            if !saved.is_empty() && since.get_or_insert_with(Instant::now).elapsed() > MAX_BURST {
                return Ok(Wake::Saved(saved));
            }
            match self.signals.recv_timeout(if saved.is_empty() { IDLE_POLL } else { QUIET }) {
                Ok(Signal::Saved(path)) => saved.extend([path]),
                Ok(Signal::Folder(path)) => saved.extend(self.add_folder(&path)?),
                Ok(Signal::Arrived(arrival)) => {
                    let solution = frontend.receive(arrival).inspect_err(|error| frontend.show_error(error));
                    saved.extend(solution.unwrap_or_default());
                    since = None;
                }
                Err(_) if saved.is_empty() => {
                    if let Some(order) = frontend.take_order()? {
                        return Ok(Wake::Ordered(order));
                    }
                }
                Err(_) => return Ok(Wake::Saved(saved)),
            }
        }
    }

    /// Watches a new folder if it is in scope, and gives the files in it that are.
    fn add_folder(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        self.watched.retain(|watched, _| !watched.starts_with(folder));
        self.cover(Scope::default())?;
        let scope = self.shared.scope.lock();
        let is_near = |path: &PathBuf| path.starts_with(folder) || folder.starts_with(path);
        if !scope.folders().chain(&scope.files).any(is_near) {
            return Ok(Vec::new());
        }
        Ok(files::walk(folder, MAX_DEPTH).unwrap_or_default().into_iter().filter(|path| scope.covers(path)).collect())
    }
}

fn watch_error(cause: notify::Error) -> Error {
    Error::system(format!("cannot watch for changes: {cause}"))
        .help("watch one problem rather than all; on Linux, raising the fs.inotify limits with sysctl helps too")
}
