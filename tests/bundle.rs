//! `judge bundle`. Each bundle is compiled and judged in a folder that holds nothing else.

mod common;

use std::process::Command;

use common::{Desk, have};

/// Judges `code` alone on one case.
#[track_caller]
fn passes_alone(name: &str, code: &str, settings: &str, answer: &str) {
    let desk = Desk::new();
    desk.user_config(settings).write(name, code).case("cases/1", "", answer);
    let ran = desk.judge(&format!("test {name} --cases cases --time-limit 20s --json"));
    assert_eq!(ran.code, 0, "{}\n{code}", ran.all());
}

#[track_caller]
fn passes_on_the_oldest_and_the_newest_edition(code: &str, answer: &str) {
    for edition in ["2015", "2024"] {
        passes_alone("main.rs", code, &format!("rust_edition = \"{edition}\"\n"), answer);
    }
}

fn library(desk: &Desk, name: &str, manifest: &str, root: &str) {
    desk.write(&format!("{name}/Cargo.toml"), format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\n{manifest}"));
    desk.write(&format!("{name}/src/lib.rs"), root);
}

fn workspace(crates: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problems/a/problem.toml", "").write("judge.toml", format!("[crates]\n{crates}\n"));
    desk
}

#[test]
fn a_standalone_file_comes_out_byte_for_byte() {
    let desk = Desk::new();
    for (name, code) in [
        ("a.rs", &b"\xef\xbb\xbf// mod gone;\r\nfn main() {}\r\n#[cfg(test)]\r\nmod tests {}"[..]),
        ("broken.rs", b"fn main( {"),
        ("a.cpp", b"// \xc4\xe3\xba\xc3\r\n#include \"stdio.h\"\n/*\n#include \"gone.h\"\n*/\nint main() {}"),
        ("a.py", b"import sys\nprint('import gone')"),
        ("Main.java", b"class Main {}\r\n"),
    ] {
        let output = desk.write(name, code).command(&["bundle", name]).output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..], &output.stderr[..]), (Some(0), code, &b""[..]), "{name}");
    }
}

#[test]
fn rust_module_files_are_put_in_place_without_tests_or_unused_modules() {
    let desk = Desk::new();
    desk.write(
        "main.rs",
        r#"// 主程序
mod geometry; // shapes
mod unused;
#[macro_use]
mod macros;
#[path = "shared/text.rs"]
mod words;
#[cfg(test)]
mod missing;
fn main() {
    show!(geometry::area(3), words::GREETING);
}
"#,
    );
    desk.write("geometry.rs", "mod square;\npub use square::area;\n#[test]\nfn never_bundled() {}\n");
    desk.write(
        "geometry/square.rs",
        "/* kept */\npub fn area(side: i64) -> u32 { (side * side).try_into().unwrap() }\n// last",
    );
    desk.write("unused.rs", "pub fn never_bundled() {}\n");
    desk.write("macros/mod.rs", "macro_rules! show { ($a:expr, $b:expr) => { print!(\"{} {}\", $a, $b) } }\n");
    desk.write("shared/text.rs", "pub const GREETING: &str = include_str!(\"greeting.inc\");\n");
    desk.write("shared/greeting.inc", "你好 \"mod x;\"\n");
    let ran = desk
        .judge("bundle main.rs")
        .exits(0)
        .says("// 主程序")
        .says("// shapes")
        .says("/* kept */")
        .never_says("never_bundled");
    passes_on_the_oldest_and_the_newest_edition(&ran.stdout, "9 你好 \"mod x;\"\n");
}

