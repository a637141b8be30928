//! What this machine has for judging, with a remedy for whatever is missing.

use rayon::prelude::*;
use serde::Serialize;

use crate::cache::Cache;
use crate::exec;
use crate::files::home;
use crate::interop::sites;
use crate::judging::build::Toolbox;
use crate::languages::Language;
use crate::model::{Error, Result};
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

/// The findings under their headings.
pub fn diagnose(config: &Config) -> [(&'static str, Vec<Finding>); 5] {
    let cache = home::cache_dir().and_then(|dir| Cache::open(&dir, config.cache_size));
    let _lease = cache.as_ref().map(Cache::lease);
    let languages = match &cache {
        Ok(cache) => config.languages.all().par_iter().map(|row| Finding::new(&row.name, tools(row, cache))).collect(),
        Err(_) => missing("all", "they cannot be looked up without the cache", "mend the cache, below"),
    };
    let limits = exec::limits().map(|(name, how)| Finding::new(name, Ok(how.to_owned()))).collect();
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
    let folders = vec![Finding::new("cache", cache.and_then(usage)), Finding::new("config", config_dir)];
    [("languages", languages), ("limits", limits), ("sandbox", sandbox), ("folders", folders), ("logins", logins())]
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
