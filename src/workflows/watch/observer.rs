//! Tells a round's news as soon as it is known: how the cases that failed last time do, or else the first failure.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Frontend, WatchEvent};
use crate::judging::run::Task;
use crate::model::{Cancel, Event, Observer, Report, Verdict};

const MAX_EARLY_RESULTS: usize = 3;

/// The unexpected failures of each solution's latest run, by problem, solution and case.
pub type Failures = HashMap<(String, String, String), Verdict>;

/// Falls silent once the round is cancelled.
pub struct RoundObserver {
    frontend: Arc<dyn Frontend>,
    cancel: Cancel,
    failures: Failures,
    /// The solutions that are not declared to fail, after their problems.
    must_pass: Mutex<HashSet<(String, String)>>,
    early_results: Mutex<usize>,
}

impl RoundObserver {
    pub fn new(frontend: Arc<dyn Frontend>, cancel: Cancel, failures: Failures) -> RoundObserver {
        RoundObserver { frontend, cancel, failures, must_pass: Mutex::default(), early_results: Mutex::new(0) }
    }

    pub fn set_tasks(&self, tasks: &[Task]) {
        for Task { problem, solutions, .. } in tasks {
            let accepted = solutions.iter().filter(|solution| solution.expect.is_accepted());
            self.must_pass.lock().extend(accepted.map(|solution| (problem.id.clone(), solution.name.clone())));
        }
    }
}

impl Observer for RoundObserver {
    fn notify(&self, event: Event<'_>) {
        if self.cancel.is_raised() {
            return;
        }
        if let Event::Judged { problem, solution, case } = event
            && case.verdict != Verdict::Skip
        {
            let before = self.failures.get(&(problem.into(), solution.into(), case.name.clone())).copied();
            let must_pass = self.must_pass.lock().contains(&(problem.into(), solution.into()));
            let mut told = self.early_results.lock();
            if (before.is_some() && *told < MAX_EARLY_RESULTS) || (must_pass && case.verdict.is_failure() && *told == 0)
            {
                *told += 1;
                self.frontend.notify(WatchEvent::EarlyResult { solution, case, before });
            }
        }
        self.frontend.notify(WatchEvent::Judging(event));
    }
}

pub fn record(failures: &mut Failures, report: &Report) {
    for problem in &report.problems {
        // A solution that does not compile has mended nothing yet.
        for solution in problem.solutions.iter().filter(|solution| solution.verdict != Verdict::Ce) {
            for case in solution.cases.iter().filter(|case| case.verdict != Verdict::Skip) {
                let key = (problem.id.clone(), solution.path.clone(), case.name.clone());
                if case.verdict.is_failure() && !solution.ok {
                    failures.insert(key, case.verdict);
                } else {
                    failures.remove(&key);
                }
            }
        }
    }
}
