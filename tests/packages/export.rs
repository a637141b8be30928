//! An exported package, read back by the format's own rules, judges as the problem does.

use crate::support::*;

const SUBTASKS: &str = "[[subtask]]\nname = 'small'\npoints = 30\ncases = ['regression/2']\n\
    [[subtask]]\nname = 'big'\npoints = 70\ncases = ['regression/10', 'generated/*']\nneeds = ['small']\n";

fn problem(settings: &str, tables: &str) -> Desk {
    let desk = Desk::new();
    let manifest = format!(
        "title = 'A: \"Sum\"'\ntime_limit = '5s'\nreference = 'solutions/sum.py'\n{settings}\n\
         [[generate]]\nname = 'one'\nsource = 'gen.py'\n{tables}\n[expect]\n'solutions/small.py' = ['WA', 'RE']\n"
    );
    desk.files(
        "problems/a-sum",
        &[("problem.toml", &manifest), ("gen.py", "print(60, 7)"), ("statement.md", "Add 100%.\n")],
    );
    desk.files("problems/a-sum/solutions", &[("sum.py", SUM), ("small.py", SMALL)]);
    desk.cases(
        "testdata/a-sum",
        "ans",
        &[("sample/1", "1 2", "3"), ("regression/2", "2 2", "4"), ("regression/10", "50 50", "100")],
    );
    desk
}

#[test]
fn a_kattis_package_has_the_formats_layout_and_verifies() {
    let desk = problem("validator = 'valid.py'", "");
    desk.files("problems/a-sum", &[("valid.py", "a, b = map(int, input().split())\nassert a > 0")]);
    desk.write("testdata/a-sum/sample/1.in", b"\xef\xbb\xbf1 2\r\n");
    desk.judge("export a-sum").exits(0);
    assert_eq!(desk.read("asum/data/sample/1.in"), "1 2\n");
    assert_eq!(desk.read("asum/data/secret/3-one-1.ans"), "67\n");
    assert!(desk.read("asum/problem_statement/problem.en.tex").contains("100\\%"));
    assert_eq!(desk.judged("run asum", 0).verdict("wrong_answer/small.py"), "WA");
    desk.judge("verify asum").exits(0);
    desk.files("asum/data/secret", &[("0.in", "0 1\n"), ("0.ans", "1\n")]);
    desk.faults("verify asum", "secret/0");

    let before = desk.snapshot("asum");
    desk.refuses("export a-sum", "exists");
    assert_eq!(desk.snapshot("asum"), before);
}

#[test]
fn a_statement_keeps_its_structure_and_its_signs() {
    let desk = problem("", "");
    let markdown = "Find **2*3*4** in <a>, [here](http://x.test).\n\n1. $a \\lt b$\n   - inner\n\n|a|\n|-|\n|1|\n";
    desk.write("problems/a-sum/statement.md", markdown).judge("export a-sum").exits(0);
    let tex = desk.read("asum/problem_statement/problem.en.tex");
    let expected = r"Find \textbf{2*3*4} in <a>, here. \begin{enumerate} \item $a < b$ \begin{itemize} \item inner \end{itemize} \end{enumerate} \begin{verbatim} |a| |-| |1| \end{verbatim}";
    assert!(tex.split_whitespace().collect::<Vec<_>>().join(" ").ends_with(expected), "{tex}");
}

#[test]
fn a_case_is_exported_in_its_marked_encoding_and_no_other_is_guessed() {
    let desk = problem("", "");
    let utf16: Vec<u8> = "\u{feff}1 2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    desk.write("testdata/a-sum/sample/1.in", utf16).write("testdata/a-sum/sample/1.ans", b"\xd1\xf9\xc0\xfd\n");
    desk.judge("export a-sum --format flat -o out").exits(0);
    assert_eq!(desk.read("out/1.in"), "1 2\n");
    assert_eq!(std::fs::read(desk.path("out/1.out")).unwrap(), b"\xd1\xf9\xc0\xfd\n");
}

#[test]
fn checkers_of_every_convention_are_wrapped() {
    let same = "import sys\nsame = open(sys.argv[2]).read().split() == open(sys.argv[3]).read().split()\n";
    for (protocol, ending) in
        [("testlib", "sys.exit(0 if same else 2)"), ("hustoj", "sys.exit(not same)"), ("cms", "print(int(same))")]
    {
        let desk = problem(&format!("checker = {{ source = 'c.py', protocol = '{protocol}' }}"), "");
        desk.files("problems/a-sum", &[("c.py", &format!("{same}{ending}"))]);
        desk.judge("export a-sum -o out.zip").exits(0);
        let run = desk.judged("run out.zip", 0);
        assert_eq!((run.verdict("sum.py"), run.verdict("small.py")), ("AC".into(), "WA".into()), "{protocol}");
    }
}

#[test]
fn a_wrapped_checker_that_crashes_is_still_the_jurys_fault() {
    let desk = problem("checker = { source = 'c.py', protocol = 'testlib' }", "");
    desk.files("problems/a-sum", &[("c.py", TESTLIB_CHECKER)]);
    desk.judge("export a-sum").exits(0);
    desk.files("asum/output_validators/validator/source", &[("c.py", "1 / 0")]);
    assert_eq!(desk.judged("run asum", 3).verdict("sum.py"), "JE");
}

