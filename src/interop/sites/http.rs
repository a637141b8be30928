//! HTTP for one site. No request leaves the site's own addresses, and none is ever made a second time.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde_json::Value;
use ureq::http::{HeaderMap, Request, Response, request};
use ureq::unversioned::multipart::{Form, Part};
use ureq::{Agent, SendBody};
use url::{Host, Url, form_urlencoded};

use super::client::{Attempt, Failure};
use super::markup;
use crate::model::{Bytes, Cancel, Error, Result, show_duration, text};

const REPLY_CAP: Bytes = Bytes::mib(32);
const REDIRECT_CAP: usize = 5;

pub struct Http {
    /// Every request goes to one of these addresses, or below it.
    scope: Vec<Url>,
    cookies: BTreeMap<String, String>,
    headers: BTreeMap<&'static str, String>,
    secrets: Vec<String>,
    timeout: Duration,
    cancel: Cancel,
}

pub enum Body<'a> {
    Form(&'a [(&'a str, &'a str)]),
    Json(Value),
    /// Fields, and one file in the field `part`.
    Upload {
        fields: &'a [(&'a str, &'a str)],
        part: &'a str,
        name: &'a str,
        content: &'a str,
    },
}

pub struct Reply {
    pub status: u16,
    /// Where it came from, or for a redirect where it points.
    pub url: Url,
    pub body: Vec<u8>,
}

impl Http {
    pub fn new(base: &Url, timeout: Duration, cancel: &Cancel) -> Http {
        let (cookies, headers, secrets) = Default::default();
        Http { scope: vec![base.clone()], cookies, headers, secrets, timeout, cancel: cancel.clone() }
    }

    /// Widens the scope to an address that the user gave together with the secret.
    pub fn allow(&mut self, base: Url) {
        self.scope.push(base);
    }

    pub fn set_header(&mut self, name: &'static str, value: impl Into<String>) {
        self.headers.insert(name, value.into());
    }

    pub fn set_cookie(&mut self, name: &str, value: &str) {
        // A short value is a setting, such as the page's language.
        if value.len() >= 8 {
            self.guard(value);
        }
        self.cookies.insert(name.to_owned(), value.to_owned());
    }

    pub fn cookies(&self) -> &BTreeMap<String, String> {
        &self.cookies
    }

    /// Keeps `secret`, as it is and as a request spells it, out of what [`Http::censor`] returns.
    pub fn guard(&mut self, secret: &str) {
        let in_json = Value::from(secret).to_string();
        let in_form = form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        for spelling in [in_form, in_json[1..in_json.len() - 1].to_owned(), secret.to_owned()] {
            // Hiding every `1` would give a password away more surely than leaving it.
            if spelling.len() >= 4 && !self.secrets.contains(&spelling) {
                self.secrets.push(spelling);
            }
        }
    }

    /// At most `most` characters of the site's own words, without secrets.
    pub fn censor(&self, words: &str, most: usize) -> String {
        text::clip(&self.secrets.iter().fold(words.to_owned(), |words, secret| words.replace(secret, "***")), most)
    }

    /// Follows redirects within the site.
    pub fn get(&mut self, url: &Url) -> Attempt<Reply> {
        let mut url = url.clone();
        for _ in 0..=REDIRECT_CAP {
            let reply = self.exchange(&url, None)?;
            if !reply.is_redirect() {
                return Ok(reply);
            }
            url = reply.url;
        }
        Err(Failure::Unclear(format!("it redirected more than {REDIRECT_CAP} times")))
    }

    /// Never follows a redirect, which could send the body again.
    pub fn post(&mut self, url: &Url, body: Body<'_>) -> Attempt<Reply> {
        self.exchange(url, Some(body.encode()?))
    }

