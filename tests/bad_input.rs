//! Mistakes in manifests, settings and arguments get a message with the place and the next step.

mod common;

use common::{Desk, SUM_PY, have};

fn workspace(manifest: impl AsRef<[u8]>) -> Desk {
    let desk = Desk::new();
    desk.write("problems/push-box/problem.toml", manifest).write("problems/push-box/solutions/main.py", SUM_PY);
    desk.case("testdata/push-box/sample/1", "1 2\n", "3\n");
    desk
}

#[test]
fn a_mistake_in_a_manifest_is_named_with_its_line() {
    let mistakes = [
        ("time_limt = '1s'", "did you mean `time_limit`?"),
        ("time_limit = 'fast'", "`500ms`"),
        ("time_limit = 1000", "`1000ms`"),
        ("memory_limit = 262144", "`262144KiB`"),
        ("memory_limit = '-1MB'", "`256MiB`"),
        ("compare = 'token'", "did you mean `tokens`?"),
        ("tolerance = 1e9", "below 1"),
        ("tolerance = 1", "below 1"),
        ("tolerance = -0.1", "at least 0"),
        ("tolerance = nan", "below 1"),
        ("reference = 'solutions/mian.py'", "did you mean `solutions/main.py`?"),
        ("checker = 'solutions/main.py'", "protocol"),
        ("checker = { source = 'solutions/main.py', protocl = 'kattis' }", "did you mean `protocol`?"),
        ("output_file = '../x'", "plain file name"),
        ("url = “https://example.com”", "U+201C"),
        ("expect = { 'solutions/man.py' = 'WA' }", "did you mean `solutions/main.py`?"),
        ("expect = { 'solutions/main.py' = 'RTE' }", "did you mean"),
        ("generate = [{ name = 'a', sorce = 'gen.py' }]", "did you mean `source`?"),
        ("generate = [{ name = '../a', source = 'solutions/main.py' }]", "plain file name"),
        ("generate = [{ name = 'a', source = 'solutions/main.py', count = 99999999 }]", "100000"),
        ("generate = [{ name = 'a' }]", "no generator"),
        ("function = 'f(a: integr) -> int'", "integr"),
    ];
    for (line, remedy) in mistakes {
        workspace(format!("title = 'x'\n{line}\n")).judge("run all").exits(2).says("problem.toml:2:").says(remedy);
    }
}

#[test]
fn a_manifest_as_people_save_it_reads_the_same() {
    let text = "title = '推箱子'\r\ntime_limit = '1.5s'";
    let utf16 = [0xFF, 0xFE].into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    for bytes in
        [text.into(), format!("\u{feff}{text}").into_bytes(), utf16, encoding_rs::GBK.encode(text).0.into_owned()]
    {
        let listed = workspace(bytes).judge("list --json").exits(0).json();
        assert_eq!(
            (&listed["problems"][0]["title"], &listed["problems"][0]["time_limit_ms"]),
            (&"推箱子".into(), &1500.0.into())
        );
    }
}

#[test]
fn a_manifest_past_the_limits_of_size_or_nesting_is_refused() {
    workspace(format!("title = {}", "[".repeat(100_000))).judge("run all").exits(2).says("problem.toml:1:");
    workspace(vec![b'#'; 17 << 20]).judge("run all").exits(2).says("16 MiB");
}

#[test]
fn a_mistyped_id_or_case_gets_the_nearest() {
    let desk = workspace("");
    desk.judge("run psuh-box").exits(2).says("did you mean `push-box`?");
    desk.judge("gen pushbox").exits(2).says("did you mean `push-box`?");
    desk.judge("run all --case sampel/1").exits(2).says("did you mean `sample/1`?");
    desk.judge("run missing.cpp").exits(2).says("missing.cpp");
    Desk::new().judge("run all").exits(2).says("judge init");
}

#[test]
fn nothing_to_judge_is_an_error() {
    let desk = workspace("");
    desk.write("testdata/push-box/sample/2.ans", "3\n");
    desk.judge("run all").exits(2).says("2.ans").says("has no input");
    std::fs::remove_dir_all(desk.path("testdata")).unwrap();
    desk.judge("run all").exits(2).says("no cases").says("judge add push-box");
    desk.case("testdata/push-box/sample/1", "1 2\n", "3\n");
    std::fs::remove_file(desk.path("problems/push-box/solutions/main.py")).unwrap();
    desk.judge("run all").exits(2).says("no solutions");

    let desk = Desk::new();
    desk.write("a.py", SUM_PY).write("empty/notes.md", "");
    desk.judge("test a.py --cases empty").exits(2).says("no cases");
    desk.judge("test a.py --cases empty --tolerance 1e9").exits(2).says("below 1");
    desk.judge("test empty/notes.md --cases empty").exits(2).says("no known language");
}

#[cfg(unix)]
#[test]
fn a_case_that_cannot_be_read_is_never_passed_over() {
    let desk = workspace("");
    std::os::unix::fs::symlink("nowhere", desk.path("testdata/push-box/sample/2.in")).unwrap();
    desk.judge("run all").exits(2).says("2.in");
}

#[test]
fn a_solution_in_no_known_language_is_mentioned() {
    if !have("python3") {
        return;
    }
    let desk = workspace("");
    desk.write("problems/push-box/solutions/other.rb", "");
    desk.judge("run all").exits(0).says("solutions/other.rb is not judged");
}

#[test]
fn a_mistake_in_the_settings_is_named_with_its_line() {
    let mistakes = [
        ("time_multipler = 2", "did you mean `time_multiplier`?"),
        ("time_multiplier = 0", "0.01"),
        ("language = 'pyton'", "did you mean `python`?"),
        ("languages.ccp.flags = ['-O2']", "did you mean `cpp`?"),
        ("templates.cpp = '../config/judge.toml'", "outside the workspace"),
    ];
    for (line, remedy) in mistakes {
        let desk = workspace("");
        desk.user_config("").write("judge.toml", format!("# settings\n{line}\n"));
        desk.judge("run all").exits(2).says("judge.toml:2:").says(remedy);
    }
}

#[test]
fn a_number_or_a_switch_in_quotes_is_told_to_drop_them() {
    let desk = Desk::new();
    desk.write("problems/p/problem.toml", "");
    for (setting, help) in [
        ("time_multiplier = \"1.5\"", "drop the quotes: write 1.5"),
        ("jobs = '2'", "drop the quotes: write 2"),
        ("sandbox = \"true\"", "drop the quotes: write true"),
        ("time_multiplier = \"slow\"", "write a number"),
    ] {
        desk.user_config(setting).judge("run p").exits(2).says("judge.toml:1").says(help).never_says("double quotes");
    }
    desk.user_config("").write("problems/p/problem.toml", "[[generate]]\nname = 'g'\ncount = \"3\"\n");
    desk.judge("run p").exits(2).says("problem.toml:3").says("drop the quotes: write 3");
}
