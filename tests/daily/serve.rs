//! `judge serve`, spoken to as an editor speaks.

use std::io::{BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::common::{Desk, SUM_PY, have};

struct Client {
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Client {
    fn start(desk: &Desk) -> Client {
        let mut child = desk.command(&["serve"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Client { stdout: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.child.stdin.as_mut().unwrap()).unwrap();
    }

    fn ask(&mut self, id: i32, method: &str, params: Value) {
        self.send(Request::new(id.into(), method.to_owned(), params));
    }

    fn cancel(&mut self, id: i32) {
        self.send(Notification::new("$/cancelRequest".to_owned(), json!({ "id": id })));
    }

    /// The next message that is `wanted`.
    fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        let mut messages = std::iter::from_fn(|| Message::read(&mut self.stdout).unwrap());
        messages.find_map(|message| Some(json!(message)).filter(&wanted)).expect("the server ended")
    }

    fn event(&mut self, name: &str) -> Value {
        self.until(|message| message["params"]["value"]["event"] == name)["params"]["value"].clone()
    }

    fn reply(&mut self, id: i32) -> Value {
        self.until(|message| message["id"] == id)
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.ask(99, method, params);
        self.reply(99)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        assert!(self.child.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn results_come_one_by_one_and_a_run_can_be_cancelled_while_others_go_on() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.user_config("time_limit = '90s'\njobs = 2\n")
        .write("a.py", "import time\ntime.sleep(int(input()))\nprint(0)\n");
    desk.case("tests/1", "0\n", "1\n").case("tests/2", "150\n", "0\n");
    let mut client = Client::start(&desk);
    client.ask(1, "test", json!({ "file": "a.py", "token": "t" }));
    let first = client.event("judged");
    assert_eq!((&first["case"]["verdict"], &first["case"]["detail"]["output_text"]), (&json!("WA"), &json!("0\n")));
    let other = client.call("test", json!({ "file": "a.py", "cases": ["1"] }));
    assert_eq!(other["result"]["problems"][0]["solutions"][0]["cases"].as_array().unwrap().len(), 1);
    client.cancel(1);
    assert_eq!(client.reply(1)["error"]["code"], -32800);
    // The end of stdin cancels this one.
    client.ask(2, "test", json!({ "file": "a.py", "token": "t" }));
    client.event("judged");
}

#[test]
fn a_problem_arrives_and_its_cases_are_managed() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("own/judge.toml", "layout = 'flat'\nlanguage = 'python'\n");
    let mut client = Client::start(&desk);
    client.ask(1, "listen", json!({ "folder": "own", "port": 0, "token": 7 }));
    let port = client.event("listening")["port"].as_u64().unwrap() as u16;
    let body = json!({ "name": "Sum", "tests": [{ "input": "1 2\n", "output": "3\n" }] }).to_string();
    let mut browser = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let head = "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json";
    write!(browser, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    browser.read_to_end(&mut Vec::new()).unwrap();
    let file = client.event("received")["file"].clone();
    assert_eq!(file, json!(desk.path("own/sum.py")));
    client.cancel(1);
    assert_eq!(client.reply(1)["error"]["code"], -32800);

    desk.write("own/sum.py", "print(\n");
    client.ask(2, "test", json!({ "folder": "own", "file": file, "token": 8 }));
    let error = &client.event("compile_failed")["diagnostics"][0];
    assert_eq!((&error["file"], &error["line"], &error["severity"]), (&json!("sum.py"), &json!(1), &json!("error")));
    assert_eq!(client.reply(2)["result"]["ok"], false);

    desk.write("own/sum.py", SUM_PY);
    assert_eq!(
        client.call("add", json!({ "file": file, "text": "5 5\r\n---\r\n11" }))["result"]["name"],
        "regression/1"
    );
    assert_eq!(client.call("test", json!({ "file": file }))["result"]["ok"], false);
    assert!(client.call("accept", json!({ "file": file, "case": "regression/1" }))["result"]["kept"][0].is_string());
    assert_eq!(client.call("test", json!({ "file": file }))["result"]["ok"], true);
    client.call("remove", json!({ "file": file, "case": "sample/1" }));
    let listed = &client.call("cases", json!({ "file": file }))["result"];
    assert_eq!((&listed["title"], listed["cases"].as_array().unwrap().len()), (&json!("Sum"), 1));
}

#[test]
fn a_bad_request_gets_an_error_and_a_bad_stream_ends_the_server() {
    let desk = Desk::new();
    let mut client = Client::start(&desk);
    assert_eq!(client.call("tset", json!({}))["error"]["code"], -32601);
    assert_eq!(client.call("test", json!({ "flie": "a.py" }))["error"]["code"], -32602);
    assert_eq!(client.call("test", json!({}))["error"]["message"], "the parameter `file` is missing");
    let error = &client.call("cases", json!({ "file": "a.py" }))["error"];
    assert_eq!((&error["code"], &error["data"]["help"]), (&json!(-32803), &json!("check the spelling of the path")));
    assert_eq!(client.call("about", Value::Null)["result"]["version"], 1);

    desk.feed("serve", "hello\n").exits(2).says("this is not JSON-RPC");
    desk.feed("serve", "Content-Length: 3\r\n\r\n{]}").exits(2).says("this is not JSON-RPC");
    desk.feed("serve", "Content-Length: 99999999999999\r\n\r\n").exits(2).says("larger than the limit of 64 MiB");
}
