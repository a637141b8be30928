//! The stored settings take effect. The limits, the multiplier and the include folders show in every run.

use crate::common::{Ran, have};
use crate::fixture;

#[test]
fn the_workspace_overrides_the_users_language_and_adds_a_template() {
    let desk = fixture::open();
    desk.judge("new fresh").exits(0);
    assert_eq!(desk.read("problems/fresh/solutions/main.py"), fixture::read("workspace/templates/main.py"));
    desk.judge("new fresh --lang c").exits(0);
    assert_eq!(desk.read("problems/fresh/solutions/main.c"), fixture::read("config/templates/main.c"));
}

#[test]
fn the_users_limits_apply_outside_the_workspace() {
    let desk = fixture::open();
    desk.write("../loose/main.py", "print(1)\n").case("../loose/cases/1", "\n", "1\n");
    let mut command = desk.command(&["test", "main.py", "--cases", "cases", "--json"]);
    let report = Ran::from(command.current_dir(desk.path("../loose")).output().unwrap()).exits(0).json();
    assert_eq!(report["problems"][0]["time_limit_ms"], 21_000.0);
    assert_eq!(report["problems"][0]["memory_limit_kib"], 300 << 10);
}

#[test]
fn the_output_limit_is_the_manifests_or_else_the_workspaces() {
    let desk = fixture::open();
    let code = "print(' ' * (3 << 19))\n";
    desk.write("problems/sum/solutions/loud.py", code);
    desk.write("loose/loud.py", code).case("loose/cases/1", "\n", "1\n");
    desk.judge("test loose/loud.py --cases loose/cases --json").earns("loud.py", "OLE");
    desk.judge("run problems/sum/solutions/loud.py --case sample --json").earns("loud.py", "WA");
}

#[test]
fn the_user_sets_the_cache_size_and_a_workspace_may_only_turn_the_sandbox_on() {
    let desk = fixture::open();
    let (inside, outside) = (fixture::doctor(&desk, &desk.root), fixture::doctor(&desk, &desk.config));
    assert_eq!(outside["sandbox"][0]["detail"], "it is turned off");
    assert_ne!(inside["sandbox"][0]["detail"], "it is turned off");
    assert!(inside["folders"][0]["detail"].as_str().unwrap().contains("at most 3 GiB"), "{inside}");
    desk.judge("gen halve").exits(0).says("`cache_size` in a workspace's judge.toml is ignored");
}

#[test]
fn the_users_own_language_has_its_commands_and_flags() {
    if !have("cc") {
        return;
    }
    let desk = fixture::open();
    let code = "#include <stdio.h>\nint main(int n, char **args) { printf(\"%s %d\\n\", args[n - 1], EXTRA); }\n";
    desk.write("loose/a.plain", code).case("loose/usual/1", "\n", "40 2\n").case("loose/debug/1", "\n", "40 3\n");
    desk.judge("test loose/a.plain --cases loose/usual").exits(0);
    desk.judge("test loose/a.plain --cases loose/debug --debug").exits(0);
}

#[test]
fn rust_has_the_workspaces_edition_and_the_crates_of_both_files() {
    let desk = fixture::open();
    // Only before the 2021 edition does this iterate by reference.
    desk.write("loose/old.rs", "fn main() { println!(\"{}\", *[1].into_iter().next().unwrap()); }\n");
    desk.case("loose/cases/1", "\n", "1\n");
    desk.judge("test loose/old.rs --cases loose/cases").exits(0);
    desk.write("loose/both.rs", "fn main() { println!(\"{}\", own::from_own() + shared::from_shared()); }\n");
    desk.judge("bundle loose/both.rs").exits(0).says("fn from_own").says("fn from_shared");
    desk.judge("bundle loose/both.rs --site school").exits(0).never_says("fn from_own").says("fn from_shared");
}

#[test]
fn a_site_has_its_flags_and_its_size_limit() {
    let desk = fixture::open();
    let code = "#ifdef ON_SITE\nint main(void) {}\n#endif\n";
    desk.write("loose/a.c", code);
    desk.judge("submit loose/a.c --site school --problem B --dry-run").exits(0);
    desk.write("loose/a.c", format!("{code}// {}\n", "-".repeat(3000)));
    desk.judge("submit loose/a.c --site school --problem B --dry-run").exits(2).says("limit of 2 KiB");
    desk.write("loose/a.py", format!("# {}\n", "-".repeat(1500)));
    desk.judge("submit loose/a.py --site paper --problem B --dry-run").exits(2).says("limit of 1 KiB");
}
