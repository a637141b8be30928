//! An interaction's time, which stands still while a side, or the relay between them, waits for a free core.

use std::time::{Duration, Instant};

use super::scheduler::Thread;

/// Measuring the waits reads many files, so it is done only this often.
const PERIOD: Duration = Duration::from_millis(200);
/// The clock runs at least at this fraction of real time, so that everything ends on any machine.
pub const MAX_STRETCH: u32 = 30;

/// The threads of each side's program, and of each side's relay.
pub type Parties = [Vec<Thread>; 4];

pub struct Clock {
    started: Instant,
    measured_at: Duration,
    /// For each party, the longest wait seen, since what has ended can no longer be asked.
    waits: [Duration; 4],
}

impl Clock {
    pub fn start() -> Clock {
        Clock { started: Instant::now(), measured_at: Duration::ZERO, waits: Default::default() }
    }

    /// Each message passes through every party in turn, so their waits add up.
    pub fn now(&mut self, parties: impl FnOnce() -> Parties) -> Duration {
        let elapsed = self.started.elapsed();
        if elapsed >= self.measured_at + PERIOD {
            self.measured_at = elapsed;
            for (known, threads) in self.waits.iter_mut().zip(parties()) {
                *known = threads.into_iter().map(Thread::time_queued).fold(*known, Duration::max);
            }
        }
        self.measured_at.saturating_sub(self.waits.iter().sum()).max(elapsed / MAX_STRETCH)
    }
}
