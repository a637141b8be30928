//! Tells a round's news as soon as it is known: how the cases that failed last time do, or else the first failure.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{Frontend, WatchEvent};
use crate::judging::run::Task;
use crate::model::{Cancel, Event, Observer, Report, Verdict};

const MAX_EARLY_RESULTS: usize = 3;

/// A problem's id and the name of one of its solutions.
type SolutionId = (String, String);

/// Falls silent once the round is cancelled.
pub struct RoundObserver {
    frontend: Arc<dyn Frontend>,
    cancel: Cancel,
    failures: Failures,
    /// The solutions that are not declared to fail.
    must_pass: OnceLock<BTreeSet<SolutionId>>,
    early_results: Mutex<usize>,
}

impl RoundObserver {
    pub fn new(frontend: Arc<dyn Frontend>, cancel: Cancel, failures: Failures) -> RoundObserver {
        RoundObserver { frontend, cancel, failures, must_pass: OnceLock::new(), early_results: Mutex::new(0) }
    }

    pub fn set_tasks(&self, tasks: &[Task]) {
        let mut must_pass = BTreeSet::new();
        for Task { problem, solutions, .. } in tasks {
            let accepted = solutions.iter().filter(|solution| solution.expect.is_accepted());
            must_pass.extend(accepted.map(|solution| (problem.id.clone(), solution.name.clone())));
        }
        self.must_pass.get_or_init(|| must_pass);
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
            let id = (problem.to_owned(), solution.to_owned());
            let before = self.failures.0.get(&id).and_then(|failed| failed.get(&case.name)).copied();
            let is_unexpected = case.verdict.is_failure() && self.must_pass.get().is_some_and(|all| all.contains(&id));
            let mut told = self.early_results.lock();
            if (before.is_some() && *told < MAX_EARLY_RESULTS) || (is_unexpected && *told == 0) {
                *told += 1;
                self.frontend.notify(WatchEvent::EarlyResult { solution, case, before });
            }
        }
        self.frontend.notify(WatchEvent::Judging(event));
    }
}

/// The unexpected failures of each solution's latest run, by case.
#[derive(Clone, Default)]
pub struct Failures(BTreeMap<SolutionId, BTreeMap<String, Verdict>>);

impl Failures {
    pub fn record(&mut self, report: &Report) {
        for problem in &report.problems {
            // A solution that does not compile has mended nothing yet.
            for solution in problem.solutions.iter().filter(|solution| solution.verdict != Verdict::Ce) {
                let failed = self.0.entry((problem.id.clone(), solution.path.clone())).or_default();
                for case in solution.cases.iter().filter(|case| case.verdict != Verdict::Skip) {
                    if case.verdict.is_failure() && !solution.ok {
                        failed.insert(case.name.clone(), case.verdict);
                    } else {
                        failed.remove(&case.name);
                    }
                }
            }
        }
    }

    /// The names of the cases that any solution of `problem` failed.
    pub fn cases(&self, problem: &str) -> HashSet<String> {
        self.0.iter().filter(|((id, _), _)| id == problem).flat_map(|(_, cases)| cases.keys().cloned()).collect()
    }
}
