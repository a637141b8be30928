//! The Windows binary under Wine, with MinGW and Python for Windows. `.ci/wine` builds it and runs these tests.
#![cfg(target_os = "linux")]

mod common;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use common::{Desk, Ran, SUM_PY};

const SUM_C: &str =
    "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";

fn in_wine(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

fn command(desk: &Desk, line: &str) -> Command {
    let binary = env::var_os("JUDGE_TEST_WINDOWS_EXE").expect("run these tests with .ci/wine");
    let mut command = Command::new("wine");
    command.arg(binary).args(shlex::split(line).unwrap()).current_dir(&desk.root).stdin(Stdio::null());
    // It lasts as long as the prefix, so that the standard library's header is compiled once.
    let cache =
        if desk.cache.starts_with(desk.root.parent().unwrap()) { in_wine(&desk.cache) } else { r"C:\cache".into() };
    command.env("JUDGE_CACHE_DIR", cache).env("JUDGE_CONFIG_DIR", in_wine(&desk.config));
    command
}

fn judge(desk: &Desk, line: &str) -> Ran {
    command(desk, line).output().unwrap().into()
}

/// A workspace with the problem `p`, whose sample adds two numbers.
fn problem(manifest: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problems/p/problem.toml", manifest).case("testdata/p/sample/1", "1 2\n", "3\n");
    desk
}

#[test]
#[ignore = "needs Wine"]
fn doctor_runs_the_compilers_and_says_that_there_is_no_sandbox() {
    let desk = Desk::new();
    let report = judge(&desk, "doctor --json").exits(0).says("the sandbox needs Linux").json();
    for name in ["c", "cpp", "python"] {
        let language = report["languages"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
        assert_eq!(language["ok"], true, "{language}");
    }
}

#[test]
#[ignore = "needs Wine"]
fn the_templates_and_function_drivers_work() {
    let desk = Desk::new();
    for language in ["c", "cpp", "python"] {
        judge(&desk, &format!("new {language} --lang {language}")).exits(0);
    }
    judge(&desk, "run all --json").exits(0).earns(".c", "AC").earns(".cpp", "AC").earns(".py", "AC");

    let desk = Desk::new();
    desk.case("cases/1", "[1,5000000000]\n\"密\"\n", "[\"密\",\"5000000001\"]\n");
    let cpp = "class Solution {\npublic:\n    vector<string> label(vector<long long>& nums, string word) {\n\
        cout << \"debug\" << endl;\nreturn {word, to_string(nums[0] + nums[1])};\n    }\n};\n";
    let python = "class Solution:\n    def label(self, nums: List[int], word: str) -> List[str]:\n        \
        print('debug')\n        return [word, str(sum(nums))]\n";
    desk.write("label.cpp", cpp).write("label.py", python);
    for arguments in ["label.cpp", "label.cpp --debug", "label.py"] {
        judge(&desk, &format!("test {arguments} --cases cases --json")).earns("", "AC");
    }
}

#[test]
#[ignore = "needs Wine"]
fn each_verdict_is_given() {
    let desk = problem("time_limit = '2s'\nmemory_limit = '128MiB'\noutput_limit = '1MiB'");
    let deep = "int down(int n) { volatile char room[100]; room[0] = 0; return n ? down(n - 1) + room[0] : 0; }\n\
        int main(void) { return down(300000) + puts(\"3\") * 0; }";
    let solutions = [
        ("right.c", SUM_C, "AC"),
        ("right.py", SUM_PY, "AC"),
        ("deep.c", deep, "AC"),
        ("wrong.py", "print(4)", "WA"),
        ("busy.c", "int main(void) { for (volatile unsigned n = 0;; n++) {} }", "TLE"),
        ("asleep.py", "import time\ntime.sleep(60)", "TLE"),
        ("greedy.py", "import time\nkept = b'x' * (400 << 20)\ntime.sleep(1)", "MLE"),
        ("noisy.c", "int main(void) { for (;;) puts(\"0123456789012345678901234567890123456789\"); }", "OLE"),
        ("crash.c", "int main(void) { return *(volatile int *)0; }", "RE"),
        ("raises.py", "raise ValueError('no')", "RE"),
        ("broken.c", "int main(void) { return missing; }", "CE"),
    ];
    for (name, code, _) in solutions {
        desk.write(&format!("problems/p/solutions/{name}"), code);
    }
    let mut ran = judge(&desk, "run p --json").exits(1);
    for (name, _, verdict) in solutions {
        ran = ran.earns(name, verdict);
    }
    let message = |name: &str| ran.each_case(name, "message").concat();
    assert!(message("asleep.py").contains("idle") && !message("busy.c").contains("idle"), "{}", ran.all());
    assert!(message("crash.c").contains("ACCESS_VIOLATION"), "{}", ran.all());

    desk.write("checker.py", "raise ValueError('no')");
    judge(&desk, "test problems/p/solutions/right.c --checker checker.py --json").earns("", "JE");
}

#[test]
#[ignore = "needs Wine"]
fn generated_cases_are_the_same_as_on_linux() {
    let recipes = "[[generate]]\nname = 'drawn'\nsize = 'small'\n[[generate]]\nname = 'own'\nsource = 'gen.py'\n";
    let desk = problem(&format!(
        "input = '1..9, 1..9'\nreference = 'solutions/sum.c'\nvalidator = 'validator.cpp'\n{recipes}"
    ));
    // As in testlib, which wants CRLF on Windows unless it is told otherwise.
    let validator = "#include <cstdio>\n#include <string>\n#ifdef _WIN32\n#include <fcntl.h>\n#include <io.h>\n#endif\n\
        int main() {\nstd::string text, end = \"\\n\";\n#ifdef _WIN32\n_setmode(0, _O_BINARY);\n\
        #ifndef FOR_LINUX\nend = \"\\r\\n\";\n#endif\n#endif\n\
        for (int c; (c = getchar()) != EOF;) text += c;\nreturn text.substr(3) != end;\n}\n";
    desk.write("problems/p/validator.cpp", validator).write("problems/p/gen.py", "print(4, 5)");
    desk.write("problems/p/solutions/sum.c", SUM_C);
    judge(&desk, "gen p").exits(0);
    assert_eq!(desk.read("testdata/p/generated/own-1.in"), "4 5\n");
    assert_eq!(desk.read("testdata/p/generated/own-1.ans"), "9\n");
    desk.judge("gen p --check").exits(0);
}

#[test]
#[ignore = "needs Wine"]
fn stress_finds_and_shrinks_a_counterexample() {
    let desk = Desk::new();
    desk.write("sum.c", SUM_C).write("wrong.c", SUM_C.replace("a + b", "a + b + (a > 4)"));
    judge(&desk, "stress wrong.c --against sum.c --input '1..9, 1..9' --seed 1").exits(1).says("5 1");
    judge(&desk, "stress sum.c --against sum.c --input '1..9, 1..9' --runs 5").exits(0);
}

#[test]
#[ignore = "needs Wine"]
fn an_interaction_is_judged() {
    let desk = problem("time_limit = '3s'\ninteractor = { source = 'interactor.py', protocol = 'kattis' }");
    let interactor = "import sys\nfor n in range(20):\n    print(n, 1, flush=True)\n    \
        if sys.stdin.readline().split() != [str(n + 1)]: sys.exit(43)\nsys.exit(42)\n";
    let solution = "#include <stdio.h>\nint main(void) { for (int a, b, n = 0; n < 20 && scanf(\"%d %d\", &a, &b) == 2; n++) \
        { printf(\"%d\\n\", a + b); fflush(stdout); } }";
    desk.write("problems/p/interactor.py", interactor).write("problems/p/solutions/right.c", solution);
    desk.write("problems/p/solutions/wrong.c", solution.replace("a + b", "a * b"));
    desk.write("problems/p/solutions/unflushed.c", solution.replace("fflush(stdout);", ""));
    judge(&desk, "run p --json").earns("right.c", "AC").earns("wrong.c", "WA").earns("unflushed.c", "TLE");
}

#[test]
#[ignore = "needs Wine"]
fn chinese_names_and_spaces_work_in_the_workspace_and_the_cache() {
    let mut desk = Desk::with_own_cache();
    (desk.root, desk.cache) = (desk.root.with_file_name("我的 题目"), desk.cache.with_file_name("张三 的缓存"));
    let checker = "#include <stdio.h>\nint main(int count, char **args) { return !fopen(args[1], \"r\") || \
        fgetc(fopen(args[2], \"r\")) != fgetc(fopen(args[3], \"r\")); }";
    desk.write("problems/求和/检查.c", checker);
    desk.write("problems/求和/problem.toml", "checker = { source = '检查.c', protocol = 'oj' }").case(
        "testdata/求和/sample/样例",
        "1 2\n",
        "3\n",
    );
    desk.write("problems/求和/solutions/解法.c", SUM_C).write("problems/求和/solutions/解法.py", SUM_PY);
    desk.write("problems/求和/solutions/解法.cpp", include_str!("../src/languages/cpp/template.cpp.txt"));
    judge(&desk, "run 求和 --json").earns("解法.c", "AC").earns("解法.cpp", "AC").earns("解法.py", "AC").says("样例");
}

#[test]
#[ignore = "needs Wine"]
fn school_checkers_need_no_shell() {
    let desk = Desk::new();
    desk.write("d/1.in", "1 2\n").write("d/1.out", "3\n").write("d/right.c", SUM_C).write("d/wrong.py", "print(4)");
    for (kind, checker) in common::PERCENT_CHECKERS {
        desk.write("d/config.yaml", format!("checker_type: {kind}\nchecker: chk.py\n")).write("d/chk.py", checker);
        judge(&desk, "run d --json").earns("right.c", "AC").earns("wrong.py", "WA");
    }
}

#[test]
#[ignore = "needs Wine"]
fn scripts_run_in_the_shell_of_msys2_or_say_where_to_get_one() {
    let desk = problem("checker = { source = 'checker', protocol = 'kattis' }");
    // Under Wine that shell cannot fork, so these use only its own commands.
    let run = "read -r answer < \"$2\"; read -r output; read -r code < \"${0%/*}/code\"\n\
        [ \"$answer\" = \"$output\" ] && exit \"$code\"\nexit 43\n";
    desk.write("problems/p/checker/build", "#!/bin/sh\necho 42 > code\n");
    desk.write("problems/p/checker/run", format!("#!/bin/sh\n{run}"));
    desk.write("problems/p/solutions/right.py", SUM_PY).write("problems/p/solutions/wrong.py", "print(4)");
    judge(&desk, "run p").exits(2).says("need `sh`").says("Git for Windows");

    let path = ["WINEPATH", "JUDGE_TEST_MSYS2"].map(|name| env::var(name).unwrap()).join(";");
    let output = command(&desk, "run p --json").env("WINEPATH", path).output().unwrap();
    Ran::from(output).earns("right.py", "AC").earns("wrong.py", "WA");
}

/// The processes that have `word` in their command line.
fn processes_with(word: &str) -> usize {
    let lines = fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| fs::read(entry.path().join("cmdline")));
    lines.filter(|line| String::from_utf8_lossy(line).contains(word)).count()
}

#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let tries = (0..600).map(|_| thread::sleep(Duration::from_millis(100)));
    assert!(tries.into_iter().any(|()| holds()), "{what}");
}

