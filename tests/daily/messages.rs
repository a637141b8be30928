//! Local flags, warnings, and the lines that an editor can jump to.

use std::fs;

use crate::common::{Desk, Ran, SUM_PY, have};

/// The first line that starts with a place.
#[track_caller]
fn first_place(ran: &Ran) -> String {
    let place = regex::Regex::new(r"(?m)^\S+:\d+:\d+: .*").unwrap();
    place.find(&ran.stdout).unwrap_or_else(|| panic!("no place in:\n{}", ran.all())).as_str().to_owned()
}

#[test]
fn local_flags_apply_here_and_never_to_a_submission_or_a_generator() {
    if !have("gcc") {
        return;
    }
    let prints = "#include <stdio.h>\nint main(void) {\n#ifdef LOCAL\nputs(\"1\");\n#else\nputs(\"2\");\n#endif\n}\n";
    let desk = Desk::new();
    desk.user_config("[languages.c]\nlocal_flags = ['-DLOCAL']\n").write("a.c", prints).case("tests/1", "", "1\n");
    desk.judge("test a.c").exits(0);
    desk.judge("test a.c --debug").exits(0);
    assert_eq!(desk.judge("exec a.c").stdout, "1\n");
    desk.judge("submit a.c --site luogu --problem P1 --dry-run")
        .exits(1)
        .says("expected 1, found 2")
        .says("`local_flags`");

    desk.write("problems/p/solutions/a.c", prints).write("problems/p/gen.c", prints);
    desk.write("problems/p/problem.toml", "[[generate]]\nname = 'g'\nsource = 'gen.c'\n").judge("gen p").exits(0);
    assert_eq!(desk.read("testdata/p/generated/g-1.in"), "2\n");
}

#[test]
fn a_warning_is_shown_once_when_the_file_is_compiled() {
    if !have("g++") || !have("rustc") {
        return;
    }
    let desk = Desk::with_own_cache();
    desk.write("a.cpp", "int f(int x) { if (x) return 1; }\nint main() { long long k = 1 << 40; }\n");
    desk.case("tests/1", "", "").case("tests/2", "1", "");
    let ran = desk.judge("test a.cpp --json").exits(0).earns("", "AC");
    for warning in ["a.cpp:1:33: warning: control reaches end", "a.cpp:2:30: warning: left shift count"] {
        assert_eq!(ran.stderr.matches(warning).count(), 1, "{}", ran.stderr);
    }
    desk.judge("test a.cpp --fresh").exits(0).never_says("warning");
    desk.write("b.rs", "fn main() {\n    let Unused = 1;\n    if \"\".len() < 0 {}\n}\n");
    desk.judge("test b.rs").exits(0).says("b.rs:3:8: warning: comparison is useless").never_says("Unused");
}

#[test]
fn a_compile_error_starts_with_the_users_own_line() {
    if !["g++", "rustc", "python3"].into_iter().all(have) {
        return;
    }
    let warned = "int f() { }\n".to_owned() + &String::from_iter((0..20).map(|n| format!("int f{n}() {{ }}\n")));
    let desk = Desk::new();
    desk.case("tests/1", "", "");
    for (name, code, place) in [
        (
            "sort.cpp",
            "#include <algorithm>\nstruct P {} p[2];\nint main() {\n  std::sort(p, p + 2);\n}\n",
            "sort.cpp:4:12: error: no match",
        ),
        ("warned.cpp", &format!("{warned}int main() {{ return x; }}\n"), "warned.cpp:22:21: error: "),
        ("types.rs", "fn main() {\n    let x: i32 = \"a\";\n}\n", "types.rs:2:18: error: mismatched types"),
        ("open.py", "x = 1\nprint(x\n", "open.py:2:1: error: SyntaxError"),
    ] {
        let found = first_place(&desk.write(name, code).judge(&format!("test {name}")).exits(1));
        assert!(found.starts_with(place), "{found}");
    }
}

