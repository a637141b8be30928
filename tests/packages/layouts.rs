//! Test data as other judges and contests lay it out.

use crate::support::{Desk, SMALL, SUM};

/// An input and its answer, with `#` for the case's number.
const LAYOUTS: [(&str, &str); 16] = [
    ("in#.txt", "out#.txt"),
    ("in/0#.txt", "out/0#.txt"),
    ("#.in", "#.sol"),
    ("t.in.#a", "t.out.#a"),
    ("00#.dat", "00#.ans"),
    ("ts#_input.txt", "ts#_output.txt"),
    ("input/input0#.txt", "output/output0#.txt"),
    ("#-a.in", "#-a.ok"),
    ("#.in", "#.diff"),
    ("tests/0#", "tests/0#.a"),
    ("in/abc#a.in", "out/abc#a.out"),
    ("Test0#/SUM.INP", "Test0#/SUM.OUT"),
    ("ex_a#.in", "ex_a#.ans"),
    ("I.#", "O.#"),
    ("#.in", "#.out"),
    ("test_in/#.txt", "test_out/#.txt"),
];

fn lay_out(desk: &Desk, folder: &str, (input, answer): (&str, &str)) {
    for (number, numbers, sum) in [("1", "1 2\n", "3\n"), ("2", "50 1\n", "51\n")] {
        desk.files(folder, &[(&input.replace('#', number), numbers), (&answer.replace('#', number), sum)]);
    }
}

#[test]
fn every_layout_pairs_up_wherever_it_lies() {
    let desk = Desk::new();
    for (index, layout) in LAYOUTS.into_iter().enumerate() {
        lay_out(&desk, &format!("data/p{index}"), layout);
        lay_out(&desk, &format!("own/testdata/p{index}"), layout);
        desk.write(&format!("own/problems/p{index}/solutions/small.py"), SMALL);
        desk.write(&format!("class/ann/p{index}.py"), SMALL);
        // Folders beside a file hold its cases only if their names say so.
        let beside = if layout.0.starts_with("Test") { "/tests" } else { "" };
        lay_out(&desk, &format!("loose{index}{beside}"), layout);
        desk.write(&format!("loose{index}/small.py"), SMALL);
        for line in [format!("test loose0/small.py --cases data/p{index}"), format!("test loose{index}/small.py")] {
            let ran = desk.judged(&line, 1).never_says("warnings");
            assert_eq!(ran.each_case("small.py", "verdict"), ["AC", "WA"], "{layout:?}: {line}");
        }
    }
    for problems in ["data", "own"] {
        let report = desk.judged(&format!("grade class --problems {problems}"), 0).json();
        assert_eq!(report["grades"]["people"][0]["total"], 16.0 * 50.0, "{problems}: {}", report["grades"]);
    }
}

#[test]
fn a_doubt_is_an_error_that_names_the_files_and_in_a_workspace_a_warning() {
    let desk = Desk::new();
    desk.files("problems/p/solutions", &[("sum.py", SUM)]);
    for folder in ["two", "testdata/p"] {
        desk.files(folder, &[("1.in", "1 2\n"), ("1.out", "3\n"), ("1.ok", "4\n")]);
    }
    desk.files("odd", &[("1.in", "1 2\n"), ("1.rez", "4\n")]);
    desk.refuses("test problems/p/solutions/sum.py --cases two", "the answer to 1.in could be 1.out or 1.ok");
    desk.refuses("test problems/p/solutions/sum.py --cases odd", "1.in has no answer, and 1.rez is not used");
    lay_out(&desk, "split", LAYOUTS[10]);
    desk.refuses("test problems/p/solutions/sum.py --cases split/in", "only inputs, and ../out/abc1a.out is an answer");
    desk.case("checked/1", "1 2\n", "3\n").write("checked/chk.cpp", "");
    desk.judge("test problems/p/solutions/sum.py --cases checked").exits(0).says("chk.cpp beside the data is not used");
    desk.judge("run p").exits(0).says("warning: the answer to 1.in could be 1.out or 1.ok");
}

#[test]
fn a_programs_own_files_are_no_answers() {
    let desk = Desk::new();
    desk.files(".", &[("a.py", SUM), ("input.txt", "1 2\n"), ("output.txt", "3\n")]);
    desk.refuses("test a.py", "no cases were found");
    desk.files(".", &[("a.in", "1 2\n"), ("a.cpp", ""), ("a.md", "Add."), ("a.exe", "MZ\0")]);
    assert_eq!(desk.judged("test a.py", 0).cases("a.py"), ["a RAN"]);
}

#[test]
fn loose_cases_do_not_take_in_those_of_other_programs() {
    let desk = Desk::new();
    desk.files(".", &[("c.py", SUM), ("problems/p/solutions/main.py", ""), ("other/b.py", "")]);
    desk.case("c1", "1 2\n", "3\n").case("more/2", "2 2\n", "4\n");
    desk.case("testdata/p/sample/1", "1 2\n", "2\n").case("other/1", "1 2\n", "-1\n");
    desk.files("third", &[("d.py", ""), ("input1.txt", "1 2\n"), ("output1.txt", "2\n")]);
    let ran = desk.judged("test c.py", 0).says("the cases in other, third lie with other source files");
    assert_eq!(ran.cases("c.py"), ["c1 AC", "more/2 AC"]);
}
