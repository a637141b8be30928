//! The terminal report, JUnit, report files, merged shards, completions and the man page.

mod common;

use common::{CAT_C, Desk, Ran, have};
use serde_json::Value;

/// Right except when the input starts with 7.
const FLAWED_C: &str = "#include <stdio.h>\nint main(void) { int n; if (scanf(\"%d\", &n) != 1) return 1; printf(\"%d\\n\", n == 7 ? 0 : n); }\n";
const HOSTILE: &[u8] =
    b"</script><img src=x onerror=\"document.title='owned'\"><!-- ]]> &amp; \x1b[2J\x07\xC2\x9B\xEF\xBF\xBF\xFE\n";

/// Two problems of eight cases. In `scored`, a declared wrong solution fails one case and loses one subtask.
fn workspace() -> Desk {
    let desk = Desk::new();
    for id in ["plain", "scored"] {
        desk.write(&format!("problems/{id}/solutions/main.c"), CAT_C);
        for number in 1..=8 {
            desk.case(&format!("testdata/{id}/sample/{number}"), format!("{number}\n"), format!("{number}\n"));
        }
    }
    desk.write("problems/scored/solutions/flawed.c", FLAWED_C).write(
        "problems/scored/problem.toml",
        "[[subtask]]\nname = 'small'\npoints = 30\ncases = ['[1-3]']\n\
         [[subtask]]\nname = 'large'\npoints = 70\ncases = ['[4-8]']\n\
         [expect]\n'solutions/flawed.c' = 'WA'\n",
    );
    desk
}

fn hostile() -> Desk {
    let desk = Desk::new();
    desk.write("a.c", CAT_C.replace("if (write(1", "if (write(2, b, n) != n || write(1"));
    desk.case("t/1", HOSTILE, "plain\n").case("t/2 & 'b'", "x\n", "x\n").write("t/3.in", "x\n");
    desk
}

fn shard(desk: &Desk, count: usize, flags: &str) -> String {
    let one = |index| {
        desk.write(
            &format!("{index}.json"),
            desk.judge(&format!("run all --shard {index}/{count} --json {flags}")).stdout,
        );
        format!("{index}.json")
    };
    (1..=count).rev().map(one).collect::<Vec<_>>().join(" ")
}

/// A report without what differs from run to run.
fn timeless(mut value: Value) -> Value {
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|key, _| !["cpu_ms", "wall_ms", "memory_kib", "cached"].contains(&key.as_str()));
        fields.values_mut().for_each(|field| *field = timeless(field.take()));
    }
    value.as_array_mut().into_iter().flatten().for_each(|item| *item = timeless(item.take()));
    value
}

