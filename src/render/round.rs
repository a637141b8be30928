//! The reporter of one round, which falls silent once the round is cancelled.

use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::judging::run::Task;
use crate::model::{Cancel, Event, Observer, Verdict};
use crate::render::{self, Console, ConsoleOptions};
use crate::workflows::watch::Failures;

/// The most results that are announced ahead of a round's report.
const EARLY_LINES: usize = 3;

/// Tells the news as soon as it is known: how the cases that failed last time do now, or else the first failure.
pub struct RoundReporter {
    pub console: Console,
    cancel: Cancel,
    failures: Failures,
    /// The problems' solutions that are not declared to fail.
    must_pass: OnceLock<BTreeSet<(String, String)>>,
    lines: AtomicUsize,
}

impl RoundReporter {
    pub fn new(options: ConsoleOptions, cancel: Cancel, failures: Failures) -> RoundReporter {
        let lines = AtomicUsize::new(if options.json { EARLY_LINES } else { 0 });
        RoundReporter { console: Console::new(options), cancel, failures, must_pass: OnceLock::new(), lines }
    }

    /// Learns what the round is about to judge.
    pub fn expect(&self, tasks: &[Task]) {
        let solutions =
            tasks.iter().flat_map(|task| task.solutions.iter().map(|solution| (&task.problem.id, solution)));
        let accepted = solutions.filter(|(_, solution)| solution.expect.is_accepted());
        self.must_pass.get_or_init(|| accepted.map(|(id, solution)| (id.clone(), solution.name.clone())).collect());
    }
}

impl Observer for RoundReporter {
    fn notify(&self, event: Event<'_>) {
        if self.cancel.is_raised() {
            return;
        }
        if let Event::Judged { problem, solution, case } = event
            && case.verdict != Verdict::Skip
            && self.lines.load(Ordering::Relaxed) < EARLY_LINES
        {
            let must_pass = || self.must_pass.get().is_some_and(|all| all.contains(&(problem.into(), solution.into())));
            let (most, remark) = match self.failures.verdict(problem, solution, &case.name) {
                Some(before) if before == case.verdict => (EARLY_LINES, "as before".to_owned()),
                Some(before) => (EARLY_LINES, format!("was {before}")),
                None => (usize::from(case.verdict.is_failure() && must_pass()), "new".to_owned()),
            };
            let claim = |lines| (lines < most).then_some(lines + 1);
            if self.lines.fetch_update(Ordering::Relaxed, Ordering::Relaxed, claim).is_ok() {
                render::say(&format!("{}  {solution} on {} ({remark})", case.verdict, case.name));
            }
        }
        self.console.notify(event);
    }
}
