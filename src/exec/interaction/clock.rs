//! An interaction's time, which stands still while a side, or the relay between them, waits for a free core.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::exec::backend::Runner;

/// Measuring the waits reads many files, so it is done only this often.
const PERIOD: Duration = Duration::from_millis(200);
/// The clock runs at least at this fraction of real time, so that everything ends on any machine.
pub const MAX_STRETCH: u32 = 30;

pub struct Clock {
    started: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    measured_at: Duration,
    /// The ids of the relay's threads.
    threads: Vec<i32>,
    /// For each side and then each thread, the longest wait seen, since what has ended can no longer be asked.
    waits: [Duration; 4],
}

impl Clock {
    pub fn start() -> Clock {
        Clock { started: Instant::now(), state: Mutex::default() }
    }

    /// Counts the waits of the calling thread, which must be new.
    pub fn count_this_thread(&self) {
        self.state.lock().threads.extend(waits::this_thread());
    }

    /// Each message passes through every party in turn, so their waits add up.
    pub fn now(&self, sides: [&Runner; 2]) -> Duration {
        let (elapsed, state) = (self.started.elapsed(), &mut *self.state.lock());
        if elapsed >= state.measured_at + PERIOD {
            state.measured_at = elapsed;
            let threads = state.threads.iter().copied().map(waits::of_thread);
            for (known, wait) in state.waits.iter_mut().zip(sides.into_iter().map(waits::of_side).chain(threads)) {
                *known = wait.max(*known);
            }
        }
        state.measured_at.saturating_sub(state.waits.iter().sum()).max(elapsed / MAX_STRETCH)
    }
}

#[cfg(target_os = "linux")]
mod waits {
    use super::{Duration, Runner};
    use crate::exec::linux::Tree;

    pub fn this_thread() -> Option<i32> {
        Some(rustix::thread::gettid().as_raw_pid())
    }

    pub fn of_thread(id: i32) -> Duration {
        Tree::time_own_thread_queued(id)
    }

    pub fn of_side(side: &Runner) -> Duration {
        Tree::time_queued_below(side.launcher)
    }
}

/// Other systems do not tell.
#[cfg(not(target_os = "linux"))]
mod waits {
    use super::{Duration, Runner};

    pub fn this_thread() -> Option<i32> {
        None
    }

    pub fn of_thread(_: i32) -> Duration {
        Duration::ZERO
    }

    pub fn of_side(_: &Runner) -> Duration {
        Duration::ZERO
    }
}
