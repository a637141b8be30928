//! Just enough of an HTTP server, on loopback only, to talk to browser extensions.

use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use crate::model::{Bytes, Cancel, Error, Result};

const HEAD_CAP: Bytes = Bytes::kib(32);
const BODY_CAP: Bytes = Bytes::mib(16);
/// How long a client has for its whole request.
const REQUEST_TIME: Duration = Duration::from_secs(10);
/// How often a wait looks at its [`Cancel`].
const POLL: Duration = Duration::from_millis(25);

/// One port on the IPv4 and the IPv6 loopback address, since a browser may take `localhost` for either.
pub struct Server {
    sockets: Vec<TcpListener>,
    pub port: u16,
}

impl Server {
    /// Takes `port`, or any free one for 0. A machine without IPv6 is served on IPv4 alone.
    pub fn bind(port: u16) -> Result<Server> {
        // The port that the system picks for IPv4 can be taken on IPv6.
        let attempts = if port == 0 { 9 } else { 1 };
        let server = (1..attempts).fold(Server::open(port), |server, _| server.or_else(|_| Server::open(port)));
        server.map_err(|cause| match cause.kind() {
            io::ErrorKind::AddrInUse => Error::usage(format!("port {port} is in use"))
                .help("close the program that holds it, such as another `judge` or an editor's extension"),
            _ => Error::usage(format!("cannot listen on port {port}: {cause}")).help("choose a port above 1023"),
        })
    }

    fn open(port: u16) -> io::Result<Server> {
        let mut sockets = vec![TcpListener::bind((Ipv4Addr::LOCALHOST, port))?];
        let port = sockets[0].local_addr()?.port();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Ok(socket) => sockets.push(socket),
            Err(cause) if cause.kind() == io::ErrorKind::AddrInUse => return Err(cause),
            Err(_) => {}
        }
        for socket in &sockets {
            socket.set_nonblocking(true)?;
        }
        Ok(Server { sockets, port })
    }

    /// The next connection, or `None` once `cancel` is raised or `deadline` has passed.
    pub fn accept(&self, cancel: &Cancel, deadline: Option<Instant>) -> Option<Connection> {
        while !cancel.is_raised() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            match self.sockets.iter().find_map(|socket| Connection::new(socket.accept().ok()?.0, cancel).ok()) {
                Some(connection) => return Some(connection),
                None => thread::sleep(POLL),
            }
        }
        None
    }
}

pub struct Request {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    /// A page can reach loopback too, but its browser then names its origin, or, after DNS rebinding, its host.
    fn refuse_web_pages(&self) -> Result<(), Refusal> {
        let extension = regex::regex!("^(?:chrome-|moz-|safari-web-)?extension://");
        if let Some(origin) = self.header("origin").filter(|origin| !extension.is_match(origin)) {
            return Err(Refusal(403, format!("it came from the web page {origin}, not from an extension")));
        }
        let host = self.header("host").unwrap_or("");
        let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
        let is_loopback = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
        if !is_loopback && !name.eq_ignore_ascii_case("localhost") {
            return Err(Refusal(403, format!("it was addressed to `{host}`, not to localhost")));
        }
        Ok(())
    }
}

/// The status and the reason for turning a request away. The reason may quote the request, so it is untrusted text.
pub struct Refusal(pub u16, pub String);

/// One request and its reply.
pub struct Connection {
    stream: TcpStream,
    cancel: Cancel,
    deadline: Instant,
    received: Vec<u8>,
}

impl Connection {
    fn new(stream: TcpStream, cancel: &Cancel) -> io::Result<Connection> {
        // Outside Linux a stream inherits the listener's non-blocking mode.
        stream.set_nonblocking(false)?;
        stream.set_read_timeout(Some(POLL))?;
        stream.set_write_timeout(Some(REQUEST_TIME))?;
        Ok(Connection { stream, cancel: cancel.clone(), deadline: Instant::now() + REQUEST_TIME, received: Vec::new() })
    }

