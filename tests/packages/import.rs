//! A package brought into a workspace judges as it did where it lay.

use crate::support::*;

fn workspace() -> Desk {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("problems")).unwrap();
    desk
}

#[test]
fn a_kattis_package_keeps_its_comparison_order_and_verdicts() {
    let desk = workspace();
    desk.files("p", &[("problem.yaml", "name: Shout\nvalidator_flags: float_tolerance 0.5\n"), (".timelimit", "5\n")]);
    desk.cases("p/data", "ans", &[("sample/1", "a", "A"), ("secret/2", "b", "B"), ("secret/10", "100", "101")]);
    let late = "word = input()\nassert word != 'b'\nprint('a')";
    desk.files("p/submissions", &[("accepted/x.py", "print(input())"), ("run_time_error/x.py", late)]);
    desk.judge("import p --id shout").exits(0);
    let run = desk.judged("run shout", 0);
    assert_eq!(run.cases("x_2.py"), ["sample/1 AC", "regression/1-10 WA", "regression/2-2 RE"]);
    assert_eq!(run.verdict("/x.py"), "AC");

    let before = (desk.snapshot("problems"), desk.snapshot("testdata"));
    desk.refuses("import p --id shout", "exists");
    assert_eq!((desk.snapshot("problems"), desk.snapshot("testdata")), before);
}

#[test]
fn groups_become_subtasks_with_the_same_scores() {
    let desk = workspace();
    scored_legacy_package(&desk);
    desk.judge("import p").exits(0);
    let run = desk.judged("run all", 0);
    assert_eq!((run.score("sum.py"), run.score("small.py")), (100.0, 30.0));
}

#[test]
fn a_polygon_package_is_generated_first_and_then_needs_nothing_of_it() {
    let desk = workspace();
    polygon_package(&desk);
    desk.judge("import p --id sum").exits(0).says("generators stay in the package");
    std::fs::remove_dir_all(desk.path("p")).unwrap();
    let run = desk.judged("run sum", 0);
    assert_eq!(run.cases("small.py"), ["sample/01 AC", "regression/02 AC", "regression/03 WA"]);
    assert_eq!(run.score("small.py"), 40.0);
}

#[test]
fn a_validators_flags_and_modules_come_along_and_losses_are_named() {
    let desk = workspace();
    desk.files("p", &[("problem.yaml", "validation: custom\nvalidator_flags: 50\n"), (".timelimit", "5\n")]);
    desk.cases("p/data", "ans", &[("secret/1", "1 2", "3")]);
    let validator = "import sys\nfrom codes import GOOD\nsys.exit(GOOD if int(input()) <= int(sys.argv[4]) else 43)";
    desk.files("p/output_validators/v", &[("main.py", validator), ("codes.py", "GOOD = 42")]);
    desk.files("p/input_validators", &[("a.py", "exit(42)"), ("b.py", "exit(42)")]);
    desk.files("p/submissions", &[("accepted/low.py", "print(0)"), ("wrong_answer/high.py", "print(51)")]);
    desk.judge("import p --id most").exits(0).says("b.py is lost");
    assert_eq!(desk.judged("run most", 0).verdict("high.py"), "WA");
}

#[test]
fn an_import_that_ended_between_its_two_folders_is_finished_by_the_next() {
    let desk = workspace();
    scored_legacy_package(&desk);
    desk.judge("import p").exits(0);
    let whole = (desk.snapshot("problems"), desk.snapshot("testdata"));
    std::fs::remove_dir_all(desk.path("problems/p")).unwrap();
    desk.files("problems/.judge-staging-left", &[("lock", ""), ("content/problem.toml", "")]);
    desk.judge("import p").exits(0);
    assert_eq!((desk.snapshot("problems"), desk.snapshot("testdata")), whole);

    std::fs::remove_dir_all(desk.path("problems/p")).unwrap();
    desk.write("testdata/p/sample/1.ans", "mine\n").refuses("import p", "exists");
    assert_eq!((desk.read("testdata/p/sample/1.ans"), desk.exists("problems/p")), ("mine\n".to_owned(), false));
}

#[test]
fn a_killed_import_leaves_all_or_nothing() {
    const CASES: usize = 2000;
    let desk = Desk::with_own_cache();
    desk.files("p", &[("problem.yaml", ""), (".timelimit", "5\n"), ("submissions/accepted/sum.py", SUM)]);
    for number in 0..CASES {
        desk.case(&format!("p/data/secret/{number}"), "1 2\n", "3\n");
    }
    let files_in = |dir: &std::path::Path| -> Vec<String> {
        let entries = walkdir::WalkDir::new(dir).into_iter().flatten();
        entries.map(|entry| entry.file_name().display().to_string()).collect()
    };
    let cases_in = |dir: &std::path::Path| files_in(dir).iter().filter(|name| name.ends_with(".ans")).count();
    let mut child = desk.command(&["import", "p"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    while cases_in(&desk.cache) + cases_in(&desk.path("testdata")) == 0 && child.try_wait().unwrap().is_none() {}
    child.kill().unwrap();
    child.wait().unwrap();
    assert!([0, CASES].contains(&cases_in(&desk.path("testdata"))));
    if !desk.exists("problems/p") {
        desk.judge("import p").exits(0);
    }
    assert_eq!(cases_in(&desk.path("testdata")), CASES);
    assert!(!files_in(&desk.root).iter().any(|name| name.starts_with(".judge")));
    desk.judged("run p --case '*-7'", 0).earns("sum.py", "AC");
}
