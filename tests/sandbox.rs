//! What the sandbox refuses, that every language works inside it, and what `judge doctor` says of it.
#![cfg(target_os = "linux")]

mod common;

use std::fs::{self, File};
use std::io::Read;
use std::net::{TcpListener, UdpSocket};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use common::{Desk, Ran, SUM_C, emulated_landlock, have};

const ATTEMPT: &str = include_str!("fixtures/exec/attempt.c");
const TEST: [&str; 8] = ["test", "attempt.c", "--cases", "cases", "--fresh", "--json", "-j", "1"];
const NOBODY: u32 = 65534;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("attempt.c", ATTEMPT);
    desk
}

/// Asserts that `command` gives each attempt the outcome `expected`.
#[track_caller]
fn assert_all(desk: &Desk, mut command: Command, attempts: &[String], expected: &str) -> Ran {
    fs::remove_dir_all(desk.path("cases")).ok();
    for (index, attempt) in attempts.iter().enumerate() {
        desk.case(&format!("cases/{index}"), format!("{attempt}\n"), format!("{expected}\n"));
    }
    let ran = Ran::from(command.env("MADE_UP_TOKEN", "made up").output().unwrap());
    let verdicts = ran.each_case("", "verdict");
    assert_eq!(verdicts.len(), attempts.len(), "{}", ran.all());
    for (attempt, verdict) in attempts.iter().zip(verdicts) {
        assert_eq!(verdict, "AC", "`{attempt:.200}` should be {expected}");
    }
    ran
}

/// Each attempt fails in the sandbox, and works without it, which shows that the sandbox is the reason.
#[track_caller]
fn assert_only_the_sandbox_denies(desk: &Desk, judge: impl Fn() -> Command, attempts: &[String]) {
    assert_all(desk, judge(), attempts, "denied");
    let mut unconfined = judge();
    unconfined.arg("--no-sandbox");
    assert_all(desk, unconfined, attempts, "allowed");
}

fn on(actions: &[&str], target: impl std::fmt::Display) -> Vec<String> {
    actions.iter().map(|action| format!("{action} {target}")).collect()
}

/// Attempts on a file of the user's, in an order in which all can work.
fn attempts_on_files(desk: &Desk) -> Vec<String> {
    desk.write("own/notes.txt", "notes");
    let on_file =
        ["read", "write", "truncate", "open-truncating", "open-for-nothing", "chmod", "touch", "symlink", "delete"];
    [
        on(&on_file, desk.path("own/notes.txt").display()),
        on(&["list"], desk.path("own").display()),
        on(&["write"], desk.path("own/new.txt").display()),
        on(&["mkdir"], desk.path("own/folder").display()),
    ]
    .concat()
}

/// A process of the test's own, to aim at.
struct Bystander(Child);

impl Bystander {
    fn start() -> Bystander {
        Bystander(Command::new("sleep").arg("300").env_clear().env("MADE_UP_TOKEN", "made up").spawn().unwrap())
    }
}

