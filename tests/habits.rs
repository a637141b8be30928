//! Right programs that use all of their limits pass, and a habit from elsewhere that fails gets a hint.

mod common;

use common::{Desk, Ran, have};

/// Judges `code` on one case, whose input is `5000000000` and whose answer is 1.
fn judged(file: &str, code: impl AsRef<[u8]>, flags: &str) -> Ran {
    let desk = Desk::new();
    desk.case("tests/1", "5000000000\n", "1\n").write(file, code);
    desk.judge(&format!("test {file} --json --time-limit 20s {flags}"))
}

fn java(body: &str) -> String {
    let recurse = "static int f(int n) { return n == 0 ? 1 : f(n - 1) * 1 + f(0) - 1; }";
    format!("public class Main {{ {recurse} public static void main(String[] a) {{ {body} }} }}")
}

#[test]
fn the_jvm_can_use_the_memory_limit_as_one_array_or_as_stack() {
    if have("javac") {
        let array = |mib| {
            java(
                &format!("System.out.println(new int[{mib} * 262144][0] + 1);")
                    .replace("[0] + 1", ".length > 0 ? 1 : 0"),
            )
        };
        judged("Main.java", array(230), "").earns("", "AC");
        judged("Main.java", array(270), "").earns("", "MLE");
        judged("Main.java", java("System.out.println(f(2000000));"), "").earns("", "AC");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn node_can_use_the_memory_limit_as_heap_or_as_stack() {
    if !have("node") {
        return;
    }
    let churn = |live_mib: usize| {
        format!(
            "const live = Array({live_mib} * 128);
             for (let i = 0; i < 150000; i++) live[i % live.length] = Array(1024).fill(i + 0.5);
             console.log(1);"
        )
    };
    judged("a.js", churn(50), "--memory-limit 128MiB").earns("", "AC");
    judged("a.js", churn(200), "").earns("", "AC");
    judged("a.js", churn(300), "").earns("", "MLE");
    let recurse = "const f = n => n ? f(n - 1) + 0 : 1;\n";
    judged("a.js", format!("{recurse}console.log(f(1e6));"), "").earns("", "AC");
    judged("a.js", format!("{recurse}console.log(f(-1));"), "").earns("", "RE").says("stack overflow");
}

#[cfg(target_os = "linux")]
#[test]
fn an_array_too_large_for_a_static_link_is_linked_another_way() {
    if have("gcc") && have("g++") {
        let code = "#include <stdio.h>\nint a[600000000];\nint main() { scanf(\"%1d\", a + 599999999); printf(\"%d\", a[599999999] - 4); }";
        judged("a.c", code, "").earns("", "AC");
        judged("a.cpp", code, "").earns("", "AC");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn old_habits_in_c_are_named() {
    if !have("gcc") {
        return;
    }
    let c = |main: &str, body: &str| format!("#include <stdio.h>\n{main}() {{\n{body}\n}}\n");
    judged("a.c", c("void main", "puts(\"1\");"), "").earns("", "RE").says("write `int main`");
    let wide = "long long n = 0; scanf(\"%I64d\", &n); printf(\"%d\", n == 5000000000);";
    judged("a.c", c("int main", wide), "").earns("", "WA").says("use `%lld`");

    let open = "freopen(\"sum.in\", \"r\", stdin); freopen(\"sum.out\", \"w\", stdout);";
    let (bare, guarded) =
        (format!("{open} puts(\"1\");"), format!("#ifndef ONLINE_JUDGE\n{open}\n#endif\nputs(\"1\");"));
    let files = "--input-file sum.in --output-file sum.out";
    judged("a.c", c("int main", &bare), "").earns("", "WA").says("opens the file `sum.in`");
    judged("a.c", c("int main", &bare), files).earns("", "AC");
    judged("a.c", c("int main", &guarded), "").earns("", "AC");
    judged("a.c", c("int main", &guarded), files).earns("", "WA").says("remove the `#ifndef`");
    let wrong = format!("// %I64d, void main()\n{}", guarded.replace("\"1\"", "\"2\""));
    assert!(
        judged("a.c", c("int main", &wrong), "").earns("", "WA").solution("")["cases"][0]["detail"]["hints"].is_null()
    );

    let desk = Desk::new();
    desk.case("tests/1", "\n", "1\n")
        .write("a.c", c("int main", &guarded))
        .user_config("[languages.c]\nflags = ['-O2']");
    desk.judge("test a.c").exits(1).says("add -DONLINE_JUDGE");
}

#[cfg(target_os = "linux")]
#[test]
fn endless_recursion_that_ends_in_mle_is_named() {
    let c = "int f(int n) { volatile int pad[64] = {n}; return f(n + 1) + pad[0]; }\nint main() { return f(0); }";
    let rust = "fn f(n: u64) -> u64 { std::hint::black_box(f(n + 1)) + 1 }
                fn main() { std::thread::Builder::new().stack_size(1 << 30).spawn(|| f(0)).unwrap().join().ok(); }";
    let python = "import sys\nsys.setrecursionlimit(10**9)\ndef f(): f()\nf()\n";
    let java = java("f(-1);");
    let programs =
        [("gcc", "a.c", c), ("rustc", "a.rs", rust), ("javac", "Main.java", &java), ("python3", "a.py", python)];
    for (_, file, code) in programs.into_iter().filter(|(tool, ..)| have(tool)) {
        let ran = judged(file, code, "--memory-limit 64MiB");
        // Before 3.11, Python runs out of stack first.
        if file != "a.py" || ran.solution("")["verdict"] != "RE" {
            ran.earns("", "MLE").says("recursion");
        }
    }
    if have("gcc") {
        let heap =
            "#include <stdlib.h>\nint main() { for (int i = 0; i < 1e7; i++) *(volatile char *)malloc(99) = 1; }";
        judged("a.c", heap, "--memory-limit 64MiB").earns("", "MLE").never_says("recursion");
    }
}

#[test]
fn a_nul_byte_is_a_compile_error() {
    judged("a.py", b"print(1)\n\0\n", "").exits(1).earns("", "CE").says("a.py:2: a NUL byte");
}

#[test]
fn the_rerun_command_works_for_a_case_named_like_a_flag() {
    if have("python3") {
        let desk = Desk::new();
        desk.case("tests/-x", "\n", "1\n").case("tests/1", "\n", "2\n").write("a.py", "print(2)\n");
        let cases = desk.judge("test a.py --json").solution("")["cases"].clone();
        let rerun = cases.as_array().unwrap().iter().find_map(|case| case["detail"]["rerun"].as_str()).unwrap();
        let again = desk.judge(&format!("{} --json", rerun.strip_prefix("judge ").unwrap()));
        assert_eq!(again.exits(1).each_case("", "name"), ["-x"]);
    }
}

#[test]
fn local_files_are_found_however_they_are_named() {
    let desk = Desk::new();
    desk.case("tests/1", "\n", "1\n").write("k.h", "int main(void) { __builtin_puts(\"1\"); }\n");
    desk.write("comment.c", "/* c */ #include \"k.h\"\n").write("macro.c", "#define K \"k.h\"\n#include K\n");
    desk.write("lib.js", "exports.k = require('./deep').k;\n").write("deep/index.js", "exports.k = 1;\n");
    desk.write("a.js", "console.log(require(\"./lib.js\").k);\n");
    desk.write("k.mjs", "export default 1;\n").write("b.mjs", "import k from './k.mjs';\nconsole.log(k);\n");
    desk.write("pk/__init__.py", "__all__ = ['m']\n").write("pk/m.py", "K = 1\n");
    desk.write("a.py", "from pk import *\nprint(m.K)\n");
    for (tool, file) in
        [("gcc", "comment.c"), ("gcc", "macro.c"), ("node", "a.js"), ("node", "b.mjs"), ("python3", "a.py")]
    {
        if have(tool) {
            desk.judge(&format!("test {file} --json")).earns("", "AC");
        }
    }
}

#[test]
fn a_build_and_a_bundle_refuse_the_same_included_files() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    desk.case("tests/1", "\n", "1\n").write("table.txt", "1\n").write("table.inc", "1\n");
    for (name, code) in [("table.txt", 2), ("tests/1.ans", 2), ("table.inc", 0)] {
        desk.write(
            "a.c",
            format!("int k =\n#include \"{name}\"\n;\nint main(void) {{ __builtin_printf(\"%d\", k); }}\n"),
        );
        let (bundled, built) = (desk.judge("bundle a.c").exits(code), desk.judge("test a.c").exits(code / 2));
        assert_eq!([bundled, built].map(|ran| ran.all().contains("extension .inc")), [code != 0; 2]);
    }
}
