//! The reporter for people at a terminal, or reading a log.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::print::{note, to_stdout};
use super::problem::{self, Depth};
use super::progress::{Progress, lock};
use super::{event, summary};
use crate::model::{Event, Observer, ProblemReport, Report};

/// A run of one solution on at most this many cases lists them all.
const FEW_CASES: usize = 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct ConsoleOptions {
    /// Stdout is kept for the JSON document, which the caller prints.
    pub json: bool,
    pub verbose: bool,
}

pub struct Console {
    options: ConsoleOptions,
    progress: Option<Progress>,
    planned: AtomicUsize,
    printed: Mutex<HashSet<String>>,
    /// Whether the last problem was only a heading, with no empty line after it.
    needs_gap: AtomicBool,
}

impl Console {
    pub fn new(options: ConsoleOptions) -> Console {
        Console {
            options,
            progress: io::stderr().is_terminal().then(Progress::default),
            planned: AtomicUsize::new(0),
            printed: Mutex::default(),
            needs_gap: AtomicBool::new(false),
        }
    }

    /// Takes the progress bar off the screen, until more work is announced.
    pub fn clear(&self) {
        if let Some(progress) = &self.progress {
            progress.clear();
        }
    }

    /// Prints the problems that were never announced as finished, then the summary.
    pub fn finish(&self, report: &Report) {
        self.clear();
        if self.options.json {
            return;
        }
        for problem in &report.problems {
            if !lock(&self.printed).contains(&problem.id) {
                self.print(problem, report.problems.len() == 1);
            }
        }
        to_stdout(|page| {
            if self.needs_gap.swap(false, Ordering::Relaxed) {
                page.end();
            }
            summary::write(page, report);
        });
    }

    fn print(&self, problem: &ProblemReport, may_be_alone: bool) {
        let mut printed = lock(&self.printed);
        let is_few = |cases: usize| cases <= FEW_CASES && self.planned.load(Ordering::Relaxed) <= cases;
        let depth = match &problem.solutions[..] {
            [only] if may_be_alone && printed.is_empty() && is_few(only.cases.len()) => Depth::Everything,
            _ if self.options.verbose => Depth::EveryCase,
            _ => Depth::Failures,
        };
        printed.insert(problem.id.clone());
        to_stdout(|page| {
            problem::write(page, problem, depth);
            self.needs_gap.store(!page.text().ends_with("\n\n"), Ordering::Relaxed);
        });
    }
}

impl Observer for Console {
    fn notify(&self, event: Event<'_>) {
        if let Some(progress) = &self.progress {
            progress.notify(event);
        }
        match event {
            Event::Planned { runs } => {
                self.planned.fetch_add(runs, Ordering::Relaxed);
            }
            Event::Working(activity) if self.options.verbose => {
                if let Some(text) = event::build_note(activity) {
                    note(&format!("note: {text}"));
                }
            }
            Event::Notice(notice) => note(&format!("note: {}", event::notice(notice))),
            Event::Finished { report } if !self.options.json => self.print(report, true),
            _ => {}
        }
    }
}
