//! The user's logins, in a file that only they can read. Each is bound to the address that it was given for.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use url::Url;

use super::Site;
use super::kinds::{Cookie, KINDS};
use crate::files::{self, home};
use crate::model::{Error, IoContext, Result};

const VERSION: u32 = 1;

/// It has no `Debug`, so that it cannot be printed by accident.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Login {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub cookies: BTreeMap<String, String>,
    /// A one-time code, for two-factor login.
    #[serde(skip)]
    pub code: Option<String>,
}

impl Login {
    pub fn user(&self) -> &str {
        self.user.as_deref().unwrap_or_default()
    }

    pub fn password(&self) -> &str {
        self.password.as_deref().unwrap_or_default()
    }

    /// Takes the bare value of cookie `name`, or `NAME=VALUE` pairs, of which only the `wanted` are kept.
    pub fn add_cookie(&mut self, name: &str, paste: &str, wanted: &[Cookie]) -> Result<()> {
        for pair in regex::regex!(r#"([\w.-]+)\s*[=\t]\s*["']?([^\s;"']+)"#).captures_iter(paste) {
            if wanted.iter().any(|cookie| cookie.name == &pair[1]) {
                self.cookies.insert(pair[1].to_owned(), pair[2].to_owned());
            }
        }
        let value = self.cookies.entry(name.to_owned()).or_insert(paste.trim().trim_matches(['"', '\'']).to_owned());
        if !value.bytes().all(|byte| byte.is_ascii_graphic() && byte != b';') {
            return Err(Error::usage(format!("that is not the value of the {name} cookie"))
                .help("copy its whole value, or the whole Cookie header of a request to the site"));
        }
        Ok(())
    }
}

/// A login that a site's own client keeps.
pub struct LoginFile {
    pub name: &'static str,
    /// The server that takes the submissions.
    pub base: Url,
    /// The server that shows the problems, which is nearly always the same.
    pub front: Url,
    /// The addresses that it states, by the name that each usually has below `base`.
    pub endpoints: BTreeMap<&'static str, Url>,
    pub login: Login,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    site: String,
    kind: String,
    url: String,
    #[serde(flatten)]
    login: Login,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    logins: Vec<Entry>,
}

/// A login without its secret.
#[derive(Clone, Debug, Serialize)]
pub struct LoginSummary {
    pub site: String,
    pub url: String,
    pub user: Option<String>,
}

fn is_for(entry: &Entry, site: &Site) -> bool {
    entry.url == site.base.as_str() && entry.kind == site.kind.name
}

pub fn path() -> Result<PathBuf> {
    Ok(home::config_dir()?.join("logins.json"))
}

fn read() -> Result<Vec<Entry>> {
    let path = path()?;
    if !path.exists() {
        return Ok(Vec::new());
    }
    // The parser's own message may quote a secret.
    let problem = match serde_json::from_str::<Stored>(&files::read_text(&path)?) {
        Ok(stored) if stored.version == VERSION => return Ok(stored.logins),
        Ok(stored) => format!("it has version {}, and this program reads version {VERSION}", stored.version),
        Err(cause) => format!("it is damaged at line {}, column {}", cause.line(), cause.column()),
    };
    Err(Error::usage(problem).in_file(path).help("delete it, and run `judge login` again"))
}

pub fn login_file(site: &Site) -> Result<Option<LoginFile>> {
    Ok((site.kind.login_file)()?.filter(|file| file.base == site.base))
}

/// The login that was given for this very address.
pub fn find(site: &Site) -> Result<Option<Login>> {
    if let Some(file) = login_file(site)? {
        return Ok(Some(file.login));
    }
    Ok(read()?.into_iter().find(|entry| is_for(entry, site)).map(|entry| entry.login))
}

/// Stores the login for `site`, or with `None` forgets it. Says whether there was one.
pub fn replace(site: &Site, login: Option<Login>) -> Result<bool> {
    let (path, dir) = (path()?, home::config_dir()?);
    // Two logins at once must not lose one of them.
    let lock = fs::create_dir_all(&dir).and_then(|()| File::create(dir.join("logins.lock"))).writing(&path)?;
    lock.lock().writing(&path)?;
    let (old, mut logins): (Vec<_>, Vec<_>) = read()?.into_iter().partition(|entry| is_for(entry, site));
    let (name, kind, url) = (site.name.clone(), site.kind.name.to_owned(), site.base.to_string());
    logins.extend(login.map(|login| Entry { site: name, kind, url, login }));
    let json = serde_json::to_vec_pretty(&Stored { version: VERSION, logins }).map_err(std::io::Error::from);
    files::write_private(&path, &json.writing(&path)?)?;
    Ok(!old.is_empty())
}

/// The stored logins, and those of the sites' own clients.
pub fn logins() -> Result<Vec<LoginSummary>> {
    let summary = |entry: Entry| LoginSummary { site: entry.site, url: entry.url, user: entry.login.user };
    let mut logins: Vec<_> = read()?.into_iter().map(summary).collect();
    for kind in KINDS {
        if let Some(file) = (kind.login_file)()? {
            logins.push(LoginSummary { site: kind.name.to_owned(), url: file.base.into(), user: file.login.user });
        }
    }
    Ok(logins)
}
