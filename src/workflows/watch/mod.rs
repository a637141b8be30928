//! Judging again on every save: what to watch, when to start over, and what a save calls for.

mod monitor;
mod scope;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

pub use monitor::Monitor;
pub use scope::{Scope, survey};

use crate::model::{Report, Verdict};

/// The files that have changed since the last round that ran to its end.
pub type Saved = BTreeSet<PathBuf>;

/// The unexpected failures of each solution's latest run, by problem, solution and case.
#[derive(Clone, Default)]
pub struct Failures(BTreeMap<(String, String), BTreeMap<String, Verdict>>);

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

    pub fn verdict(&self, problem: &str, solution: &str, case: &str) -> Option<Verdict> {
        self.0.get(&(problem.to_owned(), solution.to_owned()))?.get(case).copied()
    }
}
