//! Polygon and Library Checker packages, whose data may have to be generated.

use sha2::{Digest, Sha256};

use crate::support::*;

#[test]
fn a_standard_polygon_package_gets_its_missing_tests_and_its_points() {
    let desk = Desk::new();
    polygon_package(&desk);
    let before = desk.snapshot("p");
    let run = desk.judged("run p", 0);
    assert_eq!(run.cases("small.py"), ["sample/01 AC", "tests/02 AC", "tests/03 WA"]);
    assert_eq!((run.score("sum.py"), run.score("small.py")), (100.0, 40.0));
    assert!(run.all().contains("unused.py"), "{}", run.all());
    assert_eq!(desk.snapshot("p"), before);
}

#[test]
fn a_full_polygon_package_is_judged_on_its_own_tests_and_tags() {
    let desk = Desk::new();
    polygon_package(&desk);
    desk.files("p", &[("files/gen.py", "not a program"), ("tests/01.a", "3\n")]);
    desk.files("p/tests", &[("02", "1 1\n"), ("02.a", "2\n"), ("03", "2 2\n"), ("03.a", "4\n")]);
    assert_eq!(desk.judged("run p", 1).verdict("small.py"), "AC");
}

#[test]
fn a_polygon_interactor_writes_for_the_checker() {
    let desk = Desk::new();
    polygon_package(&desk);
    let manifest = desk.read("p/problem.xml");
    let interactor = r#"<assets><interactor><source path="files/talk.py" type="python.3"/></interactor>"#;
    desk.files("p", &[("problem.xml", &manifest.replace("<assets>", interactor)), ("files/talk.py", TESTLIB_RELAY)]);
    assert_eq!(desk.judged("run p", 0).cases("small.py"), ["sample/01 AC", "tests/02 AC", "tests/03 WA"]);
}

#[test]
fn a_polygon_contest_is_no_workspace_though_it_has_a_problems_folder() {
    let desk = Desk::new();
    polygon_package(&desk);
    std::fs::create_dir(desk.path("problems")).unwrap();
    std::fs::rename(desk.path("p"), desk.path("problems/sum")).unwrap();
    assert_eq!(desk.judged("run .", 0).ids(), ["sum"]);
}

#[test]
fn a_faulty_polygon_manifest_is_refused_with_its_place() {
    let desk = Desk::new();
    polygon_package(&desk);
    desk.files(".", &[("outside.py", SUM)]);
    let manifest = desk.read("p/problem.xml");
    for (from, to, named) in [
        ("solutions/sum.py", "../outside.py", "outside the package"),
        ("<test-count>3", "<test-count>4", "problem.xml:4"),
        ("gen 4 5", "make 4 5", "`make`"),
        ("<judging", "<judging run-count=\"2\"", "twice"),
        ("</tests>", "", "problem.xml:"),
        ("<assets>", &"<a>".repeat(100_000), "nest deeper"),
    ] {
        desk.files("p", &[("problem.xml", &manifest.replace(from, to))]);
        desk.refuses("run p", named);
    }
}

#[test]
fn a_library_checker_problem_regenerates_to_its_hashes() {
    let desk = Desk::new();
    let info = "title = 'Sum'\ntimelimit = 5.0\nchecker = 'checker.py'\nverifier = 'verifier.py'\n\
        [[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'big.c'\nnumber = 2\n\
        [[solutions]]\nname = 'small.py'\nexpect = 'WA'\n[params]\nMOST = 1_000\n";
    let generator = "#include <stdio.h>\n#include \"random.h\"\n#include \"../params.h\"\n\
        int main(int n, char **v) { printf(\"%lld %s\\n\", MOST + ONE, v[1]); }\n";
    let reference = "#include <cstdio>\nint concept;\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
    let hash = |text: &str| Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let hashes = |last| format!(r#"{{"big_01.in": "{}", "big_01.out": "{}"}}"#, hash("1001 1\n"), hash(last));
    desk.files("repo", &[("common/random.h", "#define ONE 1\n")]);
    desk.files(
        "repo/math/sum",
        &[
            ("info.toml", info),
            ("gen/example_00.in", "1 2\n"),
            ("gen/big.c", generator),
            ("sol/correct.cpp", reference),
            ("sol/small.py", SMALL),
            ("checker.py", TESTLIB_CHECKER),
            ("verifier.py", "assert len(input().split()) == 2"),
            ("hash.json", &hashes("1002\n")),
        ],
    );
    let before = desk.snapshot("repo");
    assert_eq!(desk.judged("run repo", 0).cases("small.py"), ["example_00 AC", "big_00 WA", "big_01 WA"]);
    desk.judge("verify repo/math/sum").exits(0);
    assert_eq!(desk.snapshot("repo"), before);
    desk.files("repo/math/sum", &[("hash.json", &hashes("1003\n"))]);
    desk.faults("verify repo/math/sum", "big_01");
}

/// Tests worth 0, 40 and 60, and a checker that gives the number that `mine.py` prints as its points.
fn package_with_points(attribute: &str) -> Desk {
    let manifest = format!(
        r#"<problem><judging {attribute}><testset name="tests">
<time-limit>5000</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
<input-path-pattern>tests/%d.in</input-path-pattern><answer-path-pattern>tests/%d.ans</answer-path-pattern>
<tests><test points="0" sample="true"/><test points="40"/><test points="60"/></tests></testset></judging>
<assets><checker type="testlib"><source path="check.py"/></checker>
<solutions><solution tag="main"><source path="main.py"/></solution></solutions></assets></problem>"#
    );
    let checker = "import sys\nsaid = open(sys.argv[2]).read().strip()\nif said == 'right': sys.exit(0)\n\
        print('points', said, file=sys.stderr)\nsys.exit(7)\n";
    let desk = Desk::new();
    desk.files("p", &[("problem.xml", &manifest), ("check.py", checker), ("main.py", "print('right')")]);
    desk.cases("p/tests", "ans", &[("1", "0", "right"), ("2", "40", "right"), ("3", "60", "right")]);
    desk
}

#[test]
fn a_polygon_checker_gives_points_unless_the_package_says_percent() {
    let percent = r#"treat-points-from-checker-as-percent="true""#;
    for (attribute, printed, verdicts, score) in [
        ("", "1", ["RAN", "WA", "WA"], 2.0),
        ("", "40", ["RAN", "AC", "WA"], 80.0),
        ("", "input()", ["RAN", "AC", "AC"], 100.0),
        (percent, "1", ["WA"; 3], 1.0),
        (percent, "100", ["AC"; 3], 100.0),
    ] {
        let desk = package_with_points(attribute);
        desk.write("mine.py", format!("print({printed})")).judge("import p --id sum").exits(0);
        desk.judge("export sum -o kattis").exits(0);
        desk.write("problems/sum/mine.py", desk.read("mine.py"));
        for line in ["test mine.py --cases p", "test problems/sum/mine.py", "test mine.py --cases kattis"] {
            let run = desk.judge(&format!("{line} --json"));
            assert!((run.score("mine.py") - score).abs() < 1e-6, "{attribute} {printed} {line}: {}", run.all());
            if !line.ends_with("kattis") {
                assert_eq!(run.each_case("mine.py", "verdict"), verdicts, "{attribute} {printed} {line}");
            }
        }
    }
    let desk = package_with_points("");
    desk.write("mine.py", "print(50)").judged("test mine.py --cases p", 3).says("the most for this case is 40");
}
