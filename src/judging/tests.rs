//! One engine, several requests.

use std::fs;
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::run::{self, Options, Task};
use super::{Engine, EngineSettings};
use crate::files::WorkingDir;
use crate::model::{Bytes, Cancel, Case, Event, Limits, Observer, Problem, Report, Solution, Source, Verdict};
use crate::workspace::Context;
use crate::workspace::config::Config;

#[derive(Default)]
struct Log(Mutex<Vec<Value>>);

impl Observer for Log {
    fn notify(&self, event: Event<'_>) {
        self.0.lock().push(serde_json::to_value(event).unwrap());
    }
}

impl Log {
    fn named(&self, name: &str) -> Vec<Value> {
        self.0.lock().iter().filter(|event| event["event"] == name).cloned().collect()
    }
}

/// A folder with a shell script for a solution, and cases that expect it to print `yes`.
struct Folder {
    dir: TempDir,
    cases: usize,
    cancel: Cancel,
    log: Arc<Log>,
}

impl Folder {
    fn new(script: &str, cases: usize) -> Folder {
        let dir = tempfile::tempdir().unwrap();
        fs::create_dir(dir.path().join("solution")).unwrap();
        fs::write(dir.path().join("solution/run"), script.replace("HERE", dir.path().to_str().unwrap())).unwrap();
        fs::write(dir.path().join("yes"), "yes\n").unwrap();
        Folder { dir, cases, cancel: Cancel::default(), log: Arc::default() }
    }

    fn judge(&self, engine: &Arc<Engine>, config: Config) -> Report {
        let here = self.dir.path();
        let case = |index: usize| Case {
            name: index.to_string(),
            input: here.join("yes"),
            answer: Some(here.join("yes")),
            ..Case::default()
        };
        let problem = Problem {
            cases: (0..self.cases).map(case).collect(),
            solutions: vec![Solution { source: Source::file(here.join("solution")), ..Solution::default() }],
            ..Problem::new("p".to_owned(), here.to_owned(), Limits::default())
        };
        let context = Context { here: WorkingDir::new(here.to_owned()), workspace: None, config };
        let request = engine.request(context, self.cancel.clone(), self.log.clone()).unwrap();
        run::run(&request, &[Task::whole(problem)], &Options::default()).unwrap()
    }
}

fn engine(cache: &TempDir) -> Arc<Engine> {
    Engine::start(EngineSettings { jobs: 2, cache_dir: cache.path().to_owned(), cache_size: Bytes::mib(64) }).unwrap()
}

fn verdict(report: &Report) -> Verdict {
    report.problems[0].solutions[0].verdict
}

#[test]
fn each_request_has_its_own_folder_and_settings() {
    let cache = tempfile::tempdir().unwrap();
    let engine = engine(&cache);
    let open = || Config { sandbox: false, ..Config::default() };
    let (first, second) = (Folder::new("cat HERE/yes", 2), Folder::new("echo no", 2));
    assert_eq!(verdict(&first.judge(&engine, open())), Verdict::Ac);
    assert_eq!(verdict(&first.judge(&engine, Config::default())), Verdict::Re, "the sandbox hides its folder");
    let report = second.judge(&engine, Config { time_multiplier: 3.0, ..open() });
    assert_eq!((verdict(&report), report.problems[0].time_limit_ms), (Verdict::Wa, 6000.0));

    let judged = second.log.named("judged");
    assert_eq!((judged.len(), first.log.named("judged").len()), (2, 4));
    assert_eq!(judged[0]["case"]["detail"]["input_path"], "yes");
    assert_eq!(second.log.named("planned")[0]["runs"], 2);
    assert_eq!(second.log.named("finished")[0]["report"]["id"], "p");
}

#[test]
fn a_long_request_neither_blocks_another_nor_cancels_it() {
    let cache = tempfile::tempdir().unwrap();
    let engine = engine(&cache);
    let (long, short) = (Folder::new("sleep 0.1; cat", 1000), Folder::new("cat", 3));
    thread::scope(|scope| {
        let running = scope.spawn(|| long.judge(&engine, Config::default()));
        while long.log.named("judged").is_empty() && !running.is_finished() {
            thread::sleep(std::time::Duration::from_millis(10));
        }
        let beside = short.judge(&engine, Config::default());
        long.cancel.raise();
        let cancelled = running.join().unwrap();
        assert_eq!((verdict(&beside), beside.interrupted), (Verdict::Ac, false));
        assert_eq!((verdict(&cancelled), cancelled.interrupted), (Verdict::Skip, true));
    });
    assert_eq!(verdict(&Folder::new("cat", 3).judge(&engine, Config::default())), Verdict::Ac);
}

#[test]
fn a_compile_error_is_an_event_that_says_where_it_lies() {
    let (cache, folder) = (tempfile::tempdir().unwrap(), Folder::new("", 0));
    let (here, path) = (WorkingDir::new(folder.dir.path().to_owned()), folder.dir.path().join("bad.rs"));
    fs::write(&path, "fn main() {\n    missing();\n}\n").unwrap();
    let context = Context { here, workspace: None, config: Config::default() };
    let request = engine(&cache).request(context, Cancel::default(), folder.log.clone()).unwrap();
    for build in ["fresh", "cached"] {
        assert!(request.build_jury(&Source::file(&path), "generator").is_err());
        let found = &folder.log.0.lock().pop().unwrap()["diagnostics"][0];
        assert_eq!(json!([found["file"], found["line"], found["column"]]), json!(["bad.rs", 2, 5]), "{build}");
    }
    assert_eq!(folder.log.named("working").len(), 1);
}
