//! A cached result stays true when something outside the workspace changes, or was the cause of a failure.
#![cfg(target_os = "linux")]

mod common;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::time::Duration;

use common::{Desk, Ran, have};

const PRINT_K: &str = "int main(void) { __builtin_printf(\"%d\\n\", K); }\n";

/// One case, whose answer is 1. Paths that start with `../` are outside the folder where `judge` runs.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.case("tests/1", "\n", "1\n");
    desk
}

fn verdict(desk: &Desk, args: &str) -> String {
    desk.judge(&format!("test --json --cases tests {args}")).solution("")["verdict"].as_str().unwrap().to_owned()
}

/// Runs until the result comes from the cache. A build is not reused while the files that it read are very new.
fn cache_a_pass(run: impl Fn() -> Ran) {
    for _ in 0..100 {
        if run().earns("", "AC").each_case("", "cached") == ["true"] {
            return;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("the result is never cached");
}

fn outside(desk: &Desk, name: &str) -> String {
    desk.root.with_file_name(name).display().to_string()
}

/// Runs a shell line in which `judge` is the binary, set up for this desk.
fn in_shell(desk: &Desk, line: &str) -> Ran {
    let judge = desk.command(&[]);
    let mut shell = Command::new("bash");
    shell.arg("-c").arg(format!("judge() {{ \"$0\" \"$@\"; }}; {line}")).arg(judge.get_program());
    shell.envs(judge.get_envs().filter_map(|(name, value)| Some((name, value?)))).current_dir(&desk.root);
    Ran::from(shell.output().unwrap())
}

#[test]
fn a_header_that_the_compiler_found_by_itself_is_watched() {
    for compiler in ["gcc", "clang"].into_iter().filter(|compiler| have(compiler)) {
        let desk = desk();
        let (first, second) = (outside(&desk, "first"), outside(&desk, "my headers"));
        desk.user_config(&format!(
            "[languages.c]\ncompiler = '{compiler}'\nflags = ['-I{first}', '-isystem', '{second}']"
        ));
        desk.write("../first/unused.h", "").write("../my headers/k.h", "#include <deep/value.h>\n");
        desk.write("../my headers/deep/value.h", "#define K 1\n");
        desk.write("a.c", format!("#define NAME(x) <x.h>\n#include NAME(k)\n{PRINT_K}"));
        let run = || desk.judge("test a.c --json");
        cache_a_pass(run);
        desk.write("../my headers/deep/value.h", "#define K 2\n");
        run().earns("", "WA");
        desk.write("../my headers/deep/value.h", "#define K 1\n");
        cache_a_pass(run);
        // A new header hides the one that was read.
        desk.write("../first/k.h", "#define K 3\n");
        run().earns("", "WA");
    }
}

#[test]
fn a_header_inside_the_precompiled_one_is_watched() {
    if !have("g++") {
        return;
    }
    let desk = Desk::with_own_cache();
    desk.case("tests/1", "\n", "1\n")
        .user_config(&format!("[languages.cpp]\nflags = ['-isystem{}']", outside(&desk, "system")));
    desk.write("../system/bits/stdc++.h", "#include <k.h>\n").write("../system/k.h", "#define K 1\n");
    for round in 0..3 {
        desk.write("a.cpp", format!("#include <bits/stdc++.h>\n{PRINT_K}// {round}\n"));
        cache_a_pass(|| desk.judge("test a.cpp --json"));
    }
    desk.write("../system/k.h", "#define K 2\n");
    assert_eq!(verdict(&desk, "a.cpp"), "WA");
}

#[test]
fn a_missing_header_is_looked_for_again_and_a_workspace_cannot_open_a_folder() {
    if !have("gcc") {
        return;
    }
    let desk = desk();
    let flags = format!("[languages.c]\nflags = ['-I{}']\n", outside(&desk, "headers"));
    desk.user_config(&flags)
        .write("../headers/more/unused.h", "")
        .write("a.c", format!("#include <more/k.h>\n{PRINT_K}"));
    assert_eq!(verdict(&desk, "a.c"), "CE");
    desk.write("../headers/more/k.h", "#define K 1\n");
    assert_eq!(verdict(&desk, "a.c"), "AC");
    desk.user_config("").write("judge.toml", flags).write("problems/p/problem.toml", "");
    desk.judge("test a.c").exits(1).says("Permission denied").says("under `include`");
}

#[test]
fn a_library_that_a_flag_names_is_watched() {
    if !have("gcc") {
        return;
    }
    let desk = desk();
    let library =
        |value| in_shell(&desk, &format!("echo 'int K = {value};' | gcc -xc -c -o ../objects/k.o -")).exits(0);
    desk.user_config(&format!("[languages.c]\nflags = ['{}/k.o']", outside(&desk, "objects")));
    desk.write("../objects/unused", "").write("a.c", format!("extern int K;\n{PRINT_K}"));
    library(1);
    cache_a_pass(|| desk.judge("test a.c --json"));
    library(2);
    assert_eq!(verdict(&desk, "a.c"), "WA");
}

#[test]
fn an_installed_python_module_is_watched_and_one_that_is_out_of_reach_gets_a_hint() {
    if !have("python3") {
        return;
    }
    let desk = desk();
    let site =
        in_shell(&desk, "python3 -m venv --without-pip ../env && echo ../env/lib/*/site-packages").exits(0).stdout;
    let install = |name: &str, text: &str| desk.write(&format!("{}/{name}", site.trim()), text);
    install("outer/__init__.py", "import inner\ndef k():\n    from . import late\n    return inner.K * late.K\n");
    desk.write("a.py", "import outer\nprint(outer.k())\n");
    let run = || in_shell(&desk, ". ../env/bin/activate; judge test a.py --json");
    for edited in ["inner.py", "outer/late.py"] {
        install("inner.py", "K = 1\n");
        install("outer/late.py", "K = 1\n");
        cache_a_pass(run);
        install(edited, "K = 2\n");
        run().earns("", "WA");
    }
    desk.write("../mine/mine.py", "").write("a.py", "import mine\nprint(1)\n");
    in_shell(&desk, "PYTHONPATH=$PWD/../mine judge test a.py")
        .exits(1)
        .says("list the module's folder under `include`");
}

#[test]
fn packages_of_the_user_are_found_wherever_they_are_kept() {
    if have("/usr/bin/python3") {
        let desk = desk();
        desk.write("a.py", "import mine\n");
        let install = "site=$(python3 -m site --user-site); mkdir -p $site; echo 'print(1)' > $site/mine.py";
        let line =
            format!("export PATH=/usr/bin PYTHONUSERBASE={}; {install}; judge test a.py", outside(&desk, "Library"));
        in_shell(&desk, &line).exits(0);
    }
}

#[test]
fn links_lead_where_they_lead_the_compiler() {
    if !have("gcc") || !have("python3") || !have("node") {
        return;
    }
    let desk = desk();
    desk.write("real/k.h", "#define K 1\n").write("k.h", "#define K 2\n");
    desk.write("real/src/a.c", format!("#include \"../k.h\"\n{PRINT_K}"));
    desk.write("real/src/b.c", format!("#include \"k.h\"\n{PRINT_K}")).write("real/src/k.h", "#define K 1\n");
    desk.write("real/m.py", "print(1)\n").write("m.py", "print(2)\n").write("real/a.py", "import m\n");
    desk.write("real/m.js", "console.log(1)\n")
        .write("m.js", "console.log(2)\n")
        .write("real/a.js", "require('./m')\n");
    for (target, link) in [("real/src", "lnk"), ("real/src/b.c", "b.c"), ("real/a.py", "a.py"), ("real/a.js", "a.js")] {
        symlink(target, desk.path(link)).unwrap();
    }
    // A compiler looks beside a linked file, and an interpreter beside its target.
    for (file, expected) in [("lnk/a.c", "AC"), ("lnk/../src/a.c", "AC"), ("b.c", "WA"), ("a.py", "AC"), ("a.js", "AC")]
    {
        assert_eq!(verdict(&desk, file), expected, "{file}");
    }
    desk.judge("bundle lnk/a.c").says("K 1");
    desk.judge("bundle a.py").says("print(1)");
    desk.write("both.c", "#include \"k.h\"\n#include \"lnk/../k.h\"\n");
    desk.judge("test both.c").exits(2).says("through a link");
}

#[test]
fn a_failure_under_the_shells_limits_is_flagged_and_not_cached() {
    if !have("gcc") {
        return;
    }
    let desk = desk();
    let deep = "int f(int n) { volatile char pad[1000]; pad[0] = 0; return n ? f(n - 1) + pad[0] : 1; }\n#define K f(110000)\n";
    desk.write("deep.c", format!("{deep}{PRINT_K}"));
    desk.write(
        "wide.c",
        format!("void *malloc(unsigned long);\nvoid *volatile p;\n#define K !!(p = malloc(3ul << 30))\n{PRINT_K}"),
    );
    for (limit, file, failure) in [("-s 65536", "deep.c", "RE"), ("-v 2500000", "wide.c", "WA")] {
        let limited = || in_shell(&desk, &format!("ulimit {limit}; judge test {file} --json"));
        limited().earns("", failure).says(&format!("`ulimit {}`", &limit[..2]));
        assert_eq!(limited().each_case("", "cached"), ["false"]);
        assert_eq!(verdict(&desk, file), "AC");
    }
}

#[test]
fn a_build_that_vanishes_during_a_run_is_an_error_of_the_harness() {
    if have("python3") {
        let desk = Desk::with_own_cache();
        desk.case("tests/1", "\n", "1\n").write("m.py", "print(1)\n");
        desk.write("a.py", "import os, shutil\nshutil.rmtree(os.path.dirname(__file__))\nimport m\n");
        desk.judge("test a.py --no-sandbox").exits(3).says("removed from the cache").never_says("RE");
    }
}

/// Installs a `g++` that runs `script` and then the real one.
fn wrap_compiler(desk: &Desk, script: &str) {
    let real = which::which("g++").unwrap();
    desk.write("../tools/bin/g++", format!("#!/bin/sh\n{script}\nexec {} \"$@\"\n", real.display()));
    fs::set_permissions(desk.path("../tools/bin/g++"), fs::Permissions::from_mode(0o755)).unwrap();
    desk.user_config(&format!("[languages.cpp]\ncompiler = '{}/bin/g++'\n", outside(desk, "tools")));
}

#[test]
fn flags_follow_what_the_compiler_has() {
    if !have("g++") {
        return;
    }
    let desk = desk();
    wrap_compiler(&desk, "case \"$*\" in *++2[0a]*|*++17*|*=address*) echo unknown option >&2; exit 1; esac");
    desk.write("a.cpp", format!("#define K (__cplusplus == 201703)\n{PRINT_K}"));
    assert_eq!(verdict(&desk, "a.cpp"), "AC");
    desk.write("a.cpp", "int main(int n, char **) { int big = 2147483647; __builtin_printf(\"%d\", big + n); }");
    desk.judge("test a.cpp --debug --json").earns("", "RE").says("no sanitizer libraries");
}

#[test]
fn doctor_trusts_a_compiler_only_once_it_has_built_a_program() {
    if !have("g++") {
        return;
    }
    let desk = desk();
    let cpp = || {
        let report = in_shell(&desk, "PATH=/nowhere judge doctor --json").exits(0).json();
        report["languages"].as_array().unwrap().iter().find(|row| row["name"] == "cpp").unwrap().clone()
    };
    wrap_compiler(&desk, "[ \"$1\" = --version ] || { echo 'fatal error: cannot execute cc1plus' >&2; exit 1; }");
    assert!(cpp()["ok"] == false && cpp()["detail"].to_string().contains("cc1plus"), "{}", cpp());
    wrap_compiler(&desk, "export PATH=/usr/bin:/bin");
    assert_eq!(cpp()["ok"], true, "{}", cpp());
}
