//! The page that `judge watch` keeps on a terminal: one round's results, with one case selected and shown.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use crossterm::cursor::MoveTo;
use crossterm::terminal::{self, Clear, ClearType};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::page::{BOLD, CYAN, Cell, DIM, PLAIN, Page, YELLOW, verdict_style};
use super::print::{describe_error, shown, stdout_page, write_page};
use super::{case, console, problem, summary};
use crate::model::{CaseReport, Diagnostic, Error, Event, ProblemReport, Report, SolutionReport, Verdict};
use crate::workflows::watch::{RoundSolution, WatchEvent};

/// The most rows of the lists of cases and of solutions.
const CASE_ROWS: usize = 6;
const SOLUTION_ROWS: usize = 4;
const KEYS: [(&str, &str); 10] = [
    ("r", "rerun"),
    ("↑↓", "case"),
    ("f", "full"),
    ("a", "add"),
    ("e", "edit"),
    ("o", "accept output"),
    ("d", "debug"),
    ("s", "stress"),
    ("u", "submit"),
    ("q", "quit"),
];

#[derive(Default)]
pub struct Screen {
    report: Report,
    judged: Vec<RoundSolution>,
    /// The compiler's warnings, by source.
    warnings: BTreeMap<String, Vec<Diagnostic>>,
    notices: Vec<String>,
    errors: Vec<Error>,
    port: Option<u16>,
    pub is_debug: bool,
    /// The selection, among all the report's solutions and among that one's cases.
    solution: usize,
    case: usize,
}

impl Screen {
    /// Takes note of an event. Returns false if the console should show it while the round lasts.
    pub fn absorb(&mut self, event: &WatchEvent<'_>) -> bool {
        match *event {
            WatchEvent::Changed(_) => {
                self.notices.clear();
                self.errors.clear();
                Screen::clear();
            }
            WatchEvent::Started(judged) => {
                self.judged = judged.to_vec();
                self.warnings.clear();
            }
            WatchEvent::Listening { port, .. } => self.port = Some(port),
            WatchEvent::Judging(Event::CompileWarned { source, diagnostics, .. }) => {
                self.warnings.insert(source.to_owned(), diagnostics.to_vec());
            }
            WatchEvent::Judging(Event::Notice(notice)) => self.notices.push(console::sentence(notice)),
            WatchEvent::Judging(Event::Finished { .. }) => {}
            WatchEvent::Idle => self.draw(),
            WatchEvent::Judging(_) | WatchEvent::EarlyResult { .. } => return false,
        }
        true
    }

    /// Selects the first failure, or else stays with the solution and the case that were selected.
    pub fn set_report(&mut self, report: &Report) {
        let before = self.selected().map(|(problem, solution)| (problem.id.clone(), solution.path.clone()));
        let case_before = self.selected_case().map(|case| case.name.clone());
        self.report = report.clone();
        let solutions = self.solutions();
        let same = solutions.iter().position(|(problem, it)| before == Some((problem.id.clone(), it.path.clone())));
        let failed = same.filter(|&index| !solutions[index].1.ok).or(solutions.iter().position(|(_, it)| !it.ok));
        self.select_solution(failed.or(same).unwrap_or(0), case_before.as_deref());
    }

    /// The results of an earlier round would pass for those of the files as they are now, so they go.
    pub fn set_error(&mut self, error: &Error) {
        self.report = Report::default();
        self.warnings.clear();
        self.errors.push(error.clone());
    }

    fn select_solution(&mut self, index: usize, case_before: Option<&str>) {
        self.solution = index;
        let cases = self.selected().map_or(&[][..], |(_, solution)| &solution.cases);
        let failed = cases.iter().position(|case| case.verdict.is_failure());
        let unchecked = cases.iter().position(|case| case.verdict == Verdict::Ran);
        let same = cases.iter().position(|case| Some(case.name.as_str()) == case_before);
        let is_still_failing = |&index: &usize| cases[index].verdict.is_failure();
        self.case = same.filter(is_still_failing).or(failed).or(unchecked).or(same).unwrap_or(0);
    }

    pub fn next_solution(&mut self) {
        self.select_solution((self.solution + 1) % self.solutions().len().max(1), None);
    }

    pub fn move_case(&mut self, by: isize) {
        let count = self.selected().map_or(0, |(_, solution)| solution.cases.len());
        self.case = self.case.saturating_add_signed(by).min(count.saturating_sub(1));
    }

    fn solutions(&self) -> Vec<(&ProblemReport, &SolutionReport)> {
        let problems = self.report.problems.iter();
        problems.flat_map(|problem| problem.solutions.iter().map(move |solution| (problem, solution))).collect()
    }

    fn selected(&self) -> Option<(&ProblemReport, &SolutionReport)> {
        self.solutions().get(self.solution).copied()
    }

    pub fn selected_case(&self) -> Option<&CaseReport> {
        self.selected()?.1.cases.get(self.case)
    }

    /// The selected solution's file, or else that of the round's only solution.
    pub fn selected_file(&self) -> Option<&Path> {
        let found = match self.selected() {
            Some((problem, solution)) => {
                self.judged.iter().find(|it| it.problem == problem.id && it.name == solution.path)
            }
            None => self.judged.iter().exactly_one().ok(),
        };
        found.map(|solution| solution.path.as_path())
    }

