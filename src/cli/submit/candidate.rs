//! From the command line to the text that would be sent, and the site and problem that it is for.

use std::path::{Path, PathBuf};

use super::Args;
use crate::cli::context::existing;
use crate::interop::sites::{self, Form, History, Job, Record, Site, Sites, Task};
use crate::judging::Request;
use crate::languages::{Language, bundle, function};
use crate::model::{Error, Problem, Result, Solution, Source, text};
use crate::workflows::targets;
use crate::workspace::Context;
use crate::{files, render};

pub struct Candidate {
    pub file: PathBuf,
    pub solution: Solution,
    pub language: Language,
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
    pub fn of(args: &Args, context: &Context, request: &Request) -> Result<Candidate> {
        let (file, home) = source_file(context, args.target.as_deref())?;
        let problem = match (&home, args.cases.as_deref()) {
            (Some(problem), None) => problem.clone(),
            (_, cases) => loose_problem(request, &file, cases)?,
        };
        let solution = targets::solution_task(home.clone().unwrap_or_default(), &file).solutions.remove(0);
        let language = request.language_of(&solution.source)?.clone();
        let (site, task) = destination(args, context, &problem)?;

        let (provided, edition) = (site.crates.clone(), site.edition.clone());
        let options = bundle::Options { provided, edition, ..context.config.bundle_options(&language.family) };
        let bundle = bundle::bundle_fetching(&|| request.resolved_crates(), &file, &options)?;
        bundle.notes.iter().for_each(|note| render::warn(note));
        let code = in_sites_form(bundle.code, &language.family, &site, &problem, args.force);
        let job = Job {
            task,
            code: code.map_err(|error| error.in_file(&file))?,
            language: language.name.clone(),
            family: language.family.clone(),
            extension: language.extension().to_owned(),
            wanted_language: args.language.clone().or_else(|| site.language_id(&language)),
        };
        let home = home.map(|problem| problem.id);
        let history = match context.workspace.as_ref().zip(home.as_ref()) {
            Some((workspace, id)) => History::of(&workspace.root, id),
            None => History::loose()?,
        };
        let (inlined, site_crates) = (bundle.inlined.len(), bundle.site_crates);
        Ok(Candidate { file, solution, language, problem, home, site, job, inlined, site_crates, history })
    }

    pub fn record(&self) -> Record {
        Record {
            site: self.site.name.clone(),
            problem: self.job.task.name(),
            solution: self.solution.name.clone(),
            language: self.job.language.clone(),
            bytes: self.job.code.len(),
            ..Record::now()
        }
    }

    /// The bundle as a solution that must be accepted, whatever the problem expects of the file.
    pub fn as_solution(&self, path: PathBuf) -> Solution {
        let source = Source { language: Some(self.language.name.clone()), ..Source::file(path) };
        Solution { name: self.solution.name.clone(), source, ..Solution::default() }
    }
}

/// The file that `target` names, and its problem in the workspace. An argument is an id before it is a path.
fn source_file(context: &Context, target: Option<&str>) -> Result<(PathBuf, Option<Problem>)> {
    let is_id = |name: &str| context.workspace.as_ref().is_some_and(|workspace| workspace.has(name));
    let is_file = |path: &&Path| path.is_file() || context.config.languages.recognise(path).is_some();
    if let Some(path) = target.filter(|name| !is_id(name)).map(Path::new).filter(is_file) {
        let file = existing(path)?;
        let home = targets::home_problem(context, &file)?;
        return Ok((file, home));
    }
    let problem = context.problem(target)?;
    let hopeful: Vec<&Solution> = problem.solutions.iter().filter(|solution| solution.expect.is_accepted()).collect();
    let paths = || hopeful.iter().map(|solution| text::shell_word(&files::shown(&solution.source.path)));
    match hopeful[..] {
        [only] => Ok((only.source.path.clone(), Some(problem.clone()))),
        [] => Err(Error::usage(format!("`{}` has no solution that is meant to be accepted", problem.id))
            .help(format!("put one in {}", files::shown(&problem.dir.join("solutions"))))),
        _ => Err(Error::usage(format!("`{}` has several solutions", problem.id)).help(format!(
            "name the one to send:{}",
            paths().map(|path| format!("\njudge submit {path}")).collect::<String>()
        ))),
    }
}

/// The cases that `judge test` would find for `file`. That there are none does not stop a submission.
fn loose_problem(request: &Request, file: &Path, cases: Option<&Path>) -> Result<Problem> {
    targets::problem_for_file(request, file, cases).or_else(|error| {
        let id = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let has_none = cases.is_none() && error.parts().path.as_deref() == Some(file);
        if has_none { Ok(Problem { id, ..Problem::default() }) } else { Err(error) }
    })
}

fn destination(args: &Args, context: &Context, problem: &Problem) -> Result<(Site, Task)> {
    let sites = Sites::load(&context.config)?;
    sites.warnings.iter().for_each(|warning| render::warn(warning));
    let (given_url, name) = match args.problem.as_deref() {
        Some(url) if url.contains("://") => (Some(url), None),
        name => (None, name),
    };
    let url = given_url.or(problem.url.as_deref().filter(|url| !url.is_empty())).map(sites::web_address).transpose()?;
    let site = match (&args.site, &url) {
        (Some(name), _) => sites.named(name)?,
        (None, Some(url)) => sites.for_url(url),
        (None, None) => {
            return Err(Error::usage(format!("it is not known where `{}` is submitted", problem.id))
                .help("set `url` in its problem.toml, or pass --problem URL, or --site NAME"));
        }
    };
    let own_url = url.filter(|url| site.has(url) || given_url.is_some());
    let task = match (name, own_url.map(|url| site.task_at(&url))) {
        (Some(name), own) => site.task_named(name).beside(own.and_then(Result::ok)),
        (None, Some(task)) => task?,
        (None, None) => site.task_for_id(&problem.id),
    };
    Ok((site, task))
}

/// `code` as the site takes it. The local check drives a function by itself, so it cannot notice a mismatch.
fn in_sites_form(code: String, family: &str, site: &Site, problem: &Problem, force: bool) -> Result<String> {
    let is_function =
        |code: &str| function::drive(family, code, problem.rules.function.as_ref()).map(|driven| driven.is_some());
    let refuse = |wanted: &str, help: &str| Err(Error::usage(format!("{} takes {wanted}", site.name)).help(help));
    if site.kind.form == Form::Function {
        let (stripped, left_out) = sites::function_only::strip(family, &code);
        let is_program = !stripped.contains("Solution")
            && problem.rules.function.is_none()
            && function::infer(family, &stripped).is_none();
        if !force
            && matches!(family, "rust" | "cpp" | "python" | "java")
            && (is_program || matches!(is_function(&stripped), Ok(false)))
        {
            return refuse("a function, and this is a whole program", "write it as the site's editor starts it");
        }
        if !left_out.is_empty() {
            render::note(&format!("left out, since the site has its own: {}", left_out.join(", ")));
        }
        return Ok(stripped);
    }
    match site.kind.form {
        _ if force => Ok(code),
        Form::Program | Form::MainProgram if matches!(is_function(&code), Ok(true)) => {
            refuse("a whole program, and this is a function", "read stdin and write stdout in a `main`")
        }
        Form::MainProgram if family == "java" && sites::java_class(&code) != "Main" => {
            refuse("only a Java class called `Main`", "rename the class")
        }
        _ => Ok(code),
    }
}
