//! `judge watch`, followed through its output while files are saved.

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use common::{Desk, SUM_C, SUM_PY, have};

const IDLE: &str = "watching for saves";
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A running watch, with its stdout and stderr in one stream.
struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(desk: &Desk, args: &str) -> Watching {
        Watching::spawn(desk, &format!("watch {args}"))
    }

    fn spawn(desk: &Desk, line: &str) -> Watching {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = desk.command(&line.split_whitespace().collect::<Vec<_>>());
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Watching { child, lines }
    }

    /// What it prints up to a line with `text`.
    #[track_caller]
    fn until(&self, text: &str) -> String {
        let mut seen = String::new();
        while !seen.contains(text) {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else { panic!("expected {text:?} after:\n{seen}") };
            seen += &(line + "\n");
        }
        seen
    }

    /// What it prints through the end of the round that says `text`. On a busy machine one save can start two.
    #[track_caller]
    fn round(&self, text: &str) -> String {
        self.until(text) + &self.until(IDLE)
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Saves in one step, as editors that rename do.
fn save(desk: &Desk, name: &str, content: &str) {
    desk.write(".swap", content);
    fs::rename(desk.path(".swap"), desk.path(name)).unwrap();
}

#[test]
fn a_file_is_judged_again_when_it_or_its_cases_change_with_the_last_failure_first() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", "print(3)\n")
        .case("t/1", "1 2\n", "3\n")
        .case("t/2", "2 1\n", "3\n")
        .case("t/3", "2 2\n", "4\n");
    let watch = Watching::start(&desk, "a.py --cases t -j 1");
    assert!(watch.round("FAILED").contains("rerun: judge test a.py --cases t -j 1 --case 3"));

    // Run in case order, case 1 would be the first news.
    save(&desk, "a.py", "print(4)\n");
    let round = watch.round("FAILED");
    assert!(round.contains("changed: a.py ──\nAC  a.py on 3 (was WA)\n"), "{round}");

    desk.write("a.py", SUM_PY);
    watch.round("ok: 1 solution, 3 runs");
    desk.case("t/more/4", "5 5\n", "11\n");
    watch.round("expected 11, found 10");
}

#[test]
fn a_save_cancels_the_run_in_progress() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", "import time\nif input() == '2 2': time.sleep(600)\n")
        .case("t/1", "1 2\n", "3\n")
        .case("t/2", "2 2\n", "4\n");
    let watch = Watching::start(&desk, "a.py --cases t --time-limit 600s");
    watch.until("WA  a.py on 1 (new)");
    save(&desk, "a.py", SUM_PY);
    let round = watch.round("ok: 1 solution, 2 runs");
    assert!(!round.contains("TLE") && !round.contains("interrupted"), "{round}");
}

#[test]
fn only_what_a_save_bears_on_is_judged_and_the_watch_never_wakes_itself() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("problems/sum/problem.toml", "[[generate]]\nname = 'g'\nsource = 'gen.py'\ncount = 2\n");
    desk.write("problems/sum/gen.py", "print(1, 2)\n").write("problems/sum/solutions/main.py", SUM_PY);
    desk.write("problems/sum/solutions/other.py", "import helper\n").write("problems/sum/solutions/helper.py", SUM_PY);
    let watch = Watching::start(&desk, "--html problems/sum/r.html --junit testdata/r.xml");
    watch.round("ok: 3 solutions");
    assert!(desk.exists("testdata/sum/generated.lock"));

    // Whatever any of this set off would be named before the real save.
    desk.write("problems/sum/solutions/.main.py.swp", "")
        .write("problems/sum/notes.md", "")
        .write("problems/sum/log.out", "");
    save(&desk, "problems/sum/solutions/other.py", "print(4)\n");
    let round = watch.round("FAILED: 1 unexpected result; 1 solution");
    let changed: Vec<&str> = round.lines().filter(|line| line.contains("changed:")).collect();
    assert!(
        changed.iter().all(|line| line.replace('\\', "/").ends_with("changed: problems/sum/solutions/other.py ──")),
        "{round}"
    );
}

