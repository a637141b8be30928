//! `judge gen`, the lock, and generated cases in a run.

mod common;

use std::collections::BTreeMap;

use common::{Desk, SUM_C, SUM_PY, have};

const GENERATOR: &str =
    "#include <stdio.h>\n#include \"bound.h\"\nint main(int n, char **v) { printf(\"%s %d\\r\\n\", v[1], BOUND); }\n";
const VALIDATOR: &str = "#include <stdio.h>\nint main(void) { long a, b; if (scanf(\"%ld %ld\", &a, &b) == 2 && b < 100) return 0; fputs(\"b is too large\", stderr); return 1; }\n";

fn recipe(name: &str, count: u32) -> String {
    format!("[[generate]]\nname = '{name}'\nsource = 'gen.c'\ncount = {count}\n")
}

fn set_recipes(desk: &Desk, recipes: &str) {
    desk.write("problems/p/problem.toml", format!("validator = 'validator.c'\n{recipes}"));
}

fn workspace() -> Option<Desk> {
    let desk = have("gcc").then(Desk::new)?;
    set_recipes(&desk, &recipe("small", 3));
    desk.write("problems/p/gen.c", GENERATOR)
        .write("problems/p/bound.h", "#define BOUND 5\n")
        .write("problems/p/validator.c", VALIDATOR);
    desk.write("problems/p/solutions/main.c", SUM_C).case("testdata/p/sample/1", "1 2\n", "3\n");
    Some(desk)
}

/// The lock and every generated file.
fn snapshot(desk: &Desk) -> BTreeMap<String, String> {
    let names = std::fs::read_dir(desk.path("testdata/p/generated"))
        .into_iter()
        .flatten()
        .map(|entry| format!("generated/{}", entry.unwrap().file_name().display()));
    let names = names.chain(desk.exists("testdata/p/generated.lock").then(|| "generated.lock".to_owned()));
    names.map(|name| (name.clone(), desk.read(&format!("testdata/p/{name}")))).collect()
}

#[test]
fn seeds_and_the_lock_have_a_fixed_form() {
    let Some(desk) = workspace() else { return };
    set_recipes(&desk, &recipe("small", 1));
    desk.judge("gen all").exits(0).says("1 case");
    assert_eq!(desk.read("testdata/p/generated/small-1.in"), "1032498840 5\n");
    let hash = |name: &str| blake3::hash(desk.read(&format!("testdata/p/generated/{name}")).as_bytes());
    let files = format!(
        "version = 1\n\n[files]\n\"small-1.ans\" = \"{}\"\n\"small-1.in\" = \"{}\"\n",
        hash("small-1.ans"),
        hash("small-1.in")
    );
    assert!(desk.read("testdata/p/generated.lock").ends_with(&files));
}

#[test]
fn adding_or_moving_a_recipe_changes_no_other_case() {
    let Some(desk) = workspace() else { return };
    desk.judge("gen p").exits(0);
    let mut before = snapshot(&desk);
    set_recipes(&desk, &(recipe("other", 2) + &recipe("small", 4)));
    desk.judge("gen p").exits(0);
    before.remove("generated.lock");
    let after = snapshot(&desk);
    assert!(before.iter().all(|(name, content)| after[name] == *content));
    assert_ne!(after["generated/other-1.in"], after["generated/small-1.in"]);
}

#[test]
fn the_reference_is_not_accepted_on_its_own_word() {
    let Some(desk) = workspace().filter(|_| have("python3")) else { return };
    let verdicts = || desk.judge("run p --json").exits(0).each_case("main.c", "verdict");
    assert_eq!(verdicts(), ["AC", "RAN", "RAN", "RAN"]);
    desk.write("problems/p/solutions/copy.c", SUM_C);
    assert_eq!(verdicts(), ["AC", "RAN", "RAN", "RAN"]);
    desk.judge("test problems/p/solutions/main.c --case generated --json").exits(0).earns("", "RAN");
    desk.write("problems/p/solutions/second.py", SUM_PY);
    assert_eq!(verdicts(), ["AC"; 4]);
}