    pub fn clear() {
        // A terminal that has gone is noticed when the keys are read.
        crossterm::execute!(io::stdout(), MoveTo(0, 0), Clear(ClearType::All)).ok();
    }

    pub fn draw(&self) {
        let (columns, rows) =
            terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0).unwrap_or((80, 24));
        let (columns, mut body, mut foot) = (usize::from(columns), stdout_page(), stdout_page());
        self.write_body(&mut body);
        self.write_foot(&mut foot, columns);
        let height = |line: &str| {
            anstream::adapter::strip_str(line).to_string().replace('\t', "        ").width().div_ceil(columns).max(1)
        };
        // One row is for the mark of a cut, and one for the cursor.
        let mut room = usize::from(rows).saturating_sub(foot.text().lines().map(height).sum::<usize>() + 2);
        let mut lines = body.text().trim_end().lines().peekable();
        let mut text = String::new();
        while let Some(line) = lines.next_if(|line| height(line) <= room) {
            room -= height(line);
            text.extend([line, "\n"]);
        }
        let mut cut = stdout_page();
        cut.put(DIM, if lines.peek().is_some() { "    … f shows the case in full" } else { "" }).end();
        Screen::clear();
        // The terminal may be in raw mode, where a line feed only moves down.
        write_page(&[&text, cut.text(), foot.text()].concat().replace('\n', "\r\n"));
    }

    fn write_body(&self, page: &mut Page) {
        for error in &self.errors {
            describe_error(page, error);
        }
        let solutions = self.solutions();
        if solutions.len() > 1 {
            let row = |(problem, solution): &(&ProblemReport, &SolutionReport)| {
                let style = if solution.ok { verdict_style(Verdict::Ac) } else { verdict_style(solution.verdict) };
                vec![
                    Cell::new(style, solution.verdict.code()),
                    Cell::new(PLAIN, &problem.id),
                    Cell::new(PLAIN, &solution.path),
                ]
            };
            list(page, &[], &solutions, self.solution, SOLUTION_ROWS, row);
            page.gap();
        }
        let selected = self.selected();
        for problem in &self.report.problems {
            if !problem.errors.is_empty() || selected.is_some_and(|(own, _)| own.id == problem.id) {
                problem::heading(page, problem);
                problem::troubles(page, problem);
            }
        }
        for notice in &self.notices {
            page.labelled(2, DIM, "note", notice);
        }
        if let Some(warnings) = self.selected_file().and_then(|file| self.warnings.get(&shown(file))) {
            page.paragraph(0, YELLOW, &console::warning_lines(warnings));
        }
        let Some((_, solution)) = selected else { return };
        if let Some(messages) = &solution.compile_error {
            return problem::compile_error(page, solution, messages);
        }
        // The message is shown below, where it has room.
        list(page, &["", "", "case", "cpu", "wall", "memory"], &solution.cases, self.case, CASE_ROWS, |case| {
            problem::case_row(&CaseReport { message: String::new(), detail: None, ..case.clone() })
        });
        if let Some(case) = self.selected_case().filter(|case| case.verdict != Verdict::Ac || case.detail.is_some()) {
            let mut case = case.clone();
            // There is a key for that.
            case.detail.iter_mut().for_each(|detail| detail.rerun = None);
            case::in_full(page, Some(&solution.path), &case);
        }
    }

    fn write_foot(&self, page: &mut Page, columns: usize) {
        if !self.report.problems.is_empty() {
            summary::outcome(page, &self.report);
        }
        let debug = self.is_debug.then(|| "debug build, with five times the limits".to_owned());
        let listening = self.port.map(|port| format!("listening on localhost:{port} for Competitive Companion"));
        let state = debug.into_iter().chain(listening).join("; ");
        if !state.is_empty() {
            page.put(YELLOW, state).end();
        }
        let tab = (self.solutions().len() > 1).then_some(("tab", "solution"));
        let mut used = 0;
        for (key, meaning) in tab.into_iter().chain(KEYS) {
            let width = key.width() + meaning.len() + 3;
            if used + width > columns {
                page.end();
                used = 0;
            }
            used += width;
            page.put(CYAN.bold(), key).pad(1).put(DIM, meaning).pad(2);
        }
        page.end();
    }
}

/// At most `most` rows around the `selected` one, which is marked.
fn list<T>(page: &mut Page, header: &[&str], items: &[T], selected: usize, most: usize, row: impl Fn(&T) -> Vec<Cell>) {
    let start = selected.saturating_sub(most / 2).min(items.len().saturating_sub(most));
    let marked = |(index, item)| {
        [Cell::new(BOLD, if index == selected { ">" } else { " " })].into_iter().chain(row(item)).collect_vec()
    };
    page.table(0, header, &items.iter().enumerate().skip(start).take(most).map(marked).collect_vec());
    if items.len() > most {
        page.pad(3).put(DIM, format!("({} of {})", selected + 1, items.len())).end();
    }
}