#[test]
fn rust_library_crates_become_modules_with_their_macros_features_and_dependencies() {
    let desk = workspace("my-lib = { path = \"my-lib\", features = [\"fast\"] }\nidle = { path = \"absent\" }");
    let manifest = "edition = \"2021\"\n[features]\nfast = []\nslow = []\n[dependencies]\nbase = { path = \"../base\" }\nserde = { version = \"1\", optional = true }\n";
    library(
        &desk,
        "my-lib",
        manifest,
        r#"//! The library.
#![no_std]
#![deny(missing_docs)]
extern crate alloc;
#[macro_use]
mod macros;
mod extend;
pub mod math;
pub mod prelude { pub use crate::math::*; pub use crate::{traits::Double, unused::Unused}; }
mod traits { pub trait Double { fn double(self) -> Self; } impl Double for i32 { fn double(self) -> i32 { self * 2 } } }
pub mod unused { pub struct Unused; pub fn never_bundled() {} }
pub use {math::Counter, unused::never_bundled};
#[cfg(feature = "slow")]
pub mod slow;
#[cfg(test)]
mod tests { fn never_bundled() {} }
"#,
    );
    desk.write(
        "my-lib/src/macros.rs",
        r#"#[macro_export(local_inner_macros)]
macro_rules! twice { ($x:expr) => { once!($x) + $crate::math::gen($x) }; }
#[macro_export]
macro_rules! once { ($x:expr) => { $x }; }
"#,
    );
    desk.write(
        "my-lib/src/math.rs",
        r#"use alloc::vec::Vec;
use core::cmp::max;
use Option::None as Nothing;
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Counter(pub(crate) Vec<i32>);
// "crate::" in a string stays.
pub const NAME: &str = "crate::数";
pub fn gen(x: i32) -> i32 { if cfg!(feature = "fast") { once!(max(x, base::zero())) } else { -1 } }
"#,
    );
    desk.write("my-lib/src/extend.rs", "impl crate::Counter { pub fn start() -> Self { Self(alloc::vec![7]) } pub fn first(&self) -> i32 { self.0[0] } }\n");
    library(
        &desk,
        "base",
        "",
        "mod inner { use ZERO; pub fn zero() -> i32 { ZERO + ::deep::MORE } }\nmod deep { pub const MORE: i32 = 0; }\nconst ZERO: i32 = 0;\npub use inner::zero;\n",
    );
    desk.write(
        "problems/a/solutions/main.rs",
        r#"use my_lib::{prelude::*, twice};
mod base { pub fn first() -> i32 { my_lib::Counter::start().first() } }
fn main() {
    println!("{} {} {NAME}", twice!(base::first()), my_lib::once!(2i32).double());
}
"#,
    );
    let ran =
        desk.judge("bundle problems/a/solutions/main.rs").exits(0).says("//! The library.").never_says("never_bundled");
    assert!(ran.stdout.starts_with("use my_lib::{prelude::*, twice};\n"), "{}", ran.stdout);
    passes_on_the_oldest_and_the_newest_edition(&ran.stdout, "14 4 crate::数\n");
}

#[test]
fn a_binary_of_a_cargo_package_takes_its_own_library_with_macro_use() {
    let desk = Desk::new();
    library(
        &desk,
        "contest",
        "edition = \"2018\"\n",
        "pub const N: u8 = 5;\n#[macro_export]\nmacro_rules! n { () => { $crate::N } }\n",
    );
    desk.write(
        "contest/src/bin/a.rs",
        "#[macro_use]\nextern crate contest;\nfn main() { println!(\"{}\", n!() + ::contest::N); }\n",
    );
    passes_alone("main.rs", &desk.judge("bundle contest/src/bin/a.rs").exits(0).stdout, "", "10\n");
}

#[test]
fn what_cannot_be_bundled_is_named() {
    let desk = workspace("derive = { path = \"derive\" }");
    library(&desk, "derive", "[lib]\nproc-macro = true\n", "");
    desk.write("a.rs", "use derive::fast;\nfn main() {}\n")
        .judge("bundle a.rs")
        .exits(2)
        .says("`derive`")
        .says("procedural macro");
    desk.write("b.rs", "fn main() {}\nmod gone;\n").judge("bundle b.rs").exits(2).says("b.rs:2:5").says("gone.rs");
    desk.write("c.rs", "#[path = \"c.rs\"]\nmod again;\n").judge("bundle c.rs").exits(2).says("includes itself");
    desk.write("d.rs", format!("mod b;\nconst A: u8 = {};", "(".repeat(100_000)))
        .judge("bundle d.rs")
        .exits(2)
        .says("nest deeper");
    desk.write("e.rs", "use rand::Rng;\nfn main() {}\n").judge("bundle e.rs").exits(0).says("`rand` is not declared");
    desk.write("a.cpp", "\n#include \"gone.h\"\n").judge("bundle a.cpp").exits(2).says("a.cpp:2:1").says("gone.h");
    desk.write("loop.h", "#include \"loop.h\"\n")
        .write("b.c", "#include \"loop.h\"\n")
        .judge("bundle b.c")
        .exits(2)
        .says("#pragma once");
}

