//! `judge init`, `new`, `add` and `list`.

mod common;

use common::{Desk, have};

#[test]
fn init_and_new_give_a_workspace_that_runs_and_that_cargo_understands() {
    let desk = Desk::new();
    desk.judge("init --lang rust").exits(0);
    desk.judge("new 练习/a").exits(0);
    assert_eq!(desk.judge("run all --json").exits(0).json()["problems"].as_array().unwrap().len(), 2);
    desk.judge("new two-sum --function 'twoSum(nums: int[], target: int) -> int[]'").exits(0);
    assert!(
        desk.read("problems/two-sum/solutions/main.rs")
            .contains("pub fn two_sum(nums: Vec<i32>, target: i32) -> Vec<i32>")
    );
    assert_eq!(desk.read("problems/Cargo.toml").matches("[[example]]").count(), 3);
    let check = std::process::Command::new(env!("CARGO"))
        .args(["check", "--offline", "--examples"])
        .current_dir(&desk.root)
        .env("CARGO_TARGET_DIR", desk.path("target"))
        .output();
    common::Ran::from(check.unwrap()).exits(0);
}

#[test]
fn nothing_is_overwritten() {
    let desk = Desk::new();
    let own = [
        "judge.toml",
        "Cargo.toml",
        ".gitignore",
        "problems/Cargo.toml",
        "problems/p/problem.toml",
        "problems/p/solutions/main.rs",
    ];
    for name in own {
        desk.write(name, "# mine\n");
    }
    desk.judge("init --lang rust").exits(0);
    desk.judge("new q --lang rust").exits(0);
    desk.judge("new p --lang rust").exits(2).says("exists already");
    desk.judge("new p --lang cpp").exits(0).says("main.cpp");
    assert!(own.iter().all(|name| desk.read(name) == "# mine\n"));
}

#[test]
fn new_uses_the_users_language_and_template() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    std::fs::write(desk.config.join("mine.py"), "print('mine')\r\n").unwrap();
    desk.user_config("language = 'python'\n[templates]\npython = 'mine.py'\n");
    desk.judge("new p").exits(0);
    assert_eq!(desk.read("problems/p/solutions/main.py"), "print('mine')\n");
    desk.judge("run all --json").exits(0).earns("", "RAN");
}

#[test]
fn an_id_that_is_reserved_or_leads_elsewhere_is_refused() {
    let desk = Desk::new();
    for id in ["all", "a/sample", "../out", "/tmp/x", "a//b", "a?b", ".hidden", "''"] {
        desk.judge(&format!("new {id}")).exits(2).says("cannot be a problem id");
    }
    assert!(!desk.exists("problems"));
    desk.judge("new contest/a --lang c").exits(0);
    desk.judge("new contest").exits(2).says("folder of other problems");
    desk.judge("new contest/a/b").exits(2).says("cannot hold others");
}

#[test]
fn add_stores_a_case_under_a_free_name() {
    let desk = Desk::new();
    desk.judge("new p --lang c").exits(0);
    desk.feed("add p", "\u{feff}1 2\r\n---\r\n3").exits(0).says("regression/1").says("removed the template's sample");
    assert_eq!(
        (desk.read("testdata/p/regression/1.in"), desk.read("testdata/p/regression/1.ans")),
        ("1 2\n".into(), "3\n".into())
    );
    assert!(!desk.exists("testdata/p/sample/1.in"));
    desk.feed("add p", "5 5\n").exits(0).says("regression/2").says("RAN");
    desk.write("x.in", "---\n").write("x.out", "0\n");
    desk.judge("add p --input x.in --answer x.out --sample --name dashes").exits(0);
    desk.feed("add p --sample --name dashes", "other\n").exits(2).says("already");
    assert_eq!(desk.read("testdata/p/sample/dashes.in"), "---\n");
    desk.feed("add p", "a\n---\nb\n---\nc\n").exits(2).says("line 4");
    desk.feed("add p", "").exits(2).says("empty");
    assert_eq!(desk.judge("list --json").exits(0).json()["problems"][0]["cases"], 3);
    desk.judge("list").exits(0).says("256 MiB");
}

#[test]
fn add_keeps_a_sample_that_the_user_has_edited() {
    let desk = Desk::new();
    desk.judge("new p --lang c").exits(0);
    desk.write("testdata/p/sample/1.ans", "440\n");
    desk.feed("add p", "1 2\n---\n2\n").exits(0).never_says("removed");
    assert_eq!(desk.read("testdata/p/sample/1.ans"), "440\n");
}

#[test]
fn a_new_case_takes_no_name_that_is_in_use_under_another_spelling() {
    let desk = Desk::new();
    desk.write("problems/p/problem.toml", "");
    desk.write("testdata/p/regression/1.IN.txt", "1 1\n").write("testdata/p/regression/1.OUT.txt", "2\n");
    desk.feed("add p", "2 2\n---\n4\n").exits(0).says("regression/2");
    desk.feed("add p --name 1", "3 3\n").exits(2).says("already");
}
