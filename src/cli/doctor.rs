//! `judge doctor`.

use rayon::prelude::*;
use serde::Serialize;

use super::context;
use crate::cache::Cache;
use crate::files::home;
use crate::interop::sites;
use crate::judging::build::Toolbox;
use crate::languages::Language;
use crate::model::{Bytes, Result};
use crate::{exec, render};

/// Show the compilers, limits, sandbox, cache and logins of this machine, with a remedy for each lack
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge doctor
  judge doctor --json")]
pub struct Args {
    /// Print one JSON document on stdout, and nothing else there
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Finding {
    name: String,
    ok: bool,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    remedy: Option<String>,
}

impl Finding {
    fn fine(name: &str, detail: impl Into<String>) -> Finding {
        Finding { name: name.to_owned(), ok: true, detail: detail.into(), remedy: None }
    }

    fn lack(name: &str, detail: impl Into<String>, remedy: impl Into<String>) -> Finding {
        Finding { ok: false, remedy: Some(remedy.into()), ..Finding::fine(name, detail) }
    }

    fn of(name: &str, detail: Result<String>) -> Finding {
        match detail {
            Ok(detail) => Finding::fine(name, detail),
            Err(error) => Finding {
                name: name.to_owned(),
                ok: false,
                detail: error.to_string(),
                remedy: error.parts().help.clone(),
            },
        }
    }
}

pub fn run(args: Args) -> Result<u8> {
    let config = context::context(None)?.config;
    let cache = home::cache_dir().and_then(|dir| Cache::open(&dir, config.cache_size));
    let _lease = cache.as_ref().map(Cache::lease);
    let languages = match &cache {
        Ok(cache) => config.languages.all().par_iter().map(|row| Finding::of(&row.name, tools(row, cache))).collect(),
        Err(_) => vec![Finding::lack("all", "they cannot be looked up without the cache", "mend the cache, below")],
    };
    let (sandbox, limits): (Vec<_>, Vec<_>) = exec::protections().into_iter().partition(|it| it.part_of_sandbox);
    let mut sandbox: Vec<Finding> = sandbox.into_iter().map(protection).collect();
    if !config.sandbox {
        sandbox = vec![Finding::lack("sandbox", "it is turned off", "remove `sandbox = false` from your judge.toml")];
    }
    let folders = vec![
        Finding::of("cache", cache.and_then(|_| cache_usage(config.cache_size))),
        Finding::of("config", home::config_dir().map(|dir| dir.display().to_string())),
    ];
    let sections = [
        ("languages", languages),
        ("limits", limits.into_iter().map(protection).collect()),
        ("sandbox", sandbox),
        ("folders", folders),
        ("logins", logins()),
    ];
    if args.json {
        let mut document = serde_json::json!({ "version": 1 });
        for (title, findings) in &sections {
            document[title] = serde_json::json!(findings);
        }
        render::print_json(&document);
    } else {
        render::say(&format!(
            "judge {} on {} {}",
            env!("CARGO_PKG_VERSION"),
            std::env::consts::OS,
            std::env::consts::ARCH
        ));
        sections.iter().for_each(|(title, findings)| print_section(title, findings));
    }
    Ok(0)
}

fn print_section(title: &str, findings: &[Finding]) {
    let mut rows = Vec::new();
    for finding in findings {
        rows.push(vec![
            format!("  {}", if finding.ok { "ok" } else { "no" }),
            finding.name.clone(),
            finding.detail.clone(),
        ]);
        rows.extend(finding.remedy.iter().map(|remedy| vec![String::new(), String::new(), format!("help: {remedy}")]));
    }
    render::write_stdout(b"\n");
    render::say(title);
    render::table(&[], &rows);
}

/// The version and the place of a language's compiler, once all its tools are found.
fn tools(language: &Language, cache: &Cache) -> Result<String> {
    // A toolbox searches for one tool at a time, and starting a JVM is slow.
    let toolbox = Toolbox::default();
    let tools = language.tool_names().map(|names| toolbox.find(names, language, cache)).collect::<Result<Vec<_>>>()?;
    Ok(match tools.first() {
        Some(tool) if tool.version.is_empty() => tool.path.display().to_string(),
        Some(tool) => format!("{}, at {}", tool.version, tool.path.display()),
        None => "needs no tool".to_owned(),
    })
}

fn protection(protection: exec::Protection) -> Finding {
    match protection.status {
        Ok(how) => Finding::fine(protection.name, how),
        Err(gap) => Finding::lack(protection.name, gap.effect, gap.remedy),
    }
}

fn cache_usage(cap: Bytes) -> Result<String> {
    Ok(format!("{} of at most {cap}, in {}", Cache::size()?, home::cache_dir()?.display()))
}

fn logins() -> Vec<Finding> {
    match sites::logins() {
        Ok(logins) if logins.is_empty() => {
            vec![Finding::lack("sites", "you are not logged in anywhere", "to submit, run `judge login SITE`")]
        }
        Ok(logins) => {
            let show = |login: sites::LoginSummary| match login.user {
                Some(user) => Finding::fine(&login.site, format!("{user} at {}", login.url)),
                None => Finding::fine(&login.site, login.url),
            };
            logins.into_iter().map(show).collect()
        }
        Err(error) => vec![Finding::of("sites", Err(error))],
    }
}
