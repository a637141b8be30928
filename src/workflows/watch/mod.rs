//! Judging again on every save: what to watch, when to start over, and what a save calls for.

mod monitor;
mod scope;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;

use self::monitor::{Monitor, Wake};
use self::scope::Scope;
use super::targets::{self, Found, Target};
use super::test;
use crate::files::WorkingDir;
use crate::interop::companion::{Arrival, Listener};
use crate::judging::run::Task;
use crate::judging::{Engine, EngineSettings, Request};
use crate::model::{Cancel, CaseReport, Error, Event, Observer, Report, Result, Verdict};
use crate::workspace::Context;
use crate::workspace::scaffold::{self, Written};

const MAX_EARLY_RESULTS: usize = 3;

/// The files that have changed since the last round that ran to its end.
type Saved = BTreeSet<PathBuf>;
/// The unexpected failures of each solution's latest run, by problem, solution and case.
type Failures = HashMap<(String, String, String), Verdict>;

/// An early result is one that is worth telling ahead of the round's report; `before` is how its case last failed.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WatchEvent<'a> {
    Judging(Event<'a>),
    Listening { port: u16, written: &'a Written },
    Started(&'a [RoundSolution]),
    EarlyResult { solution: &'a str, case: &'a CaseReport, before: Option<Verdict> },
    Idle,
    Changed(&'a Saved),
}

/// A solution that a round judges, by its names in the report.
#[derive(Clone, Serialize)]
pub struct RoundSolution {
    pub problem: String,
    pub name: String,
    pub path: PathBuf,
}

/// What the user asks of an idle watch.
pub enum Order {
    /// The last round once more. With `fresh`, no result comes from the cache.
    Again {
        fresh: bool,
    },
    ToggleDebug,
    Quit,
}

/// Whoever shows a watch to the user.
pub trait Frontend: Send + Sync {
    /// Called for each round, since the settings may be what was saved.
    fn load_context(&self) -> Result<Context>;
    /// Saves what the browser sent, and returns the new solution if it was a problem.
    fn receive(&self, arrival: Arrival) -> Result<Option<PathBuf>>;
    /// Called often while the watch is idle. It must not wait for the user to begin.
    fn take_order(&self) -> Result<Option<Order>>;
    fn notify(&self, event: WatchEvent<'_>);
    fn show_report(&self, report: &Report) -> Result<()>;
    fn show_error(&self, error: &Error);
}

pub struct Options {
    pub target: Option<String>,
    /// Watch the whole workspace, which is made if need be, and add the problems that the browser sends to `port`.
    pub listen: bool,
    pub port: Option<u16>,
    pub test: test::Options,
}

enum Watched {
    File(PathBuf),
    /// Whatever `judge run` makes of these arguments.
    Named(Vec<String>),
    Workspace,
}

struct Watch {
    watched: Watched,
    options: test::Options,
    here: WorkingDir,
    frontend: Arc<dyn Frontend>,
    monitor: Monitor,
    engine: Option<Arc<Engine>>,
    failures: Failures,
}

/// Watches until the user quits, or `interruption` ends it with an error.
pub fn watch(options: Options, frontend: Arc<dyn Frontend>, interruption: Cancel) -> Result<()> {
    let mut monitor = Monitor::new(interruption.clone())?;
    if options.listen {
        let (context, mut written) = (frontend.load_context()?, Written::default());
        let language = scaffold::language(&context.config, options.test.language.as_deref())?;
        let listener = Listener::bind(options.port, &interruption)?;
        context.workspace_or_init(language, &mut written)?;
        frontend.notify(WatchEvent::Listening { port: listener.port, written: &written });
        monitor.listen(listener);
    }
    let context = frontend.load_context()?;
    let mut scope = Scope::of_config(&context.config);
    let watched = resolve(&context, &options, &mut scope)?;
    monitor.cover(scope)?;
    let (here, failures) = (context.here, Failures::new());
    Watch { watched, options: options.test, here, frontend, monitor, engine: None, failures }.run(!options.listen)
}

/// What the options name. The part of it that can be watched before anything is loaded goes into `scope`.
fn resolve(context: &Context, options: &Options, scope: &mut Scope) -> Result<Watched> {
    let Options { target, listen, test, .. } = options;
    let is_outside_problems = context.workspace.is_some() && targets::name_of_here(context).is_none();
    if *listen || target.as_ref().map_or(is_outside_problems, |name| name == "all") {
        let workspace = context.workspace()?;
        scope.source_folders.insert(workspace.problems_dir());
        scope.case_folders.insert(workspace.all_testdata_dir());
        if workspace.is_flat {
            scope.files.extend(workspace.ids()?.iter().flat_map(|id| workspace.flat_solutions(id, &context.config)));
        }
        return Ok(Watched::Workspace);
    }
    let languages = &context.config.languages;
    let is_source = |name: &&str| test.language.is_some() || languages.recognise(name.as_ref()).is_some();
    match (target.as_deref().filter(is_source).map(|name| Target::resolve(context, name)), &test.cases) {
        (Some(Target::File(file)), cases) => {
            scope.files.insert(file.clone());
            if let Some(cases) = cases {
                let cases = context.here.existing(cases)?;
                let paths = if cases.is_dir() { &mut scope.case_folders } else { &mut scope.files };
                paths.insert(cases);
            }
            Ok(Watched::File(file))
        }
        (Some(Target::Missing(error)), _) => Err(error),
        (_, Some(_)) => Err(Error::usage("--cases is for a single file").help("name a source file, or drop --cases")),
        (_, None) => Ok(Watched::Named(Vec::from_iter(target.clone()))),
    }
}

impl Watch {
    fn run(&mut self, judge_at_once: bool) -> Result<()> {
        // What is still to be judged: an empty set is everything.
        let mut due = judge_at_once.then(Saved::new);
        let (mut is_first, mut last, is_always_fresh) = (true, Saved::new(), self.options.run.fresh);
        loop {
            let cancel = self.monitor.begin_round();
            let outcome = due.as_ref().map_or(Ok(()), |saved| self.round(saved, &cancel));
            if !cancel.is_raised() {
                outcome.or_else(|error| self.recover(error, is_first))?;
                last = due.take().unwrap_or_default();
                self.options.run.fresh = is_always_fresh;
                self.frontend.notify(WatchEvent::Idle);
            }
            is_first = false;
            let saved = match self.monitor.wait(&*self.frontend)? {
                Wake::Saved(saved) => {
                    self.frontend.notify(WatchEvent::Changed(&saved));
                    saved
                }
                Wake::Ordered(Order::Quit) => return Ok(()),
                Wake::Ordered(order) => {
                    self.options.run.fresh |= matches!(order, Order::Again { fresh: true });
                    self.options.run.build.debug ^= matches!(order, Order::ToggleDebug);
                    self.frontend.notify(WatchEvent::Changed(&Saved::new()));
                    last.clone()
                }
            };
            if due.as_ref().is_none_or(|due| !due.is_empty()) {
                due.get_or_insert_default().extend(saved);
            }
        }
    }

    /// Shows an error that a save may mend. One in the command itself ends the watch.
    fn recover(&mut self, error: Error, is_first: bool) -> Result<()> {
        let file = error.parts().path.as_deref().and_then(|path| self.here.existing(path).ok());
        if is_first && file.is_none() {
            return Err(error);
        }
        self.frontend.show_error(&error);
        self.monitor.cover(Scope { files: file.into_iter().collect(), ..Scope::default() })
    }

    fn round(&mut self, saved: &Saved, cancel: &Cancel) -> Result<()> {
        let context = self.frontend.load_context()?;
        let engine = Engine::reuse(&mut self.engine, EngineSettings::of(&context.config)?)?;
        let observer = Arc::new(RoundObserver {
            frontend: self.frontend.clone(),
            cancel: cancel.clone(),
            failures: self.failures.clone(),
            must_pass: Mutex::default(),
            early_results: Mutex::default(),
        });
        // A request remembers its builds and locks the cache, so it lasts for one round only.
        let request = engine.request(context, cancel.clone(), observer.clone())?;
        let Found { mut tasks, unreadable } = self.tasks(&request, saved)?;
        let are_whole = !matches!(self.watched, Watched::File(_));
        // A lone file is judged whatever was saved, since its cases may have moved.
        let everything = Saved::new();
        let mut scope =
            scope::keep_affected(&request, &mut tasks, are_whole, if are_whole { saved } else { &everything });
        scope.files.extend(unreadable.iter().filter_map(|problem| problem.error.path.clone()));
        self.monitor.cover(scope)?;
        if tasks.is_empty() && unreadable.is_empty() {
            return Ok(());
        }
        let mut judged = Vec::new();
        for Task { problem, solutions, .. } in &tasks {
            judged.extend(solutions.iter().map(|solution| RoundSolution {
                problem: problem.id.clone(),
                name: solution.name.clone(),
                path: solution.source.path.clone(),
            }));
            let accepted = solutions.iter().filter(|solution| solution.expect.is_accepted());
            observer.must_pass.lock().extend(accepted.map(|solution| (problem.id.clone(), solution.name.clone())));
        }
        self.frontend.notify(WatchEvent::Started(&judged));
        let failed = self.failures.keys().filter(|(id, ..)| tasks.iter().any(|task| task.problem.id == *id));
        self.options.run.first = failed.map(|(.., case)| case.clone()).collect();
        let report = Found { tasks, unreadable }.judge(&request, &self.options.run)?;
        record(&mut self.failures, &report);
        cancel.check()?;
        self.frontend.show_report(&report)
    }

    fn tasks(&self, request: &Request, saved: &Saved) -> Result<Found> {
        let names = match &self.watched {
            Watched::File(file) => {
                let task = test::file_task(request, file, request.show(file), &self.options)?;
                return Ok(Found { tasks: vec![task], unreadable: Vec::new() });
            }
            Watched::Named(names) => names.clone(),
            Watched::Workspace => {
                // Loading only the problems that were touched keeps a large workspace quick.
                let workspace = request.context.workspace()?;
                let touched: Option<BTreeSet<String>> = saved.iter().map(|path| workspace.id_at(path)).collect();
                touched.filter(|ids| !ids.is_empty()).map_or(vec!["all".to_owned()], Vec::from_iter)
            }
        };
        let mut found = targets::find(request, &names)?;
        for task in &mut found.tasks {
            self.options.overrides.apply(&self.here, &mut task.problem)?;
        }
        Ok(found)
    }
}

/// Tells a round's news as soon as it is known: how the cases that failed last time do, or else the first failure.
/// It falls silent once the round is cancelled.
struct RoundObserver {
    frontend: Arc<dyn Frontend>,
    cancel: Cancel,
    failures: Failures,
    /// The solutions that are not declared to fail, after their problems.
    must_pass: Mutex<HashSet<(String, String)>>,
    early_results: Mutex<usize>,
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

fn record(failures: &mut Failures, report: &Report) {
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
