//! Time, memory, output and processes are limited and measured truly.
#![cfg(target_os = "linux")]

mod common;

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use common::{CAT_C, Desk, Ran};
use serde_json::Value;

const PROBE: &str = include_str!("fixtures/exec/probe.c");
const MIB: f64 = 1024.0;

/// A desk where the probe does each of `actions` in a case of its own.
fn desk_for(actions: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.write("probe.c", PROBE);
    for (index, action) in actions.iter().enumerate() {
        desk.case(&format!("cases/{index}"), format!("{action}\n"), "ok\n");
    }
    desk
}

/// The report of the probe's one case.
struct Probed(Value);

/// Touching memory is slow on a loaded machine, so time is ample unless `flags` set it.
fn probe(action: &str, flags: &str) -> Probed {
    let time = if flags.contains("--time-limit") { "" } else { "--time-limit 20s" };
    let ran = desk_for(&[action]).judge(&format!("test probe.c --cases cases --fresh --json {time} {flags}"));
    Probed(ran.solution("")["cases"][0].clone())
}

impl Probed {
    #[track_caller]
    fn earns(self, verdict: &str) -> Probed {
        assert_eq!(self.0["verdict"], verdict, "{}", self.0);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Probed {
        assert!(self.0["message"].as_str().unwrap().contains(text), "expected {text:?} in {}", self.0);
        self
    }

    #[track_caller]
    fn measures(self, field: &str, range: std::ops::Range<f64>) -> Probed {
        assert!(range.contains(&self.0[field].as_f64().unwrap()), "expected {field} in {range:?}: {}", self.0);
        self
    }
}

#[test]
fn memory_is_stopped_while_the_program_runs() {
    probe("hold 400", "--memory-limit 32MiB").earns("MLE").measures("memory_kib", 32.0 * MIB..400.0 * MIB);
}

#[test]
fn a_brief_peak_over_the_limit_is_mle() {
    probe("touch 8", "--memory-limit 8MiB").earns("MLE");
}

#[test]
fn peak_memory_is_within_two_mebibytes() {
    probe("touch 100", "").earns("AC").measures("memory_kib", 100.0 * MIB..102.5 * MIB);
}

#[test]
fn a_small_program_is_not_charged_for_the_harness() {
    // An unordered comparison holds the whole answer, which makes the harness large before the second case.
    let desk = desk_for(&["none 0", "none 0"]);
    desk.write("cases/0.ans", format!("{}\n", "x".repeat(1000)).repeat(30_000));
    let ran = desk.judge("test probe.c --cases cases --fresh --json -j 1 --compare unordered --memory-limit 8MiB");
    assert_eq!(ran.each_case("", "verdict"), ["WA", "AC"]);
    let memory: f64 = ran.each_case("", "memory_kib")[1].parse().unwrap();
    // The launcher of a debug build takes about 4 MiB by itself, and the harness over 30.
    assert!(memory < 6.0 * MIB, "{memory} KiB");
}

#[test]
fn reserving_address_space_is_free() {
    probe("reserve 1024", "--memory-limit 32MiB").earns("AC");
}

#[test]
fn the_memory_of_several_processes_adds_up_but_shared_pages_count_once() {
    probe("split 20", "--memory-limit 48MiB").earns("MLE");
    probe("share 20", "--memory-limit 48MiB").earns("AC");
}

#[test]
fn the_stack_may_use_the_whole_memory_limit_and_no_more() {
    probe("recurse 200", "--memory-limit 256MiB").earns("AC");
    let endless = probe("recurse 4000", "--memory-limit 32MiB").0;
    assert!(endless["verdict"] == "MLE" || endless["message"].as_str().unwrap().contains("stack"), "{endless}");
}

#[test]
fn a_solution_may_raise_its_own_stack_limit() {
    probe("raise-stack 0", "").earns("AC");
}

#[test]
fn threads_start_under_a_memory_limit_larger_than_the_machine() {
    probe("burn-threads 1", "--memory-limit 1000GiB").earns("AC");
}

#[test]
fn a_limit_below_a_second_works() {
    probe("burn 5000", "--time-limit 100ms").earns("TLE").measures("cpu_ms", 100.0..1000.0);
    probe("burn 30", "--time-limit 500ms").earns("AC").measures("cpu_ms", 30.0..500.0);
}

#[test]
fn the_time_of_threads_and_of_children_never_waited_for_counts() {
    probe("burn-threads 100", "").earns("AC").measures("cpu_ms", 200.0..400.0);
    probe("burn-unwaited 200", "").earns("AC").measures("cpu_ms", 200.0..400.0);
    // The kernel forgets this child's time, so only what was seen of it counts.
    probe("burn-ignored 300", "").earns("AC").measures("cpu_ms", 150.0..500.0);
    probe("burn-unwaited 5000", "--time-limit 100ms").earns("TLE").says("CPU time");
}

#[test]
fn sleeping_is_not_cpu_time_but_the_wall_clock_ends_it() {
    probe("sleep 300", "--time-limit 200ms").earns("AC");
    probe("sleep 60000", "--time-limit 100ms").earns("TLE").says("idle");
}

#[test]
fn floods_are_ole() {
    for action in
        ["stdout 1024", "stderr 1024", "file 1024", "file-despite-signal 1024", "files 500", "deleted-files 500"]
    {
        probe(action, "--output-limit 1MiB").earns("OLE");
    }
}

#[test]
fn five_megabytes_of_stderr_or_of_file_are_fine() {
    probe("stderr 5", "--output-limit 1KiB").earns("AC");
    probe("file 5", "--output-limit 1KiB").earns("AC");
}

#[test]
fn a_large_input_may_be_echoed_or_left_unread() {
    let text = "none 0\n".repeat(750_000);
    let desk = desk_for(&[&text]);
    desk.write("cat.c", CAT_C).case("echo/1", &text, &text);
    desk.judge("test probe.c --cases cases --fresh --json").earns("", "AC");
    desk.judge("test cat.c --cases echo --fresh --json").earns("", "AC");
}

#[test]
fn a_signal_is_named() {
    probe("signal 8", "").earns("RE").says("SIGFPE");
    probe("signal 13", "").earns("RE").says("SIGPIPE");
}

#[test]
fn each_case_starts_in_an_empty_folder() {
    let ran = desk_for(&["litter 0"; 3]).judge("test probe.c --cases cases --fresh --json -j 1");
    assert_eq!(ran.each_case("", "verdict"), ["AC"; 3]);
}

#[test]
fn processes_and_threads_are_bounded() {
    for sandbox in ["", "--no-sandbox"] {
        probe("processes 400", sandbox).earns("RE").says("too many");
    }
    probe("threads 1500", "").earns("RE").says("too many");
}

/// A number that names one test's stray process.
fn mark(serial: u32) -> u32 {
    std::process::id() * 100 + serial
}

fn stray_is_alive(mark: u32) -> bool {
    let mut stats = fs::read_dir("/proc").unwrap().flatten().filter_map(|it| fs::read(it.path().join("stat")).ok());
    stats.any(|stat| String::from_utf8_lossy(&stat).contains(&format!("(stray{mark}) ")))
}

#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(45), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_grandchild_in_its_own_session_dies_with_the_case_though_it_holds_stdout() {
    for (serial, sandbox) in [(1, ""), (2, "--no-sandbox")] {
        probe(&format!("escape {}", mark(serial)), sandbox).earns("AC").measures("wall_ms", 0.0..30_000.0);
        assert!(!stray_is_alive(mark(serial)));
    }
}