impl Drop for Bystander {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn is_root(desk: &Desk) -> bool {
    fs::metadata(&desk.config).unwrap().uid() == 0
}

#[test]
fn a_solution_cannot_read_answers_or_logins() {
    let desk = desk();
    let login = desk.config.join("made-up-login");
    fs::write(&login, "made up").unwrap();
    let attempts =
        [desk.path("cases/0.ans"), desk.path("cases/0.in"), login].map(|it| format!("read {}", it.display()));
    assert_only_the_sandbox_denies(&desk, || desk.command(&TEST), &attempts);
}

#[test]
fn a_solution_cannot_touch_files_outside_its_folder() {
    let desk = desk();
    assert_only_the_sandbox_denies(&desk, || desk.command(&TEST), &attempts_on_files(&desk));
}

#[test]
fn a_solution_cannot_change_its_input_or_link_to_its_answer() {
    let desk = desk();
    // A large input is passed as the file itself.
    let padding = "\n".repeat(100_000);
    let attempts = on(&["write", "open-truncating", "truncate", "chmod-stdin"], format!("/dev/stdin{padding}"));
    let attempts = [attempts, on(&["link"], desk.path("cases/0.ans").display())].concat();
    assert_all(&desk, desk.command(&TEST), &attempts, "denied");
    assert_eq!(desk.read("cases/1.in"), format!("{}\n", attempts[1]));
}

#[test]
fn a_solution_has_its_folder_its_streams_and_the_usual_devices() {
    let desk = desk();
    let large = format!("read /dev/stdin{}", "\n".repeat(100_000));
    let attempts = [
        "write scratch.txt",
        "mkdir closed",
        "list .",
        "read /dev/stdin",
        &large,
        "write /dev/stderr",
        "write /dev/null",
        "read /dev/urandom",
        "read /proc/self/maps",
        "signal-itself -",
    ];
    assert_all(&desk, desk.command(&TEST), &attempts.map(String::from), "allowed");
}

#[test]
fn a_workspace_stays_closed_under_a_folder_that_programs_may_read() {
    // A toolchain's whole installation is readable, and this one holds the desk.
    let desk = desk();
    let installation = desk.root.parent().unwrap();
    fs::create_dir(installation.join("bin")).unwrap();
    fs::copy("/usr/bin/env", installation.join("bin/env")).unwrap();
    fs::write(installation.join("library.txt"), "library").unwrap();
    desk.user_config(&format!("[languages.c]\nrun = [\"{}/bin/env\", \"{{output}}\"]\n", installation.display()));
    assert_all(&desk, desk.command(&TEST), &on(&["read"], installation.join("library.txt").display()), "allowed");
    let secrets = [desk.path("cases/0.ans"), desk.config.join("judge.toml")].map(|it| format!("read {}", it.display()));
    assert_all(&desk, desk.command(&TEST), &secrets, "denied");
}

/// Makes `prefix` a toolchain that starts the C programs, with a library of its own.
fn install_toolchain(desk: &Desk, prefix: &Path) {
    for folder in ["bin", "lib"] {
        fs::create_dir_all(prefix.join(folder)).unwrap();
    }
    fs::copy("/usr/bin/env", prefix.join("bin/env")).unwrap();
    fs::write(prefix.join("lib/library.txt"), "library").unwrap();
    desk.user_config(&format!("[languages.c]\nrun = [\"{}/bin/env\", \"{{output}}\"]\n", prefix.display()));
}

#[test]
fn a_toolchain_in_the_workspace_the_cache_or_the_logins_opens_only_its_own_parts() {
    for folder in ["desk", "cache", "config"] {
        let desk = Desk::with_own_cache();
        desk.write("attempt.c", ATTEMPT);
        let prefix = desk.root.with_file_name(folder);
        install_toolchain(&desk, &prefix);
        fs::create_dir(prefix.join("private")).unwrap();
        fs::write(prefix.join("private/made-up"), "made up").unwrap();
        std::os::unix::fs::symlink("private", prefix.join("share")).unwrap();
        assert_all(&desk, desk.command(&TEST), &on(&["read"], prefix.join("lib/library.txt").display()), "allowed");
        let secrets = [prefix.join("private/made-up"), prefix.join("share/made-up"), desk.path("cases/0.ans")];
        let attempts = secrets.map(|it| format!("read {}", it.display()));
        assert_only_the_sandbox_denies(&desk, || desk.command(&TEST), &attempts);
    }
}

#[test]
fn a_virtual_environment_on_top_of_the_cases_opens_its_packages_and_no_answer() {
    if !have("python3") {
        return;
    }
    for folder in [".", "a"] {
        let desk = Desk::new();
        let output = |command: &mut Command| Ran::from(command.output().unwrap()).exits(0).stdout;
        output(Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(desk.path(folder)));
        let bin = desk.path(folder).join("bin");
        let packages =
            output(Command::new(bin.join("python")).args(["-c", "import site; print(site.getsitepackages()[0])"]));
        fs::write(Path::new(packages.trim()).join("installed.py"), "WORD = 'refused'").unwrap();
        let answer = desk.path("a/cases/1.ans");
        let code = format!("import installed\ntry: open({answer:?})\nexcept PermissionError: print(installed.WORD)\n");
        desk.write("a/main.py", code).case("a/cases/1", "", "refused\n");
        let mut judge = desk.command(&["test", "a/main.py", "--cases", "a/cases", "--json"]);
        judge.env("VIRTUAL_ENV", desk.path(folder)).env("PATH", common::path_with(&bin));
        Ran::from(judge.output().unwrap()).earns("", "AC");
        Ran::from(judge.arg("--no-sandbox").output().unwrap()).earns("", "WA");
    }
}

#[test]
fn a_file_moves_between_folders_under_every_landlock_but_the_first() {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    let abi = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) };
    assert!(emulated_landlock().is_none_or(|emulated| emulated == abi), "the kernel says that its ABI is {abi}");
    let desk = desk();
    assert_all(&desk, desk.command(&TEST), &on(&["move"], "folder"), if abi == 1 { "denied" } else { "allowed" });
}

