//! Damage from pasting: the message that names it, and `judge fix`.

mod common;

use std::fs;

use common::{Desk, have};

const PASTED_C: &str = "#include <stdio.h>\r\nint\u{a0}main（void） {\r\n\u{a0}\u{a0}puts(“好，”)； // 输出：“好”\r\n}";
const REPAIRED_C: &str = "#include <stdio.h>\r\nint main(void) {\r\n  puts(\"好，\"); // 输出：“好”\r\n}";

#[test]
fn a_damaged_program_gets_one_message_and_passes_once_repaired() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    desk.write("my a.c", PASTED_C).case("cases/1", "", "好，\n");
    desk.judge("test 'my a.c' --cases cases")
        .exits(1)
        .says("3 no-break spaces (first on line 2), 2 curly quotes (first `“` on line 3)")
        .says("judge fix 'my a.c'")
        .never_says("error:");
    desk.judge("fix 'my a.c'").exits(0).says("my a.c.bak");
    assert_eq!(desk.read("my a.c"), REPAIRED_C);
    assert_eq!(desk.read("my a.c.bak"), PASTED_C);
    desk.judge("test 'my a.c' --cases cases").exits(0);
}

#[test]
fn a_damaged_function_gets_the_same_message() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "a.py",
        "class Solution：\n\u{a0}\u{a0}def twice（self，n: int） -> int:\n\u{3000}\u{3000}return 2 * n\n",
    );
    desk.case("cases/1", "4\n", "8\n");
    desk.judge("test a.py --cases cases --json").earns("a.py", "CE").says("judge fix a.py");
    desk.judge("fix a.py").exits(0);
    desk.judge("test a.py --cases cases --json").earns("a.py", "AC");
}

#[test]
fn odd_characters_in_strings_and_comments_are_no_damage() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    let code = "int main(void) { return \"“，”\" + missing; } // （\u{a0}）\n";
    desk.write("a.c", code).case("cases/1", "", "");
    desk.judge("test a.c --cases cases").exits(1).says("missing").never_says("judge fix");
    desk.judge("fix a.c").exits(0).says("nothing to repair");
    assert_eq!(desk.read("a.c"), code);
    assert!(!desk.exists("a.c.bak"));
}

#[test]
fn a_backup_overwrites_nothing() {
    let desk = Desk::new();
    desk.write("a.c", PASTED_C).write("a.c.bak", "mine").write("a.c.2.bak", "mine too");
    desk.judge("fix a.c").exits(0).says("a.c.3.bak");
    assert_eq!(["a.c.bak", "a.c.2.bak", "a.c.3.bak"].map(|name| desk.read(name)), ["mine", "mine too", PASTED_C]);
}

#[test]
fn the_encoding_is_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| encoding_rs::GB18030.encode(text).0.into_owned(),
    ];
    for encode in encodings {
        let desk = Desk::new();
        desk.write("a.c", encode(PASTED_C)).judge("fix a.c").exits(0);
        assert_eq!(fs::read(desk.path("a.c")).unwrap(), encode(REPAIRED_C));
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let desk = Desk::new();
    desk.write("real/a.c", PASTED_C);
    std::os::unix::fs::symlink("real/a.c", desk.path("link.c")).unwrap();
    desk.judge("fix link.c").exits(0);
    assert!(desk.path("link.c").is_symlink());
    assert_eq!(desk.read("real/a.c"), REPAIRED_C);
}

#[test]
fn what_is_not_source_is_refused_and_left_alone() {
    let desk = Desk::new();
    desk.write("notes.txt", "“a”").write("binary.c", [0xff, 0, 0xff]);
    for name in ["notes.txt", "binary.c", "missing.c"] {
        desk.judge(&format!("fix {name}")).exits(2).says(name);
    }
    assert_eq!(desk.read("notes.txt"), "“a”");
    assert_eq!(fs::read_dir(&desk.root).unwrap().count(), 2);
}
