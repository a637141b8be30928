//! What this machine has for judging, with a remedy for whatever is missing.

use std::time::Duration;

use serde::Serialize;

use crate::cache::{Cache, key_of};
use crate::exec;
use crate::files::home;
use crate::interop::sites;
use crate::judging::Request;
use crate::judging::build::{BuildOptions, Built};
use crate::judging::cases::Data;
use crate::judging::run::{CaseJudge, CaseRun};
use crate::languages::Language;
use crate::languages::build::place;
use crate::model::{Case, Error, Limits, Problem, Result, Source, Verdict};
use crate::parallel;
use crate::workspace::config::Config;

#[derive(Serialize)]
pub struct Finding {
    pub name: String,
    pub ok: bool,
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
}

impl Finding {
    fn new(name: &str, outcome: Result<String>) -> Finding {
        let (ok, remedy) = (outcome.is_ok(), outcome.as_ref().err().and_then(|error| error.parts().help.clone()));
        Finding { name: name.to_owned(), ok, detail: outcome.unwrap_or_else(|error| error.to_string()), remedy }
    }
}

/// A section that only says what is missing.
fn missing(name: &str, detail: &str, remedy: &str) -> Vec<Finding> {
    vec![Finding::new(name, Err(Error::usage(detail).help(remedy)))]
}

/// The findings under their headings. There is no `request` when the cache cannot be opened.
pub fn diagnose(config: &Config, request: Result<Request>) -> [(&'static str, Vec<Finding>); 5] {
    let languages = match &request {
        Ok(request) => {
            let finding = |row: &Language| Finding::new(&row.name, try_language(request, row));
            request.pool().install(|| parallel::map(config.languages.all(), finding).collect())
        }
        Err(_) => missing("all", "they cannot be looked up without the cache", "mend the cache, below"),
    };
    let mut limits = Vec::from_iter(exec::limits().map(|(name, how)| Finding::new(name, Ok(how.to_owned()))));
    limits.extend(exec::shell_limits().into_iter().map(|effect| Finding::new("shell", Err(Error::usage(effect)))));
    let protection = |exec::Protection { name, status, remedy }| {
        Finding::new(name, status.map(str::to_owned).map_err(|effect| Error::usage(effect).help(remedy)))
    };
    let sandbox = if config.sandbox {
        exec::sandbox_parts().into_iter().map(protection).collect()
    } else {
        missing("sandbox", "it is turned off", "remove `sandbox = false` from your judge.toml")
    };
    let cap = config.cache_size;
    let usage = |_| Ok(format!("{} of at most {cap}, in {}", Cache::size()?, home::cache_dir()?.display()));
    let config_dir = home::config_dir().map(|dir| dir.display().to_string());
    let folders = vec![Finding::new("cache", request.and_then(usage)), Finding::new("config", config_dir)];
    [("languages", languages), ("limits", limits), ("sandbox", sandbox), ("folders", folders), ("logins", logins())]
}

/// The version and the place of a language's compiler, once it has built a program that gives the right answer.
fn try_language(request: &Request, language: &Language) -> Result<String> {
    let found = match request.tools_of(language)?.first() {
        Some(tool) if tool.version.is_empty() => tool.path.display().to_string(),
        Some(tool) => format!("{}, at {}", tool.version, tool.path.display()),
        None => "needs no tool".to_owned(),
    };
    let Some(template) = language.support.facts().template else {
        return Ok(format!("{found}; not tried, since judge knows no program in this language"));
    };
    let help = format!("reinstall it, or correct [languages.{}] in judge.toml", language.name);
    let fails = |what: String| Error::usage(format!("{found}, {what}")).help(&help);
    let dir = request.cache().temp_dir()?;
    let path = dir.path().join(format!("sum.{}", language.extension()));
    // The comment differs each time, since a cached build would prove nothing about the compiler as it is now.
    let comment = language.support.facts().syntax.map_or("//", |syntax| syntax.line_comment);
    place(&path, format!("{template}{comment} {}\n", key_of(&path)))?;
    let source = Source { language: Some(language.name.clone()), ..Source::file(path) };
    let program = match request.build(&source, &BuildOptions { cold: true, ..BuildOptions::default() })? {
        Built::Ready(program) => program,
        Built::Failed(messages) => {
            let reason = messages.lines().find(|line| line.contains("error")).or(messages.lines().next());
            return Err(fails(format!("cannot compile a small program: {}", reason.unwrap_or_default())));
        }
    };
    let limits = Limits { time: Duration::from_secs(30), ..Limits::default() };
    let (problem, case) = (Problem::new(String::new(), dir.path().to_owned(), limits), Case::default());
    let run = CaseRun::new(&case, Data::Bytes(b"20 22\n"), Some(Data::Bytes(b"42\n")));
    let report = CaseJudge::new(request, &problem)?.judge(&program, &run)?.report;
    if report.verdict != Verdict::Ac {
        return Err(fails(format!("gives a small program {}: {}", report.verdict, report.message)));
    }
    Ok(found)
}

fn logins() -> Vec<Finding> {
    let show = |login: &sites::LoginSummary| match &login.user {
        Some(user) => Finding::new(&login.site, Ok(format!("{user} at {}", login.url))),
        None => Finding::new(&login.site, Ok(login.url.clone())),
    };
    match sites::logins().as_deref() {
        Ok([]) => missing("sites", "you are not logged in anywhere", "to submit, run `judge login SITE`"),
        Ok(logins) => logins.iter().map(show).collect(),
        Err(error) => vec![Finding::new("sites", Err(error.clone()))],
    }
}