#[test]
fn a_run_reports_drift_and_leaves_the_lock_until_gen_accepts_it() {
    let Some(desk) = workspace() else { return };
    desk.judge("run p").exits(0);
    let before = snapshot(&desk);
    desk.write("problems/p/bound.h", "#define BOUND 6\n");
    desk.judge("gen p --check").exits(1).says("small-1.in has changed");
    assert_eq!(snapshot(&desk), before);
    for _ in 0..2 {
        desk.judge("run p").exits(1).says("differs from generated.lock").says("judge gen p");
    }
    assert!(desk.read("testdata/p/generated/small-1.in").ends_with(" 6\n"));
    assert_eq!(desk.read("testdata/p/generated.lock"), before["generated.lock"]);
    desk.judge("gen p").exits(0);
    desk.judge("gen p --check").exits(0);
    desk.judge("run p").exits(0);
}

#[test]
fn an_edited_or_missing_generated_file_is_made_again() {
    let Some(desk) = workspace() else { return };
    desk.judge("gen p --check").exits(1).says("no generated.lock");
    desk.judge("run p").exits(0);
    let before = snapshot(&desk);
    desk.write("testdata/p/generated/small-2.ans", "0\n");
    desk.judge("gen p --check").exits(1).says("small-2.ans on disk");
    std::fs::remove_file(desk.path("testdata/p/generated/small-1.in")).unwrap();
    desk.judge("run p").exits(0);
    assert_eq!(snapshot(&desk), before);
}

#[test]
fn a_failed_gen_leaves_the_old_cases_whole() {
    let Some(desk) = workspace() else { return };
    desk.judge("gen p").exits(0);
    let before = snapshot(&desk);
    desk.write("problems/p/bound.h", "#define BOUND 500\n");
    desk.judge("gen p").exits(3).says("generated/small-1").says("b is too large");
    assert_eq!(desk.judge("run p --json").exits(3).each_case("main.c", "verdict"), ["AC", "JE", "JE", "JE"]);
    desk.write("problems/p/bound.h", "#include <stdlib.h>\n#define BOUND (abort(), 1)\n");
    desk.judge("gen p").exits(3).says("gen.c").says("its arguments were");
    desk.write("problems/p/bound.h", "#define BOUND 7\n")
        .write("problems/p/solutions/main.c", "int main(void) { return 2; }\n");
    desk.judge("gen p").exits(3).says("the reference could not write the answer");
    assert_eq!(snapshot(&desk), before);
}

#[cfg(unix)]
#[test]
fn an_interrupted_gen_leaves_the_old_cases_whole() {
    use std::io::{BufRead, BufReader};
    let Some(desk) = workspace() else { return };
    desk.judge("gen p").exits(0);
    let before = snapshot(&desk);
    for signal in [libc::SIGINT, libc::SIGKILL] {
        // The path makes the build new, so that `-v` announces it, and the signal is known to come after the start.
        desk.write(
            "problems/p/bound.h",
            format!("#include <unistd.h>\n#define BOUND (sleep(20), 8) // {signal} {}\n", desk.root.display()),
        );
        let mut child = desk.command(&["gen", "p", "-v"]).stderr(std::process::Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        lines.find(|line| line.as_ref().unwrap().contains("compiling")).unwrap().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(500));
        // SAFETY: the process is our own child, and has not been waited for.
        unsafe { libc::kill(child.id() as i32, signal) };
        assert_eq!(child.wait().unwrap().code(), (signal == libc::SIGINT).then_some(130));
        assert_eq!(snapshot(&desk), before);
    }
}

