//! `judge run` and `judge test`: verdicts, their order, exit codes and what is printed.

mod common;

use std::process::Stdio;

use common::{CAT_C, Desk, SUM_C, SUM_PY, have};

const DIFFERENCE_PY: &str = "a, b = map(int, input().split())\nprint(a - b)\n";

fn sum_problem(desk: &Desk, manifest: &str) {
    desk.write("problems/sum/problem.toml", manifest).write("problems/sum/solutions/good.c", SUM_C);
    desk.case("testdata/sum/sample/1", "1 0\n", "1\n").case("testdata/sum/sample/2", "1 2\n", "3\n");
}

#[test]
fn every_verdict_is_earned_by_a_fixture() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    let program = |body: &str| {
        format!("#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main(void) {{ {body} }}\n")
    };
    desk.write("problems/p/problem.toml", "time_limit = '400ms'\nmemory_limit = '32MiB'\noutput_limit = '1MiB'\n");
    desk.case("testdata/p/sample/1", "1 2\n", "3\n");
    let fixtures = [
        ("AC", "puts(\"3\");"),
        ("WA", "puts(\"4\");"),
        ("TLE", "while (clock() < 5 * CLOCKS_PER_SEC) {}"),
        ("MLE", "volatile char *p = malloc(96 << 20); for (int i = 0; i < 96 << 20; i += 4096) p[i] = 1;"),
        ("OLE", "for (int i = 0; i < 4000000; i++) puts(\"3\");"),
        ("RE", "puts(\"3\"); return 1;"),
        ("CE", "puts(\"3\")"),
    ];
    for (verdict, body) in fixtures {
        desk.write(&format!("problems/p/solutions/is_{verdict}.c"), program(body));
    }
    let mut ran = desk.judge("run all --json").exits(1);
    for (verdict, _) in fixtures {
        ran = ran.earns(&format!("is_{verdict}.c"), verdict);
    }
    let case = &ran.solution("is_AC.c")["cases"][0];
    assert!(
        case["wall_ms"].as_f64().unwrap() > 0.0
            && case["cpu_ms"].is_number()
            && case["memory_kib"].as_u64().unwrap() > 0
    );
    assert_eq!((ran.json()["version"].as_u64(), ran.json()["ok"].as_bool()), (Some(1), Some(false)));

    desk.write("unanswered/1.in", "1 2\n");
    desk.judge("test problems/p/solutions/is_AC.c --cases unanswered --json").exits(0).earns("", "RAN");
    desk.write("crash.c", program("abort();"));
    desk.judge("test problems/p/solutions/is_AC.c --checker crash.c --json").exits(3).earns("", "JE");
}

#[test]
fn a_compile_error_names_the_users_file_and_the_others_still_run() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    sum_problem(&desk, "");
    desk.write("problems/sum/solutions/推 箱子.c", "int main(void) {\n  return missing;\n}\n");
    desk.judge("run all").exits(1).says("推 箱子.c:2").says("missing").never_says("judge-src");
    desk.judge("run all --json").earns("good.c", "AC").earns("箱子.c", "CE");
}

#[test]
fn the_first_failing_case_in_natural_order_decides() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    // Case 2 fails last, and case 10 first.
    desk.write("a.c", "#include <stdio.h>\n#include <unistd.h>\nint main(void) { int n; scanf(\"%d\", &n); if (n == 2) usleep(300000); puts(n == 1 ? \"ok\" : \"no\"); return n == 10; }\n");
    for number in [10, 2, 1] {
        desk.case(&format!("cases/{number}"), format!("{number}\n"), "ok\n");
    }
    let ran = desk.judge("test a.c --cases cases -j 3 --json").exits(1).earns("", "WA");
    assert_eq!(ran.each_case("", "name"), ["1", "2", "10"]);
    assert_eq!(ran.each_case("", "verdict"), ["AC", "WA", "RE"]);
    let ran = desk.judge("test a.c --cases cases -j 1 --fail-fast --fresh --json").exits(1).earns("", "WA");
    assert_eq!(ran.each_case("", "verdict"), ["AC", "WA", "SKIP"]);
}

