//! From the options to the text that would be sent, and the site and problem that it is for.

use std::path::PathBuf;

use super::{Event, Notify, Options};
use crate::interop::sites::{self, Form, History, Job, Site, Sites, Task};
use crate::judging::Request;
use crate::languages::{Support, bundle};
use crate::model::{Error, Problem, Result, Solution, text};
use crate::workflows::targets::{self, Target};
use crate::workspace::Context;

pub struct Candidate {
    pub solution: Solution,
    /// It may have no cases.
    pub problem: Problem,
    /// The id of the workspace's problem, if it belongs to one.
    pub home: Option<String>,
    pub site: Site,
    pub job: Job,
    /// How many other files are bundled into it, and which of the site's crates it uses.
    pub inlined: usize,
    pub site_crates: Vec<String>,
    pub history: History,
}

impl Candidate {
    pub fn of(request: &Request, options: &Options, notify: Notify) -> Result<Candidate> {
        let context = &request.context;
        let (file, home) = solution_file(context, options.target.as_deref())?;
        let with_cases = match (&home, options.cases.as_deref()) {
            (Some(problem), None) => Some(problem.clone()),
            (_, cases) => targets::find_problem_for_file(request, &file, cases)?,
        };
        // That there are no cases does not stop a submission.
        let id = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let problem = with_cases.unwrap_or(Problem { id, ..Problem::default() });
        let solution = targets::solution_at(&context.here, home.as_ref().unwrap_or(&Problem::default()), &file);
        let language = request.language_of(&solution.source)?.clone();
        let sites = Sites::load(&context.config, &|message| notify(Event::Warning { message }))?;
        let (site, task) = destination(&sites, options, &problem)?;

        let (provided, edition) = (site.crates.clone(), site.edition.clone());
        let bundling = bundle::Options { provided, edition, ..context.config.bundle_options() };
        let bundle = language.support.bundle_fetching(&|| request.resolved_crates(), &file, &bundling)?;
        for message in &bundle.notes {
            notify(Event::Warning { message });
        }
        let (mut code, mut left_out) = (bundle.code, Vec::new());
        if site.kind.form == Form::Function {
            (code, left_out) = sites::without_site_items(language.support, &code);
        }
        if !options.force {
            check_form(&code, language.support, &site, &problem).map_err(|error| error.in_file(&file))?;
        }
        if !left_out.is_empty() {
            notify(Event::LeftOut { items: &left_out });
        }
        let configured = site.settings.languages.get(&language.name).map(|id| id.0.clone());
        let job = Job { task, code, language, wanted_language: options.language.clone().or(configured) };
        let home = home.map(|problem| problem.id);
        let history = match context.workspace.as_ref().zip(home.as_ref()) {
            Some((workspace, id)) => History::of(&workspace.root, id),
            None => History::loose()?,
        };
        let (inlined, site_crates) = (bundle.inlined.len(), bundle.site_crates);
        Ok(Candidate { solution, problem, home, site, job, inlined, site_crates, history })
    }
}

/// The file that `target` names, or the only solution of the problem that it names, and its problem in the workspace.
fn solution_file(context: &Context, target: Option<&str>) -> Result<(PathBuf, Option<Problem>)> {
    let is_source = target.is_some_and(|name| context.config.languages.recognise(name.as_ref()).is_some());
    match target.map(|name| Target::resolve(context, name)) {
        Some(Target::File(file)) => return Ok((file.clone(), targets::home_problem(context, &file)?)),
        Some(Target::Missing(error)) if is_source => return Err(error),
        _ => {}
    }
    let problem = targets::problem(context, target)?;
    let accepted = problem.solutions.iter().filter(|solution| solution.expect.is_accepted());
    let files: Vec<PathBuf> = accepted.map(|solution| solution.source.path.clone()).collect();
    let command = |file: &PathBuf| format!("\njudge submit {}", text::shell_word(&context.here.show(file)));
    match &files[..] {
        [only] => Ok((only.clone(), Some(problem))),
        [] => Err(Error::usage(format!("`{}` has no solution that is meant to be accepted", problem.id))
            .help(format!("put one in {}", context.here.show(&problem.dir.join("solutions"))))),
        _ => Err(Error::usage(format!("`{}` has several solutions", problem.id))
            .help(format!("name the one to send:{}", files.iter().map(command).collect::<String>()))),
    }
}

fn destination(sites: &Sites, options: &Options, problem: &Problem) -> Result<(Site, Task)> {
    let (given_url, name) = match options.problem.as_deref() {
        Some(url) if url.contains("://") => (Some(url), None),
        name => (None, name),
    };
    let url = given_url.or(problem.url.as_deref().filter(|url| !url.is_empty())).map(sites::web_address).transpose()?;
    let site = match (&options.site, &url) {
        (Some(name), _) => sites.named(name)?,
        (None, Some(url)) => sites.for_url(url),
        (None, None) => {
            return Err(Error::usage(format!("it is not known where `{}` is submitted", problem.id))
                .help("set `url` in its problem.toml, or pass --problem URL, or --site NAME"));
        }
    };
    let own_url = url.filter(|url| site.has(url) || given_url.is_some());
    let task = match (name, own_url.map(|url| site.task_at(&url))) {
        (Some(name), Some(Ok(Task { area: Some(area), .. }))) => Task { area: Some(area), ..site.task_named(name) },
        (Some(name), _) => site.task_named(name),
        (None, Some(task)) => task?,
        (None, None) => site.task_for_id(&problem.id),
    };
    Ok((site, task))
}

/// The local check drives a function by itself, so it cannot notice that the site takes another form.
fn check_form(code: &str, support: &'static dyn Support, site: &Site, problem: &Problem) -> Result<()> {
    let signature = problem.rules.function.as_ref();
    let driven = || support.drive(code, signature);
    let has_function = || code.contains("Solution") || signature.is_some() || support.infer_signature(code).is_some();
    let is_program = || !has_function() || matches!(driven(), Ok(None));
    let (wanted, help) = match site.kind.form {
        Form::Function if support.facts().driver.is_some() && is_program() => {
            ("a function, and this is a whole program", "write it as the site's editor starts it")
        }
        Form::Program | Form::MainProgram if matches!(driven(), Ok(Some(_))) => {
            ("a whole program, and this is a function", "read stdin and write stdout in a `main`")
        }
        Form::MainProgram if support.entry(code).is_some_and(|entry| entry.class_without_package() != "Main") => {
            ("only a Java class called `Main`", "rename the class")
        }
        _ => return Ok(()),
    };
    Err(Error::usage(format!("{} takes {wanted}", site.name)).help(help))
}
