//! Input descriptions in `problem.toml` and on the command line.

mod common;

use std::fs;
use std::path::Path;

use common::{CAT_C, Desk, have};

/// A problem whose one solution copies its input, with a recipe of each size.
fn problem(keys: &str, description: &str) -> Option<Desk> {
    let desk = have("gcc").then(Desk::new)?;
    let recipes = ["small", "random", "extreme", "max"]
        .map(|size| format!("[[generate]]\nname = '{size}'\nsize = '{size}'\ncount = 3\n"));
    desk.write("problems/p/problem.toml", format!("{keys}\ninput = '''\n{description}\n'''\n{}", recipes.concat()));
    desk.write("problems/p/solutions/cat.c", CAT_C);
    Some(desk)
}

#[test]
fn a_recipe_with_no_source_draws_the_same_cases_in_every_release() {
    let Some(desk) = problem("", "n: 1..40, k: 1..n\narray(n, -9..9)") else { return };
    desk.judge("gen p").exits(0);
    assert_eq!(desk.read("testdata/p/generated/small-1.in"), "3 3\n7 1 -5\n");
    assert!(desk.read("testdata/p/generated/max-1.in").starts_with("40 "));
    let windows = format!("\u{feff}{}", desk.read("problems/p/problem.toml").replace('\n', "\r\n"));
    desk.write("problems/p/problem.toml", windows).judge("gen p --check").exits(0);
}

#[test]
fn the_parameters_of_a_function_are_drawn_as_their_types_demand() {
    let function = "function = 'f(board: int[][], rows: string[], root: TreeNode, flag: bool, x: double) -> int'";
    let bounds = "x: 0.5..0.5\nlet n: 2..2\nrows: grid(n, n, 'a')\nboard: grid(n, 1, '7')\nroot: binary_tree(1, 3)";
    let Some(desk) = problem(function, bounds) else { return };
    desk.judge("gen p").exits(0);
    let input = desk.read("testdata/p/generated/max-1.in").replace("true", "false");
    assert_eq!(input, "[[7],[7]]\n[\"aa\",\"aa\"]\n[3]\nfalse\n0.5\n");
}

#[test]
fn a_class_gets_a_list_of_calls() {
    let class = "function = 'class Cache(capacity: int) { put(key: int, value: int); get(key: int) -> int }'";
    let Some(desk) = problem(class, "calls: 1..3\ncapacity: 1..2\nkey: 0..capacity\nvalue: 5..6") else { return };
    desk.judge("gen p").exits(0);
    assert_eq!(
        desk.read("testdata/p/generated/max-1.in"),
        "[\"Cache\",\"put\",\"get\",\"put\"]\n[[2],[0,5],[0],[0,5]]\n"
    );
}

#[test]
fn a_method_is_called_only_when_its_rule_allows() {
    let class = "function = 'class Stack() { push(x: int); pop() -> int }'";
    let rules = "var held: 0\ncalls: 1..50\nx: 1..9\non push set held = held+1\non pop if held > 0 set held = held-1";
    let Some(desk) = problem(class, rules) else { return };
    desk.judge("gen p").exits(0);
    let input = desk.read("testdata/p/generated/max-1.in");
    let step = |name: &str| i32::from(name.contains("push")) - i32::from(name.contains("pop"));
    let held: Vec<i32> = input
        .lines()
        .next()
        .unwrap()
        .split(',')
        .scan(0, |held, name| Some(*held + step(name)).inspect(|now| *held = *now))
        .collect();
    assert!(input.contains("pop") && held.iter().all(|&held| held >= 0), "{input}");
    desk.case("testdata/p/sample/1", "[\"Stack\",\"pop\"]\n[[],[]]\n", "[null,0]\n");
    desk.judge("verify p").says("`held > 0` does not hold");
}

#[test]
fn a_mistake_is_pointed_at_in_the_manifest_or_the_flag() {
    let Some(desk) = problem("", "n: 1..9\narray(m, 1..9)") else { return };
    desk.judge("gen p").exits(2).says("problem.toml:4:7").says("`m` is not known");
    desk.write("cat.c", CAT_C);
    desk.judge("stress cat.c --input 'n: 1..9; aray(n, 1..9)'").exits(2).says("--input:1:10").says("`array`");
    desk.judge("stress cat.c --input 'n: 1..9; require n > 9'").exits(2).says("--input:1:18");
    for (bounds, message) in [
        ("num: array(1..9, 1..9)", "did you mean `nums`?"),
        ("nums: array(1..9, 1..9)", "`k: 1..100`"),
        ("nums: 1..9; k: 1..9", "`nums: array(1..100, 1..100)`"),
        ("nums: array(1..9, 1..1e10); k: 1..9", "32 bits"),
    ] {
        desk.judge(&format!("stress cat.c --function 'f(nums: int[], k: int) -> int' --input '{bounds}'"))
            .exits(2)
            .says(message);
    }
}

#[test]
fn a_generator_is_held_to_the_description() {
    let Some(desk) = problem("", "n: 1..9") else { return };
    let manifest = desk.read("problems/p/problem.toml") + "[[generate]]\nname = 'own'\nsource = 'gen.c'\n";
    desk.write("problems/p/problem.toml", manifest);
    desk.write("problems/p/gen.c", "#include <stdio.h>\nint main(void) { puts(\"10\"); }\n");
    desk.judge("gen p").exits(3).says("10 is outside 1..9");
}

#[test]
fn the_descriptions_of_our_problems_draw_what_their_validators_accept() {
    if !(have("gcc") && have("rustc")) {
        return;
    }
    for id in ["open-the-lock", "magic-lock", "push-box"] {
        let (desk, ours) = (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("problems").join(id));
        let manifest: toml::Table = fs::read_to_string(ours.join("problem.toml")).unwrap().parse().unwrap();
        let keys: toml::Table = manifest
            .into_iter()
            .filter(|(key, _)| ["input", "function", "validator"].contains(&key.as_str()))
            .collect();
        desk.write("problems/p/problem.toml", keys.to_string()).write("problems/p/solutions/cat.c", CAT_C);
        desk.write("problems/p/validator.rs", fs::read(ours.join("validator.rs")).unwrap());
        desk.judge("stress p --seed 1 --runs 130").exits(0);
    }
}

#[test]
fn a_size_that_is_not_shown_need_not_come_last() {
    for description in [
        "let k: 0..2; array(k, 1..9), 0",
        "let k: 0..1e5; array(k, 0..9), 0",
        "t: 1..300; repeat t { let k: 0..50; repeat k { 1..9, 1..9 }; 0, 0 }",
        "n: 1..5000; repeat n { string(0..2, 'ab'), 1..9 }",
    ] {
        let Some(desk) = problem("", description) else { return };
        desk.judge("gen p").exits(0);
        desk.judge("stress p --seed 1 --runs 10").exits(0);
    }
}
