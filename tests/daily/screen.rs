//! The screen of `judge watch`, in a real terminal: a tmux server of the test's own.

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use crate::common::{Desk, SUM_PY, have};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
const KEYS: &str = "q quit";
const PAUSE: &str = "Press any key";

struct Terminal<'a>(&'a Desk);

impl Terminal<'_> {
    /// Runs `judge ARGS` in a window of 80 by 24, and then shows its exit code and the terminal's mode.
    /// The file `.ended` appears once it has ended.
    fn start<'a>(desk: &'a Desk, args: &str) -> Terminal<'a> {
        let judge = shlex::try_quote(env!("CARGO_BIN_EXE_judge")).unwrap();
        let script = format!(
            "trap : INT HUP; {judge} {args}; code=$?; : > .ended; echo \"exit $code $(stty -a | grep -o '.icanon')\"; read line"
        );
        let terminal = Terminal(desk);
        terminal.tmux(&["new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", &script]);
        terminal
    }

    fn tmux(&self, args: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.config.join("tmux")).args(args).current_dir(&self.0.root);
        tmux.env("JUDGE_CACHE_DIR", &self.0.cache).env("JUDGE_CONFIG_DIR", &self.0.config).env_remove("TMUX");
        String::from_utf8(tmux.output().unwrap().stdout).unwrap()
    }

    fn press(&self, keys: &[&str]) -> &Self {
        self.tmux(&[&["send-keys"], keys].concat());
        self
    }

    /// The screen, once it holds all of `texts`.
    #[track_caller]
    fn shows(&self, texts: &[&str]) -> String {
        let started = Instant::now();
        loop {
            let screen = self.tmux(&["capture-pane", "-p"]);
            if texts.iter().all(|text| screen.contains(text)) {
                return screen;
            }
            assert!(started.elapsed() < PATIENCE, "expected {texts:?} on:\n{screen}");
            thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
fn each_round_is_one_page_that_fits_the_terminal() {
    if !have("tmux") || !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", "import sys\nprint(*range(99), sep='\\n', file=sys.stderr)\nprint(3)\n");
    desk.case("tests/1", "1 2\n", "3\n").case("tests/2", "2 2\n", "4\n");
    let terminal = Terminal::start(&desk, "watch a.py");
    let page = terminal.shows(&[">  WA  2", "expected 4, found 3", "f shows the case in full", "FAILED", KEYS]);
    assert!(page.starts_with("a  (2 cases"), "{page}");
    terminal.press(&["Up"]).shows(&[">  AC  1", KEYS]);
    terminal.press(&["f"]).shows(&["97\n98\n", PAUSE]);
    terminal.press(&["x"]).shows(&[">  AC  1", KEYS]);

    desk.write("a.py", "print(\n");
    terminal.shows(&["\na.py:1:1: error: SyntaxError", KEYS]);
    desk.write("a.py", SUM_PY);
    let page = terminal.shows(&["ok: 1 solution, 2 runs", KEYS]);
    assert!(!page.contains("WA") && !page.contains("error"), "{page}");
    terminal.press(&["d"]).shows(&["debug build", "ok: ", KEYS]);
    terminal.press(&["q"]).shows(&["exit 0  icanon"]);
}

#[test]
fn keys_add_a_case_accept_an_output_stress_and_submit() {
    if !have("tmux") || !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("judge.toml", "layout = 'flat'\n").write("brute.py", SUM_PY);
    desk.write("a.py", "a, b = map(int, input().split())\nprint(a + b if a < 7 else 0)\n");
    let terminal = Terminal::start(&desk, "watch a.py --time-limit 9s");
    terminal.shows(&["no cases were found", KEYS]);
    terminal.press(&["a"]).shows(&["Paste the input"]);
    terminal.press(&["1 2", "Enter", "C-d"]).shows(&[">  RAN  regression/1", KEYS]);

    terminal.press(&["o"]).shows(&["── output\n3\n", "[y/N]"]);
    terminal.press(&["y", "Enter"]).shows(&[">  AC  regression/1", KEYS]);
    assert_eq!(desk.read(".judge/testdata/a/regression/1.ans"), "3\n");

    desk.write(".judge/problems/a/problem.toml", "url = 'https://www.luogu.com.cn/problem/P1001'\n");
    terminal.shows(&["cached", KEYS]);
    terminal.press(&["u"]).shows(&["P1001", "[y/N]"]);
    // Ctrl-C ends the command, and not the watch.
    terminal.press(&["C-c"]).shows(&[PAUSE]);
    terminal.press(&["x"]).shows(&[KEYS]);

    terminal.press(&["s"]).shows(&["Arguments for"]);
    terminal.press(&["-l", "--", "--against brute.py --input '1..9, 1..9'"]).press(&["Enter"]).shows(&[PAUSE]);
    terminal.press(&["x"]).shows(&[">  WA  regression/stress-", "cached", KEYS]);
    terminal.press(&["r"]).shows(&["2 runs in", KEYS]);
    terminal.press(&["C-c"]).shows(&["exit 130  icanon"]);
}

#[test]
fn a_watch_ends_when_its_terminal_closes() {
    if !have("tmux") || !have("python3") {
        return;
    }
    for (keys, text) in [("k", KEYS), ("f", PAUSE)] {
        let desk = Desk::new();
        desk.write("a.py", SUM_PY).case("tests/1", "1 2\n", "3\n");
        let terminal = Terminal::start(&desk, "watch a.py");
        terminal.shows(&[KEYS]);
        terminal.press(&[keys]).shows(&[text]);
        drop(terminal);
        let started = Instant::now();
        while !desk.exists(".ended") {
            assert!(started.elapsed() < PATIENCE, "it is still running after the key {keys}");
            thread::sleep(Duration::from_millis(50));
        }
    }
}
