//! Judging again on every save: what to watch, when to start over, and what a save calls for.

mod monitor;
mod observer;
mod scope;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use self::monitor::Monitor;
use self::observer::{Failures, RoundObserver};
use self::scope::Scope;
use super::targets::{self, Target};
use super::test;
use crate::files::WorkingDir;
use crate::interop::companion::{Arrival, Listener};
use crate::judging::run::{self, Task};
use crate::judging::{Engine, EngineSettings, Request};
use crate::model::{Cancel, CaseReport, Error, Event, Report, Result, Verdict};
use crate::workspace::Context;
use crate::workspace::scaffold::{self, Written};

/// The files that have changed since the last round that ran to its end.
type Saved = BTreeSet<PathBuf>;

/// An early result is one that is worth telling ahead of the round's report; `before` is how its case last failed.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WatchEvent<'a> {
    Judging(Event<'a>),
    Listening { port: u16, written: &'a Written },
    EarlyResult { solution: &'a str, case: &'a CaseReport, before: Option<Verdict> },
    Idle,
    Changed(&'a Saved),
}

/// Whoever shows a watch to the user.
pub trait Frontend: Send + Sync {
    /// Called for each round, since the settings may be what was saved.
    fn load_context(&self) -> Result<Context>;
    /// Saves what the browser sent, and returns the new solution if it was a problem.
    fn receive(&self, arrival: Arrival) -> Result<Option<PathBuf>>;
    fn notify(&self, event: WatchEvent<'_>);
    fn show_report(&self, report: &Report) -> Result<()>;
    fn show_error(&self, error: &Error);
}

pub enum Subject {
    Target(Option<String>),
    /// The whole workspace, which is made if need be, and the problems that the browser sends to it.
    Browser {
        port: Option<u16>,
    },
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

/// Watches until `interruption` ends it with an error.
pub fn watch(
    subject: Subject,
    options: test::Options,
    frontend: Arc<dyn Frontend>,
    interruption: Cancel,
) -> Result<()> {
    let mut monitor = Monitor::new(interruption.clone())?;
    let mut context = frontend.load_context()?;
    let (watched, due) = match subject {
        Subject::Target(target) => (resolve(&context, target.as_deref(), &options)?, Some(Saved::new())),
        Subject::Browser { port } => {
            let language = scaffold::language(&context.config, options.language.as_deref())?;
            let (listener, mut written) = (Listener::bind(port, &interruption)?, Written::default());
            context.workspace_or_init(language, &mut written)?;
            context = frontend.load_context()?;
            frontend.notify(WatchEvent::Listening { port: listener.port, written: &written });
            monitor.listen(listener);
            (Watched::Workspace, None)
        }
    };
    monitor.cover(first_scope(&context, &watched, &options)?)?;
    Watch { watched, options, here: context.here, frontend, monitor, engine: None, failures: Failures::new() }.run(due)
}

fn resolve(context: &Context, target: Option<&str>, options: &test::Options) -> Result<Watched> {
    let is_outside_problems = context.workspace.is_some() && targets::problem_id(context, None).is_err();
    if target.map_or(is_outside_problems, |name| name == "all") {
        return Ok(Watched::Workspace);
    }
    if let Some(name) = target
        && (options.language.is_some() || context.config.languages.recognise(Path::new(name)).is_some())
    {
        match Target::resolve(context, name) {
            Target::File(file) => return Ok(Watched::File(file)),
            Target::Missing(error) => return Err(error),
            Target::Id(_) | Target::Folder(_) => {}
        }
    }
    if options.cases.is_some() {
        return Err(Error::usage("--cases is for a single file").help("name a source file, or drop --cases"));
    }
    Ok(Watched::Named(Vec::from_iter(target.map(str::to_owned))))
}

/// What can be watched before anything is loaded.
fn first_scope(context: &Context, watched: &Watched, options: &test::Options) -> Result<Scope> {
    let mut scope = Scope::of_config(&context.config);
    match watched {
        Watched::File(file) => {
            scope.files.insert(file.clone());
            if let Some(cases) = &options.cases {
                let cases = context.here.existing(cases)?;
                let paths = if cases.is_dir() { &mut scope.case_folders } else { &mut scope.files };
                paths.insert(cases);
            }
        }
        Watched::Workspace => {
            scope.source_folders.insert(context.workspace()?.problems_dir());
            scope.case_folders.insert(context.workspace()?.root.join("testdata"));
        }
        Watched::Named(_) => {}
    }
    Ok(scope)
}

impl Watch {
    /// `due` is what is still to be judged: an empty set is everything.
    fn run(&mut self, mut due: Option<Saved>) -> Result<()> {
        let mut is_first = true;
        loop {
            let cancel = self.monitor.begin_round();
            let outcome = due.as_ref().map_or(Ok(()), |saved| self.round(saved, &cancel));
            if !cancel.is_raised() {
                outcome.or_else(|error| self.recover(error, is_first))?;
                due = None;
                self.frontend.notify(WatchEvent::Idle);
            }
            is_first = false;
            let saved = self.next_saves()?;
            self.frontend.notify(WatchEvent::Changed(&saved));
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

    /// Waits for saved files, saving the problems that the browser sends meanwhile.
    fn next_saves(&mut self) -> Result<Saved> {
        let mut saved = Saved::new();
        loop {
            let arrivals = self.monitor.wait(&mut saved)?;
            if arrivals.is_empty() {
                return Ok(saved);
            }
            for arrival in arrivals {
                match self.frontend.receive(arrival) {
                    Ok(solution) => saved.extend(solution),
                    Err(error) => self.frontend.show_error(&error),
                }
            }
        }
    }

    fn round(&mut self, saved: &Saved, cancel: &Cancel) -> Result<()> {
        let context = self.frontend.load_context()?;
        let settings = EngineSettings::of(&context.config)?;
        let engine = match self.engine.take() {
            Some(engine) if engine.can_serve(&settings) => engine,
            _ => Engine::start(settings)?,
        };
        let observer = Arc::new(RoundObserver::new(self.frontend.clone(), cancel.clone(), self.failures.clone()));
        // A request remembers its builds and locks the cache, so it lasts for one round only.
        let request = self.engine.insert(engine).request(context, cancel.clone(), observer.clone())?;
        let mut tasks = self.tasks(&request, saved)?;
        let are_whole = !matches!(self.watched, Watched::File(_));
        self.monitor.cover(scope::keep_affected(&request, &mut tasks, are_whole, saved))?;
        if tasks.is_empty() {
            return Ok(());
        }
        observer.set_tasks(&tasks);
        let failed = self.failures.keys().filter(|(id, ..)| tasks.iter().any(|task| task.problem.id == *id));
        self.options.run.first = failed.map(|(.., case)| case.clone()).collect();
        let report = run::run(&request, &tasks, &self.options.run)?;
        observer::record(&mut self.failures, &report);
        cancel.check()?;
        self.frontend.show_report(&report)
    }

    fn tasks(&self, request: &Request, saved: &Saved) -> Result<Vec<Task>> {
        let names = match &self.watched {
            Watched::File(file) => return Ok(vec![test::file_task(request, file, request.show(file), &self.options)?]),
            Watched::Named(names) => names.clone(),
            Watched::Workspace => {
                // Loading only the problems that were touched keeps a large workspace quick.
                let workspace = request.context.workspace()?;
                let touched: Option<BTreeSet<String>> = saved.iter().map(|path| workspace.id_at(path)).collect();
                touched.filter(|ids| !ids.is_empty()).map_or(vec!["all".to_owned()], Vec::from_iter)
            }
        };
        let mut tasks = targets::tasks(request, &names)?;
        for task in &mut tasks {
            self.options.overrides.apply(&self.here, &mut task.problem)?;
        }
        Ok(tasks)
    }
}
