//! Where a login may go, and where it may not. Every run also checks that the password was not printed.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::desk::{Desk, PASSWORD, SOLUTION};
use crate::domjudge::{self, JUDGEMENTS, SUBMIT, start};
use crate::kattis;
use crate::server::{Server, redirect, reply};

#[test]
fn a_login_from_the_environment_is_private_and_can_be_forgotten() {
    let server = Server::start(domjudge::site);
    let desk = Desk::with_site("domjudge", &format!("{}/dj", server.url), "/problems/sum");
    desk.judge(&["login", "school"]).exits(2).says("JUDGE_USERNAME");
    desk.piped(&["login", "school"], "ada\nwrong\n").exits(3).says("rejected the login");
    desk.submit(&[]).exits(2).says("not logged in").says("judge login school");

    let mut login = desk.command(&["login", "school"]);
    desk.finished(login.env("JUDGE_USERNAME", "ada").env("JUDGE_PASSWORD", PASSWORD).output().unwrap()).exits(0);
    assert_eq!(fs::metadata(desk.config.join("logins.json")).unwrap().permissions().mode() & 0o777, 0o600);
    desk.judge(&["login", "school", "--forget"]).exits(0);
    assert!(!desk.stored_logins().contains(PASSWORD));
}

#[test]
fn a_solution_sees_no_secret_in_its_environment() {
    let (_server, desk) = start();
    desk.write(
        "problems/sum/solutions/main.py",
        format!("import os\nassert 'JUDGE_PASSWORD' not in os.environ\n{SOLUTION}"),
    );
    desk.finished(desk.command(&["submit", "sum", "--dry-run"]).env("JUDGE_PASSWORD", PASSWORD).output().unwrap())
        .exits(0);
}

#[test]
fn no_redirect_takes_a_request_to_another_origin() {
    let other = Server::start(domjudge::site);
    for (route, exit) in [("GET /dj/api/contests", 3), (SUBMIT, 4), (JUDGEMENTS, 4)] {
        let (server, desk) = start();
        server.answer(route, redirect(307, &format!("{}/dj/api/contests", other.url)));
        desk.submit(&["--wait", "200ms"]).exits(exit).says("not followed");
    }
    assert!(other.seen().is_empty());
}

#[test]
fn a_workspace_cannot_move_a_site_or_borrow_its_login() {
    let ((server, desk), other) = (start(), Server::start(domjudge::site));
    let table = |name: &str, url: &str| format!("[sites.{name}]\nkind = 'domjudge'\nurl = '{url}'\n");
    desk.write(
        "judge.toml",
        table("school", &format!("{}/dj", other.url)) + &table("near", &format!("{}/~eve", server.url)),
    );
    desk.submit(&[]).exits(0).says("are ignored");
    desk.submit(&["--site", "near"]).exits(2).says("not logged in");

    // Now the name is known only from the workspace, while the login for it is still stored.
    desk.user_config("");
    desk.submit(&["--site", "school"]).exits(2).says("not logged in");
    desk.piped(&["login", "school"], &format!("ada\n{PASSWORD}\n")).exits(2).says(&other.url);
    assert!(other.seen().is_empty() && server.seen().iter().all(|request| request.path.starts_with("/dj/")));
}

#[test]
fn a_secret_that_the_site_echoes_is_hidden() {
    let (server, desk) = start();
    let header = server.seen()[0].header("authorization").to_owned();
    server.answer(SUBMIT, reply(502, format!("bad request from ada:{PASSWORD} with {header}")));
    let record = desk.submit(&["--json"]).exits(4).json();
    assert!(record["reason"].as_str().unwrap().ends_with("ada:*** with Basic ***"), "{record}");
    assert!(desk.read(".submissions/sum/1.json").contains("ada:*** with Basic ***"));
}

#[test]
fn damaged_files_are_named_but_not_quoted() {
    let (_server, desk) = start();
    desk.write_logins(format!("{{\"version\": \"{PASSWORD}\"}}"));
    desk.submit(&[]).exits(2).says("logins.json").says("damaged at line 1");
    let (_server, desk) = kattis::start();
    desk.write_home(".kattisrc", format!("[user]\ntoken {PASSWORD}\n"));
    desk.judge(&["submit", "sum", "--dry-run"]).says(".kattisrc").says("hostname");
}

#[test]
fn a_mistake_in_a_sites_table_is_pointed_at() {
    let (_server, desk) = start();
    for (table, message) in [
        ("kind = 'hidro'", "did you mean `hydro`?"),
        ("kind = 'other'", "judge.toml:2:8"),
        ("kind = 'other'", "choose from kattis, domjudge, hydro"),
        ("url = 'oj.test'", "judge.toml:2"),
        (&format!("url = 'http://ada:{PASSWORD}@127.0.0.1/'"), "holds a login"),
        ("edition = 2020", "not a Rust edition"),
        ("kind = 'hydro'", "needs both `kind` and `url`"),
    ] {
        desk.write("judge.toml", format!("[sites.mine]\n{table}\n"));
        desk.submit(&["--dry-run"]).exits(2).says(message);
    }
}

/// Answers every request with an empty object, and prints its port. It ends when its stdin closes.
const TLS_SERVER: &str = "
import http.server, ssl, sys, threading
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200); self.send_header('Content-Length', '2'); self.end_headers(); self.wfile.write(b'{}')
server = http.server.HTTPServer(('127.0.0.1', 0), Handler)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain('cert.pem', 'key.pem')
server.socket = context.wrap_socket(server.socket, server_side=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
sys.stdin.read()
";

#[test]
#[cfg_attr(not(feature = "tls"), ignore = "built without HTTPS")]
fn https_works_and_checks_the_certificate() {
    let dir = tempfile::tempdir().unwrap();
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem -subj /CN=test \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    assert!(
        Command::new("openssl").args(request.split_whitespace()).current_dir(&dir).output().unwrap().status.success()
    );
    let mut python = Command::new("python3");
    python
        .args(["-c", TLS_SERVER])
        .current_dir(&dir)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut server = python.spawn().unwrap();
    let port = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    let desk = Desk::with_site("domjudge", &format!("https://127.0.0.1:{port}"), "/problems/sum");
    let mut login = desk.command(&["login", "school", "--user", "ada"]);
    login.env("JUDGE_PASSWORD", PASSWORD).env_remove("SSL_CERT_FILE");
    desk.finished(login.output().unwrap()).exits(3).says("certificate").says("SSL_CERT_FILE");
    desk.finished(login.env("SSL_CERT_FILE", dir.path().join("cert.pem")).output().unwrap()).exits(0);
    server.wait().unwrap();
}
