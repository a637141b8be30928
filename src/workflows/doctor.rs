//! What this machine has for judging, with a remedy for whatever is missing.

use rayon::prelude::*;
use serde::Serialize;

use crate::cache::Cache;
use crate::exec;
use crate::files::home;
use crate::interop::sites;
use crate::judging::build::Toolbox;
use crate::languages::Language;
use crate::model::{Bytes, Result};
use crate::workspace::config::Config;

pub struct Section {
    pub title: &'static str,
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
pub struct Finding {
    pub name: String,
    pub ok: bool,
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
}

impl Finding {
    fn ok(name: &str, detail: impl Into<String>) -> Finding {
        Finding { name: name.to_owned(), ok: true, detail: detail.into(), remedy: None }
    }

    fn missing(name: &str, detail: impl Into<String>, remedy: impl Into<String>) -> Finding {
        Finding { ok: false, remedy: Some(remedy.into()), ..Finding::ok(name, detail) }
    }

    fn of(name: &str, detail: Result<String>) -> Finding {
        match detail {
            Ok(detail) => Finding::ok(name, detail),
            Err(error) => {
                Finding { ok: false, remedy: error.parts().help.clone(), ..Finding::ok(name, error.to_string()) }
            }
        }
    }
}

pub fn diagnose(config: &Config) -> [Section; 5] {
    let cache = home::cache_dir().and_then(|dir| Cache::open(&dir, config.cache_size));
    let _lease = cache.as_ref().map(Cache::lease);
    let languages = match &cache {
        Ok(cache) => config.languages.all().par_iter().map(|row| Finding::of(&row.name, tools(row, cache))).collect(),
        Err(_) => vec![Finding::missing("all", "they cannot be looked up without the cache", "mend the cache, below")],
    };
    let (sandbox, limits): (Vec<_>, Vec<_>) = exec::protections().into_iter().partition(|it| it.part_of_sandbox);
    let sandbox = if config.sandbox {
        sandbox.into_iter().map(protection).collect()
    } else {
        vec![Finding::missing("sandbox", "it is turned off", "remove `sandbox = false` from your judge.toml")]
    };
    let folders = vec![
        Finding::of("cache", cache.and_then(|_| cache_usage(config.cache_size))),
        Finding::of("config", home::config_dir().map(|dir| dir.display().to_string())),
    ];
    [
        Section { title: "languages", findings: languages },
        Section { title: "limits", findings: limits.into_iter().map(protection).collect() },
        Section { title: "sandbox", findings: sandbox },
        Section { title: "folders", findings: folders },
        Section { title: "logins", findings: logins() },
    ]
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
        Ok(how) => Finding::ok(protection.name, how),
        Err(gap) => Finding::missing(protection.name, gap.effect, gap.remedy),
    }
}

fn cache_usage(cap: Bytes) -> Result<String> {
    Ok(format!("{} of at most {cap}, in {}", Cache::size()?, home::cache_dir()?.display()))
}

fn logins() -> Vec<Finding> {
    match sites::logins() {
        Ok(logins) if logins.is_empty() => {
            vec![Finding::missing("sites", "you are not logged in anywhere", "to submit, run `judge login SITE`")]
        }
        Ok(logins) => {
            let show = |login: sites::LoginSummary| match login.user {
                Some(user) => Finding::ok(&login.site, format!("{user} at {}", login.url)),
                None => Finding::ok(&login.site, login.url),
            };
            logins.into_iter().map(show).collect()
        }
        Err(error) => vec![Finding::of("sites", Err(error))],
    }
}