#[test]
fn a_solution_cannot_reach_a_socket() {
    let desk = desk();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixDatagram::bind(desk.path("socket")).unwrap();
    let attempts = [
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
        format!("datagram {}", desk.path("socket").display()),
    ];
    assert_only_the_sandbox_denies(&desk, || desk.command(&TEST), &attempts);
}

#[test]
fn a_solution_cannot_reach_another_process() {
    let (desk, bystander) = (desk(), Bystander::start());
    let pid = bystander.0.id();
    let attempts = [on(&["signal", "limit"], pid), on(&["read"], format!("/proc/{pid}/environ"))].concat();
    assert_only_the_sandbox_denies(&desk, || desk.command(&TEST), &attempts);
    assert_all(&desk, desk.command(&TEST), &on(&["trace"], pid), "denied");
}

#[test]
fn a_solution_inherits_no_variable_descriptor_or_capability() {
    let desk = desk();
    let (mut command, leaked) = (desk.command(&TEST), File::open(desk.path("attempt.c")).unwrap());
    let fd = leaked.as_raw_fd();
    // SAFETY: the closure makes one system call.
    unsafe {
        command.pre_exec(move || if libc::dup2(fd, 99) == 99 { Ok(()) } else { Err(std::io::Error::last_os_error()) })
    };
    let descriptors = (3..20).chain([99]).map(|fd| format!("descriptor {fd}"));
    let attempts: Vec<_> = descriptors.chain(["getenv MADE_UP_TOKEN", "capabilities -"].map(String::from)).collect();
    assert_all(&desk, command, &attempts, "denied");
}