#[test]
fn a_declared_failure_must_occur_unless_only_some_cases_run() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let desk = Desk::new();
    sum_problem(&desk, "[expect]\n'solutions/bad.py' = ['WA', 'TLE']\n");
    desk.write("problems/sum/solutions/bad.py", DIFFERENCE_PY);
    desk.judge("run all --json").exits(0).earns("bad.py", "WA");
    desk.judge("run all --case sample/1 --json").exits(0).earns("bad.py", "AC");
    desk.write("problems/sum/solutions/bad.py", SUM_PY);
    desk.judge("run all").exits(1).says("expected WA or TLE");
}

#[test]
fn the_printed_command_reruns_exactly_the_failed_case() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("week 1/B. Box (easy).py", DIFFERENCE_PY).case("week 1/it's/big [1]", "1 2\n", "3\n").case(
        "week 1/it's/big 1",
        "1 0\n",
        "1\n",
    );
    desk.write("problems/练习/a/solutions/my sol.py", DIFFERENCE_PY)
        .case("testdata/练习/a/sample/big [1]", "1 2\n", "3\n")
        .case("testdata/练习/a/sample/0", "1 0\n", "1\n");
    for line in ["test 'week 1/B. Box (easy).py' --cases \"week 1/it's\" --compare tokens --json", "run 练习 --json"]
    {
        let solution = desk.judge(line).exits(1).solution("");
        let failed = solution["cases"].as_array().unwrap().iter().find(|case| case["verdict"] == "WA").unwrap();
        let command = failed["detail"]["rerun"].as_str().unwrap().strip_prefix("judge ").unwrap();
        assert_eq!(
            desk.judge(&format!("{command} --json")).exits(1).each_case("", "name"),
            [failed["name"].as_str().unwrap()]
        );
    }
}

#[test]
fn with_no_argument_the_current_folder_picks_the_problem() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    sum_problem(&desk, "");
    desk.write("problems/contest/a/solutions/main.c", SUM_C).case("testdata/contest/a/sample/1", "1 2\n", "3\n");
    let ids = |dir: &str| {
        let ran =
            common::Ran::from(desk.command(&["run", "--json"]).current_dir(desk.path(dir)).output().unwrap()).exits(0);
        ran.json()["problems"]
            .as_array()
            .unwrap()
            .iter()
            .map(|problem| problem["id"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(ids("problems/contest/a/solutions"), ["contest/a"]);
    assert_eq!(ids("testdata"), ["contest/a", "sum"]);
}

#[test]
fn test_finds_cases_beside_the_file_and_reads_out_as_ans() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.c", SUM_C);
    desk.judge("test a.c").exits(2).says("--cases");
    desk.write("test/sample-1.in", "1 2\n").write("test/sample-1.out", "3\n").write("test/sample-2.in", "5 5\n");
    let ran = desk.judge("test a.c --json").exits(0).earns("", "AC");
    assert_eq!(ran.each_case("", "verdict"), ["AC", "RAN"]);
    desk.judge("test a.c").says("10").says("unchecked");
}

#[test]
fn case_files_as_people_save_them_give_the_clean_result() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("lengths.py", "import sys\nprint([len(line) for line in sys.stdin.buffer], '密码')\n");
    let utf16 = |text: &str| {
        [0xFF, 0xFE].into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect::<Vec<u8>>()
    };
    desk.case("cases/plain", "ab\n密\n", "[3, 4] 密码\n");
    desk.case("cases/crlf", "ab\r\n密\r\n", "[3, 4] 密码\r\n");
    desk.case("cases/bom", "\u{feff}ab\n密\n", "\u{feff}[3, 4] 密码\n");
    desk.case("cases/open", "ab\n密", "[3, 4] 密码");
    desk.case("cases/wide", utf16("ab\r\n密\r\n"), utf16("[3, 4] 密码\r\n"));
    let ran = desk.judge("test lengths.py --cases cases --json").exits(0).says("wide.in is UTF-16");
    assert_eq!(ran.each_case("", "verdict"), ["AC"; 5]);
    assert_eq!(desk.read("cases/crlf.in"), "ab\r\n密\r\n");
}