#[test]
fn headers_come_once_by_their_real_paths_and_an_inactive_include_suppresses_nothing() {
    if !have("g++") {
        return;
    }
    let desk = workspace("");
    desk.write("include/lib/one.hpp", "// above the guard\n#ifndef ONE\n#define ONE\n#include \"two.hpp\"\nint one() { return two() - 1; }\n#endif // ONE");
    desk.write(
        "include/lib/two.hpp",
        "#pragma once\n#include \"../lib/one.hpp\"\nint two() { return 2; } // only once\n",
    );
    desk.write("late.h", "\u{feff}#pragma once\r\nint late() { return 3; }\r\n").write("rows.inc", "ROW(1) ROW(2)\n");
    desk.write(
        "main.cpp",
        r#"#include <cstdio>
#include <lib/one.hpp> // trailing
#  include "include/lib/../lib/two.hpp"
#ifdef NEVER
#include "late.h"
#include "debug.h"
#else
#include "./late.h"
#endif
#include "late.h"
const char *text = R"(
#include "late.h"
)";
int main() {
    int sum = 0;
#define ROW(n) sum += n;
#include "rows.inc"
#include "rows.inc"
    printf("%d %d %d%s", one(), late(), sum, text);
}
"#,
    );
    let ran = desk
        .judge("bundle main.cpp")
        .exits(0)
        .says("// above the guard")
        .says("// trailing")
        .never_says("#pragma once");
    assert_eq!(ran.stdout.matches("// only once").count(), 1, "{}", ran.stdout);
    passes_alone("main.cpp", &ran.stdout, "", "1 3 6\n#include \"late.h\"\n");
}

#[test]
fn python_modules_keep_their_own_names_packages_and_main_guards() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "main.py",
        r#"#!/usr/bin/env python3
"""The solution."""
from __future__ import annotations
import sys, helper as h
from pack.graph import (
    depth,  # how deep
)
import loose.part
NAME = "main"
print(h.NAME, h.TEXT, depth(), loose.part.X, NAME)
"#,
    );
    desk.write("helper.py", "# 注释\nNAME = 'helper'\nTEXT = '''a\\tb''' + \"\"\"\\\\\"\"\"\nif __name__ == '__main__':\n    print('never')");
    desk.write("pack/__init__.py", "").write("pack/limits.py", "DEEP = 9\n").write("loose/part.py", "X = 1\n");
    desk.write("pack/graph.py", "def depth():\n    from . import limits\n    return limits.DEEP\n");
    desk.write("unused.py", "never_bundled = 1\n");
    let ran = desk.judge("bundle main.py").exits(0).says("# 注释").says("# how deep").never_says("never_bundled");
    let original = Command::new("python3").args(["-B", "main.py"]).current_dir(&desk.root).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&original.stdout).trim_end(), "helper a\tb\\ 9 1 main");
    passes_alone("main.py", &ran.stdout, "", "helper a\tb\\ 9 1 main\n");
}

#[test]
fn what_a_site_provides_is_left_alone_for_that_site_only() {
    let desk = workspace("proconio = { path = \"proconio\" }");
    library(&desk, "proconio", "edition = \"2021\"\n", "pub fn read() {}\n");
    let code = "fn main() { proconio::read() }\n";
    assert_eq!(desk.write("a.rs", code).judge("bundle a.rs --site atcoder").exits(0).stdout, code);
    desk.judge("bundle a.rs --site codeforces").exits(0).says("pub mod proconio {");
    desk.write("include/atcoder/dsu", "struct dsu {};\n").write("a.cpp", "#include <atcoder/dsu>\n");
    desk.judge("bundle a.cpp --site atcoder").exits(0).never_says("struct dsu");
    desk.judge("bundle a.cpp").exits(0).says("struct dsu");
    desk.judge("bundle a.cpp --site atcodr").exits(2).says("atcoder");
}
