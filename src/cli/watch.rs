//! `judge watch`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::{self, existing, interruption};
use super::flags::{self, FileFlags, JudgingFlags, ProblemFlags};
use super::listen;
use crate::files;
use crate::interop::companion::Listener;
use crate::judging::Request;
use crate::judging::run::{self, Task};
use crate::model::{Cancel, Error, Result, Solution, Source, text};
use crate::render::{self, ConsoleOptions, RoundReporter};
use crate::workflows::targets;
use crate::workflows::watch::{self, Failures, Monitor, Saved, Scope};
use crate::workspace::Context;
use crate::workspace::scaffold::{self, Written};

/// Judge again on every save
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge watch push-box
  judge watch a.cpp --cases tests   One file; no workspace is needed
  judge watch --listen              Create and watch each problem that is clicked in the browser")]
pub struct Args {
    /// A problem, a folder of problems, `all`, or one solution [default: the current folder's problem, else all]
    #[arg(value_name = "ID|FILE")]
    target: Option<String>,
    /// A folder or zip of cases for FILE
    #[arg(long, value_name = "DIR", requires = "target")]
    cases: Option<PathBuf>,
    /// The language of FILE where its extension does not say it; with --listen, that of new solutions
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Watch the whole workspace, and add problems to it from the Competitive Companion browser extension
    #[arg(long, conflicts_with_all = ["target", "json"])]
    listen: bool,
    /// The port for --listen; 0 takes any free one [default: the first free port that the extension sends to]
    #[arg(long, requires = "listen")]
    port: Option<u16>,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    files: FileFlags,
    #[command(flatten)]
    problem: ProblemFlags,
}

enum Subject {
    File(PathBuf),
    /// Whatever `judge run` makes of these arguments.
    Named(Vec<String>),
    Workspace,
}

struct Watch {
    args: Args,
    subject: Subject,
    monitor: Monitor,
    options: run::Options,
    failures: Failures,
}

pub fn run(args: Args) -> Result<u8> {
    let mut monitor = Monitor::new(interruption())?;
    if args.listen {
        let context = context::context(None)?;
        let language = scaffold::language(&context.config, args.lang.as_deref())?;
        let listener = Listener::bind(args.port, &interruption())?;
        let mut written = Written::default();
        context.workspace_or_init(language, &mut written)?;
        super::context::show_written(&written);
        render::note(&format!("listening on localhost:{} for Competitive Companion", listener.port()));
        monitor.listen(listener);
    }
    let context = context_of(&args)?;
    let subject = subject_of(&args, &context)?;
    monitor.cover(first_scope(&args, &context, &subject)?)?;
    let mut watch = Watch { options: args.judging.options(), args, subject, monitor, failures: Failures::default() };
    // Ctrl-C is how a watch is meant to end, so it is no error to print.
    watch.until_interrupted().or_else(|error| if error.is_interrupted() { Ok(error.exit_code()) } else { Err(error) })
}

/// Loaded anew for each round, since the configuration may be what was saved.
fn context_of(args: &Args) -> Result<Context> {
    context::context(args.target.as_deref().map(Path::new))
}

fn subject_of(args: &Args, context: &Context) -> Result<Subject> {
    let workspace = context.workspace.as_ref();
    let is_id = |name: &str| workspace.is_some_and(|workspace| workspace.has(name));
    let is_source = |name: &str| args.lang.is_some() || context.config.languages.recognise(Path::new(name)).is_some();
    Ok(match args.target.as_deref() {
        Some("all") => Subject::Workspace,
        None if args.listen || workspace.is_some_and(|workspace| workspace.id_at(context.here.path()).is_none()) => {
            Subject::Workspace
        }
        Some(name) if !is_id(name) && !Path::new(name).is_dir() && is_source(name) => {
            Subject::File(existing(Path::new(name))?)
        }
        _ if args.cases.is_some() => {
            return Err(Error::usage("--cases is for a single file").help("name a source file, or drop --cases"));
        }
        name => Subject::Named(name.map(str::to_owned).into_iter().collect()),
    })
}

/// What can be watched before anything is loaded.
fn first_scope(args: &Args, context: &Context, subject: &Subject) -> Result<Scope> {
    let mut scope = Scope::of_config(&context.config);
    match subject {
        Subject::File(file) => {
            let cases = args.cases.as_deref().map(existing).transpose()?;
            scope.files.extend(cases.clone().filter(|cases| cases.is_file()).into_iter().chain([file.clone()]));
            scope.case_folders.extend(cases.filter(|cases| cases.is_dir()));
        }
        Subject::Workspace => {
            scope.source_folders.insert(context.workspace()?.problems_dir());
            scope.case_folders.insert(context.workspace()?.root.join("testdata"));
        }
        Subject::Named(_) => {}
    }
    Ok(scope)
}