#[test]
fn a_crash_starts_with_the_users_own_line() {
    if !["g++", "rustc", "python3"].into_iter().all(have) {
        return;
    }
    let desk = Desk::new();
    desk.case("tests/1", "", "").write("helper.py", "def f():\n    return 1 // 0\n");
    for (name, code, place) in [
        ("a b.cpp", "#include <vector>\nint main() {\n  std::vector<int> v(3);\n  return v[3];\n}\n", ("a b.cpp", 4)),
        ("heap.cpp", "int main(int n, char**) {\n  int* p = new int[4];\n  return p[n + 3];\n}\n", ("heap.cpp", 3)),
        ("b.rs", "fn main() {\n    let v = dbg!(vec![1]);\n    println!(\"{}\", v[v.len()]);\n}\n", ("b.rs", 3)),
        ("f.cpp", "struct Solution {\n  int f() {\n    return vector<int>(1)[1];\n  }\n};\n", ("f.cpp", 3)),
        ("c.py", "import helper\nhelper.f()\n", ("helper.py", 2)),
        ("d.py", "class Solution:\n    def f(self) -> int:\n        return [][0]\n", ("d.py", 3)),
    ] {
        let command = format!("test '{name}' --debug");
        let ran = desk.write(name, code).judge(&command).exits(1);
        let start = ran.stdout.find(&format!("\n{}:{}:", place.0, place.1)).unwrap_or_else(|| panic!("{}", ran.all()));
        assert!(ran.stdout.find("stl_vector.h").is_none_or(|library| start < library), "{}", ran.all());
        let crash = &desk.judge(&format!("{command} --json")).solution("")["cases"][0]["detail"]["crash"];
        assert_eq!((&crash["file"], &crash["line"]), (&place.0.into(), &place.1.into()));
    }
}

#[test]
fn long_stderr_comes_with_a_path_to_all_of_it() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", "import sys\nfor i in range(int(input())): print('step', i, file=sys.stderr)\n");
    for lines in [100, 20_000] {
        let ran = desk.case("tests/1", lines.to_string(), "").judge("test a.py").exits(0);
        let path = ran.stdout.split("full stderr: ").nth(1).unwrap().lines().next().unwrap();
        assert_eq!(fs::read_to_string(path).unwrap().lines().count(), lines);
    }
    desk.case("tests/1", "3", "").judge("test a.py").exits(0).says("step 2").never_says("full stderr");
}

#[test]
fn a_wrong_line_is_traced_to_its_test() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", "for _ in range(int(input())):\n    input()\n    print(max(0, *map(int, input().split())))\n");
    desk.case("tests/1", "3\n2\n10 20\n1\n-7\n3\n40 50 60\n", "20\n-7\n60\n");
    desk.judge("test a.py").exits(1).says("line 2 belongs to test 2 of 3, which starts at line 4 of the input");
}

#[test]
fn run_takes_a_problems_flags_and_the_current_folders_contest() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.judge("new cf118/a cf118/b other --lang python").exits(0);
    desk.judge("new cf118/a cf118/c --lang python").exits(2).says("exists already");
    let mut command = desk.command(&["run", "--json"]);
    let report = Ran::from(command.current_dir(desk.path("problems/cf118")).output().unwrap()).exits(0).json();
    let ids = Vec::from_iter(report["problems"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap()));
    assert_eq!(ids, ["cf118/a", "cf118/b", "cf118/c"]);

    assert_eq!(desk.judge("run other --time-limit 1s --json").exits(0).json()["problems"][0]["time_limit_ms"], 1000.0);
    desk.write("problems/other/solutions/main.py", SUM_PY.replace("b)", "b, end='')"));
    desk.judge("run other --compare exact").exits(1).says("main.py --compare exact --case sample/1");
}

#[test]
fn letter_case_is_ignored_only_where_the_problem_says_so() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    for (id, sentence, verdict) in [
        ("cf", "You can output the answer in any case (upper or lower).", "AC"),
        ("zh", "你可以以任意大小写形式输出答案。", "AC"),
        ("idiom", "In any case, print the answer. Names are case-insensitive.", "WA"),
        ("task", "匹配单词时，不区分大小写，但要求完全匹配。", "WA"),
    ] {
        let page = format!("Parity\n{sentence}\nSample Input\n1\nSample Output\nYES\n");
        desk.feed(&format!("import - --id {id} --lang python"), page).exits(0);
        desk.write(&format!("problems/{id}/solutions/main.py"), "print('Yes')\n");
        desk.judge(&format!("run {id} --json")).earns("", verdict);
    }
    desk.judge("run idiom").exits(1).says("it would pass with ignore_case = true (--ignore-case)");
    desk.judge("run idiom --ignore-case").exits(0).says("lines, in any case");
    desk.judge("run cf --compare tokens").exits(0).says("tokens, in any case");
    desk.write("problems/cf/solutions/main.py", "print('Yet')\n").judge("run cf").exits(1);
    desk.write("problems/cf/problem.toml", "compare = 'exact'\nignore_case = true\n");
    desk.judge("run cf").exits(2).says("problem.toml:2:").says("`exact` cannot ignore case");
}
