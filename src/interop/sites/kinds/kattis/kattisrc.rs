//! The `.kattisrc` file that a Kattis site hands out. No message quotes it, since it holds a token.

use std::collections::BTreeMap;
use std::path::PathBuf;

use url::Url;

use crate::files;
use crate::interop::sites::logins::LoginFile;
use crate::interop::sites::{Login, below, origin_of, web_address};
use crate::model::{Error, Result};

pub struct Kattisrc {
    pub file: LoginFile,
    pub endpoints: Endpoints,
}

pub struct Endpoints {
    pub login: Url,
    pub submit: Url,
    pub submissions: Url,
}

impl Endpoints {
    pub fn usual(base: &Url) -> Endpoints {
        let at = |name| below(base, &[name]);
        Endpoints { login: at("login"), submit: at("submit"), submissions: at("submissions") }
    }
}

/// Values by `section.key`.
type Settings = BTreeMap<String, String>;

impl Kattisrc {
    /// Reads the machine's file, then the user's. A workspace's is never read, since it could redirect the token.
    pub fn read() -> Result<Option<Kattisrc>> {
        let own = dirs::home_dir().map(|home| home.join(".kattisrc"));
        let Some(own) = own.filter(|path| path.exists()) else { return Ok(None) };
        let shared = Some(PathBuf::from("/usr/local/etc/kattisrc")).filter(|path| path.is_file());
        let mut settings = Settings::new();
        for path in shared.iter().chain([&own]) {
            settings.extend(parse(&files::read_text(path)?));
        }
        let help = "download it again from /download/kattisrc on your Kattis site";
        Kattisrc::from(&settings).map(Some).map_err(|problem| Error::usage(problem).in_file(own).help(help))
    }

    fn from(settings: &Settings) -> Result<Kattisrc, String> {
        let get = |key: &str| settings.get(key).filter(|value| !value.is_empty()).cloned();
        let address = |key: &str| {
            let text = get(&format!("kattis.{key}"))?;
            let text = if text.contains("://") || key != "hostname" { text } else { format!("https://{text}") };
            Some(web_address(&text).map_err(|_| format!("its `{key}` is not a web address")))
        };
        let (login, submit) = (address("loginurl").transpose()?, address("submissionurl").transpose()?);
        let host = address("hostname").transpose()?.or_else(|| submit.as_ref().map(origin_of));
        let front = origin_of(&host.ok_or("it has no `hostname` under [kattis]")?);
        let usual = Endpoints::usual(&front);
        let endpoints = Endpoints {
            login: login.unwrap_or(usual.login),
            submit: submit.unwrap_or(usual.submit),
            submissions: address("submissionsurl").transpose()?.unwrap_or(usual.submissions),
        };
        let (user, token, password) = (get("user.username"), get("user.token"), get("user.password"));
        if user.is_none() || (token.is_none() && password.is_none()) {
            return Err("it needs a `username`, and a `token` or a `password`, under [user]".to_owned());
        }
        let login = Login { user, token, password, ..Login::default() };
        let file = LoginFile { name: "~/.kattisrc", base: origin_of(&endpoints.submit), front, login };
        Ok(Kattisrc { file, endpoints })
    }
}

fn parse(text: &str) -> Settings {
    let mut section = String::new();
    let mut settings = Settings::new();
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with(['#', ';'])) {
        if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            section = name.trim().to_lowercase();
        } else if let Some((key, value)) = line.split_once([':', '=']) {
            let (key, mut value) = (key.trim().to_lowercase(), value.trim());
            // Only a password can hold a blank or a quote, so elsewhere they start a comment or wrap the value.
            if key != "password" {
                value = value.split([' ', '\t']).next().unwrap_or_default().trim_matches(['"', '\'']);
            }
            settings.insert(format!("{section}.{key}"), value.to_owned());
        }
    }
    settings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hostname_alone_gives_the_usual_addresses() {
        let text = "# token: no\n[user]\nUsername = 'ada'  # me\ntoken: a=b:c\n\n[kattis]\nhostname: uni.kattis.test\n";
        let Kattisrc { file, endpoints } = Kattisrc::from(&parse(text)).unwrap();
        assert_eq!((file.login.user(), file.login.token.as_deref()), ("ada", Some("a=b:c")));
        assert_eq!(endpoints.submissions.as_str(), "https://uni.kattis.test/submissions");
    }
}
