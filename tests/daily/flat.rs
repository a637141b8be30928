//! A folder of the user's own `a.py` and `b.py`, with and without the flat layout.

use std::fs;

use crate::common::{Desk, Ran, SUM_PY, have};

const PRODUCT_PY: &str = "a, b = map(int, input().split())\nprint(a * b)\n";

fn judge_in(desk: &Desk, folder: &str, args: &[&str]) -> Ran {
    Ran::from(desk.command(args).current_dir(desk.path(folder)).output().unwrap())
}

fn visible(desk: &Desk) -> Vec<String> {
    let names = fs::read_dir(&desk.root).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort();
    names
}

#[test]
fn each_file_gets_only_the_loose_cases_that_are_its_own() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", SUM_PY).write("b.py", PRODUCT_PY).write("c.py", SUM_PY);
    desk.case("a1", "1 2\n", "3\n")
        .case("b1", "2 3\n", "6\n")
        .write("a.in", "4 4\n")
        .write("a.out", b"\x7fELF\x02\x01\x01\0");
    let ran = desk.judge("test a.py --json").exits(0);
    assert_eq!([ran.each_case("", "name"), ran.each_case("", "verdict")], [["a", "a1"], ["RAN", "AC"]]);
    assert_eq!(desk.judge("test b.py --json").exits(0).each_case("", "name"), ["b1"]);
    desk.judge("test c.py").exits(2).says("judge add c.py");
    desk.judge("test a.py --cases .").exits(1);
    desk.write("a.out", b"\xff\xfe8\0\n\0").judge("test a.py --case a --json").exits(0).earns("", "AC");
}

#[test]
fn two_files_stress_cases_are_kept_apart_and_judged_from_then_on() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", "print(0)\n")
        .write("b.py", "print(0)\n")
        .write("sum.py", SUM_PY)
        .write("product.py", PRODUCT_PY);
    desk.case("a1", "0 0\n", "0\n");
    let found = |line: &str| desk.judge(&format!("stress {line} --input '2..9, 3..9' --seed 1 --json")).exits(1).json();
    let (of_a, of_b) = (found("a.py --against sum.py"), found("b.py --against product.py"));
    desk.write("a.py", SUM_PY).write("b.py", PRODUCT_PY);
    assert_eq!(
        desk.judge("test a.py --json").exits(0).each_case("", "name"),
        ["a1", of_a["case"]["name"].as_str().unwrap()]
    );
    assert_eq!(desk.judge("test b.py --json").exits(0).each_case("", "name"), [of_b["case"]["name"].as_str().unwrap()]);
}

#[test]
fn every_command_works_on_a_flat_folder() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("judge.toml", "layout = 'flat'\nlanguage = 'python'\n")
        .write("b.py", PRODUCT_PY)
        .write("slow.py", SUM_PY);
    desk.judge("new a").exits(0).says("created a.py");
    desk.feed("add a", "1 2\n---\n3\n").exits(0);
    desk.feed("add b.py", "2 3\n---\n6\n").exits(0);
    desk.case("b7", "1 1\n", "1\n")
        .write(".judge/problems/b/problem.toml", "time_limit = '5s'\nurl = 'https://www.luogu.com.cn/problem/P1001'\n");
    assert_eq!(visible(&desk), ["a.py", "b.py", "b7.ans", "b7.in", "judge.toml", "slow.py"]);

    let ran = desk.judge("test b.py --json").exits(0);
    assert_eq!(ran.each_case("", "name"), ["regression/1", "b7"]);
    assert_eq!(ran.json()["problems"][0]["time_limit_ms"], 5000.0);
    desk.judge("run").exits(0).says("2 problems");
    assert_eq!(desk.judge("exec a --case 1").exits(0).stdout, "3\n");
    desk.judge("submit b.py --dry-run").exits(0).says("P1001");
    desk.write("a.py", "print(3)\n").judge("stress a.py --against slow.py --input '2..9, 2..9'").exits(1);
    desk.judge("test a.py").exits(1).says("regression/stress-");
    desk.judge("new b").exits(2).says("exists already");
    desk.judge("new slow").exits(0).says("kept    slow.py");
    desk.judge("test slow.py").exits(2).says("there are no cases");
    assert_eq!([desk.read("b.py"), desk.read("slow.py")], [PRODUCT_PY, SUM_PY]);
}

#[test]
fn a_subfolder_of_a_flat_workspace_is_a_contest() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.judge("init --flat --lang python").exits(0);
    desk.judge("new a round/a").exits(0);
    judge_in(&desk, "round", &["new", "b.py"]).exits(0).says("created b.py");
    assert_eq!(judge_in(&desk, "round", &["run", "a", "--json"]).exits(0).json()["problems"][0]["id"], "round/a");
    judge_in(&desk, "round", &["run"]).exits(0).says("2 problems");
    desk.judge("run round").exits(0).says("2 problems");
    assert_eq!(visible(&desk), ["a.py", "judge.toml", "round"]);
}

#[test]
fn a_workspace_that_turns_flat_keeps_its_problems() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.judge("init --lang python").exits(0);
    desk.judge("init --flat").exits(2).says("put `layout = \"flat\"` at its top");
    desk.write("judge.toml", "layout = 'falt'\n").judge("run").exits(2).says("did you mean `flat`?");
    desk.write("judge.toml", "\u{feff}layout = 'flat'\r\n").judge("new b.py").exits(0).says("created b.py");
    desk.judge("run").exits(0).says("solutions/main.py").says("b.py");
}

#[test]
fn a_template_can_name_the_title_and_the_date() {
    let desk = Desk::new();
    fs::write(desk.config.join("t.py"), "# {{title}} {{url}}|{{date}} {{other}}\n").unwrap();
    desk.user_config("layout = 'flat'\n[templates]\npython = 't.py'\n").judge("new 推箱子.py").exits(0);
    let filled = regex::Regex::new(r"^# 推箱子 \|20\d\d-\d\d-\d\d \{\{other\}\}\n$").unwrap();
    assert!(filled.is_match(&desk.read("推箱子.py")), "{}", desk.read("推箱子.py"));
}

#[test]
fn a_paste_becomes_a_file_and_never_replaces_one() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    let page = "Sum\nTime Limit: 3 sec\nSample Input\n1 2\nSample Output\n3\n";
    desk.user_config("layout = 'flat'\nlanguage = 'python'\neditor = ['sh', '-c', 'echo \"$0\" > .opened']\n");
    desk.write("sum.py", PRODUCT_PY).feed("import - --open", page).exits(0).says("created sum-2.py");
    assert_eq!(desk.read(".opened").trim_end(), desk.path("sum-2.py").display().to_string());
    desk.judge("test sum-2.py").exits(0).says("3 s");
    desk.feed("import -", page).exits(0).says("it exists already");
    desk.feed("import - --id sum", page).exits(0).says("kept    sum.py");
    desk.judge("test sum.py").exits(1).says("expected 3, found 2");
    assert_eq!(visible(&desk), ["judge.toml", "sum-2.py", "sum.py"]);
}
