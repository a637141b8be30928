//! Small programs and packages that several of these tests share, and short ways to check a run.

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use crate::common::{Desk, Ran, SUM_PY as SUM};

/// Right only while the first number is below 10.
pub const SMALL: &str = "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n";
pub const TESTLIB_CHECKER: &str =
    "import sys\nsys.exit(open(sys.argv[2], 'rb').read().split() != open(sys.argv[3], 'rb').read().split())\n";
pub const KATTIS_INTERACTOR: &str = "import sys\na, b = map(int, open(sys.argv[1]).read().split())\n\
    print(a, b, flush=True)\nsys.exit(42 if int(input()) == a + b else 43)\n";
/// An interactor that leaves the ruling to the checker.
pub const TESTLIB_RELAY: &str = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\n\
    print(input(), file=open(sys.argv[2], 'w'))\n";
/// Checks the sum, and then asks for that of 777 and 1.
pub const TWO_PASSES: &str = "import sys\na, b = map(int, open(sys.argv[1]).read().split())\n\
    if int(input()) != a + b: sys.exit(43)\n\
    if a != 777: print(777, 1, file=open(sys.argv[3] + 'nextpass.in', 'w'))\nsys.exit(42)\n";
pub const ONLY_FIRST_PASS: &str = "a, b = map(int, input().split())\nprint(a + b if a != 777 else 0)\n";

impl Desk {
    pub fn files(&self, folder: &str, files: &[(&str, &str)]) {
        for (name, content) in files {
            self.write(&format!("{folder}/{name}"), content);
        }
    }

    /// Each case is its name, its input and its answer, without their last newlines.
    pub fn cases(&self, folder: &str, extension: &str, cases: &[(&str, &str, &str)]) {
        for (name, input, answer) in cases {
            self.write(&format!("{folder}/{name}.in"), format!("{input}\n"));
            self.write(&format!("{folder}/{name}.{extension}"), format!("{answer}\n"));
        }
    }

    /// Every file and folder below `folder`, with its content.
    pub fn snapshot(&self, folder: &str) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = walkdir::WalkDir::new(self.path(folder)).into_iter().map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.clone(), std::fs::read(path).ok())).collect()
    }

    /// Runs a judging command for its JSON report.
    #[track_caller]
    pub fn judged(&self, line: &str, code: i32) -> Ran {
        self.judge(&format!("{line} --json")).exits(code)
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, naming: &str) {
        self.judge(line).exits(2).says(naming);
    }

    /// Runs a check that has to find a fault.
    #[track_caller]
    pub fn faults(&self, line: &str, naming: &str) {
        let ran = self.judge(line).says(naming);
        assert!([1, 3].contains(&ran.code), "exit code {}; it printed:\n{}", ran.code, ran.all());
    }
}

impl Ran {
    pub fn verdict(&self, solution: &str) -> String {
        self.solution(solution)["verdict"].as_str().unwrap().to_owned()
    }

    pub fn score(&self, solution: &str) -> f64 {
        self.solution(solution)["score"].as_f64().unwrap()
    }

    /// Each case's name and verdict.
    pub fn cases(&self, solution: &str) -> Vec<String> {
        let pairs = self.each_case(solution, "name").into_iter().zip(self.each_case(solution, "verdict"));
        pairs.map(|(name, verdict)| format!("{name} {verdict}")).collect()
    }

    pub fn ids(&self) -> Vec<String> {
        self.json()["problems"]
            .as_array()
            .unwrap()
            .iter()
            .map(|problem| problem["id"].as_str().unwrap().to_owned())
            .collect()
    }
}

/// In `p/`: groups worth 30 and 70, of which `small.py` solves the first and no sample.
pub fn scored_legacy_package(desk: &Desk) {
    desk.files("p", &[("problem.yaml", "type: scoring\n"), ("domjudge-problem.ini", "timelimit = '5'\n")]);
    let cases = [
        ("sample/1", "11 1", "12"),
        ("secret/a/1", "1 2", "3"),
        ("secret/b/1", "2 2", "4"),
        ("secret/b/2", "50 50", "100"),
    ];
    desk.cases("p/data", "ans", &cases);
    desk.files(
        "p/data",
        &[
            ("testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n"),
            ("secret/testdata.yaml", "grader_flags: accept_if_any_accepted\n"),
            ("secret/a/testdata.yaml", "accept_score: 30\ngrader_flags: min\n"),
            ("secret/b/testdata.yaml", "accept_score: 70\ngrader_flags: min\n"),
        ],
    );
    desk.files("p/submissions", &[("accepted/sum.py", SUM), ("partially_accepted/small.py", SMALL)]);
}

/// In `p/`: a standard package with one manual test, one generator that prints and one that writes a file.
pub fn polygon_package(desk: &Desk) {
    let manifest = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="1" short-name="sum">
<judging input-file="" output-file="">
<testset name="tests"><time-limit>5000</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
  <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests>
    <test method="manual" sample="true" group="1" points="10"/>
    <test method="generated" cmd="gen 4 5" group="1" points="30"/>
    <test method="generated" cmd="gen 50 50 3" from-file="3" group="2" points="60"/>
  </tests>
  <groups>
    <group name="1" points-policy="each-test"/>
    <group name="2" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group>
  </groups>
</testset>
</judging>
<files><executables><executable><source path="files/gen.py" type="python.3"/></executable></executables></files>
<assets>
  <checker name="std::ncmp.cpp" type="testlib"><source path="files/check.cpp" type="cpp.g++17"/></checker>
  <solutions>
    <solution tag="wrong-answer"><source path="solutions/small.py" type="python.3"/></solution>
    <solution tag="main"><source path="solutions/sum.py" type="python.3"/></solution>
    <solution tag="do-not-run"><source path="solutions/unused.py" type="python.3"/></solution>
  </solutions>
</assets>
</problem>
"#;
    let generator = "import sys\nprint(*sys.argv[1:3], file=open(sys.argv[3], 'w') if sys.argv[3:] else sys.stdout)\n";
    desk.files("p", &[("problem.xml", manifest), ("files/gen.py", generator), ("tests/01", "1 2\r\n")]);
    desk.files("p/solutions", &[("sum.py", SUM), ("small.py", SMALL), ("unused.py", "")]);
}