#[test]
fn an_included_file_counts_and_a_broken_manifest_does_not_end_the_watch() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    desk.write("problems/p/problem.toml", "time_limt = '1s'\n").case("testdata/p/sample/1", "", "2\n");
    desk.write("problems/p/solutions/a.c", "#include <stdio.h>\n#include \"n.h\"\nint main(void) { puts(N); }\n");
    desk.write("include/n.h", "#define N \"1\"\n");
    let watch = Watching::start(&desk, "p");
    watch.round("time_limit");
    save(&desk, "problems/p/problem.toml", "");
    watch.round("expected 2, found 1");
    save(&desk, "include/n.h", "#define N \"2\"\n");
    watch.round("ok: 1 solution");
}

#[test]
fn a_target_that_does_not_exist_is_an_error() {
    let desk = Desk::new();
    desk.judge("watch").exits(2).says("not a workspace");
    desk.judge("watch a.py").exits(2).says("no such file");
    desk.write("problems/push-box/problem.toml", "").judge("watch push-bx").exits(2).says("did you mean `push-box`");
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_an_idle_watch_with_130() {
    let desk = Desk::new();
    desk.write("problems/p/problem.toml", "");
    let mut watch = Watching::start(&desk, "p");
    watch.until(IDLE);
    // SAFETY: the process is this test's own child, and has not been reaped.
    assert_eq!(unsafe { libc::kill(watch.child.id() as libc::pid_t, libc::SIGINT) }, 0);
    assert_eq!(watch.child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_problem_from_the_browser_is_created_and_watched() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    let watch = Watching::start(&desk, "--listen --port 0 --lang python");
    let greeting = watch.until(IDLE);
    let port = greeting.split("localhost:").nth(1).unwrap().split(' ').next().unwrap();
    let body = r#"{"name":"Product","group":"Local","url":"","timeLimit":2000,"memoryLimit":256,"tests":[{"input":"2 3\n","output":"6\n"}]}"#;
    let mut browser = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    let head = format!(
        "POST / HTTP/1.1\r\nHost: localhost:{port}\r\nContent-Type: application/json\r\nContent-Length: {}",
        body.len()
    );
    write!(browser, "{head}\r\n\r\n{body}").unwrap();
    browser.read_to_end(&mut Vec::new()).ok();
    watch.round("FAILED");

    let mut files = walkdir::WalkDir::new(desk.path("problems")).into_iter().map(|entry| entry.unwrap().into_path());
    let solution = files.find(|path| path.extension().is_some_and(|extension| extension == "py")).unwrap();
    fs::write(solution, SUM_PY.replace('+', "*")).unwrap();
    watch.round("ok: 1 solution");
}

#[test]
fn clean_does_not_wait_for_an_idle_watch_which_goes_on_after_the_cache_is_gone() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::with_own_cache();
    desk.write("a.c", SUM_C).case("t/1", "1 2\n", "3\n");
    let watch = Watching::start(&desk, "a.c --cases t");
    watch.round("ok: 1 solution");

    let clean = Watching::spawn(&desk, "clean");
    assert!(clean.until("cache").starts_with("removed"));
    save(&desk, "t/1.ans", "4\n");
    watch.round("expected 4, found 3");

    fs::remove_dir_all(&desk.cache).unwrap();
    save(&desk, "t/1.ans", "3\n");
    watch.round("ok: 1 solution");
}

#[test]
fn saved_settings_apply_to_the_next_round() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", SUM_PY).case("t/1", "1 2\n", "3\n");
    let watch = Watching::start(&desk, "a.py --cases t");
    watch.round("ok: 1 solution");
    desk.user_config("jobs = 1\ntime_limit = '7s'\n");
    assert!(watch.round("1 case, 7").contains("ok: 1 solution"));
}