#[test]
fn an_exact_comparison_leaves_line_ends_alone() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    desk.write("cat.c", CAT_C).case("cases/1", "a\r\nb", "a\r\nb").case("cases/2", "a\r\n", "a\n");
    assert_eq!(desk.judge("test cat.c --cases cases --compare exact --json").each_case("", "verdict"), ["AC", "WA"]);
}

#[test]
fn a_problem_can_name_its_input_and_output_files() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("problems/p/problem.toml", "input_file = 'sum.in'\noutput_file = 'sum.out'\n").case(
        "testdata/p/sample/1",
        "1 2\n",
        "3\n",
    );
    desk.write(
        "problems/p/solutions/files.py",
        "a, b = map(int, open('sum.in').read().split())\nprint(a + b, file=open('sum.out', 'w'))\n",
    );
    desk.write("problems/p/solutions/prints.py", "print(3)\n");
    desk.judge("run p --json")
        .exits(1)
        .earns("files.py", "AC")
        .earns("prints.py", "WA")
        .says("wrote no file `sum.out`");
}

#[test]
fn a_late_difference_in_a_large_output_is_shown_briefly_and_the_output_is_kept() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    let lines = "123456789\n".repeat(300_000);
    desk.write("cat.c", CAT_C).case("cases/1", format!("{lines}7\n{lines}"), format!("{lines}8\n{lines}"));
    let ran = desk.judge("test cat.c --cases cases").exits(1).says("line 300001: expected 8, found 7");
    assert!(ran.stdout.len() < 4000, "{}", ran.stdout);
    let solution = desk.judge("test cat.c --cases cases --json").solution("");
    let kept = std::fs::read_to_string(solution["cases"][0]["detail"]["output_path"].as_str().unwrap()).unwrap();
    assert!(kept == desk.read("cases/1.in"));
}

#[test]
fn piped_output_is_plain_and_a_closed_pipe_is_no_panic() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    sum_problem(&desk, "");
    desk.case("testdata/sum/sample/3", "1 1\n", "\u{1b}[31m3\n");
    desk.judge("run all").exits(1).never_says("\u{1b}");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    common::Ran::from(desk.command(&["run", "all", "-v"]).stdout(writer).stderr(Stdio::piped()).output().unwrap())
        .exits(1)
        .never_says("panic");
}

#[test]
fn shards_share_out_every_case_once_and_an_empty_one_succeeds() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    sum_problem(&desk, "");
    let names = |shard: &str| desk.judge(&format!("run all --shard {shard} --json")).exits(0).each_case("", "name");
    assert_eq!([names("1/2"), names("2/2")], [["sample/1"], ["sample/2"]]);
    assert_eq!(desk.judge("run all --shard 9/9 --json").exits(0).json()["problems"], serde_json::json!([]));
    desk.judge("run all --shard 3/2").exits(2);
}

#[test]
fn a_runtime_error_explains_itself_and_debug_finds_an_overflow() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.case("cases/1", "2147483647\n", "-2147483648\n");
    desk.write("a.py", "def f(x):\n    return [][x]\n\nf(0)\n");
    desk.judge("test a.py --cases cases")
        .exits(1)
        .says("IndexError: list index out of range (line 2)")
        .says("\"a.py\", line 2");
    desk.write("a.rs", "fn main() {\n    let n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\n    println!(\"{}\", n + 1);\n}\n");
    desk.judge("test a.rs --cases cases").exits(0);
    desk.judge("test a.rs --cases cases --debug")
        .exits(1)
        .says("panicked at a.rs:3")
        .says("attempt to add with overflow")
        .says("five times");
}
