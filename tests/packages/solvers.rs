//! The files of oj, cph and cargo-compete.

use crate::support::*;

#[test]
fn an_oj_folder_judges_its_solutions_but_not_its_generator() {
    let desk = Desk::new();
    desk.cases("a/test", "out", &[("sample-1", "1 2", "3"), ("sample-2", "2 2", "4")]);
    desk.files("a", &[("main.py", SUM), ("generate.py", "print(1, 1)"), ("test/random-000.in", "5 5\n")]);
    assert_eq!(desk.judged("run a", 0).cases("main.py"), ["random-000 RAN", "sample-1 AC", "sample-2 AC"]);
}

#[test]
fn a_cph_file_finds_its_solution_after_the_folder_moved() {
    let desk = Desk::new();
    let prob = r#"{"name": "A", "url": "/old/a_b.py", "timeLimit": 5000, "memoryLimit": 256, "srcPath": "C:\\old\\a_b.py",
        "tests": [{"id": 1, "input": "1 2\r\n", "output": "3\r\n"}, {"id": 2, "input": "1 1", "output": ""}]}"#;
    let file = ".cph/.a_b.py_0123456789abcdef0123456789abcdef.prob";
    desk.files("w", &[(file, prob), ("a_b.py", SUM)]);
    for path in ["w", &format!("w/{file}")] {
        assert_eq!(desk.judged(&format!("run {path}"), 0).cases("a_b.py"), ["sample/1 AC", "sample/2 RAN"]);
    }
    desk.files("w", &[(file, &prob.replace("\"name\"", "\"interactive\": true, \"name\""))]);
    desk.refuses("run w", "interactive");
}

#[test]
fn a_cargo_compete_project_judges_each_binary_by_its_suite() {
    let desk = Desk::new();
    let manifest = "[package]\nname = 'abc'\n[package.metadata.cargo-compete.bin]\n\
        abc-a = { alias = 'a', problem = 'https://example.com/a' }\nabc-b = { alias = 'b' }\n\
        [[bin]]\nname = 'abc-a'\npath = 'src/bin/a.py'\n";
    let suite = "---\ntype: Batch\ntimelimit: 5s 500ms\nmatch:\n  Float:\n    relative_error: ~\n    absolute_error: 1e-2\n\
        cases:\n  - name: sample1\n    in: |\n      1 2\n    out: |\n      3.001\n\
        \x20 - in: 2 2\n    match:\n      Checker:\n        cmd: grep -q 5 \"$ACTUAL_OUTPUT\"\n        shell: Bash\n\
        extend:\n  - {type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt}\n  - type: SystemTestCases\n";
    desk.files("abc", &[("Cargo.toml", manifest), ("src/bin/a.py", SUM), ("testcases/a.yml", suite)]);
    desk.files("abc/testcases", &[("a/in/x.txt", "5 5\n"), ("a/out/x.txt", "10\n"), ("b.yml", "type: Interactive\n")]);
    let run = desk.judged("run abc", 1);
    assert_eq!(run.cases("a.py"), ["sample/sample1 AC", "sample/2 WA", "a/x AC"]);
    assert!(run.all().contains("SystemTestCases") && run.all().contains("Interactive"), "{}", run.all());
    assert_eq!(desk.judged("test abc/src/bin/a.py --cases abc/testcases/a.yml", 1).cases("a.py").len(), 3);
}