#[test]
fn a_validator_added_later_is_run_on_cases_that_exist() {
    let Some(desk) = workspace() else { return };
    desk.write("problems/p/bound.h", "#define BOUND 500\n").write("problems/p/problem.toml", recipe("small", 3));
    desk.judge("run p").exits(0);
    set_recipes(&desk, &recipe("small", 3));
    desk.judge("run p").exits(3).says("b is too large");
}

#[test]
fn gen_and_clean_remove_only_their_own_files() {
    let Some(mut desk) = workspace() else { return };
    desk.cache = desk.root.with_file_name("cache");
    desk.judge("gen p").exits(0);
    desk.case("testdata/p/generated/mine", "1 1\n", "2\n");
    std::fs::write(desk.cache.join("not-ours.txt"), "keep").unwrap();
    set_recipes(&desk, &recipe("small", 1));
    desk.judge("gen p").exits(0);
    let names = || snapshot(&desk).into_keys().collect::<Vec<_>>();
    assert_eq!(
        names(),
        ["generated.lock", "generated/mine.ans", "generated/mine.in", "generated/small-1.ans", "generated/small-1.in"]
    );
    desk.judge("run p").exits(0).says("mine.in");
    desk.judge("clean").exits(0).says("2 generated files");
    assert_eq!(names(), ["generated.lock", "generated/mine.ans", "generated/mine.in"]);
    assert!(desk.cache.join("not-ours.txt").exists());

    desk.write("testdata/p/generated.lock", "version = 1\n[files]\n'../sample/1.in' = '0'\n");
    desk.judge("clean").exits(2).says("generated.lock:3");
    assert!(desk.exists("testdata/p/sample/1.in"));
}

#[test]
fn a_reference_must_be_named_when_it_is_not_plain_and_must_compile() {
    let Some(desk) = workspace() else { return };
    desk.write("problems/p/solutions/other.c", SUM_C).write("problems/p/solutions/main.c", "int main(void) { oops }\n");
    let ran = desk.judge("run p --json").exits(1).earns("main.c", "CE");
    assert_eq!(ran.earns("other.c", "SKIP").each_case("other.c", "verdict"), ["AC", "SKIP", "SKIP", "SKIP"]);
    desk.write("problems/p/solutions/main.c", SUM_C).judge("gen p").exits(0);
    desk.write("problems/p/solutions/main.c", "int main(void) { oops }\n");
    desk.judge("run p --json").exits(1).earns("other.c", "AC").says("those of the lock");
    desk.judge("run problems/p/solutions/other.c").exits(3).says("the reference does not compile");
    std::fs::rename(desk.path("problems/p/solutions/main.c"), desk.path("problems/p/solutions/first.c")).unwrap();
    desk.judge("gen p").exits(2).says("reference = ");
}

#[test]
fn commands_at_once_agree_and_leave_whole_cases() {
    let Some(mut desk) = workspace() else { return };
    desk.cache = desk.root.with_file_name("cache");
    set_recipes(&desk, &recipe("small", 20));
    std::thread::scope(|scope| {
        for line in ["run all", "gen all", "run all --fresh", "gen all"] {
            let desk = &desk;
            scope.spawn(move || desk.judge(line).exits(0));
        }
    });
    desk.judge("gen all --check").exits(0);
    assert_eq!(snapshot(&desk).len(), 41);
}

#[test]
fn a_file_that_was_not_generated_is_never_replaced() {
    let Some(desk) = workspace() else { return };
    desk.write("testdata/p/generated/small-2.in", "1 1\n");
    let before = snapshot(&desk);
    for line in ["gen p", "run p", "run p --case small-2", "export p"] {
        desk.judge(line).exits(2).says("small-2.in").says("regression/");
        assert_eq!(snapshot(&desk), before, "{line}");
    }
    // A run of some of the cases writes no lock, and its files are still known.
    desk.judge("run p --case small-1").exits(0);
    desk.write("problems/p/bound.h", "#define BOUND 6\n").judge("run p --case small-1").exits(0);
    assert!(desk.read("testdata/p/generated/small-1.in").ends_with(" 6\n"));
}