    fn exchange(&mut self, url: &Url, body: Option<(String, Vec<u8>)>) -> Attempt<Reply> {
        if !self.scope.iter().any(|base| is_below(url, base)) {
            return Err(Failure::Unclear(format!("it redirects to {url}, outside the site, which is not followed")));
        }
        self.cancel.check()?;
        let mut request = Request::builder().uri(url.as_str());
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        if !self.cookies.is_empty() {
            let pairs: Vec<_> = self.cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
            request = request.header("cookie", pairs.join("; "));
        }
        let (head, body) = self.perform(agent(url, self.timeout)?, request, body)?.into_parts();
        for cookie in head.headers.get_all("set-cookie").iter().filter_map(|value| value.to_str().ok()) {
            if let Some((name, value)) = cookie.split(';').next().and_then(|pair| pair.split_once('=')) {
                self.set_cookie(name.trim(), value.trim());
            }
        }
        let mut reply = Reply { status: head.status.as_u16(), url: url.clone(), body };
        if reply.is_redirect() {
            let target = header(&head.headers, "location").and_then(|location| url.join(location).ok());
            reply.url = target.ok_or_else(|| Failure::Unclear("it redirects to no address".to_owned()))?;
        }
        screen(reply, &head.headers)
    }

    /// Works on a thread of its own, so that Ctrl-C need not wait for a silent site.
    fn perform(
        &self,
        agent: Agent,
        request: request::Builder,
        body: Option<(String, Vec<u8>)>,
    ) -> Attempt<Response<Vec<u8>>> {
        let is_post = body.is_some();
        let touched = Arc::new(AtomicBool::new(false));
        let (sender, receiver) = mpsc::channel();
        let flag = Arc::clone(&touched);
        thread::spawn(move || sender.send(transfer(&agent, request, body, flag)));
        let result = loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Ok(result) => break result,
                Err(RecvTimeoutError::Timeout) => self.cancel.check()?,
                Err(RecvTimeoutError::Disconnected) => break Err(io::Error::other("the request failed").into()),
            }
        };
        result.map_err(|cause| {
            let why = match cause {
                ureq::Error::Timeout(_) => format!("nothing came within {}", show_duration(self.timeout)),
                ureq::Error::Io(cause) => cause.to_string(),
                other => other.to_string(),
            };
            if is_post && touched.load(Ordering::SeqCst) { Failure::Unclear(why) } else { Failure::Unreachable(why) }
        })
    }
}

/// A body that notes when it is first read. Until then, the site cannot have it.
struct Watched(Cursor<Vec<u8>>, Arc<AtomicBool>);

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.store(true, Ordering::SeqCst);
        self.0.read(buffer)
    }
}

fn transfer(
    agent: &Agent,
    request: request::Builder,
    body: Option<(String, Vec<u8>)>,
    touched: Arc<AtomicBool>,
) -> Result<Response<Vec<u8>>, ureq::Error> {
    let response = match body {
        None => agent.run(request.body(())?),
        Some((kind, bytes)) => {
            let request = request.method("POST").header("content-type", kind).header("content-length", bytes.len());
            agent.run(request.body(SendBody::from_owned_reader(Watched(Cursor::new(bytes), touched)))?)
        }
    };
    let (head, body) = response?.into_parts();
    let mut bytes = Vec::new();
    body.into_reader().take(REPLY_CAP.0 + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > REPLY_CAP.0 {
        return Err(io::Error::other(format!("the reply is larger than the limit of {REPLY_CAP}")).into());
    }
    Ok(Response::from_parts(head, bytes))
}

/// A new agent has no cookies of its own, and no old connection that might have gone stale.
fn agent(url: &Url, timeout: Duration) -> Result<Agent> {
    let mut config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_global(Some(timeout))
        .user_agent(concat!("judge/", env!("CARGO_PKG_VERSION")));
    if is_loopback(url) {
        config = config.proxy(None);
    }
    #[cfg(feature = "tls")]
    if url.scheme() == "https"
        && let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty())
    {
        config = config.tls_config(trusting(path.as_ref())?);
    }
    Ok(config.build().new_agent())
}