    /// Reads the request within the caps on size and time, and refuses one from a web page.
    /// `None` is a connection on which nothing was said, as browsers open ahead of need.
    pub fn read(&mut self) -> Result<Option<Request>, Refusal> {
        let mut request = loop {
            if let Some(head) = self.take_head()? {
                break head;
            }
            match self.receive() {
                Err(_) if self.received.is_empty() => return Ok(None),
                outcome => outcome?,
            }
        };
        request.refuse_web_pages()?;
        if request.header("transfer-encoding").is_some() {
            return Err(Refusal(411, "its body has no Content-Length".into()));
        }
        let length = match request.header("content-length").map_or(Ok(0), str::parse::<u64>) {
            Ok(length) if length <= BODY_CAP.0 => length as usize,
            Ok(_) => return Err(Refusal(413, format!("its body is larger than the limit of {BODY_CAP}"))),
            Err(_) => return Err(Refusal(400, "its Content-Length is not a number".into())),
        };
        if request.header("expect").is_some_and(|value| value.eq_ignore_ascii_case("100-continue")) {
            // A client that is gone shows in the next read.
            let _ = self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
        }
        while self.received.len() < length {
            self.receive()?;
        }
        request.body = self.received[..length].to_vec();
        Ok(Some(request))
    }

    /// The request without its body, once the whole head has been received.
    fn take_head(&mut self) -> Result<Option<Request>, Refusal> {
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut head = httparse::Request::new(&mut headers);
        let capped = &self.received[..self.received.len().min(HEAD_CAP.0 as usize)];
        let length = match head.parse(capped) {
            Ok(httparse::Status::Complete(length)) => length,
            Ok(_) if capped.len() < HEAD_CAP.0 as usize => return Ok(None),
            Ok(_) => return Err(Refusal(431, format!("its headers are larger than the limit of {HEAD_CAP}"))),
            Err(cause) => return Err(Refusal(400, format!("it is not HTTP: {cause}"))),
        };
        let owned = |header: &httparse::Header| (header.name.to_owned(), String::from_utf8_lossy(header.value).into());
        let (method, path) = (head.method.unwrap_or_default().to_owned(), head.path.unwrap_or_default().to_owned());
        let request = Request { method, path, headers: head.headers.iter().map(owned).collect(), body: Vec::new() };
        self.received.drain(..length);
        Ok(Some(request))
    }

    /// Waits for more bytes.
    fn receive(&mut self) -> Result<(), Refusal> {
        use io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
        let mut buffer = [0; 1 << 16];
        while !self.cancel.is_raised() && Instant::now() < self.deadline {
            match self.stream.read(&mut buffer) {
                Err(cause) if matches!(cause.kind(), WouldBlock | TimedOut | Interrupted) => {}
                Ok(0) | Err(_) => return Err(Refusal(400, "it was cut short".into())),
                Ok(count) => {
                    self.received.extend_from_slice(&buffer[..count]);
                    return Ok(());
                }
            }
        }
        Err(Refusal(408, format!("it did not arrive within {} s", REQUEST_TIME.as_secs())))
    }

    pub fn refuse(mut self, Refusal(status, reason): &Refusal) {
        if self.reply(*status, &serde_json::json!({ "error": reason }).to_string()).is_ok() {
            // Closing on unread bytes resets the connection, and the client would lose the reason.
            self.deadline = Instant::now() + Duration::from_secs(1);
            while self.receive().is_ok() {
                self.received.clear();
            }
        }
    }

    /// Answers and hangs up. No CORS header is ever sent, so no page can read the answer.
    pub fn reply(&mut self, status: u16, json: &str) -> io::Result<()> {
        let (phrase, length) = (if status < 300 { "OK" } else { "Refused" }, json.len());
        let head = format!("HTTP/1.1 {status} {phrase}\r\nContent-Type: application/json\r\nContent-Length: {length}");
        self.stream.write_all(format!("{head}\r\nConnection: close\r\n\r\n{json}").as_bytes())?;
        self.stream.shutdown(std::net::Shutdown::Write)
    }
}
