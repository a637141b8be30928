//! Kattis, as its own client expects it to answer.

use serde_json::json;

use crate::desk::{Desk, PASSWORD, SOLUTION};
use crate::server::{Request, Response, Server, ok, reply, zip};

const PAGE: &str = "<h1>Sum</h1><div><span>CPU Time limit</span> <span>3 seconds</span></div>\
    <div><span>Memory limit</span> <span>2 GB</span></div><div class='problembody'><p>Add two numbers.</p></div>";

fn status(id: u32, feedback: &str) -> Response {
    let row = "<tr><td data-type='status'><i></i>Accepted (70)</td><td data-type='cpu'>0.02&nbsp;s</td>\
               <td><i class='accepted'></i><i class='is-empty'></i></td></tr>";
    ok(json!({ "status_id": id, "testcase_index": 1, "row_html": row, "feedback_html": feedback }))
}

pub fn site(request: &Request) -> Response {
    match request.route() {
        ("POST", "/login") if request.field("token") == PASSWORD && request.field("script") == "true" => {
            ok("Login successful!").with("Set-Cookie", "EduSiteCookie=kattis-session; path=/")
        }
        ("POST", "/login") => reply(403, "Login failed"),
        ("GET", "/problems/sum") => ok(PAGE),
        ("GET", "/problems/sum/file/statement/samples.zip") => {
            zip(&[("10.in", "5 5\n"), ("10.ans", "10\n"), ("2.in", "1 2\r\n"), ("2.ans", "3\r\n")])
        }
        _ if !request.has_cookie("EduSiteCookie=kattis-session") => reply(403, "Access denied"),
        ("POST", "/submit") if request.field("problem") != "sum" => ok("Problem not found<br />"),
        ("POST", "/submit") => ok("Submission received. Submission ID: 77.<br />\n"),
        ("GET", "/submissions/77") if request.query == "json" => status(if request.repeats == 0 { 5 } else { 16 }, ""),
        _ => reply(404, "Not found"),
    }
}

fn kattisrc(login: &str, submit: &str, token: &str) -> String {
    format!(
        "# Keep this file secret.\n[user]\nusername: ada\ntoken: {token}\n\n[kattis]\nhostname: 127.0.0.1\n\
         loginurl: {login}/login\nsubmissionurl: {submit}/submit\nsubmissionsurl: {submit}/submissions\n"
    )
}

/// A user who has nothing but a `.kattisrc`.
pub fn start() -> (Server, Desk) {
    let server = Server::start(site);
    let desk = Desk::new(&format!("{}/problems/sum", server.url));
    desk.write_home(".kattisrc", kattisrc(&server.url, &server.url, PASSWORD));
    (server, desk)
}

#[test]
fn a_kattisrc_alone_takes_a_solution_to_its_verdict() {
    let (server, desk) = start();
    desk.submit(&[]).exits(0).says("running case 1 of 2").says("AC").says("0.02 s").says("/submissions/77");
    let sent = server.only("POST /submit");
    let (head, code) = sent.part("sub_file[]").unwrap();
    assert!(head.contains("filename=\"main.py\""), "{head}");
    assert_eq!((code, &*sent.field("language"), &*sent.field("submit_ctr")), (SOLUTION, "Python 3", "2"));
}

#[test]
fn a_kattisrc_from_windows_may_name_two_hosts() {
    let ((server, desk), login) = (start(), Server::start(site));
    desk.write_home(
        ".kattisrc",
        format!("\u{feff}{}", kattisrc(&login.url, &server.url, PASSWORD).replace('\n', "\r\n")),
    );
    desk.submit(&[]).exits(0);
    assert_eq!((login.seen().len(), server.requests("POST /login").len()), (1, 0));
}

#[test]
fn a_workspaces_kattisrc_is_not_read() {
    let ((server, desk), other) = (start(), Server::start(site));
    desk.write(".kattisrc", kattisrc(&other.url, &other.url, "x"));
    desk.submit(&[]).exits(0);
    assert_eq!((server.requests("POST /submit").len(), other.seen().len()), (1, 0));
}

#[test]
fn a_wrong_token_is_a_rejected_login() {
    let (server, desk) = start();
    desk.write_home(".kattisrc", kattisrc(&server.url, &server.url, "stale"));
    desk.submit(&[]).exits(3).says("not submitted").says("rejected the login");
    assert!(server.requests("POST /submit").is_empty());
}

#[test]
fn a_200_without_an_id_is_no_submission() {
    let (server, desk) = start();
    desk.submit(&["--problem", "nosuch"]).exits(3).says("not submitted").says("Problem not found");
    server
        .answer("POST /submit", ok("You are out of submission tokens. Your next token will regenerate in 40 seconds."));
    desk.submit(&[]).exits(3).says("rate limiting").says("40 seconds");
    assert!(!desk.judge(&["list"]).exits(0).stdout.contains("on kattis"));
}

#[test]
fn a_compile_error_shows_the_compilers_words() {
    let (server, desk) = start();
    server.answer("GET /submissions/77", status(8, "<h2>Output</h2><pre>main.py:1: a &lt; b\n\u{1b}[2J</pre>"));
    let run = desk.submit(&[]).exits(1).says("CE").says("main.py:1: a < b");
    assert!(!run.stdout.contains('\u{1b}'));
}

#[test]
fn import_reads_the_samples_and_the_limits() {
    let (server, desk) = start();
    desk.judge(&["import", &format!("{}/problems/sum", server.url), "--id", "new"]).exits(0);
    desk.assert_imported("new", &["\"Sum\"", "\"3s\"", "2048MiB"], "1 2\n", "3\n");
    assert_eq!(desk.read("testdata/new/sample/2.ans"), "10\n");
}