fn squeezed(ran: &Ran) -> String {
    ran.stdout.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_declared_failure_takes_one_line_and_scores_are_a_table() {
    if !have("gcc") {
        return;
    }
    let desk = workspace();
    let ran = desk.judge("run all").exits(0).says("as declared, on case sample/7").never_says("expected 7");
    assert!(
        squeezed(&ran).contains("solution small (30) large (70) total\n solutions/flawed.c 30 WA 0 30\n"),
        "{}",
        ran.stdout
    );
    desk.judge("run all").says("ok: 2 problems, 3 solutions, 24 runs (24 cached)");
    assert_eq!(desk.judge("run all --verbose").stdout.matches("sample/8").count(), 3);
    desk.judge("run problems/scored/solutions/flawed.c --case sample/7").exits(0).says("expected 7, found 0");
}

#[test]
fn two_unexpected_failures_are_shown_in_full_and_the_rest_in_brief() {
    if !have("gcc") {
        return;
    }
    let desk = workspace();
    for number in 1..=8 {
        desk.write(&format!("testdata/plain/sample/{number}.ans"), "0\n");
    }
    let ran =
        desk.judge("run all").exits(1).says("sample/7  line 1").says("and 1 more").says("1 unexpected result in plain");
    assert_eq!(ran.stdout.matches("rerun: judge run").count(), 2);
}

#[test]
fn a_program_cannot_steer_the_terminal_and_colour_is_the_users_choice() {
    if !have("gcc") {
        return;
    }
    let desk = hostile();
    let is_raw = |letter: char| letter.is_control() && letter != '\n';
    for flags in ["", "--json"] {
        assert!(!desk.judge(&format!("test a.c --cases t {flags}")).exits(1).all().contains(is_raw));
    }
    let with = |names: &[&str]| {
        let mut command = desk.command(&["test", "a.c", "--cases", "t"]);
        Ran::from(command.envs(names.iter().map(|name| (name, "1"))).output().unwrap())
    };
    with(&["CLICOLOR_FORCE"]).says("\x1b[31m").never_says("\x1b[2J");
    with(&["CLICOLOR_FORCE", "NO_COLOR"]).never_says("\x1b");
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    if !have("gcc") {
        return;
    }
    let desk = hostile();
    for (args, code) in [(&["test", "a.c", "--cases", "t"][..], 1), (&["completions", "zsh"], 0), (&["man"], 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Ran::from(desk.command(args).stdout(writer).output().unwrap()).exits(code).never_says("panicked");
    }
}

/// The name of each test, with its outcome.
fn junit_outcomes(desk: &Desk) -> Vec<String> {
    let xml = desk.read("out/r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let outcome = |test: roxmltree::Node<'_, '_>| {
        let mut kinds = test.children().map(|child| child.tag_name().name().to_owned());
        let kind = kinds.find(|kind| ["failure", "error", "skipped"].contains(&kind.as_str()));
        format!("{}: {}", test.attribute("name").unwrap(), kind.as_deref().unwrap_or("passed"))
    };
    document.descendants().filter(|node| node.has_tag_name("testcase")).map(outcome).collect()
}

#[test]
fn junit_is_valid_whatever_was_printed_and_fails_exactly_when_the_run_does() {
    if !have("gcc") {
        return;
    }
    let desk = hostile();
    desk.judge("test a.c --cases t --junit out/r.xml").exits(1);
    assert_eq!(junit_outcomes(&desk), ["1: failure", "2 & 'b': passed", "3: skipped"]);
    desk.write("a.c", "not C").judge("test a.c --cases t --junit out/r.xml").exits(1);
    assert_eq!(junit_outcomes(&desk), ["compile: failure"]);

    let desk = workspace();
    desk.judge("run all --junit out/r.xml").exits(0);
    assert_eq!(junit_outcomes(&desk).iter().filter(|outcome| outcome.ends_with("passed")).count(), 24);
    desk.write("problems/scored/solutions/flawed.c", CAT_C).judge("run all --junit out/r.xml").exits(1);
    assert!(junit_outcomes(&desk).contains(&"expectation: failure".to_owned()));
}

#[test]
fn a_report_replaces_only_an_earlier_report() {
    if !have("gcc") {
        return;
    }
    let desk = workspace();
    let others = [
        ("a.c", CAT_C),
        ("problem.xml", "<?xml version=\"1.0\"?>\n<problem/>\n"),
        ("pytest.xml", "<?xml version=\"1.0\"?>\n<testsuites name=\"pytest\" tests=\"0\"/>\n"),
        ("statement.html", "<!doctype html>\n<title>Sum</title>\n"),
        ("tests/2.in", "<><>\n"),
    ];
    for (name, content) in others {
        for flag in ["--html", "--junit"] {
            desk.write(name, content).judge(&format!("run plain {flag} {name}")).exits(2).says("not a report");
            assert_eq!(desk.read(name), content);
        }
    }
    // How the first release's reports begin.
    desk.write("r.html", "<!doctype html>\n<html lang=\"en\">\n<head>\n<title>judge report</title>\n");
    desk.write("r.xml", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"judge\" tests=\"1\">\n");
    for id in ["plain", "scored"] {
        desk.judge(&format!("run {id} --html r.html --junit r.xml")).exits(0);
        assert!(desk.read("r.html").contains(id) && desk.read("r.xml").contains(id));
    }
    desk.judge("run plain --html both --junit both").exits(2).says("same file");
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_sent_to_redirected_output_is_added_to_it() {
    if !have("gcc") {
        return;
    }
    let desk = workspace();
    desk.write("log", "earlier\n");
    let log = std::fs::File::options().append(true).open(desk.path("log")).unwrap();
    Ran::from(desk.command(&["run", "plain", "--junit", "/dev/fd/1"]).stdout(log).output().unwrap()).exits(0);
    assert!(desk.read("log").starts_with("earlier\n") && desk.read("log").contains("</testsuites>"));
}

#[test]
fn merged_shards_equal_one_whole_run() {
    if !have("gcc") {
        return;
    }
    let desk = workspace();
    // The last split has more shards than cases, and only some of the cases.
    for (count, flags) in [(1, ""), (4, ""), (5, "--case 1 --case 2")] {
        let whole = desk.judge(&format!("run all --json {flags}")).exits(0);
        let merged = desk.judge(&format!("report {} --json", shard(&desk, count, flags))).exits(0);
        assert_eq!(timeless(merged.json()), timeless(whole.json()), "{count} shards");
    }
}

#[test]
fn only_the_merge_can_tell_that_a_declared_failure_never_came() {
    if !have("gcc") {
        return;
    }
    let desk = workspace();
    desk.write("problems/scored/solutions/flawed.c", CAT_C);
    let files = shard(&desk, 3, "");
    for file in files.split(' ') {
        assert_eq!(serde_json::from_str::<Value>(&desk.read(file)).unwrap()["ok"], true);
    }
    desk.judge(&format!("report {files} --junit out/r.xml --html r.html")).exits(1).says("expected WA, got AC");
    assert!(desk.exists("r.html") && junit_outcomes(&desk).contains(&"expectation: failure".to_owned()));
}

#[test]
fn a_missing_repeated_foreign_or_damaged_shard_is_refused() {
    if !have("gcc") {
        return;
    }
    let desk = workspace();
    desk.write("whole.json", desk.judge("run all --json").stdout).write("empty.json", "");
    shard(&desk, 3, "");
    desk.judge("report whole.json").exits(0).says("24 runs");
    desk.judge("report 1.json 3.json").exits(2).says("1 shard of 3 missing: 2");
    desk.judge("report 1.json 2.json 3.json 2.json").exits(2).says("shard 2/3 is also in 2.json");
    desk.judge("report 1.json whole.json").exits(2).says("not a shard");
    desk.judge("report 1.json 2.json empty.json").exits(2).says("it is empty");
    desk.write("cut.json", &desk.read("3.json")[..200])
        .judge("report 1.json 2.json cut.json")
        .exits(2)
        .says("cut.json");

    // PowerShell redirects to UTF-16.
    let wide: Vec<u8> = format!("\u{feff}{}", desk.read("3.json")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    desk.write("wide.json", wide).judge("report 1.json 2.json wide.json").exits(0);

    desk.write("problems/plain/solutions/main.c", FLAWED_C);
    desk.write("3.json", desk.judge("run all --shard 3/3 --json").stdout);
    desk.judge("report 1.json 2.json 3.json").exits(2).says("from another run");
}

#[test]
fn completions_and_the_man_page_know_every_command() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        desk.judge(&format!("completions {shell}")).exits(0).says("watch").says("fail-fast");
    }
    desk.judge("completions tcsh").exits(2).says("bash");
    let page = desk.judge("man").exits(0).says(r"\-\-shard").stdout;
    let help = desk.judge("--help").stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let names: Vec<&str> =
        listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.len() > 20);
    for name in names.into_iter().filter(|&name| name != "help") {
        assert!(page.contains(&format!(".SH \"JUDGE {}\"", name.to_uppercase())), "{name}");
        let own_help = desk.judge(&format!("{name} -h")).stdout;
        let description = own_help.split_whitespace().take(4).collect::<Vec<_>>().join(" ");
        assert!(help.contains(&format!(" {description}")), "{name}: {description}");
    }
}
