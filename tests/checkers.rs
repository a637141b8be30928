//! Checkers by every convention, sound and broken, and multi-pass problems.

mod common;

use common::{CAT_C, Desk, Ran, have};

/// Runs each case's input as Python, so that one checker can behave in many ways.
const OBEDIENT: &str = "import os, sys\nexec(open(sys.argv[1]).read())\n";

fn can_run() -> bool {
    have("gcc") && have("python3")
}

/// A problem `p` whose solution echoes its input.
fn problem(manifest: &str, checker: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problems/p/problem.toml", manifest).write("problems/p/checker.py", checker);
    desk.write("problems/p/solutions/cat.c", CAT_C);
    desk
}

fn with_checker(protocol: &str, checker: &str) -> Desk {
    problem(&format!("checker = {{ source = \"checker.py\", protocol = \"{protocol}\" }}\n"), checker)
}

fn obeying(protocol: &str, deeds: &[&str]) -> Ran {
    let desk = with_checker(protocol, OBEDIENT);
    for (number, deed) in deeds.iter().enumerate() {
        desk.case(&format!("testdata/p/sample/{number}"), format!("{deed}\n"), "answer\n");
    }
    desk.judge("run p --json")
}

#[test]
fn each_convention_gets_its_files_in_its_own_order_and_its_message_is_shown() {
    if !can_run() {
        return;
    }
    let conventions = [
        ("testlib", "open(a[2]), open(a[3])", "print(said, file=sys.stderr); sys.exit(0 if ok else 1)"),
        ("oj", "open(a[2]), open(a[3])", "print(said); sys.exit(0 if ok else 2)"),
        ("hustoj", "open(a[3]), open(a[2])", "print(said, file=sys.stderr); sys.exit(0 if ok else 1)"),
        ("cms", "open(a[3]), open(a[2])", "print(said, file=sys.stderr); print(1.0 if ok else 0.0)"),
        (
            "kattis",
            "sys.stdin, open(a[2])",
            "open(a[3] + 'judgemessage.txt', 'w').write(said); sys.exit(42 if ok else 43)",
        ),
    ];
    for (protocol, files, ruling) in conventions {
        let checker = format!(
            "import sys\na = sys.argv\nfound, most = (int(f.read()) for f in ({files}))\n\
             ok, said = found <= most, f'{{found}} against {{most}}'\n{ruling}\n"
        );
        let desk = with_checker(protocol, &checker);
        desk.case("testdata/p/sample/big 1", "3\n", "5\n").case("testdata/p/sample/big 2", "7\n", "5\n");
        let ran = desk.judge("run p --json").exits(1);
        assert_eq!(ran.each_case("", "verdict"), ["AC", "WA"], "{protocol}");
        assert_eq!(ran.each_case("", "message"), ["3 against 5", "7 against 5"], "{protocol}");
        desk.judge("run p").says("7 against 5");
    }
}

