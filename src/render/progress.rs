//! The progress bar. It appears only once a run has lasted long enough to be worth one.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use super::page::escape_controls;
use crate::model::{Event, text};

const DELAY: Duration = Duration::from_millis(150);
const TICK: Duration = Duration::from_millis(80);

/// The bar on the screen, which anything that prints must step around.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Runs `print` with the bar off the screen.
pub fn suspend<T>(print: impl FnOnce() -> T) -> T {
    match &*SHOWN.lock() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

#[derive(Default)]
struct State {
    planned: u64,
    done: u64,
    activity: String,
    /// Dropping this stops the thread that draws.
    painter: Option<Sender<()>>,
}

#[derive(Default)]
pub struct Progress(Arc<Mutex<State>>);

impl Progress {
    pub fn notify(&self, event: Event<'_>) {
        let mut state = self.0.lock();
        match event {
            Event::Planned { runs } => state.planned += runs as u64,
            Event::Working(activity) => state.activity = super::event::activity(activity),
            Event::Judged { problem, solution, .. } => {
                state.done += 1;
                state.activity.clear();
                state.activity.extend([problem, " ", solution]);
                return;
            }
            Event::Notice(_) | Event::CompileFailed { .. } | Event::Finished { .. } => return,
        }
        state.painter.get_or_insert_with(|| {
            let (stop, stopped) = mpsc::channel();
            let shared = Arc::clone(&self.0);
            // Without the thread there is no bar, and the run goes on.
            let _ = thread::Builder::new().spawn(move || {
                let mut wait = DELAY;
                while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    paint(&shared);
                    wait = TICK;
                }
            });
            stop
        });
    }

    pub fn clear(&self) {
        let was_painting = std::mem::take(&mut *self.0.lock()).painter.is_some();
        if was_painting && let Some(bar) = SHOWN.lock().take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

fn paint(shared: &Mutex<State>) {
    let mut shown = SHOWN.lock();
    let state = shared.lock();
    if state.painter.is_none() {
        return;
    }
    let (planned, done, activity) = (state.planned, state.done, text::clip(&escape_controls(&state.activity), 100));
    drop(state);
    let template = if planned == 0 { "{spinner} {wide_msg}" } else { "{spinner} [{bar:24}] {pos}/{len} {wide_msg}" };
    let bar = shown.get_or_insert_with(ProgressBar::no_length);
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style.progress_chars("=> "));
    }
    bar.update(|figures| {
        figures.set_len(planned.max(done));
        figures.set_pos(done);
    });
    bar.set_message(activity);
}