#[test]
fn subtasks_and_partial_points_keep_their_scores() {
    let half = "import sys\nsame = open(sys.argv[2]).read() == open(sys.argv[3]).read()\n\
        print('ok ' if same else 'points 0.5', file=sys.stderr)\nsys.exit(0 if same else 7)";
    for (settings, expected) in [("", 30.0), ("checker = { source = 'c.py', protocol = 'testlib' }", 65.0)] {
        let desk = problem(settings, SUBTASKS);
        desk.files("problems/a-sum", &[("c.py", half)]);
        assert_eq!(desk.judged("run a-sum", 0).score("small.py"), expected);
        desk.judge("export a-sum").exits(0);
        let run = desk.judged("run asum", 0);
        assert_eq!((run.score("sum.py"), run.score("partially_accepted/small.py")), (100.0, expected));
    }
}

#[test]
fn interactors_and_passes_are_exported() {
    let testlib_interactor = KATTIS_INTERACTOR.replace("42", "0").replace("43", "1");
    for (settings, program) in [
        ("interactor = { source = 'j.py', protocol = 'kattis' }", KATTIS_INTERACTOR),
        ("interactor = { source = 'j.py', protocol = 'testlib' }\nchecker = 'ncmp'", TESTLIB_RELAY),
        ("interactor = { source = 'j.py', protocol = 'kattis' }\ncompare = 'tokens'", KATTIS_INTERACTOR),
        ("interactor = { source = 'j.py', protocol = 'kattis' }\nchecker = 'ncmp'", KATTIS_INTERACTOR),
        ("interactor = { source = 'j.py', protocol = 'testlib' }\ntolerance = 0.1", &testlib_interactor),
        ("checker = { source = 'j.py', protocol = 'kattis' }\npasses = 2", TWO_PASSES),
    ] {
        let desk = problem(settings, "");
        let manifest =
            desk.read("problems/a-sum/problem.toml").replace("[[generate]]\nname = 'one'\nsource = 'gen.py'\n", "");
        desk.files("problems/a-sum", &[("j.py", program), ("problem.toml", &manifest)]);
        desk.judge("export a-sum").exits(0);
        let run = desk.judged("run asum", 0);
        assert_eq!((run.verdict("sum.py"), run.verdict("small.py")), ("AC".into(), "WA".into()), "{settings}");
    }
}

#[test]
fn a_function_gets_its_driver_and_a_comparison_its_validator() {
    let desk = Desk::new();
    let manifest =
        "function = 'twice(n: int) -> int[]'\ncompare = 'json-unordered'\n[expect]\n'solutions/bad.py' = 'WA'\n";
    let solution = |list| format!("class Solution:\n    def twice(self, n):\n        return {list}\n");
    desk.files(
        "problems/f",
        &[
            ("problem.toml", manifest),
            ("solutions/good.py", &solution("[2 * n, n]")),
            ("solutions/bad.py", &solution("[n, n]")),
        ],
    );
    desk.cases("testdata/f", "ans", &[("sample/1", "2", "[2, 4]")]);
    desk.judge("export f -o out").exits(0);
    let run = desk.judged("run out", 0);
    assert_eq!((run.verdict("good"), run.verdict("bad")), ("AC".into(), "WA".into()));
}

#[test]
fn a_flat_zip_holds_numbered_cases_and_hydros_also_the_subtasks() {
    let desk = problem("", SUBTASKS);
    desk.judge("export a-sum --format flat").exits(0).says("5 s");
    let zip = zip::ZipArchive::new(std::fs::File::open(desk.path("a-sum.zip")).unwrap()).unwrap();
    let names: Vec<_> = zip.file_names().map(Result::unwrap).collect();
    assert_eq!(names, ["1.in", "1.out", "2.in", "2.out", "3.in", "3.out", "4.in", "4.out"]);
    let small = "problems/a-sum/solutions/small.py";
    assert_eq!(
        desk.judged(&format!("test {small} --cases a-sum.zip"), 1).cases("small.py"),
        ["1 AC", "2 AC", "3 WA", "4 WA"]
    );

    desk.judge("export a-sum --format hydro -o hydro.zip").exits(0);
    assert_eq!(desk.judged(&format!("test {small} --cases hydro.zip"), 1).score("small.py"), 30.0);
}

#[test]
fn a_rust_function_and_its_driver_are_exported_as_one_file() {
    let desk = Desk::new();
    desk.write("problems/p/problem.toml", "function = 'twice(n: int) -> int'\n").case(
        "testdata/p/sample/1",
        "2\n",
        "4\n",
    );
    desk.write(
        "problems/p/solutions/site.rs",
        "impl Solution {\n    pub fn twice(n: i32) -> i32 {\n        2 * n\n    }\n}\n",
    );
    desk.judge("export p").exits(0);
    assert!(desk.read("p/submissions/accepted/site.rs").contains("fn main"));
    desk.judge("test p/submissions/accepted/site.rs --cases testdata/p --json").exits(0).earns("", "AC");
}

#[test]
fn a_java_submission_is_named_after_its_class() {
    let desk = problem("", "");
    desk.write("problems/a-sum/solutions/fast.java", "public class Sum { public static void main(String[] a) {} }\n");
    desk.judge("export a-sum").exits(0);
    assert!(desk.exists("asum/submissions/accepted/fast/Sum.java"));
}

#[test]
fn a_regression_case_in_no_subtask_is_named_and_exported() {
    let desk = problem("", "[[subtask]]\nname = 'all'\npoints = 100\ncases = ['regression/2']\n");
    desk.judge("verify a-sum").exits(0).says("regression/10, generated/one-1 belong to no subtask");
    let small = "problems/a-sum/solutions/small.py";
    for format in ["kattis", "hydro"] {
        desk.judge(&format!("export a-sum --format {format} -o {format}")).exits(0).says("no subtask");
        let run = desk.judged(&format!("test {small} --cases {format}"), 1).earns("small.py", "WA");
        assert_eq!((run.cases("small.py").len(), run.score("small.py")), (4, 100.0), "{format}");
    }
    desk.judged("run kattis", 0);
}