#[cfg(feature = "tls")]
fn trusting(path: &std::path::Path) -> Result<ureq::tls::TlsConfig> {
    use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
    let pem = crate::files::read_text(path).map_err(|error| error.context("SSL_CERT_FILE"))?;
    let certificate = |item| if let Ok(PemItem::Certificate(found)) = item { Some(found) } else { None };
    let roots: Vec<_> = parse_pem(pem.as_bytes()).filter_map(certificate).collect();
    if roots.is_empty() {
        return Err(Error::usage("SSL_CERT_FILE holds no certificate").in_file(path).help("name a PEM file"));
    }
    Ok(TlsConfig::builder().root_certs(RootCerts::new_with_certs(&roots)).build())
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// Picks out the failures that look the same on every site.
fn screen(reply: Reply, headers: &HeaderMap) -> Attempt<Reply> {
    let is_challenge_page = || regex::regex!(r"<title>\s*(?:Just a moment|Attention Required)").is_match(&reply.text());
    if header(headers, "cf-mitigated") == Some("challenge") || (reply.body.starts_with(b"<") && is_challenge_page()) {
        return Err(Failure::Challenged);
    }
    match reply.status {
        429 => Err(Failure::RateLimited(match header(headers, "retry-after").map(str::parse::<u32>) {
            Some(Ok(seconds)) => format!("try again in {seconds} s"),
            _ => reply.gist(),
        })),
        500.. => Err(reply.unexpected()),
        _ => Ok(reply),
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

/// Whether `url` has the origin of `base`, whose path ends in `/`, and lies under that path.
pub fn is_below(url: &Url, base: &Url) -> bool {
    url.origin() == base.origin() && format!("{}/", url.path()).starts_with(base.path())
}

impl Body<'_> {
    /// The content type and the bytes.
    fn encode(self) -> Result<(String, Vec<u8>)> {
        Ok(match self {
            Body::Form(fields) => {
                let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
                ("application/x-www-form-urlencoded".to_owned(), form.into_bytes())
            }
            Body::Json(value) => ("application/json".to_owned(), value.to_string().into_bytes()),
            Body::Upload { fields, part, name, content } => {
                let failed = |cause: ureq::Error| Error::system(format!("cannot encode the upload: {cause}"));
                let file = Part::bytes(content.as_bytes()).file_name(name).mime_str("application/octet-stream");
                let form = fields.iter().fold(Form::new(), |form, (name, value)| form.text(name, value));
                let mut form = form.part(part, file.map_err(failed)?);
                let mut bytes = Vec::new();
                form.read_to_end(&mut bytes).map_err(|cause| failed(cause.into()))?;
                (format!("multipart/form-data; boundary={}", form.boundary()), bytes)
            }
        })
    }
}

impl Reply {
    pub fn is_redirect(&self) -> bool {
        matches!(self.status, 301..=303 | 307 | 308)
    }

    /// Whether it is, or points at, a login page.
    pub fn is_login_page(&self) -> bool {
        self.url.path_segments().is_some_and(|mut parts| parts.any(|part| part == "login"))
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).trim_start_matches('\u{feff}').to_owned()
    }

    /// What it says, as plain text.
    pub fn gist(&self) -> String {
        let json: Value = serde_json::from_slice(&self.body).unwrap_or_default();
        let message = ["message", "error", "detail"].into_iter().find_map(|key| json[key].as_str()).or(json.as_str());
        message.map_or_else(|| markup::plain(&self.text()), str::to_owned)
    }

    /// The failure for a reply that the client has no reading of.
    pub fn unexpected(&self) -> Failure {
        match self.status {
            _ if self.is_redirect() => Failure::Unclear(format!("it redirects to {}, which is not followed", self.url)),
            status @ 400..500 => Failure::Refused(format!("HTTP {status}: {}", self.gist())),
            status => Failure::Unclear(format!("HTTP {status}: {}", self.gist())),
        }
    }

    pub fn ok(self) -> Attempt<Reply> {
        if (200..300).contains(&self.status) { Ok(self) } else { Err(self.unexpected()) }
    }

    /// The JSON of a successful reply.
    pub fn json(self) -> Attempt<Value> {
        let reply = self.ok()?;
        serde_json::from_str(&reply.text()).map_err(|_| reply.unexpected())
    }
}

/// A JSON string that is not blank, or a number, as text. Sites spell ids both ways.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// The items of a JSON array; none for anything else.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_origin_and_folder_count_as_the_site() {
        let base = Url::parse("https://oj.test/judge/").unwrap();
        for (url, expected) in [
            ("https://oj.test/judge", true),
            ("https://OJ.test:443/judge/api", true),
            ("http://oj.test/judge/", false),
            ("https://oj.test:8443/judge/", false),
            ("https://oj.test/judge2/", false),
            ("https://oj.test/judge/%2e%2e/other", false),
            ("https://oj.test@evil.test/judge/", false),
            ("https://oj.test.evil.test/judge/", false),
        ] {
            assert_eq!(is_below(&Url::parse(url).unwrap(), &base), expected, "{url}");
        }
    }
}
