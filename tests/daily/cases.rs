//! `judge cases`, and `judge add` for a file.

use crate::common::{Desk, Ran, SUM_PY, have};

fn names(desk: &Desk, target: &str) -> Vec<String> {
    let listed = desk.judge(&format!("cases {target} --json")).exits(0).json();
    listed["cases"].as_array().unwrap().iter().map(|case| case["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_case_is_listed_shown_and_removed_by_name_and_nothing_is_lost() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("problems/p/solutions/a.py", SUM_PY).case("testdata/p/sample/1", "1 2\n", "3\n");
    desk.feed("add p --name big", "100 200\n---\n301\n").exits(0);
    desk.judge("cases p").exits(0).says("regression/big  100 200  301");
    desk.judge("cases p --show big").exits(0).says("100 200\n").says("301\n").says("── output\n300\n");
    desk.judge("cases p --remove '*'").exits(2).says("there is no case `*`");
    desk.judge("cases p --remove regression").exits(2);
    desk.judge("cases p --remove big").exits(0);
    assert_eq!(names(&desk, "p"), ["sample/1"]);
    desk.feed("add p --name big", "7 7\n").exits(0);
    desk.judge("cases p --remove big").exits(0);
    let old = |name: &str| desk.read(&format!("testdata/p/regression/.old/{name}"));
    assert_eq!([old("big.in"), old("big.ans"), old("big.in.2")], ["100 200\n", "301\n", "7 7\n"]);
    desk.judge("run p").exits(0);
}

#[test]
fn an_output_is_accepted_only_from_a_run_that_ended_well() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", SUM_PY).write("tests/1.in", "1 2\n").write("tests/1.out", "4\n");
    desk.write("tests/2.IN.txt", "2 2\n").case("tests/3", "oops\n", "0\n");
    desk.judge("cases a.py --accept 1").exits(0).says("tests/.old/1.out");
    desk.judge("cases a.py --accept 2").exits(0);
    desk.judge("cases a.py --accept 3").exits(2).says("RE, exited with code 1");
    assert_eq!(
        ["1.out", ".old/1.out", "2.ans", "3.ans"].map(|name| desk.read(&format!("tests/{name}"))),
        ["3\n", "4\n", "4\n", "0\n"]
    );
    assert_eq!(desk.judge("test a.py --json").each_case("", "verdict"), ["AC", "AC", "RE"]);
}

#[test]
fn a_generated_case_is_shown_but_not_changed() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("problems/p/solutions/a.py", SUM_PY);
    desk.write("problems/p/problem.toml", "input = '4..4, 5..5'\n[[generate]]\nname = 'g'\n");
    desk.judge("cases p --show g-1").exits(0).says("4 5\n");
    desk.judge("cases p --remove g-1").exits(2).says("is generated");
    desk.judge("cases p --accept g-1").exits(2).says("is generated");
}

#[test]
fn the_editor_is_the_users_own_choice() {
    let desk = Desk::new();
    desk.write("problems/p/solutions/a.py", SUM_PY).case("testdata/p/sample/1", "1 2\n", "3\n");
    desk.write("judge.toml", "editor = 'rm'\n");
    let edit = |editor: &str| {
        let mut command = desk.command(&["cases", "p", "--edit", "1"]);
        Ran::from(command.env_remove("VISUAL").env("EDITOR", editor).output().unwrap())
    };
    edit("").exits(2).says("no editor is set").says("`editor` in a workspace's judge.toml is ignored");
    edit("no-such-editor").exits(2).says("`no-such-editor` is not found");
    edit("sh -c 'echo 9 > \"$1\"'").exits(0);
    assert_eq!(desk.read("testdata/p/sample/1.ans"), "9\n");
    desk.user_config("editor = ['sh', '-c', 'echo 4 5 > \"$0\"']\n");
    edit("false").exits(0);
    assert_eq!(desk.read("testdata/p/sample/1.in"), "4 5\n");
}

#[test]
fn a_files_new_case_goes_where_its_others_are() {
    let desk = Desk::new();
    let add = |file: &str| desk.write(file, SUM_PY).feed(&format!("add {file}"), "1 2\n---\n3\n").exits(0);
    add("one/a.py").says("one/a1.in");
    add("one/a.py");
    add("one/b2.py");
    assert_eq!([names(&desk, "one/a.py"), names(&desk, "one/b2.py")], [&["a1", "a2"][..], &["b2-1"]]);
    desk.case("two/tests/1", "2 2\n", "4\n");
    add("two/sol.py").says("two/tests/2.in");
    desk.write("notes.txt", "").feed("add notes.txt", "1\n").exits(2).says("no known language");
}

#[test]
fn a_functions_case_is_read_as_the_site_shows_it() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    let code =
        "class Solution:\n    def twoSum(self, nums: List[int], target: int) -> List[int]:\n        return [1, 2]\n";
    desk.judge("new p --lang python --function 'twoSum(nums: int[], target: int) -> int[]'").exits(0);
    desk.write("problems/p/solutions/main.py", code).write("own/f.py", code);
    for target in ["p", "own/f.py"] {
        let add = format!("add {target}");
        desk.feed(&add, "nums = [3,2,4], target = 6\n---\n[1,2]\n").exits(0);
        desk.feed(&add, "Input: nums = [3,2,4], target = 6\r\nOutput: [1,2]\r\n").exits(0);
        desk.feed(&add, "nums =\n[3,2,4]\ntarget =\n6\n---\n[1,2]").exits(0);
        desk.feed(&add, "nums = [3,2,4]\n").exits(2).says("the input has 1 value, and the function takes 2");
        desk.feed(&add, "nums = [3,2,\n").exits(2).says("is not a list of arguments");
    }
    assert_eq!([desk.read("testdata/p/regression/2.in"), desk.read("own/f3.in")], ["[3,2,4]\n6\n"; 2]);
    assert_eq!(desk.judge("run p --json").each_case("", "verdict"), ["AC"; 3]);
    assert_eq!(desk.judge("test own/f.py --json").each_case("", "verdict"), ["AC"; 3]);
    assert_eq!(desk.feed("exec p", "nums = [3,2,4], target = 6").exits(0).stdout, "[1,2]\n");
}
