//! A copy of the stored workspace and config folder, and the sites that they name.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::common::{Desk, Ran};
use crate::server::{Request, Response, Server, ok, reply};

/// Where the mock sites listened when the fixture was stored.
pub const STORED_URL: &str = "http://127.0.0.1:18431";

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released").join(name)
}

pub fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

pub fn read_json(name: &str) -> Value {
    serde_json::from_str(&read(name)).unwrap()
}

/// The fixture, byte for byte.
pub fn open() -> Desk {
    open_at(STORED_URL)
}

/// The fixture, with its sites and logins moved to a running mock.
pub fn open_online() -> (Server, Desk) {
    let server = Server::start(sites);
    let desk = open_at(&server.url);
    (server, desk)
}

fn open_at(url: &str) -> Desk {
    let desk = Desk::new();
    for (from, to) in [(path("workspace"), &desk.root), (path("config"), &desk.config)] {
        for entry in WalkDir::new(&from).min_depth(1) {
            let entry = entry.unwrap();
            let copy = to.join(entry.path().strip_prefix(&from).unwrap());
            if entry.file_type().is_dir() {
                fs::create_dir(copy).unwrap();
            } else {
                fs::write(copy, fs::read_to_string(entry.path()).unwrap().replace(STORED_URL, url)).unwrap();
            }
        }
    }
    desk
}

/// Runs `doctor --json` in `dir`, with no `.kattisrc` and no compilers to start.
pub fn doctor(desk: &Desk, dir: &Path) -> Value {
    let mut command = desk.command(&["doctor", "--json"]);
    command.current_dir(dir).env("HOME", &desk.config).env("PATH", &desk.config);
    Ran::from(command.output().unwrap()).exits(0).json()
}

/// A DOMjudge that accepts and a LeetCode that rejects. Both demand the stored secrets.
fn sites(request: &Request) -> Response {
    // This is `ada:mock-password` in Base64.
    let has_password = request.header("authorization") == "Basic YWRhOm1vY2stcGFzc3dvcmQ=";
    let has_cookies = request.has_cookie("LEETCODE_SESSION=mock-session") && request.has_cookie("csrftoken=mock-csrf");
    if !has_password && !has_cookies {
        return reply(401, "Unauthorized");
    }
    ok(match request.path.as_str() {
        "/dj/api/user" => json!({ "username": "ada", "team_id": "4" }),
        "/dj/api/config" => json!({}),
        "/dj/api/contests" => json!([{ "id": "exam" }, { "id": "demo" }]),
        "/dj/api/contests/demo/problems" => json!([{ "id": "sum", "label": "B", "name": "Sum" }]),
        "/dj/api/contests/demo/languages" => json!([
            { "id": "c", "name": "C", "extensions": ["c"] },
            { "id": "11", "name": "Other", "extensions": ["other"] },
        ]),
        "/dj/api/contests/demo/submissions" => json!({ "id": "32" }),
        "/dj/api/contests/demo/judgements" => json!([{ "submission_id": "32", "judgement_type_id": "AC" }]),
        "/graphql" => json!({ "data": {
            "userStatus": { "isSignedIn": true, "username": "ada" },
            "question": { "questionId": "2383", "codeSnippets": [{ "lang": "Python3", "langSlug": "python3" }] },
        } }),
        "/problems/add-two/submit/" => json!({ "submission_id": 556 }),
        "/submissions/detail/556/check/" => json!({
            "state": "SUCCESS", "status_code": 11, "status_runtime": "4 ms", "status_memory": "16 MB",
            "total_correct": 8, "total_testcases": 9,
            "last_testcase": "-1\n2", "expected_output": "1", "code_output": "3",
        }),
        _ => return reply(404, "Not Found"),
    })
}
