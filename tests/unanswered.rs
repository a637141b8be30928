//! A checker runs on a case that has no answer, and decides only what it can.

mod common;

use common::{Desk, have};

/// The task is to print any multiple of the input. The checker's last line says when it accepts.
fn desk(accepts: &str) -> Desk {
    let desk = Desk::new();
    let read =
        "import sys\n(n,), out, ans = ([int(word) for word in open(path).read().split()] for path in sys.argv[1:4])";
    desk.write("check.py", format!("{read}\nsys.exit(0 if {accepts} else 1)\n")).write("tests/1.in", "7\n");
    desk.write("right.py", "print(2 * int(input()))\n").write("wrong.py", "print(12)\n");
    desk
}

#[test]
fn a_verdict_stands_only_if_no_answer_could_change_it() {
    if !have("python3") {
        return;
    }
    for (accepts, right, wrong) in [
        ("out[0] % n == 0", "AC", "WA"),
        ("False", "WA", "WA"),
        ("out[0] % n == 0 and out[0] <= ans[0]", "RAN", "WA"),
        ("out == ans", "RAN", "RAN"),
        // With an empty answer these accept anything.
        ("all(a == b for a, b in zip(out, ans))", "RAN", "RAN"),
        ("out >= ans", "RAN", "RAN"),
        ("1 / 0", "JE", "JE"),
    ] {
        let desk = desk(accepts);
        for (file, verdict) in [("right.py", right), ("wrong.py", wrong)] {
            let ran = desk.judge(&format!("test {file} --checker check.py --json"));
            assert_eq!(ran.solution("")["verdict"], verdict, "{file} when {accepts}");
        }
    }
}

#[test]
fn stress_needs_only_a_checker_and_says_when_that_cannot_decide() {
    if !have("python3") {
        return;
    }
    let stress = |accepts: &str, more: &str| {
        desk(accepts).judge(&format!("stress {more} --checker check.py --input 'n: 1..9' --runs 9 --seed 1 --json"))
    };
    let found = stress("out[0] % n == 0", "wrong.py").exits(1).json();
    assert!(found["verdict"] == "WA" && found["compared"] == true, "{found}");
    assert_eq!(stress("out[0] % n == 0", "right.py").exits(0).json()["compared"], true);
    assert_eq!(stress("out == ans", "wrong.py").exits(0).json()["compared"], false);
    assert_eq!(stress("False", "wrong.py --slowest").exits(0).json()["compared"], false);
}

#[test]
fn a_rejected_output_with_no_answer_earns_no_points() {
    if have("python3") {
        let desk = desk("out[0] % n == 0");
        let manifest = "checker = { source = 'check.py', protocol = 'testlib' }\n[[subtask]]\nname = 'all'\npoints = 100\ncases = ['sample/*']\n";
        desk.write("problems/p/problem.toml", manifest).write("problems/p/check.py", desk.read("check.py"));
        desk.write("problems/p/solutions/wrong.py", desk.read("wrong.py")).write("testdata/p/sample/1.in", "7\n");
        assert_eq!(desk.judge("run p --json").exits(1).solution("")["score"], 0.0);
    }
}
