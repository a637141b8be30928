//! What is cached, what makes it stale, and what damage to the cache does.

mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{Desk, SUM_C, SUM_PY, have};

fn workspace() -> Option<Desk> {
    let desk = have("gcc").then(Desk::with_own_cache)?;
    desk.write("problems/p/solutions/a.c", SUM_C).write("problems/p/solutions/b.c", format!("// second\n{SUM_C}"));
    desk.case("testdata/p/sample/1", "1 2\n", "3\n").case("testdata/p/sample/2", "2 2\n", "4\n");
    Some(desk)
}

fn files_in(dir: &Path) -> Vec<PathBuf> {
    walkdir::WalkDir::new(dir)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}

#[test]
fn after_one_edit_only_what_depends_on_it_runs() {
    let Some(desk) = workspace() else { return };
    let cached = |flags: &str| {
        let ran = desk.judge(&format!("run all --json -v {flags}")).exits(0);
        (
            [ran.each_case("a.c", "cached"), ran.each_case("b.c", "cached")].concat().join(" "),
            ran.stderr.matches("compiling").count(),
        )
    };
    assert_eq!(cached(""), ("false false false false".into(), 2));
    assert_eq!(cached(""), ("true true true true".into(), 0));
    desk.judge("run all").says("cached");
    desk.write("problems/p/solutions/b.c", format!("// edited\n{SUM_C}"));
    assert_eq!(cached(""), ("true true false false".into(), 1));
    desk.case("testdata/p/sample/2", "3 2\n", "5\n");
    assert_eq!(cached(""), ("true false true false".into(), 0));
    assert_eq!(cached("--fresh"), ("false false false false".into(), 0));
    desk.write("problems/p/problem.toml", "time_limit = '3s'\n");
    assert_eq!(cached(""), ("false false false false".into(), 0));
    desk.write("judge.toml", "[languages.c]\nflags = ['-O1']\n");
    assert_eq!(cached(""), ("false false false false".into(), 2));
}

#[cfg(unix)]
#[test]
fn a_second_run_does_not_even_ask_the_compiler_its_version() {
    use std::os::unix::fs::PermissionsExt;
    let Some(desk) = workspace() else { return };
    let log = desk.path("calls.log");
    desk.write(
        "bin/gcc",
        format!(
            "#!/bin/sh\necho called >> '{}'\nexec '{}' \"$@\"\n",
            log.display(),
            which::which("gcc").unwrap().display()
        ),
    );
    fs::set_permissions(desk.path("bin/gcc"), fs::Permissions::from_mode(0o755)).unwrap();
    desk.user_config(&format!("sandbox = false\n[languages.c]\ncompiler = '{}'\n", desk.path("bin/gcc").display()));
    desk.write("problems/p/solutions/broken.c", "int main(void) { oops }\n");
    desk.judge("run all").exits(1);
    fs::remove_file(&log).unwrap();
    desk.judge("run all").exits(1).says("oops");
    assert!(!log.exists());
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_noticed() {
    let Some(desk) = workspace() else { return };
    // Only a file that has been still for a while has its hash remembered.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    desk.judge("run all").exits(0);
    let answer = desk.path("testdata/p/sample/1.ans");
    let time = answer.metadata().unwrap().modified().unwrap();
    fs::write(&answer, "9\n").unwrap();
    fs::File::options().write(true).open(&answer).unwrap().set_modified(time).unwrap();
    desk.judge("run all --json").exits(1).earns("a.c", "WA");
}

#[test]
fn an_edit_to_an_included_file_rebuilds_and_says_why() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let desk = Desk::with_own_cache();
    desk.case("cases/1", "\n", "1\n");
    desk.write(
        "c/a.c",
        "#include <stdio.h>\n#include \"../lib/outer.h\"\nint main(void) { printf(\"%d\\n\", VALUE); }\n",
    )
    .write("lib/outer.h", "#include \"inner.h\"\n");
    desk.write("a.py", "from helpers import value\nprint(value.VALUE)\n");
    desk.write("a.rs", "mod outer;\nfn main() { println!(\"{}\", outer::inner::VALUE); }\n")
        .write("outer.rs", "pub mod inner;\n");
    let parts = [
        ("c/a.c", "lib/inner.h", "#define VALUE N\n"),
        ("a.py", "helpers/value.py", "VALUE = N\n"),
        ("a.rs", "outer/inner.rs", "pub const VALUE: i32 = N;\n"),
    ];
    for (main, part, text) in parts {
        desk.write(part, text.replace('N', "1"));
        desk.judge(&format!("test {main} --cases cases")).exits(0);
        desk.write(part, text.replace('N', "2"));
        desk.judge(&format!("test {main} --cases cases -v"))
            .exits(1)
            .says("expected 1, found 2")
            .says(&format!("{} changed", Path::new(part).file_name().unwrap().display()));
    }
}

#[test]
fn a_source_cannot_include_an_answer() {
    let Some(desk) = workspace() else { return };
    desk.write(
        "problems/p/solutions/a.c",
        "#include <stdio.h>\nint main(void) { printf(\"%d\\n\",\n#include \"../../../testdata/p/sample/1.ans\"\n); }\n",
    );
    desk.judge("run all --case 1 --json").earns("a.c", "CE");
}

#[test]
fn a_timeout_is_never_cached() {
    let Some(desk) = workspace() else { return };
    desk.write("slow.c", "#include <time.h>\nint main(void) { while (clock() < 3 * CLOCKS_PER_SEC) {} }\n");
    for _ in 0..2 {
        let ran =
            desk.judge("test slow.c --cases testdata/p/sample --case 1 --time-limit 50ms --json").earns("", "TLE");
        assert_eq!(
            (ran.each_case("", "cached"), ran.each_case("", "rerun")),
            (vec!["false".to_owned()], vec!["true".to_owned()])
        );
    }
}

#[test]
fn damage_to_the_cache_changes_no_verdict() {
    let Some(desk) = workspace().filter(|_| have("python3")) else { return };
    desk.write("problems/p/solutions/wrong.py", SUM_PY.replace('+', "*"));
    let damages: [fn(Vec<u8>) -> Vec<u8>; 3] = [
        |bytes| bytes[..bytes.len() / 2].to_vec(),
        |bytes| bytes.iter().map(|&byte| if byte == b'*' { b'+' } else { byte }).collect(),
        |bytes| String::from_utf8_lossy(&bytes).replace("\"WA\"", "\"AC\"").into_bytes(),
    ];
    desk.judge("run all").exits(1);
    for damage in damages {
        for file in files_in(&desk.cache) {
            fs::write(&file, damage(fs::read(&file).unwrap())).unwrap();
        }
        for flags in ["", "--fresh"] {
            desk.judge(&format!("run all --json {flags}")).exits(1).earns("a.c", "AC").earns("wrong.py", "WA");
        }
    }
}

#[test]
fn the_cache_keeps_to_its_cap() {
    let Some(desk) = workspace().filter(|_| have("python3")) else { return };
    desk.user_config("cache_size = '300KiB'\n");
    for round in 0..6 {
        desk.write("a.py", format!("{SUM_PY}# {}\n", round.to_string().repeat(100_000)));
        desk.judge("test a.py --cases testdata/p").exits(0);
        let size: u64 = files_in(&desk.cache).iter().map(|file| file.metadata().unwrap().len()).sum();
        assert!(size <= 301 << 10, "{size} bytes after round {round}");
    }
}
