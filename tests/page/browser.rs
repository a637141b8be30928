//! Headless Chromium, driven through its DevTools pipe, so that clicks and keys are real input events.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only there so that a browser that hangs fails its test.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Browser {
    process: Child,
    /// The browser ends when this is closed.
    requests: Option<ChildStdin>,
    messages: Receiver<Value>,
    session: Value,
    _profile: TempDir,
}

impl Browser {
    /// Opens `page` as a file, in a window of this `width` that is 800 pixels high.
    pub fn open(page: &Path, width: u32) -> Browser {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        // The browser reads descriptor 3 and writes descriptor 4.
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null"#, "sh"]);
        command.args(["--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run", "--disable-sync"]);
        command.args(["--disable-background-networking", "--disable-component-update", "--disable-quic"]);
        command
            .arg("--host-resolver-rules=MAP * ~NOTFOUND")
            .arg(format!("--user-data-dir={}", profile.path().display()));
        if rustix::process::geteuid().is_root() {
            // Chromium's own sandbox does not start as root, which is how containers run tests.
            command.arg("--no-sandbox");
        }
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (sender, messages) = mpsc::channel();
        let mut replies = BufReader::new(process.stdout.take().unwrap()).split(0).map_while(Result::ok);
        std::thread::spawn(move || replies.try_for_each(|reply| sender.send(serde_json::from_slice(&reply).unwrap())));
        let requests = process.stdin.take();
        let mut browser = Browser { process, requests, messages, session: Value::Null, _profile: profile };

        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].take();
        browser.call("Page.enable", json!({}));
        browser.call("Runtime.enable", json!({}));
        let window = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", window);
        browser.load(page);
        browser
    }

    pub fn load(&mut self, page: &Path) {
        let url = url::Url::from_file_path(page).unwrap().to_string();
        self.call("Page.navigate", json!({"url": url}));
        self.eval(
            "new Promise(done => document.readyState == 'complete' ? done() : addEventListener('load', () => done()))",
        );
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        // One request is open at a time, so they can share an id.
        let mut request = json!({"id": 1, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.requests.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).expect("Chromium answers");
            assert!(
                message["error"].is_null() && message["method"] != "Runtime.exceptionThrown",
                "{method}: {message}"
            );
            if message["id"] == 1 {
                return message["result"].take();
            }
        }
    }

    pub fn eval(&mut self, script: &str) -> Value {
        let mut reply =
            self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true, "awaitPromise": true}));
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    /// The text of each element that is shown, with its line breaks as they are drawn.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let shown = format!("[...document.querySelectorAll({selector:?})].filter(it => it.checkVisibility())");
        serde_json::from_value(self.eval(&format!("{shown}.map(it => it.innerText ?? it.textContent)"))).unwrap()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).join("\n")
    }

    /// The middle of the element, if the user can see it there: within the window, and not scrolled out of a box.
    fn place(&mut self, selector: &str) -> Value {
        self.eval(&format!(
            "{{ const it = document.querySelector({selector:?}), box = it.getBoundingClientRect();
               const x = box.x + box.width / 2, y = box.y + box.height / 2;
               it.contains(document.elementFromPoint(x, y)) ? {{x, y}} : null }}"
        ))
    }

    pub fn sees(&mut self, selector: &str) -> bool {
        !self.place(selector).is_null()
    }

    pub fn click(&mut self, selector: &str) {
        let place = self.place(selector);
        assert!(!place.is_null(), "{selector} is out of sight");
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": place["x"], "y": place["y"], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
        self.settle();
    }

    /// Presses a named key, such as `Enter`, or types a letter.
    pub fn press(&mut self, key: &str) {
        let text = if key.len() == 1 { key } else { "" };
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "text": text}));
        self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key}));
        self.settle();
    }

    /// Waits for the events that an input has queued, and for the next frame.
    fn settle(&mut self) {
        self.eval("new Promise(done => setTimeout(() => requestAnimationFrame(() => done())))");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.requests = None;
        // The pipe closes when the browser has ended.
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
