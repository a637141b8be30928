//! The reporter for people at a terminal, or reading a log.

use std::collections::HashSet;
use std::io::{self, IsTerminal};

use parking_lot::Mutex;

use super::print::{note, say, shown, to_stdout};
use super::problem::{self, Depth};
use super::progress::Progress;
use super::{event, summary};
use crate::model::{Event, Observer, ProblemReport, Report, text};
use crate::workflows::watch::WatchEvent;

/// A run of one solution on at most this many cases lists them all.
const FEW_CASES: usize = 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct ConsoleOptions {
    /// Stdout is kept for the JSON document, which the caller prints.
    pub json: bool,
    pub verbose: bool,
}

pub struct Console {
    pub options: ConsoleOptions,
    progress: Option<Progress>,
    run: Mutex<RunState>,
}

#[derive(Default)]
struct RunState {
    planned: usize,
    printed: HashSet<String>,
    /// Whether the last problem was only a heading, with no empty line after it.
    needs_gap: bool,
}

impl Console {
    pub fn new(options: ConsoleOptions) -> Console {
        Console { options, progress: io::stderr().is_terminal().then(Progress::default), run: Mutex::default() }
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
            if !self.run.lock().printed.contains(&problem.id) {
                self.print(problem, report.problems.len() == 1);
            }
        }
        to_stdout(|page| {
            if std::mem::take(&mut self.run.lock().needs_gap) {
                page.end();
            }
            summary::write(page, report);
        });
    }

    pub fn notify_watch(&self, event: WatchEvent<'_>) {
        match event {
            WatchEvent::Judging(event) => self.notify(event),
            WatchEvent::EarlyResult { .. } if self.options.json => {}
            WatchEvent::EarlyResult { solution, case, before } => {
                let remark = match before {
                    Some(before) if before == case.verdict => "as before".to_owned(),
                    Some(before) => format!("was {before}"),
                    None => "new".to_owned(),
                };
                say(&format!("{}  {solution} on {} ({remark})", case.verdict, case.name));
            }
            WatchEvent::Idle => {
                self.clear();
                note("watching for saves; Ctrl-C stops");
            }
            WatchEvent::Changed(files) => {
                self.clear();
                *self.run.lock() = RunState::default();
                let names: Vec<String> = files.iter().map(|path| shown(path)).collect();
                note(&format!("\n── changed: {} ──", text::first_few(&names, 3).join(", ")));
            }
        }
    }

    fn print(&self, problem: &ProblemReport, may_be_alone: bool) {
        let mut run = self.run.lock();
        let is_few = |cases: usize| cases <= FEW_CASES && run.planned <= cases;
        let depth = match &problem.solutions[..] {
            [only] if may_be_alone && run.printed.is_empty() && is_few(only.cases.len()) => Depth::Everything,
            _ if self.options.verbose => Depth::EveryCase,
            _ => Depth::Failures,
        };
        run.printed.insert(problem.id.clone());
        to_stdout(|page| {
            problem::write(page, problem, depth);
            run.needs_gap = !page.text().ends_with("\n\n");
        });
    }
}

impl Observer for Console {
    fn notify(&self, event: Event<'_>) {
        if let Some(progress) = &self.progress {
            progress.notify(event);
        }
        match event {
            Event::Planned { runs } => self.run.lock().planned += runs,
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
