//! How long to wait for a program that may be a brute force, so that it cannot use up a search's time.

use std::time::Duration;

use super::schedule::Rank;
use crate::model::{CaseReport, Verdict, from_millis};

/// The wait for a small input starts here, and falls with each one that is waited for in vain.
const FIRST_SHORT_WAIT: Duration = Duration::from_millis(400);
const LEAST_WAIT: Duration = Duration::from_millis(30);
/// It never falls below this many times the program's average.
const USUAL_TIME_FACTOR: u32 = 4;

pub fn is_over_limit(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Tle | Verdict::Mle)
}

#[derive(Default)]
pub struct Pace {
    /// Among small inputs: how many it answered and in what time, and how many were too much for it.
    answered: u32,
    total: Duration,
    timeouts: u32,
    /// For drawn and for generated inputs, the least size that proved too much.
    ceilings: [Option<usize>; 2],
}

impl Pace {
    /// Once an input is too large for a program, it is spared all that are as large.
    pub fn is_spared(&self, rank: Rank) -> bool {
        self.ceilings[usize::from(rank.is_generated)].is_some_and(|ceiling| rank.size >= ceiling)
    }

    /// The time for a small input, at most `full`. With `is_patient`, it is all of that until it has once been too little.
    pub fn wait(&self, full: Duration, is_patient: bool) -> Duration {
        if is_patient && self.timeouts == 0 {
            return full;
        }
        let Some(average) = self.total.checked_div(self.answered) else { return full };
        (FIRST_SHORT_WAIT / (1 + self.timeouts)).max(average * USUAL_TIME_FACTOR).max(LEAST_WAIT).min(full)
    }

    pub fn note(&mut self, rank: Option<Rank>, report: &CaseReport) {
        match rank {
            Some(Rank { is_generated, size }) if is_over_limit(report.verdict) => {
                let ceiling = &mut self.ceilings[usize::from(is_generated)];
                *ceiling = Some(ceiling.map_or(size, |old| old.min(size)));
            }
            Some(_) => {}
            None if is_over_limit(report.verdict) => self.timeouts += 1,
            None if report.verdict.is_failure() => {}
            None => (self.answered, self.total) = (self.answered + 1, self.total + from_millis(report.cpu_ms)),
        }
    }
}