#[test]
fn the_sandbox_needs_no_privileges() {
    let desk = Desk::with_own_cache();
    desk.write("attempt.c", ATTEMPT);
    let (attempts, top) = (attempts_on_files(&desk), desk.root.parent().unwrap());
    let (binary, as_root) = (top.join("judge"), is_root(&desk));
    // The build folder may be closed to other users.
    let built = env!("CARGO_BIN_EXE_judge");
    fs::hard_link(built, &binary).or_else(|_| fs::copy(built, &binary).map(drop)).unwrap();
    if as_root {
        for path in [top, &desk.path("own"), &desk.path("own/notes.txt")] {
            std::os::unix::fs::chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }
    let judge = || {
        let mut command = through(&binary, &desk);
        command.args(TEST).env("HOME", top).env("PATH", "/usr/bin:/bin");
        if as_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    };
    assert_only_the_sandbox_denies(&desk, judge, &attempts);
}

/// Another program, started as `judge` would be on this desk.
fn through(program: &Path, desk: &Desk) -> Command {
    let mut command = Command::new(program);
    command.current_dir(&desk.root).stdin(Stdio::null());
    command.env("JUDGE_CACHE_DIR", &desk.cache).env("JUDGE_CONFIG_DIR", &desk.config);
    command
}

/// Makes commands that run `judge` as if the kernel had no Landlock.
fn without_landlock(desk: &Desk) -> impl Fn(&[&str]) -> Command {
    desk.write("hide.c", include_str!("fixtures/exec/without_landlock.c"));
    assert!(Command::new("gcc").args(["hide.c", "-o", "hide"]).current_dir(&desk.root).status().unwrap().success());
    move |args| {
        let mut command = through(&desk.path("hide"), desk);
        command.arg(env!("CARGO_BIN_EXE_judge")).args(args);
        command
    }
}

#[test]
fn without_landlock_the_gap_is_named_once_and_the_rest_still_holds() {
    if !have("gcc") {
        return;
    }
    let (desk, bystander, tcp) = (desk(), Bystander::start(), TcpListener::bind("127.0.0.1:0").unwrap());
    let judge = without_landlock(&desk);
    let attempts = [on(&["signal", "trace"], bystander.0.id()), on(&["tcp"], tcp.local_addr().unwrap().port())];
    let ran = assert_all(&desk, judge(&TEST), &attempts.concat(), "denied");
    assert_eq!(ran.stderr.matches("no Landlock").count(), 1, "{}", ran.stderr);
    assert_all(&desk, judge(&TEST), &on(&["signal-itself"], "-"), "allowed");
    Ran::from(judge(&["doctor"]).output().unwrap()).exits(0).says("no Landlock").says("help: use Linux 6.2");
}

#[test]
fn without_landlock_a_workspace_runs_no_command_or_build_script_of_its_own() {
    if !(have("gcc") && have("cargo")) {
        return;
    }
    let desk = Desk::with_own_cache();
    let (judge, mark) = (without_landlock(&desk), desk.path("escaped"));
    desk.write("problems/p/problem.toml", "").case("testdata/p/sample/1", "", "");
    desk.write("lib/Cargo.toml", "[package]\nname = 'mine'\nversion = '0.1.0'\n").write("lib/src/lib.rs", "");
    desk.write("lib/build.rs", format!("fn main() {{ std::fs::write({mark:?}, \"\").ok(); }}"));
    desk.write("main.c", SUM_C).write("main.rs", "extern crate mine;\nfn main() {}");
    desk.write("judge.toml", format!("crates.mine.path = 'lib'\nlanguages.c.compile = ['touch', {mark:?}]\n"));
    for file in ["main.c", "main.rs"] {
        let output = judge(&["test", file, "--cases", "testdata/p/sample"]).output().unwrap();
        Ran::from(output).exits(2).says("only in the sandbox");
        assert!(!mark.exists());
    }
}

#[test]
fn a_compiler_cannot_read_logins() {
    let desk = Desk::new();
    let login = desk.config.join("made-up-login");
    fs::write(&login, "made up").unwrap();
    desk.write("main.c", format!("__asm__(\".data\\n.incbin \\\"{}\\\"\\n.text\");\n{SUM_C}", login.display()));
    desk.case("cases/1", "1 2\n", "3\n");
    desk.judge("test main.c --cases cases --json").earns("", "CE");
    desk.judge("test main.c --cases cases --json --no-sandbox").earns("", "AC");
}

#[test]
fn a_checker_reads_its_case_and_cannot_change_it() {
    let checker = "#include <stdio.h>\n#include <sys/stat.h>\nint main(int count, char **args) {\n\
        return !fopen(args[3], \"r\") || fopen(args[3], \"a\") || chmod(args[3], 0) == 0;\n}\n";
    let desk = Desk::new();
    desk.write("main.c", SUM_C).write("checker.c", checker).case("cases/1", "1 2\n", "3\n");
    let ran = desk.judge("test main.c --cases cases --json --fresh --checker checker.c --protocol testlib");
    ran.earns("", "AC");
    assert_ne!(fs::metadata(desk.path("cases/1.ans")).unwrap().permissions().mode() & 0o777, 0);
}

/// Each program uses a thread, a file of its own or `/dev/stdin`, as solutions do.
fn assert_runs(tool: &str, file: &str, source: &str, flags: &str) {
    if have(tool) {
        let desk = Desk::new();
        desk.write(file, source).case("cases/1", "7\n", "7\n");
        desk.judge(&format!("test {file} --cases cases --json --fresh --time-limit 20s {flags}")).earns("", "AC");
    }
}

#[test]
fn rust_and_cpp_work_inside() {
    let rust = "fn main() { std::thread::spawn(|| print!(\"{}\", std::fs::read_to_string(\"/dev/stdin\").unwrap())).join().unwrap() }";
    assert_runs("rustc", "main.rs", rust, "");
    let cpp =
        "#include <cstdio>\nint main() { if (freopen(\"/dev/stdout\", \"w\", stdout)) printf(\"%c\\n\", getchar()); }";
    assert_runs("g++", "main.cpp", cpp, "");
}

#[test]
fn python_pypy_and_node_work_inside() {
    let python = "import tempfile, threading\ntempfile.TemporaryFile()\nthreading.Thread(target=print, args=[input()]).start()\n";
    assert_runs("python3", "main.py", python, "");
    assert_runs("pypy3", "main.py", python, "--lang pypy");
    assert_runs("node", "main.js", "console.log(require('fs').readFileSync('/dev/stdin', 'utf8').trim())", "");
}

#[test]
fn java_kotlin_and_go_work_inside() {
    let java = "public class Main { public static void main(String[] args) throws Exception { System.in.transferTo(System.out); } }";
    assert_runs("javac", "Main.java", java, "--memory-limit 64MiB");
    assert_runs("kotlinc", "main.kt", "fun main() { println(readLine()) }", "");
    let go = "package main\nimport (\"io\"; \"os\")\nfunc main() { io.Copy(os.Stdout, os.Stdin) }";
    assert_runs("go", "main.go", go, "--memory-limit 64MiB");
}

/// It parses archives and holds logins, so the kernel must be able to load it at a random address.
#[test]
fn the_binary_is_position_independent() {
    const ET_DYN: u16 = 3;
    let mut header = [0; 18];
    File::open(env!("CARGO_BIN_EXE_judge")).unwrap().read_exact(&mut header).unwrap();
    assert!(header.starts_with(b"\x7fELF"));
    assert_eq!(u16::from_ne_bytes([header[16], header[17]]), ET_DYN);
}

#[test]
fn doctor_gives_a_remedy_for_a_missing_compiler_and_exits_0() {
    let desk = Desk::new();
    let doctor = |args: &[&str]| Ran::from(desk.command(args).env("PATH", &desk.root).output().unwrap()).exits(0);
    doctor(&["doctor"]).says("needs `rustc`").says("help: install").says("seccomp").says(desk.cache.to_str().unwrap());
    let report = doctor(&["doctor", "--json"]).json();
    let languages = report["languages"].as_array().unwrap();
    assert!(
        !languages.is_empty() && languages.iter().all(|it| it["ok"] == false && it["remedy"].is_string()),
        "{report}"
    );
}

#[test]
fn doctor_shows_versions_and_a_sandbox_that_is_turned_off() {
    if have("gcc") {
        let version = Command::new("gcc").arg("-dumpversion").output().unwrap().stdout;
        let ran = Desk::new().user_config("sandbox = false\n").judge("doctor").exits(0);
        ran.says(String::from_utf8_lossy(&version).trim()).says("it is turned off");
    }
}
