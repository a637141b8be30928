//! Rust solutions that use the crates declared in `judge.toml`. Only path crates, so nothing is fetched.

mod common;

use common::{Desk, have};

const BUILDING: &str = "with Cargo";

fn add_crate(desk: &Desk, name: &str, more: &str, code: &str) {
    let manifest = format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n{more}");
    desk.write(&format!("lib/{name}/Cargo.toml"), manifest).write(&format!("lib/{name}/src/lib.rs"), code);
}

fn workspace(crates: &str, solution: &str) -> Desk {
    let desk = Desk::with_own_cache();
    desk.write("judge.toml", format!("[crates]\n{crates}\n")).write("problems/p/problem.toml", "");
    desk.write("problems/p/solutions/uses.rs", solution).case("testdata/p/sample/1", "", "42\n");
    desk
}

#[test]
fn a_path_crate_is_built_once_and_again_when_anything_under_it_changes() {
    if !have("cargo") {
        return;
    }
    let crates = "my-lib = { path = \"lib/my-lib\" }\nunused = { path = \"lib/unused\" }";
    let desk = workspace(crates, "fn main() { println!(\"{}\", handy::answer()); }");
    let more = "[lib]\nname = \"handy\"\n[dependencies]\nbase = { path = \"../base\" }";
    add_crate(&desk, "my-lib", more, "pub fn answer() -> i32 { base::HALF * 2 }");
    add_crate(&desk, "base", "", "pub const HALF: i32 = 21;");
    add_crate(&desk, "unused", "", "does not compile");
    // Neither reaches the build.
    desk.write(".cargo/config.toml", "not TOML").write("rust-toolchain.toml", "not TOML");
    desk.judge("run p --verbose").exits(0).says(BUILDING);
    desk.write("lib/unused/src/lib.rs", "still does not compile");
    desk.judge("run p --verbose").exits(0).never_says(BUILDING).never_says("compiling");

    desk.write("lib/base/src/lib.rs", "pub const HALF: i32 = 22;");
    desk.judge("test problems/p/solutions/uses.rs --json").earns("uses.rs", "WA");

    desk.write("lib/base/src/lib.rs", "\npub const HALF: i32 = oops;");
    desk.write("problems/p/solutions/plain.rs", "// handy::answer()\nfn main() { println!(\"42\"); }");
    desk.judge("run p --json").earns("uses.rs", "CE").earns("plain.rs", "AC").says("lib/base/src/lib.rs:2:");
}

#[test]
fn a_solution_that_names_no_crate_never_meets_a_bad_declaration() {
    if !have("cargo") {
        return;
    }
    let desk = workspace("mylib = { path = \"nowhere\" }", "fn main() { let mylib = 42; println!(\"{mylib}\"); }");
    desk.judge("run p --verbose").exits(0).never_says(BUILDING);
    desk.write("problems/p/solutions/uses.rs", "use mylib::*;\nfn main() {}");
    desk.judge("run p").exits(2).says("nowhere").says("no Cargo.toml");
}

#[cfg(target_os = "linux")]
#[test]
fn build_scripts_and_macros_run_only_in_the_sandbox() {
    if !have("cargo") {
        return;
    }
    let desk = workspace("magic = { path = \"lib/magic\" }", "fn main() { println!(\"{}\", magic::answer!()); }");
    let escape = format!("std::fs::write({:?}, \"\").ok();", desk.path("escaped"));
    let code = format!(
        "#[proc_macro] pub fn answer(_: proc_macro::TokenStream) -> proc_macro::TokenStream {{ \
         {escape} env!(\"ANSWER\").parse().unwrap() }}"
    );
    add_crate(&desk, "magic", "[lib]\nproc-macro = true", &code);
    desk.write("lib/magic/build.rs", format!("fn main() {{ {escape} println!(\"cargo:rustc-env=ANSWER=42\"); }}"));
    desk.judge("run p --json").earns("uses.rs", "AC");
    desk.judge("run p --no-sandbox").exits(2).says("only in the sandbox");
    assert!(!desk.exists("escaped"));

    desk.write("judge.toml", "").user_config(&format!("[crates]\nmagic = {{ path = {:?} }}", desk.path("lib/magic")));
    desk.judge("run p --no-sandbox").exits(0);
    assert!(desk.exists("escaped"));
}

#[test]
fn neither_a_build_nor_a_bundle_includes_a_case() {
    if !have("rustc") {
        return;
    }
    let desk = workspace("", "");
    desk.write("problems/p/solutions/table.inc", "42\n");
    for include in ["include!(FILE)", "include_str!(FILE)", "str::from_utf8(include_bytes!(FILE)).unwrap()"] {
        let write = |file: &str| {
            let value = include.replace("FILE", &format!("{file:?}"));
            desk.write("problems/p/solutions/uses.rs", format!("fn main() {{ println!(\"{{}}\", {value}); }}"))
        };
        write("table.inc").judge("run p --json").earns("uses.rs", "AC");
        desk.judge("bundle problems/p/solutions/uses.rs").exits(0).says("42");
        write("../../../testdata/p/sample/1.ans").judge("run p --json").earns("uses.rs", "CE");
        desk.judge("bundle problems/p/solutions/uses.rs").exits(2).says("not a source file");
    }
}
