//! Shards merge only when they judged the same code on the same cases under the same settings.

mod common;

use common::{Desk, Ran, have};

fn checkout() -> Desk {
    let desk = Desk::new();
    desk.write("judge.toml", "")
        .write("problems/p/problem.toml", "checker = { source = 'check.py', protocol = 'testlib' }\n");
    desk.write("problems/p/check.py", "pass\n").write("include/m.py", "K = 1\n");
    desk.write("problems/p/solutions/a.py", "import m\nprint(m.K)\n");
    desk.case("testdata/p/sample/1", "1\n", "1\n").case("testdata/p/sample/2", "2\n", "1\n");
    desk
}

/// Merges a first shard with a second, which was made in another folder after one file was written there.
fn merged_after(file: &str, text: &str, flags: &str) -> Ran {
    let (first, second) = (checkout(), checkout());
    second.write(file, text);
    first.write("1.json", first.judge("run all --shard 1/2 --json").stdout);
    first.write("2.json", second.judge(&format!("run all --shard 2/2 --json {flags}")).stdout);
    first.judge("report 1.json 2.json")
}

#[test]
fn shards_of_different_runs_are_refused() {
    if !have("python3") {
        return;
    }
    merged_after("include/m.py", "K = 1\r\n", "").exits(0);
    for (file, text, flags, what) in [
        ("include/m.py", "K = 2\n", "", "code"),
        ("problems/p/check.py", "pass # lax\n", "", "code"),
        ("testdata/p/sample/1.in", "3\n", "", "cases"),
        ("testdata/p/sample/2.ans", "3\n", "", "cases"),
        (
            "problems/p/problem.toml",
            "checker = { source = 'check.py', protocol = 'testlib' }\ntime_limit = '9s'\n",
            "",
            "settings",
        ),
        ("problems/p/problem.toml", "checker = { source = 'check.py', protocol = 'oj' }\n", "", "settings"),
        ("judge.toml", "time_multiplier = 2\n", "", "settings"),
        ("judge.toml", "[languages.python]\nflags = ['-O']\n", "", "settings"),
        ("judge.toml", "", "--debug", "settings"),
    ] {
        merged_after(file, text, flags).exits(2).says(&format!("with other {what}"));
    }
}