#[test]
#[ignore = "needs Wine"]
fn no_process_outlives_its_case_or_a_killed_judge() {
    let desk = problem("time_limit = '60s'");
    let mark = format!("left-behind-{}", std::process::id());
    let parent = format!(
        "import subprocess, sys\nchild = \"import time; print(3, flush=True); time.sleep(150)\"\n\
         child = subprocess.Popen([sys.executable, '-c', child, '{mark}'], stdout=subprocess.PIPE)\n\
         print(int(child.stdout.readline()))\n"
    );
    desk.write("problems/p/solutions/parent.py", &parent);
    judge(&desk, "run p --json").earns("", "AC");
    eventually("the child ends with its case", || processes_with(&mark) == 0);

    desk.write("problems/p/solutions/parent.py", parent + "child.wait()\n");
    let mut running = command(&desk, "run p").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the child starts", || processes_with(&mark) > 0);
    running.kill().and_then(|()| running.wait()).unwrap();
    eventually("the child ends with judge", || processes_with(&mark) == 0);
}

#[test]
#[ignore = "needs Wine"]
fn rustc_gets_the_stack_flag_of_its_host_and_the_variables_that_lead_to_msvc() {
    let desk = Desk::with_own_cache();
    desk.write("rustc.c", include_str!("fixtures/exec/rustc_stand_in.c"));
    desk.write("main.rs", "fn main() {}").case("cases/1", "", "");
    for (host, flag) in [("msvc", "/STACK:536870912"), ("gnu", "-Wl,--stack,536870912")] {
        fs::create_dir(desk.path(host)).unwrap();
        let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
        gcc.args(["rustc.c", &format!("-DHOST=\"{host}\""), "-o", &format!("{host}/rustc.exe")]);
        assert!(gcc.current_dir(&desk.root).status().unwrap().success());
        let output = command(&desk, "test main.rs --cases cases").env("WINEPATH", in_wine(&desk.path(host))).output();
        let ran = Ran::from(output.unwrap()).says(flag).says("ProgramData is set").says("ProgramFiles(x86) is set");
        assert_eq!(ran.all().matches("536870912").count(), 1);
    }
}