impl Watch {
    fn until_interrupted(&mut self) -> Result<u8> {
        // What is still to be judged: an empty set is everything.
        let mut due = (!self.args.listen).then(Saved::new);
        let mut is_first = true;
        loop {
            let cancel = self.monitor.begin_round();
            let outcome = due.as_ref().map_or(Ok(()), |saved| self.round(saved, &cancel));
            if !cancel.is_raised() {
                outcome.or_else(|error| self.outlive(error, is_first))?;
                due = None;
                render::note("watching for saves; Ctrl-C stops");
            }
            is_first = false;
            let news = self.next_saves()?;
            render::note(&format!("\n── {} ──", headline(&news)));
            if due.as_ref().is_none_or(|due| !due.is_empty()) {
                due.get_or_insert_default().extend(news);
            }
        }
    }

    /// Shows an error that a save may mend. One in the command itself ends the watch.
    fn outlive(&mut self, error: Error, is_first: bool) -> Result<()> {
        let culprit = error.parts().path.as_deref().and_then(|path| existing(path).ok());
        if is_first && culprit.is_none() {
            return Err(error);
        }
        render::print_error(&error);
        self.monitor.cover(Scope { files: culprit.into_iter().collect(), ..Scope::default() })
    }

    /// Waits for saved files, saving the problems that the browser sends meanwhile.
    fn next_saves(&mut self) -> Result<Saved> {
        let mut saved = Saved::new();
        loop {
            let wake = self.monitor.wait(!saved.is_empty())?;
            saved.extend(wake.saved);
            if wake.arrivals.is_empty() {
                return Ok(saved);
            }
            for arrival in wake.arrivals {
                match context::context(None)
                    .and_then(|context| listen::take(&context, arrival, self.args.lang.as_deref()))
                {
                    Ok(imported) => saved.extend(imported.map(|imported| imported.solution)),
                    Err(error) => render::print_error(&error),
                }
            }
        }
    }

    fn round(&mut self, saved: &Saved, cancel: &Cancel) -> Result<()> {
        let JudgingFlags { json, machine, .. } = &self.args.judging;
        let context = context_of(&self.args)?;
        let style = ConsoleOptions { json: *json, verbose: machine.verbose };
        let reporter = Arc::new(RoundReporter::new(style, cancel.clone(), self.failures.clone()));
        // A harness remembers its builds and locks the cache, so each round has its own.
        let mut flagged = context.clone();
        machine.apply(&mut flagged.config);
        let engine = crate::judging::Engine::start(crate::judging::EngineSettings::of(&flagged.config)?)?;
        let request = engine.request(flagged, cancel.clone(), reporter.clone())?;
        let tasks = self.tasks(&context, &request, saved)?;
        let (scope, tasks) = watch::survey(&request, tasks, !matches!(self.subject, Subject::File(_)), saved);
        self.monitor.cover(scope)?;
        if tasks.is_empty() {
            return Ok(());
        }
        reporter.expect(&tasks);
        self.options.first = tasks.iter().flat_map(|task| self.failures.cases(&task.problem.id)).collect();
        let results = run::run(&request, &tasks, &self.options)?;
        self.failures.record(&results);
        cancel.check()?;
        self.args.files.conclude(&results, &reporter.console, *json).map(drop)
    }

    fn tasks(&self, context: &Context, request: &Request, saved: &Saved) -> Result<Vec<Task>> {
        let mut tasks = match &self.subject {
            Subject::Named(names) => targets::tasks(request, names)?,
            Subject::Workspace => {
                // Loading only the problems that were touched keeps a large workspace quick.
                let workspace = context.workspace()?;
                let touched: Option<BTreeSet<String>> = saved.iter().map(|path| workspace.id_at(path)).collect();
                let names = touched.filter(|ids| !ids.is_empty()).map_or(vec!["all".to_owned()], Vec::from_iter);
                targets::tasks(request, &names)?
            }
            Subject::File(file) => {
                let problem = targets::problem_for_file(request, file, self.args.cases.as_deref())?;
                let source = Source { language: self.args.lang.clone(), ..Source::file(file) };
                request.language_of(&source)?;
                let solution = Solution { name: files::shown(file), source, ..Solution::default() };
                let command = flags::own_command().replacen("judge watch", "judge test", 1);
                vec![Task { problem, solutions: vec![solution], command: Some(command) }]
            }
        };
        tasks.iter_mut().try_for_each(|task| self.args.problem.apply(&mut task.problem))?;
        Ok(tasks)
    }
}

fn headline(saved: &Saved) -> String {
    let names: Vec<String> = saved.iter().map(|path| files::shown(path)).collect();
    format!("changed: {}", text::first_few(&names, 3).join(", "))
}
