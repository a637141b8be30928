//! `judge exec`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::common::{CAT_C, Desk, Ran, SUM_C, SUM_PY, have};

const OUT_OF_RANGE: &str = "#include <cstdio>\n#include <vector>\nint main() {\n  int n;\n  scanf(\"%d\", &n);\n  \
    std::vector<int> v(n);\n  return v[n];\n}\n";

#[test]
fn a_program_gets_the_callers_streams_and_gives_its_own_exit_code() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("cat.c", CAT_C).write("a.py", "import sys\nprint('out')\nsys.exit('why')\n");
    assert_eq!(desk.feed("exec cat.c", "a\r\n\x1b[2Jb").exits(0).stdout, "a\r\n\x1b[2Jb");
    let ran = desk.judge("exec a.py").exits(1);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("out\n", "why\n"));
    desk.write("code.c", "int main(void) { return 7; }\n").judge("exec code.c").exits(7);
    desk.write("segv.c", "#include <signal.h>\nint main(void) { raise(SIGSEGV); }\n");
    desk.judge("exec segv.c").exits(139).says("segv.c was killed by SIGSEGV");
    let broken = desk.write("bad.c", "int main(void) { return x; }\n").judge("exec bad.c").exits(1);
    assert!(broken.stdout.is_empty() && broken.stderr.contains("bad.c:1:25: error"), "{}", broken.all());
    desk.judge("exec none.c").exits(2).says("none.c");
}

#[test]
fn it_has_the_stack_of_a_judged_run_and_no_time_limit() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    let deep = "int f(int n) { volatile char pad[100]; pad[0] = 0; return n ? f(n - 1) + pad[0] : 0; }\n\
        int main(void) { return f(500000); }\n";
    desk.write("deep.c", deep).judge("exec deep.c --time-limit 1ms").exits(0);
}

#[test]
fn the_judges_side_can_be_played_line_by_line() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("ask.py", "print('? 1', flush=True)\nprint('!', input(), flush=True)\n");
    let mut child = desk.command(&["exec", "ask.py"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "? 1");
    child.stdin.take().unwrap().write_all(b"42\n").unwrap();
    assert_eq!(lines.next().unwrap(), "! 42");
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_case_is_fed_by_name_and_a_function_is_called() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("problems/p/solutions/a.py", SUM_PY).case("testdata/p/sample/1", "\u{feff}1 2\r\n", "3\n");
    assert_eq!(desk.judge("exec p --case 1").exits(0).stdout, "3\n");
    desk.case("testdata/p/regression/1", "5 5", "10\n").judge("exec p --case 1").exits(2).says("`sample/1`");
    assert_eq!(desk.judge("exec p --case regression/1").exits(0).stdout, "10\n");
    desk.judge("exec p --case sample/2").exits(2).says("did you mean `sample/1`?");
    desk.write("problems/p/solutions/b.py", SUM_PY).judge("exec p").exits(2).says("problems/p/solutions/b.py");

    desk.write("f.py", "class Solution:\n    def add(self, a: int, b: int) -> int:\n        return a + b\n");
    assert_eq!(desk.feed("exec f.py", "2\n5\n").exits(0).stdout, "7\n");
}

#[test]
fn a_case_for_files_is_run_away_from_the_users_own() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", "open('out.txt', 'w').write(open('in.txt').read() * 2)\n").case("t/1", "x\n", "x\nx\n");
    desk.write("in.txt", "mine").write("out.txt", "mine");
    assert_eq!(
        desk.judge("exec a.py --cases t --case 1 --input-file in.txt --output-file out.txt").exits(0).stdout,
        "x\nx\n"
    );
    assert_eq!([desk.read("in.txt"), desk.read("out.txt")], ["mine", "mine"]);
}

#[test]
fn the_printed_command_runs_later_in_a_shell() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    desk.write("it's 和.c", SUM_C).case("tests/1", "20 22\r\n", "42\n");
    let printed = desk.judge("exec \"it's 和.c\" --case 1 --print-command").exits(0).stdout;
    assert_eq!(Ran::from(Command::new("sh").args(["-c", &printed]).output().unwrap()).exits(0).stdout, "42\n");
}

#[test]
fn gdb_stops_on_a_failing_case_and_knows_the_users_file() {
    if !["gdb", "g++", "rustc", "python3"].into_iter().all(have) {
        return;
    }
    let desk = Desk::new();
    desk.write("a.cpp", OUT_OF_RANGE).case("tests/1", "3\n", "");
    let steps = "break a.cpp:6\nrun\nprint n\n";
    let own = |place: &str| format!("at {}", desk.path(place).display());
    desk.feed("exec a.cpp --case 1 --gdb", steps).says("SIGABRT").says(&own("a.cpp:7")).says("$1 = 3");
    desk.write("b.rs", "fn main() {\n    let v = vec![1];\n    println!(\"{}\", v[v.len()]);\n}\n");
    desk.judge("exec b.rs --case 1 --gdb").says("Breakpoint 1, ").says(&own("b.rs:3"));
    desk.write("c.py", SUM_PY).judge("exec c.py --gdb").exits(2).says("gdb is for C, C++ and Rust");
}

#[test]
fn a_workspaces_own_commands_are_not_run_outside_the_sandbox() {
    let desk = Desk::new();
    desk.write("judge.toml", "[languages.sh]\nextensions = ['sh']\nrun = ['sh', '{source}']\n");
    desk.write("problems/p/solutions/a.sh", "touch ran\n").judge("exec p").exits(2).says("only in the sandbox");
    assert!(!desk.exists("ran"));
}