/// Starts a run whose first case passes and whose second sleeps beside a stray, and waits for that stray.
fn sleeping_run(mark: u32, sandbox: &[&str]) -> (Desk, Child) {
    let desk = desk_for(&["none 0", &format!("escape-and-sleep {mark}")]);
    let args = ["test", "probe.c", "--cases", "cases", "--fresh", "--json", "-j", "1", "--time-limit", "60s"];
    let mut command = desk.command(&args);
    let child = command.args(sandbox).process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually("the stray starts", || stray_is_alive(mark));
    (desk, child)
}

/// Signals the whole group that `child` leads, as a terminal or `timeout` does.
fn signal_group(child: &Child, signal: i32) {
    // SAFETY: the group is the one that the test made.
    assert_eq!(unsafe { libc::kill(-(child.id() as i32), signal) }, 0);
}

#[test]
fn an_interruption_kills_everything_reports_what_is_known_and_exits_130() {
    for (serial, signal) in [(11, libc::SIGINT), (12, libc::SIGTERM), (13, libc::SIGHUP)] {
        let (_desk, child) = sleeping_run(mark(serial), &[]);
        signal_group(&child, signal);
        let ran = Ran::from(child.wait_with_output().unwrap()).exits(130);
        assert_eq!(ran.each_case("", "verdict"), ["AC", "SKIP"]);
        assert!(!stray_is_alive(mark(serial)));
    }
}

#[test]
fn nothing_survives_a_killed_harness() {
    for (serial, sandbox) in [(21, &[][..]), (22, &["--no-sandbox"])] {
        let (_desk, mut child) = sleeping_run(mark(serial), sandbox);
        signal_group(&child, libc::SIGKILL);
        child.wait().unwrap();
        eventually("the stray dies", || !stray_is_alive(mark(serial)));
    }
}

#[test]
fn sanitizers_work_under_the_limits() {
    let desk = desk_for(&["touch 1"]);
    desk.judge("test probe.c --cases cases --fresh --json --debug --memory-limit 64MiB").earns("", "AC");
}

#[test]
fn a_program_that_cannot_start_is_an_error_and_not_a_crash() {
    let desk = desk_for(&["none 0"]);
    desk.user_config("[languages.c]\nrun = [\"{source}\"]\n");
    desk.judge("test probe.c --cases cases --fresh").exits(3).says("cannot run it").never_says(" RE ");
}