#[test]
fn a_partial_score_is_reported_and_never_passes_for_a_full_one() {
    if !can_run() {
        return;
    }
    let deeds = [
        "sys.stderr.write('points 0.25 a quarter'); sys.exit(7)",
        "sys.stderr.write('partially correct (0) nothing')",
        "sys.stderr.write('points 1 all'); sys.exit(7)",
    ];
    let ran = obeying("testlib", &deeds).exits(1);
    assert_eq!(ran.each_case("", "verdict"), ["WA", "WA", "AC"]);
    assert_eq!(ran.each_case("", "award"), [r#"{"fraction":0.25}"#, "null", "null"]);
    let ran = obeying("kattis", &["open(sys.argv[3] + 'score.txt', 'w').write('12.5\\n'); sys.exit(42)"]).exits(0);
    assert_eq!(ran.each_case("", "award"), [r#"{"points":12.5}"#]);
}

#[test]
fn a_checker_that_crashes_or_exits_oddly_is_a_jury_error() {
    if !can_run() {
        return;
    }
    let deeds = ["os.abort()", "raise KeyError('oops')", "sys.exit(57)", "sys.exit(3)", "sys.exit(7)", "sys.exit(42)"];
    let ran = obeying("testlib", &deeds).exits(3).says("oops").says("set its protocol to `kattis`");
    assert_eq!(ran.each_case("", "verdict"), ["JE"; 6]);
    let deeds = [
        "sys.exit(0)",
        "open('score.txt', 'w').write('nan'); sys.exit(42)",
        "open('score_multiplier.txt', 'w').write('2'); sys.exit(42)",
        "open('nextpass.in', 'w'); sys.exit(42)",
        "open('nextpass.in', 'w'); sys.exit(43)",
    ];
    assert_eq!(obeying("kattis", &deeds).exits(3).each_case("", "verdict"), ["JE"; 5]);
}

#[test]
fn a_checker_that_hangs_is_a_jury_error() {
    if can_run() {
        obeying("testlib", &["import time; time.sleep(300)"]).exits(3).earns("", "JE").says("had not finished");
    }
}

#[test]
fn a_jury_error_does_not_pass_for_a_declared_failure() {
    if !can_run() {
        return;
    }
    let manifest =
        "checker = { source = \"checker.py\", protocol = \"testlib\" }\n[expect]\n\"solutions/cat.c\" = \"WA\"\n";
    let desk = problem(manifest, OBEDIENT);
    desk.case("testdata/p/sample/1", "sys.exit(1)\n", "").case("testdata/p/sample/2", "os.abort()\n", "");
    desk.judge("run p").exits(3).says("JE");
}

#[cfg(unix)]
#[test]
fn a_link_in_the_feedback_folder_is_not_followed() {
    if !can_run() {
        return;
    }
    let desk = with_checker("kattis", OBEDIENT);
    desk.write("diary.txt", "private words");
    let deed = format!("os.symlink({:?}, 'judgemessage.txt'); sys.exit(43)\n", desk.path("diary.txt"));
    desk.case("testdata/p/sample/1", deed, "");
    desk.judge("run p --json").never_says("private words").never_says("\"AC\"");
}

#[test]
fn a_checker_gets_plain_line_ends() {
    if !can_run() {
        return;
    }
    let desk =
        with_checker("testlib", "import sys\nsys.exit(any(open(p, 'rb').read() != b'7\\n' for p in sys.argv[1:]))\n");
    desk.write("problems/p/solutions/crlf.py", "import sys\nsys.stdout.buffer.write(b'7\\r\\n')\n");
    desk.case("testdata/p/sample/1", "7\r\n", "\u{feff}7\r\n");
    desk.judge("run p --json").exits(0).earns("crlf.py", "AC");
}

#[test]
fn a_stock_checker_works_by_name_and_a_slip_gets_the_nearest() {
    if !have("gcc") {
        return;
    }
    let desk = problem("checker = \"rcmp4\"\n", "");
    desk.case("testdata/p/sample/1", "1.00005\n", "1\n").case("testdata/p/sample/2", "1.001\n", "1\n");
    let ran = desk.judge("run p --json").exits(1).says("token 1: expected `1`, found `1.001`");
    assert_eq!(ran.each_case("", "verdict"), ["AC", "WA"]);
    desk.write("problems/p/problem.toml", "checker = \"yesnoo\"\n");
    desk.judge("run p").exits(2).says("did you mean `yesno`?");
}

#[test]
fn a_missing_testlib_header_says_where_to_put_it() {
    if !have("g++") {
        return;
    }
    let desk = problem("checker = { source = \"check.cpp\", protocol = \"testlib\" }\n", "");
    desk.write("problems/p/check.cpp", "#include \"testlib.h\"\nint main() {}\n").case(
        "testdata/p/sample/1",
        "1\n",
        "1\n",
    );
    desk.judge("run p").exits(3).says("put it beside");
}

/// Asks for passes until the output is 0, and counts them in the feedback folder.
const COUNTDOWN: &str = "import sys
folder, left = sys.argv[3], int(sys.stdin.read())
open(folder + 'judgemessage.txt', 'a').write(f'{left} ')
if left > 0: open(folder + 'nextpass.in', 'w').write(f'{left - 1}\\n')
sys.exit(42 if left >= 0 else 43)
";

#[test]
fn passes_share_the_feedback_folder_and_nothing_else() {
    if !can_run() {
        return;
    }
    let desk = problem("checker = { source = \"checker.py\", protocol = \"kattis\" }\npasses = 3\n", COUNTDOWN);
    let hoarder = "import os\nassert not os.path.exists('note')\nopen('note', 'w')\nprint(input())\n";
    desk.write("problems/p/solutions/hoarder.py", hoarder);
    desk.write("problems/p/solutions/late.py", "n = int(input())\nprint(-1 if n == 1 else n)\n");
    desk.write("testdata/p/sample/1.in", "2\n").write("testdata/p/sample/2.in", "3\n");
    let ran = desk.judge("run p --json").exits(3);
    assert_eq!(ran.each_case("hoarder.py", "verdict"), ["AC", "JE"]);
    assert_eq!(ran.each_case("hoarder.py", "message")[0], "2 1 0");
    assert_eq!(ran.each_case("late.py", "message")[0], "pass 2: 2 -1");
}
