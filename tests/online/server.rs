//! A loopback HTTP server that plays a site, and keeps what it was asked.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;
use url::form_urlencoded;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: String,
    headers: BTreeMap<String, String>,
    pub body: String,
    /// How many times this method and path were asked for before.
    pub repeats: usize,
}

impl Request {
    pub fn route(&self) -> (&str, &str) {
        (&self.method, &self.path)
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub fn has_cookie(&self, pair: &str) -> bool {
        self.header("cookie").split("; ").any(|sent| sent == pair)
    }

    /// The head and the content of a multipart field.
    pub fn part(&self, name: &str) -> Option<(&str, &str)> {
        let boundary = format!("--{}", self.header("content-type").split_once("boundary=")?.1);
        let mut parts = self.body.split(boundary.as_str()).filter_map(|part| part.split_once("\r\n\r\n"));
        let (head, content) = parts.find(|(head, _)| head.contains(&format!(" name=\"{name}\"")))?;
        Some((head, content.strip_suffix("\r\n")?))
    }

    /// A field of a form in either encoding; empty when it is absent.
    pub fn field(&self, name: &str) -> String {
        let in_form =
            || form_urlencoded::parse(self.body.as_bytes()).find(|(key, _)| key == name).map(|pair| pair.1.into());
        self.part(name).map(|part| part.1.to_owned()).or_else(in_form).unwrap_or_default()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

#[derive(Clone)]
pub enum Response {
    Full {
        status: u16,
        headers: String,
        body: Vec<u8>,
    },
    /// Reads the request, and closes the connection.
    Hangup,
    /// Reads the request, and says nothing until the client leaves.
    Silence,
}

impl Response {
    pub fn with(mut self, name: &str, value: &str) -> Response {
        if let Response::Full { headers, .. } = &mut self {
            headers.push_str(&format!("{name}: {value}\r\n"));
        }
        self
    }
}

pub fn reply(status: u16, body: impl ToString) -> Response {
    Response::Full { status, headers: String::new(), body: body.to_string().into_bytes() }
}

pub fn ok(body: impl ToString) -> Response {
    reply(200, body)
}

pub fn redirect(status: u16, to: &str) -> Response {
    reply(status, "").with("Location", to)
}

pub fn challenge() -> Response {
    reply(403, "<!DOCTYPE html><html><head><title>Just a moment...</title></head></html>")
}

pub fn zip(files: &[(&str, &str)]) -> Response {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    Response::Full { status: 200, headers: String::new(), body: archive.finish().unwrap().into_inner() }
}

#[derive(Default)]
struct State {
    seen: Vec<Request>,
    overrides: BTreeMap<String, Response>,
}

pub struct Server {
    /// Without a final slash.
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start(site: fn(&Request) -> Response) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let state = Arc::clone(&server.state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = Arc::clone(&state);
                thread::spawn(move || serve(stream, &state, site));
            }
        });
        server
    }

    /// From now on, answers `route`, such as `POST /submit`, with `response`.
    pub fn answer(&self, route: &str, response: Response) {
        self.state.lock().unwrap().overrides.insert(route.to_owned(), response);
    }

    pub fn seen(&self) -> Vec<Request> {
        self.state.lock().unwrap().seen.clone()
    }

    pub fn requests(&self, route: &str) -> Vec<Request> {
        self.seen().into_iter().filter(|request| format!("{} {}", request.method, request.path) == route).collect()
    }

    /// The request to `route`, which must have come exactly once.
    pub fn only(&self, route: &str) -> Request {
        let mut requests = self.requests(route);
        assert_eq!(requests.len(), 1, "{route} in {:#?}", self.seen());
        requests.remove(0)
    }
}

fn serve(mut stream: TcpStream, state: &Mutex<State>, site: fn(&Request) -> Response) -> Option<()> {
    let mut request = read(&mut stream)?;
    let response = {
        let mut state = state.lock().unwrap();
        request.repeats = state.seen.iter().filter(|earlier| earlier.route() == request.route()).count();
        state.seen.push(request.clone());
        state.overrides.get(&format!("{} {}", request.method, request.path)).cloned()
    };
    match response.unwrap_or_else(|| site(&request)) {
        Response::Full { status, headers, body } => {
            let head =
                format!("HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n{headers}\r\n", body.len());
            stream.write_all(&[head.as_bytes(), &body].concat()).ok()
        }
        Response::Hangup => None,
        Response::Silence => stream.read(&mut [0]).ok().map(drop),
    }
}

fn read(stream: &mut TcpStream) -> Option<Request> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        let mut byte = [0];
        stream.read_exact(&mut byte).ok()?;
        head.extend(byte);
    }
    let mut fields = [httparse::EMPTY_HEADER; 40];
    let mut parsed = httparse::Request::new(&mut fields);
    parsed.parse(&head).ok()?;
    let (path, query) = parsed.path?.split_once('?').unwrap_or((parsed.path?, ""));
    let owned =
        |field: &httparse::Header| (field.name.to_lowercase(), String::from_utf8_lossy(field.value).into_owned());
    let mut request = Request {
        method: parsed.method?.to_owned(),
        path: path.to_owned(),
        query: query.to_owned(),
        headers: parsed.headers.iter().map(owned).collect(),
        ..Request::default()
    };
    stream.take(request.header("content-length").parse().unwrap_or(0)).read_to_string(&mut request.body).ok()?;
    Some(request)
}
